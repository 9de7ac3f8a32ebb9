package agentcheck

import (
	"runtime"
	"slices"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/host/shelllimits"
	"agent-guard/internal/session/quarantine"
	"agent-guard/rules"
	"agent-guard/rules/manifest"
)

// ruleOutlined is about this machine, and no fault of the policy.
const ruleOutlined = "agent.schema-outlined"

// Unheld finds the manifests that would fall short in silence.
func Unheld(setting effects.Setting, policy *rules.Policy) []Remark {
	x := examiner{setting, policy}
	remarks := x.nameRemarks()
	for _, m := range policy.EveryManifest() {
		remarks = slices.Concat(remarks, x.limitRemarks(m), x.trustRemarks(m))
	}
	return remarks
}

// trustRemarks tells of a quarantined agent that is not shown its schema as it is written.
func (x examiner) trustRemarks(m manifest.Manifest) []Remark {
	if m.Trusted || m.Output == "" {
		return nil
	}
	schema, err := quarantine.Load(quarantine.Places(m.Output, m.File, x.setting.Project, x.setting.Places.Home))
	if err != nil { // that has a remark of its own
		return nil
	}
	rule, shown := ruleOutlined, "only the structure of its schema, without descriptions"
	if _, whole := schema.Outline(); !whole {
		rule, shown = "agent.schema-unseen", "its schema only in part or not at all, and its replies may be withheld"
	}
	return []Remark{{
		Rule: rule, Origin: originOf(m), Agent: m.Name, OK: true,
		Problem: "the project is not trusted, so the agent " + m.Name + " is shown " + shown,
		Fix:     "read the policy and the schema, then run: agent-guard trust",
	}}
}

// limitRemarks names the limits that this system cannot enforce, or a host in which the guard is installed.
func (x examiner) limitRemarks(m manifest.Manifest) (remarks []Remark) {
	limits := shelllimits.Of(manifest.Set{m})
	if !limits.Any() {
		return nil
	}
	for _, h := range hosts.All() {
		client, hasShell := h.Client(), h.Shell() != nil
		gap := limits.Unenforced(client.Title, hasShell, runtime.GOOS)
		if gap != "" && (hasShell || x.isGuarded(client)) {
			remarks = append(remarks, Remark{
				Rule: "agent.unenforced", Origin: originOf(m), Agent: m.Name, OK: true, Problem: "in " + m.Table() + ", " + gap,
				Fix: "run the host in a container that has limits of its own; here its commands run without",
			})
		}
	}
	return remarks
}

func (x examiner) isGuarded(client hookfile.Client) bool {
	routes := client.Routes(hookfile.Setup{Env: x.env(), Dir: x.setting.Project, Hurried: true})
	return slices.ContainsFunc(routes, func(r hookfile.Route) bool { return r.Wiring != nil })
}
