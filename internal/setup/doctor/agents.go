package doctor

import (
	"strconv"
	"strings"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/setup/agentcheck"
	"agent-guard/internal/sys/world"
)

// checkAgents names the manifests that do not do what they say.
func (e *exam) checkAgents() {
	if e.policy == nil {
		return
	}
	setting := effects.Setting{
		World: world.Real{}, Places: e.Policy.Places, Project: e.Policy.Project, Settings: hosts.NewSettings(e.Home, e.Getenv),
	}
	for _, r := range agentcheck.Unheld(setting, e.policy) {
		colon := strings.LastIndexByte(r.Origin, ':')
		line, _ := strconv.Atoi(r.Origin[colon+1:]) // each has one
		e.add(Finding{
			Level: Warning, Rule: "policy." + strings.Replace(r.Rule, ".", "-", 1), Path: r.Origin[:colon], Line: line,
			Message: r.Origin + ": " + r.Problem, Fix: r.Fix,
		})
	}
}
