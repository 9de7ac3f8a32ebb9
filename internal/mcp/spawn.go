package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/audit/explain"
	"agent-guard/internal/host/hosts"
	"agent-guard/rules/manifest"
)

type spawnInput struct {
	Template    string `json:"template"`
	Prompt      string `json:"prompt"`
	Description string `json:"description"`
}

type spawnAnswer struct {
	mark
	Allowed bool          `json:"allowed"`
	Verdict event.Verdict `json:"verdict"`
	Rules   []string      `json:"rules,omitempty"`
	Reason  string        `json:"reason,omitempty"`
	// Declared means that the type has a manifest of its own. Whether the host has such an agent is not known here.
	Declared    bool      `json:"has_manifest"`
	Quarantined bool      `json:"quarantined"`
	Inherits    []string  `json:"inherits,omitempty"`
	Call        *hostCall `json:"call,omitempty"`
}

// A hostCall starts a subagent in Claude Code.
type hostCall struct {
	Tool  string `json:"tool"`
	Input struct {
		Type        string `json:"subagent_type"`
		Description string `json:"description"`
		Prompt      string `json:"prompt"`
		Background  *bool  `json:"run_in_background,omitempty"`
	} `json:"input"`
}

func (r *request) spawn(_ context.Context, in spawnInput) (answer, error) {
	if err := r.require(manifest.SeeSpawn, r.Self); err != nil {
		return nil, err
	}
	own := r.Policy.Manifests(in.Template, r.Self.Depth()+1)
	call := &hostCall{Tool: "Agent"}
	call.Input.Type, call.Input.Description, call.Input.Prompt = in.Template, cmp.Or(in.Description, in.Template), in.Prompt
	if own.Quarantines() && r.Self.Depth() > 0 { // no hook sees a background reply to a subagent
		call.Input.Background = new(false)
	}
	ev, outcome, err := r.rehearse(call)
	if err != nil {
		return nil, err
	}
	out := &spawnAnswer{
		mark: wordsMark("policy, and the caller's prompt", r.Self.Labels), Allowed: outcome.Verdict == event.Allow,
		Verdict:     outcome.Verdict,
		Declared:    slices.ContainsFunc(own, func(m manifest.Manifest) bool { return isFor(&m, in.Template) }),
		Quarantined: own.Quarantines(),
	}
	for _, m := range outcome.Matches {
		if m.Counts() {
			out.Rules = append(out.Rules, m.Rule)
		}
	}
	if !out.Allowed { // the outcome's own reason speaks of a call that was made, and perhaps queued
		out.Reason = r.mask(strings.TrimSpace(explain.New(r.mask, outcome.Effects).Grounds(ev, outcome)))
	}
	if outcome.Verdict != event.Deny {
		call.Input.Type = r.mask(call.Input.Type)
		call.Input.Description = r.mask(call.Input.Description)
		call.Input.Prompt = r.mask(call.Input.Prompt)
		out.Call, out.Inherits = call, r.Self.Labels.Names()
	}
	return out, nil
}

func isFor(m *manifest.Manifest, template string) bool {
	return m.Name != "" && manifest.Loose(m.Name) == manifest.Loose(template)
}

// rehearse puts the call through the hook's own pipeline, so that the two cannot disagree.
func (r *request) rehearse(call *hostCall) (event.Event, event.Outcome, error) {
	payload, err := hosts.Named(hosts.Default).Parse([]byte(`{"hook_event_name":"PreToolUse","tool_name":"`+call.Tool+
		`","tool_input":`+encode(call.Input)+`}`), r.World.Getenv)
	if err != nil {
		return event.Event{}, event.Outcome{}, err
	}
	ev, made := r.Event, payload.Event
	ev.Kind, ev.Name, ev.Tool, ev.Input, ev.Actions = made.Kind, made.Name, made.Tool, made.Input, made.Actions
	outcome, err := r.Check(ev)
	return ev, outcome, err
}
