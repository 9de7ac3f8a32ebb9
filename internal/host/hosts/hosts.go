// Package hosts lists the coding agents that the guard knows, and finds the adapter for a payload.
package hosts

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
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
func Parse(name string, source []byte, getenv func(string) string) (payload *host.Payload, err error) {
	if name == claude.Name {
		name = sender(source)
	}
	switch name {
	case claude.Name:
		own, err := claude.Parse(source, getenv)
		return unreadIf(err, &host.Payload{Event: own.Event, Reply: own.Reply}), err
	case codex.Name:
		payload, err = codex.Parse(source, getenv)
	case gemini.Name:
		payload, err = gemini.Parse(source, getenv)
	case copilot.Name:
		payload, err = copilot.Parse(source, getenv)
	default:
		payload, _ = copilot.Parse(source, getenv) // it knows every name for the moment before a call
		ev := payload.Event
		payload.Event = event.Event{Kind: ev.Kind, Host: "unknown", Name: ev.Name, Session: ev.Session, Cwd: ev.Cwd}
		err = errors.New("there is no --host " + name + "; choose one of: " + strings.Join(Names(), ", "))
	}
	if err != nil && (payload.Event.Kind != event.PostTool || !slices.Contains(Names(), name)) {
		payload.Reply = host.Plain(payload.Event)
	}
	return unreadIf(err, payload), err
}

// unreadIf gives a result that could not be read at least one field, in whose place the guard can say so.
func unreadIf(err error, payload *host.Payload) *host.Payload {
	if err != nil && payload.Event.Kind == event.PostTool && payload.Event.Result == nil {
		payload.Event.Result = []event.Field{{}}
	}
	return payload
}

// sender names the host that started a hook which was set up for Claude Code: Copilot loads a project's Claude
// settings, and the others can import them. A payload without a word that only they send is not read twice.
func sender(source []byte) string {
	if bytes.Contains(source, []byte(`"timestamp"`)) || bytes.Contains(source, []byte(`"turn_id"`)) {
		switch r := host.Open(source); {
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

// Command is the event with which a host announces a shell command.
func Command(name, command string, getenv func(string) string) event.Event {
	ev := event.Event{Project: getenv("CLAUDE_PROJECT_DIR"), Unattended: getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0"}
	if name != claude.Name {
		empty, _ := Parse(name, nil, getenv) // an empty payload still has the host's traits
		ev = event.Event{Project: empty.Event.Project, Unattended: empty.Event.Unattended, UnseenInput: empty.Event.UnseenInput}
	}
	ev.Kind, ev.Host, ev.Tool, ev.Input = event.PreTool, name, "Bash", command
	ev.Actions = []event.Action{{Kind: event.RunShell, Text: command}}
	return ev
}
