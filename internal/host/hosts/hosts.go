// Package hosts lists the coding agents that the guard knows. It is the only package that imports their adapters.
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
	"agent-guard/tools/cursor"
	"agent-guard/tools/gemini"
	"agent-guard/tools/opencode"
)

// Default is the name of the host when none is named.
const Default = claude.Name

// All lists each host that has a hook. The default comes first.
func All() []host.Host {
	return []host.Host{claude.Host{}, codex.Host{}, gemini.Host{}, copilot.Host{}, opencode.Host{}, cursor.Host{}}
}

// Clients describes the settings of each, in the same order.
func Clients() []hookfile.Client {
	var clients []hookfile.Client
	for _, h := range All() {
		clients = append(clients, h.Client())
	}
	return clients
}

// Names lists the values of --host, in the same order.
func Names() []string {
	var names []string
	for _, client := range Clients() {
		names = append(names, client.Name)
	}
	return names
}

// Named returns the host with one of those names. Any other name stands for the default.
func Named(name string) host.Host {
	h, _ := find(name)
	return h
}

func find(name string) (h host.Host, known bool) {
	for _, h := range All() {
		if h.Client().Name == name {
			return h, true
		}
	}
	return All()[0], false
}

// WithSandbox returns the host whose sandbox the guard can set up.
func WithSandbox() host.Host { return first(func(h host.Host) bool { return h.Sandbox() != nil }) }

// WithHistory returns the host whose past sessions the guard can read.
func WithHistory() host.Host { return first(func(h host.Host) bool { return h.History() != nil }) }

func first(has func(host.Host) bool) host.Host { return All()[slices.IndexFunc(All(), has)] }

// Parse reads a host's payload. With an error it still returns what it could read, and a way to answer.
func Parse(name string, source []byte, getenv func(string) string) (payload *host.Payload, err error) {
	if name == Default {
		name = sender(source)
	}
	h, known := find(name)
	if known {
		payload, err = h.Parse(source, getenv)
	} else {
		payload = ofUnknownHost(source, getenv)
		err = errors.New("there is no --host " + name + "; choose one of: " + strings.Join(Names(), ", "))
	}
	if err == nil {
		return payload, nil
	}
	isResult := payload.Event.Kind == event.PostTool
	if name != Default && (!known || !isResult) {
		payload.Reply = host.Plain(payload.Event)
	}
	if isResult && payload.Event.Result == nil {
		payload.Event.Result = []event.Field{{}} // in whose place the guard can say that it could not be read
	}
	return payload, err
}

func ofUnknownHost(source []byte, getenv func(string) string) *host.Payload {
	payload, _ := copilot.Parse(source, getenv) // it knows every name for the moment before a call
	ev := payload.Event
	payload.Event = event.Event{Kind: ev.Kind, Host: "unknown", Name: ev.Name, Session: ev.Session, Cwd: ev.Cwd}
	return payload
}

// sender names the host that started a hook which was set up for Claude Code: Copilot and Cursor load Claude's
// settings, and the others can import them. A payload without a word that only they send is not read twice.
func sender(source []byte) string {
	words := []string{`"timestamp"`, `"turn_id"`, `"conversation_id"`, `"cursor_version"`}
	if !slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(source, []byte(word)) }) {
		return Default
	}
	payload := host.Open(source)
	for _, h := range All() {
		if h.Sent(payload) {
			return h.Client().Name
		}
	}
	return Default
}

// traits is what every event of a host says in an environment, which is all that an empty payload leaves.
func traits(name string, getenv func(string) string) event.Event {
	empty, _ := Parse(name, nil, getenv)
	return empty.Event
}

// Project is the project that the default host names in an environment, if it does.
func Project(getenv func(string) string) string { return traits(Default, getenv).Project }

// Command is the event with which a host announces a shell command.
func Command(name, command string, getenv func(string) string) event.Event {
	always := traits(name, getenv)
	return event.Event{
		Kind: event.PreTool, Host: name, Tool: "Bash", Input: command,
		Actions: []event.Action{{Kind: event.RunShell, Text: command}},
		Project: always.Project, Unattended: always.Unattended, UnseenInput: always.UnseenInput,
	}
}
