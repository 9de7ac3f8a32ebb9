package doctor

import (
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/setup/skill"
)

// checkSkill only takes notes: the hook holds with or without the skill, and each edit of the policy makes that stale.
func (h *hostExam) checkSkill() {
	found := false
	for _, scope := range []hookfile.Scope{hookfile.User, hookfile.Project, hookfile.Managed} {
		setup := h.Setup
		setup.Scope = scope
		plan, err := skill.Install(h.client, setup, h.Now)
		if err != nil || plan == nil || plan.Action == skill.Add {
			continue
		}
		found = true
		install := "agent-guard install --host " + h.client.Name + " --scope " + string(scope)
		switch {
		case plan.Action == skill.Keep:
			h.add(Finding{
				Level: Note, Rule: "skill.edited", Path: plan.Path,
				Message: plan.Path + " has been edited, so it no longer follows the policy", Fix: "move it away, and run: " + install,
			})
		case plan.Action == skill.Update:
			h.add(Finding{
				Level: Note, Rule: "skill.stale", Path: plan.Path,
				Message: plan.Path + " is stale: it states the rules of another policy or release", Fix: "run: " + install,
			})
		case plan.Warnings == nil: // a policy that does not load has its own finding
			h.add(Finding{Level: OK, Rule: "skill.current", Path: plan.Path, Message: plan.Path + " states the policy's rules"})
		}
	}
	if !found && h.host.Guarded {
		install := "agent-guard install --host " + h.client.Name
		if len(h.host.Scopes) > 0 && h.host.Scopes[0] == hookfile.Project {
			install += " --scope project"
		}
		h.add(Finding{
			Level: Note, Rule: "skill.missing",
			Message: "the " + skill.Name + " skill is missing, so the agent learns a rule only when it is stopped", Fix: "run: " + install,
		})
	}
}
