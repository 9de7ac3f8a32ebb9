package doctor

import (
	"cmp"
	"slices"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/setup/sandbox"
)

// checkSandbox compares each sandbox that a session here would load with the one that the policy calls for.
func (h *hostExam) checkSandbox() {
	if h.client.Name != hosts.WithSandbox().Client().Name {
		return
	}
	sandboxed := sandbox.Host().Files(h.Env, h.client.ProjectRoot(h.Setup), hookfile.Read)
	if len(sandboxed) == 0 && h.host.Guarded {
		h.add(Finding{
			Level: Note, Rule: "sandbox.none", Message: "the guard has set up no sandbox, and a hook cannot see inside a compiled program",
			Fix: "run: " + sandbox.Command(hookfile.User),
		})
	}
	var configs []sandbox.Configuration
	var ours []hookfile.Setting
	for _, target := range sandboxed {
		config, ok := h.checkDrift(target)
		if !ok {
			return
		}
		configs, ours = append(configs, config), append(ours, config.Settings...)
	}
	if len(configs) == 0 {
		return
	}
	last := sandboxed[len(sandboxed)-1]
	survey := hookfile.Survey{Setup: h.Setup, Target: last, Text: hookfile.Read(last.Path)}
	for _, p := range append(sandbox.Host().Obstacles(survey, ours), sandbox.Unheld(h.Policy, configs, h.Now)...) {
		h.addBreach(p)
	}
	for _, config := range configs {
		for _, gap := range config.Gaps {
			if len(gap.Patterns) > 0 {
				gap.Text += ": " + sandbox.Some(gap.Patterns)
			}
			h.add(Finding{Level: Note, Rule: "sandbox.limit." + gap.Kind, Message: gap.Text})
		}
	}
}

func (h *hostExam) checkDrift(target hookfile.Target) (config sandbox.Configuration, ok bool) {
	setup := h.Setup
	setup.Scope = target.Scope
	// The sandbox protects the binary that the hooks start, which need not be this one.
	for _, wiring := range h.client.Health(setup).Wirings {
		if wiring.Scope == target.Scope {
			setup.Binary = cmp.Or(wiring.Binary, setup.Binary)
		}
	}
	var plan *hookfile.Plan
	policy, err := h.Policy.LoadUpTo(sandbox.Layer(target.Scope))
	if err == nil {
		config = sandbox.Configure(policy, h.Policy.Places, setup, h.Now)
		plan, err = h.client.Unchanged(setup)
	}
	if err == nil {
		err = plan.Impose(config.Settings)
	}
	f := Finding{
		Level: OK, Rule: "sandbox.current", Path: target.Path, Message: target.Path + " sets up the sandbox as the policy says",
	}
	switch {
	case err != nil:
		f.Level = Warning
		f.Rule = "sandbox.unknown"
		f.Message = "the sandbox in " + target.Path + " cannot be compared with the policy: " + err.Error()
	case len(plan.Changes) > 0:
		var keys []string
		for _, change := range plan.Changes {
			keys = append(keys, change.Event)
		}
		f.Level, f.Rule, f.Fix = Warning, "sandbox.drift", "run: "+sandbox.Command(target.Scope)+" (with --dry-run to see each entry)"
		f.Message = target.Path + " differs from the policy in " + strings.Join(slices.Compact(keys), ", ")
	}
	h.add(f)
	return config, err == nil
}

// addBreach takes what the user or their company has opened as meant, and what a project has as a warning.
func (h *hostExam) addBreach(p hookfile.Problem) {
	f := Finding{Level: Warning, Rule: "sandbox." + string(p.Kind), Message: p.Text, Fix: p.Fix}
	switch {
	case p.Kind == hookfile.NoBinary:
		f.Level, f.Rule = Problem, "sandbox.unavailable"
	case p.Kind == hookfile.Stale:
		f.Rule = "sandbox.drift"
	case p.Kind == hookfile.Weak && p.Scope != hookfile.Project:
		f.Level = Note
	}
	h.add(f)
}
