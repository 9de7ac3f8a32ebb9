package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/session/query"
	"agent-guard/internal/state"
	"agent-guard/internal/text/printable"
)

func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve agents a read-only view of their own run, over MCP",
		Long: `Serve agents a read-only view of their own run, over MCP on standard input and output. Your coding agent runs this command
after "agent-guard install --mcp". It starts agent-guard-mcp, which must be in the same folder as this binary.`,
		Example: `  agent-guard install --mcp
  claude --mcp-config '{"mcpServers":{"agent-guard":{"command":"agent-guard","args":["mcp"]}}}'`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			server, err := findServer()
			if err != nil {
				return err
			}
			return fmt.Errorf("cannot start %s: %w", server, syscall.Exec(server, []string{server}, os.Environ()))
		},
	}
}

// findServer does not ask PATH, which a project can set.
func findServer() (string, error) {
	binary, err := os.Executable()
	if err == nil {
		binary, err = filepath.EvalSymlinks(binary)
	}
	if err != nil {
		return "", fmt.Errorf("cannot tell where this binary is: %w", err)
	}
	server := filepath.Join(filepath.Dir(binary), query.Program)
	if info, err := os.Stat(server); err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
		return "", fmt.Errorf("the introspection server is a binary of its own, and there is no program at %s; "+
			"put it there, as `CGO_ENABLED=0 go install ./cmd/...` does with both", server)
	}
	return server, nil
}

// addMCPInstall gives install a --mcp flag. The server answers only calls that a hook has seen, so the hooks go in too.
func addMCPInstall(cmd *cobra.Command, flags setupFlags) {
	mcp, hooks := cmd.Flags().Bool("mcp", false, "also register the introspection server with Claude Code"), cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*mcp {
			return hooks(cmd, args)
		}
		setup, err := installSetup(flags, false)
		if err != nil {
			return err
		}
		plan, err := hosts.Named(flags.host.value).Client().InstallServer(setup)
		if err == nil {
			_, err = findServer()
		}
		if err == nil {
			err = errors.Join(notWithGit(cmd), cmd.Flags().Set("host", flags.host.value))
		}
		if err == nil {
			err = hooks(cmd, args)
		}
		if err == nil {
			err = flags.carryOut(cmd, plan, nil, "Installed the introspection server in", "The introspection server is already in")
		}
		if err != nil || *flags.dryRun {
			return err
		}
		return inState(func(store state.Folder) error { return query.Want(store, time.Now()) })
	}
}

// addMCPUninstall removes the server with the hooks, without which it is of no use,
// and gives uninstall a flag for the server alone.
func addMCPUninstall(cmd *cobra.Command, flags setupFlags, yes *bool) {
	only, hooks := cmd.Flags().Bool("mcp", false, "remove only the introspection server"), cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*only {
			if err := hooks(cmd, args); err != nil || cmd.Flags().Changed("git") {
				return err
			}
		} else if err := notWithGit(cmd); err != nil {
			return err
		}
		setup, err := flags.setup()
		client := hosts.Named(flags.host.value).Client()
		if err != nil || !*only && !client.MentionsServer(setup) {
			return err
		}
		plan, err := client.UninstallServer(setup)
		if err != nil || !*only && len(plan.Changes) == 0 {
			return err
		}
		return flags.removeServer(cmd, plan, *only && !*yes)
	}
}

func (f setupFlags) removeServer(cmd *cobra.Command, plan *hookfile.Plan, ask bool) error {
	removes := len(plan.Changes) > 0 && !*f.dryRun
	if err := refuseAgents(cmd); err != nil && !*f.dryRun {
		return err
	}
	if removes && ask {
		if err := confirm(cmd, "Remove the introspection server from "+printable.Line(plan.Target.Path)+"?"); err != nil {
			return err
		}
	}
	if err := f.carryOut(cmd, plan, nil, "Uninstalled the introspection server from",
		"The introspection server is not in"); err != nil || !removes {
		return err
	}
	return inState(query.Unwant) // a server that is registered elsewhere asks again when it starts
}

func notWithGit(cmd *cobra.Command) error {
	if cmd.Flags().Changed("git") {
		return errors.New("--mcp is about a coding agent's settings, and does not go with --git")
	}
	return nil
}

func inState(change func(state.Folder) error) error {
	store, err := stateFolder()
	if err != nil {
		return err
	}
	return change(store)
}
