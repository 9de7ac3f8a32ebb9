package main

import (
	"io"

	"github.com/spf13/cobra"

	"agent-guard/internal/policy/schema"
)

func policySchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a policy file, for completion in editors",
		Long: `Prints a JSON Schema with which an editor can complete and explain the keys of a policy file, and mark mistakes.

For Taplo, and for Even Better TOML in VS Code, save it beside the policy file and make this the policy's first line:

  #:schema ./denylist.schema.json

Save it again after an upgrade. The schema checks keys and values one by one. To check the whole, run agent-guard policy test.`,
		Example: "  agent-guard policy schema > .agent-guard/denylist.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := io.WriteString(cmd.OutOrStdout(), schema.JSON())
			return err
		},
	}
}
