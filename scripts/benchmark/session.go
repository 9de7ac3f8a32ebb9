package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/text/jsontree"
)

const sessionEvents = 10_000

func members(pairs ...string) *jsontree.Writer {
	var object jsontree.Writer
	for ; len(pairs) >= 2; pairs = pairs[2:] {
		object.String(pairs[0], pairs[1])
	}
	return &object
}

func (b *bench) sessionStart() string {
	return string(members("session_id", session, "cwd", b.project, "hook_event_name", "SessionStart", "source", "startup").Bytes())
}

func (b *bench) subagent(name, id string) string {
	return string(members("session_id", session, "cwd", b.project, "hook_event_name", name, "agent_id", id, "agent_type",
		"general-purpose").Bytes())
}

// longSession plays a day of research, writing and subagents, after which the main thread holds both labels.
func (b *bench) longSession() error {
	prose, err := os.ReadFile(filepath.Join(b.goroot, "doc", "go_spec.html"))
	if err != nil {
		return err
	}
	var events []string
	call := func(tool string, input, response *jsontree.Writer) {
		id := fmt.Sprint("toolu_", len(events))
		for _, payload := range []string{
			b.payload("PreToolUse", tool, input, members()), b.payload("PostToolUse", tool, input, response),
		} {
			events = append(events, strings.Replace(payload, callID, id, 1))
		}
	}
	call("Bash", members("command", "gh auth token"), members("stdout", "none"))
	for i := 0; len(events) < sessionEvents; i++ {
		start := i * 500 % (len(prose) - 4000)
		call("WebFetch", members("url", fmt.Sprint("https://go.dev/doc/", i)),
			members("result", fmt.Sprintf("%s https://site%d.example/a", prose[start:start+4000], i)))
		call("Write", members("file_path", fmt.Sprintf("%s/pkg/file%d.go", b.project, i), "content", "package pkg\n"),
			members("type", "create"))
		for _, command := range []string{
			"git status", "go test ./...", "ls", "git diff", "cat go.mod", "rg TODO", "go vet ./...", "make",
		} {
			call("Bash", members("command", command), members("stdout", "ok"))
		}
		if i%5 == 0 {
			call("Agent", members("prompt", "Find the tests."),
				members("status", "completed", "agentId", fmt.Sprint("a", i), "content", "Found."))
			events = slices.Insert(events, len(events)-1, b.subagent("SubagentStart", fmt.Sprint("a", i)),
				b.subagent("SubagentStop", fmt.Sprint("a", i)))
		}
	}
	for _, payload := range events {
		if _, err := b.time(payload, b.guard, "hook"); err != nil {
			return fmt.Errorf("%w on %s", err, payload[:min(len(payload), 600)])
		}
	}
	return nil
}
