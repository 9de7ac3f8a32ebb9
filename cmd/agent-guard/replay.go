package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agent-guard/internal/audit/history"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/suite/replay"
	"agent-guard/rules"
)

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay [TRANSCRIPT|FOLDER]...",
		Short: "Show what the guard would have done in your past Claude Code sessions",
		Long: `Show what the guard would have done in your past Claude Code sessions, and propose hosts and MCP servers to list.
It reads the transcripts that you name, or else all in ~/.claude/projects. With --policy it shows what that file would change.

It runs nothing and changes nothing, and it sees the disk as it is today.
It exits with 1 if something would have been stopped or flagged, or would change.`,
		Example: `  agent-guard replay --since 30d
  agent-guard replay --project . --policy stricter.toml`,
	}
	chosen, format := addSessionFlags(cmd, ""), formatFlag(cmd)
	candidate := cmd.Flags().String("policy", "", "compare with the policy in which this `FILE` takes the place of one layer")
	layer := choiceFlag(cmd, "layer", "that layer; a project's counts as trusted, and implies --project .", "user",
		"project", "system")
	limit := cmd.Flags().UintP("limit", "n", 5, "in text, only the newest `N` of each rule; 0 is all")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *candidate == "" && (cmd.Flags().Changed("layer") || cmd.Flags().Changed("policy")) {
			return errors.New("--policy needs a file, and --layer goes with it")
		}
		options, err := replayOptions(chosen, *candidate, layer.value)
		if err != nil {
			return err
		}
		result, err := runReplay(cmd, paths, options)
		if err != nil {
			return err
		}
		err = writeBuffered(cmd.OutOrStdout(), func(w io.Writer) error {
			if format.value == formatJSON {
				return history.PrintValue(w, result)
			}
			result.WriteText(w, int(min(*limit, 1<<30)))
			return nil
		})
		if err == nil && len(result.Findings) > 0 {
			return exitFound
		}
		return err
	}
	return cmd
}

func replayOptions(chosen *filterFlags, candidate, layer string) (options replay.Options, err error) {
	if options.Here, err = locatePolicy(); err != nil {
		return options, err
	}
	if _, options.Filter, err = chosen.resolve(time.Now()); err != nil || candidate == "" {
		return options, err
	}
	options.Candidate.Scope = map[string]rules.Scope{"user": rules.User, "project": rules.Project, "system": rules.System}[layer]
	if options.Candidate.Scope == rules.Project && options.Filter.Project == "" {
		options.Filter.Project = options.Here.Project
	}
	options.Candidate.Path, err = filepath.Abs(candidate)
	return options, err
}

func runReplay(cmd *cobra.Command, paths []string, options replay.Options) (*replay.Result, error) {
	history := hosts.WithHistory().History()
	if len(paths) == 0 {
		paths = []string{history.Folder(hookfile.Env{Home: options.Here.Places.Home, Getenv: os.Getenv})}
		if _, err := os.Lstat(paths[0]); errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("there are no past sessions to replay yet: Claude Code has not made %s", paths[0])
		}
	}
	sessions, err := history.Find(paths)
	if err != nil {
		return nil, err
	}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		const startOver = "\r\x1b[K"
		options.Progress = func(done, all int) { fmt.Fprintf(os.Stderr, startOver+"Session %d of %d", done+1, all) }
		defer fmt.Fprint(os.Stderr, startOver)
	}
	// So that the scratch state is removed.
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	result, err := replay.Run(ctx, sessions, options)
	if err != nil || result.Sessions > 0 {
		return result, err
	}
	cause := "none matches"
	if len(result.Gaps) > 0 {
		cause = result.Gaps[0].String()
		if slices.ContainsFunc([]string{"since", "until", "project", "session"}, cmd.Flags().Changed) {
			cause = "none matches the filter, of what could be read (" + cause + ")"
		}
	} else if len(sessions) == 0 {
		cause = "there is no .jsonl file"
	}
	return nil, fmt.Errorf("no Claude Code session to replay in %s: %s", strings.Join(paths, ", "), cause)
}
