// Package hosts lists the coding agents that the guard knows, and finds the adapter for a payload.
package hosts

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/hookfile"
	"agent-guard/internal/hosts/dialect"
	"agent-guard/internal/patch"
	"agent-guard/tools/claude"
	"agent-guard/tools/codex"
	"agent-guard/tools/copilot"
	"agent-guard/tools/gemini"
)

// Default is the host when none is named.
const Default = claude.Name

// Clients describes the settings of each host that has a hook. The default comes first.
func Clients() []hookfile.Client {
	return []hookfile.Client{claude.Client(), codex.Client(), gemini.Client(), copilot.Client()}
}

// Names lists the values of --host, in the same order.
func Names() []string {
	var names []string
	for _, client := range Clients() {
		names = append(names, client.Name)
	}
	return names
}

// Named returns the client with one of those names.
func Named(name string) hookfile.Client { return Clients()[slices.Index(Names(), name)] }

// Parse reads a host's payload. With an error it still returns what it could read, and a way to answer.
func Parse(host string, source []byte, getenv func(string) string) (*dialect.Payload, error) {
	if host == claude.Name {
		host = sender(source)
	}
	switch host {
	case claude.Name:
		payload, err := claude.Parse(source, getenv)
		return &dialect.Payload{Event: payload.Event, Reply: payload.Reply}, err
	case codex.Name:
		return codex.Parse(source, getenv)
	case gemini.Name:
		return gemini.Parse(source, getenv)
	case copilot.Name:
		return copilot.Parse(source, getenv)
	}
	return unknown(source), errors.New("there is no --host " + host + "; choose one of: " + strings.Join(Names(), ", "))
}

// sender names the host that started a hook which was set up for Claude Code: Copilot loads a project's Claude
// settings, and the others can import them. A payload without a word that only they send is not read twice.
func sender(source []byte) string {
	if bytes.Contains(source, []byte(`"timestamp"`)) || bytes.Contains(source, []byte(`"turn_id"`)) {
		switch r := dialect.Open(source); {
		case codex.Sent(r):
			return codex.Name
		case gemini.Sent(r):
			return gemini.Name
		case copilot.Sent(r):
			return copilot.Name
		}
	}
	return claude.Name
}

// unknown answers without JSON, since any would let the call run on some host. Exit code 1 only warns on all of them.
func unknown(source []byte) *dialect.Payload {
	noEnvironment := func(string) string { return "" }
	payload, _ := copilot.Parse(source, noEnvironment) // it knows every name for the moment before a call
	ev := event.Event{Kind: payload.Event.Kind, Host: "unknown", Name: payload.Event.Name, Session: payload.Event.Session, Cwd: payload.Event.Cwd}
	return &dialect.Payload{Event: ev, Reply: func(outcome event.Outcome) (stdout, stderr []byte, exit int) {
		exit = 1
		if ev.Kind == event.PreTool {
			exit = dialect.ExitBlock
		}
		return nil, []byte(cmp.Or(outcome.Reason, strings.Join(outcome.Warnings, "\n"), dialect.Reason(outcome)) + "\n"), exit
	}}
}

// Command is the event with which a host announces a shell command.
func Command(host, command string, getenv func(string) string) event.Event {
	ev := event.Event{Project: getenv("CLAUDE_PROJECT_DIR"), Unattended: getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0"}
	if host != claude.Name {
		empty, _ := Parse(host, nil, getenv) // an empty payload still has the host's traits
		ev = event.Event{Project: empty.Event.Project, Unattended: empty.Event.Unattended, UnseenInput: empty.Event.UnseenInput}
	}
	ev.Kind, ev.Host, ev.Tool, ev.Input = event.PreTool, host, "Bash", command
	ev.Actions = []event.Action{{Kind: event.RunShell, Text: command}}
	if host == codex.Name {
		ev.Actions = append(ev.Actions, patch.InCommand(command)...)
	}
	return ev
}
