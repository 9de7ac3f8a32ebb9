package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/canary"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/printable"
)

func canaryCommand() *cobra.Command {
	return groupCommand("canary", "Plant and manage decoy credentials", canaryPlantCommand(), canaryListCommand(),
		canaryRemoveCommand())
}

func openCanaries() (*canary.Registry, error) {
	where, err := places.Find(os.Getenv)
	if err != nil {
		return nil, err
	}
	return canary.Open(where.State)
}

func canaryPlantCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plant PATH",
		Short: "Write a decoy credential to a new file, and keep it out of git",
		Example: `  agent-guard canary plant .env.production.bak
  agent-guard canary plant ~/.ssh/id_deploy --kind ssh`,
		Args: cobra.ExactArgs(1),
	}
	kind := choiceFlag(cmd, "kind", "what the file looks like", "env", "aws", "token", "ssh")
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		registry, err := openCanaries()
		if err != nil {
			return err
		}
		decoy, err := registry.Plant(args[0], kind.value)
		if err != nil {
			return err
		}
		if format.value == formatJSON {
			return printJSON(cmd.OutOrStdout(), decoy)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Planted %s (%s) at %s\n", decoy.ID, decoy.Kind, printable.Line(decoy.Path))
		return nil
	}
	return cmd
}

type listedDecoy struct {
	canary.Decoy
	// Missing says that the file is gone. Its canary is still recognised.
	Missing bool `json:"missing"`
}

func canaryListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the decoys", Example: "  agent-guard canary list", Args: cobra.NoArgs}
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		registry, err := openCanaries()
		if err != nil {
			return err
		}
		decoys := registry.List()
		if len(decoys) == 0 && format.value == formatText {
			fmt.Fprintln(cmd.OutOrStdout(), "No decoys. Plant one with: agent-guard canary plant PATH")
		}
		for _, decoy := range decoys {
			_, statErr := os.Lstat(decoy.Path)
			listed := listedDecoy{decoy, statErr != nil}
			if format.value == formatJSON {
				if err := printJSON(cmd.OutOrStdout(), listed); err != nil {
					return err
				}
				continue
			}
			path := printable.Line(decoy.Path)
			if listed.Missing {
				path += " (missing)"
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s  %-5s  %s  %s\n", decoy.ID, decoy.Kind, decoy.Planted.Format(time.DateOnly), path)
		}
		return nil
	}
	return cmd
}

func canaryRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "remove ID|PATH",
		Short:   "Forget a decoy, and delete its file if that is unchanged (people only)",
		Example: "  agent-guard canary remove .env.production.bak",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := refuseAgents(cmd); err != nil {
				return err
			}
			registry, err := openCanaries()
			if err != nil {
				return err
			}
			decoy, err := findDecoy(registry.List(), args[0])
			if err != nil {
				return err
			}
			path := printable.Line(decoy.Path)
			if err := confirm(cmd, fmt.Sprintf("Stop watching for %s, and delete %s?", decoy.ID, path)); err != nil {
				return err
			}
			kept, err := registry.Remove(decoy.ID)
			if err != nil {
				return err
			}
			if kept {
				fmt.Fprintf(cmd.OutOrStdout(), "Forgot %s. %s has changed since it was planted, so it was kept.\n", decoy.ID, path)
			} else {
				fmt.Fprintf(cmd.OutOrStdout(), "Removed %s from %s\n", decoy.ID, path)
			}
			return nil
		},
	}
}

// findDecoy takes an id or a path. Of several decoys that stood at one path, the latest is meant.
func findDecoy(decoys []canary.Decoy, name string) (canary.Decoy, error) {
	path, err := filepath.Abs(name)
	if err != nil {
		return canary.Decoy{}, err
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	for i := len(decoys) - 1; i >= 0; i-- {
		if decoys[i].ID == name || decoys[i].Path == path {
			return decoys[i], nil
		}
	}
	return canary.Decoy{}, fmt.Errorf("no decoy has the id or path %q; `agent-guard canary list` shows them", name)
}
