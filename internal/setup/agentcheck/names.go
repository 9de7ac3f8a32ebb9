package agentcheck

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/tomlkeys"
	"agent-guard/rules/manifest"
)

const respell = "check its spelling, or declare the agent in .claude/agents; one that an app or a flag declares is known once it has run"

// A nameCheck finds the names in a policy that mean no agent.
type nameCheck struct {
	examiner
	manifests manifest.Set
	types     func() []agentType
}

func (x examiner) nameRemarks() (remarks []Remark) {
	c := nameCheck{x, x.policy.EveryManifest(), sync.OnceValue(x.agentTypes)}
	for _, m := range c.manifests {
		if !filepath.IsAbs(m.File) { // a preset's
			continue
		}
		warn := func(problem, fix string) {
			remarks = append(remarks, Remark{
				Rule: "agent.unbound", Origin: originOf(m), Agent: m.Name, Problem: m.Table() + " " + problem, Fix: fix, OK: true,
			})
		}
		if why, fix := c.whyUnbound(m); why != "" {
			warn("binds nobody: "+why, fix)
		}
		for _, key := range []manifest.Capability{manifest.Children, manifest.Parents, manifest.Inspect} {
			for _, pattern := range m.AgentsUnder(key) {
				if c.meansAnAgent(pattern) {
					continue
				}
				if hint, sure := c.hint(m, pattern); sure {
					warn(fmt.Sprintf("has %q under %s, and no type of agent here has such a name%s", pattern, key.Key(), hint), respell)
				}
			}
		}
	}
	return remarks
}

func (c nameCheck) whyUnbound(m manifest.Manifest) (why, fix string) {
	isNamed := func(t agentType) bool { return manifest.Loose(t.name) == manifest.Loose(m.Name) }
	if slices.Contains([]string{"", "main", manifest.Default}, manifest.Loose(m.Name)) ||
		slices.ContainsFunc(c.types(), func(t agentType) bool { return isNamed(t) && t.foreign == "" }) {
		return "", ""
	}
	if i := slices.IndexFunc(c.types(), func(t agentType) bool { return isNamed(t) && !t.builtin }); i >= 0 {
		return "only " + c.types()[i].foreign + " has that agent, and does not tell the guard which type of agent makes a call",
			"restrict it in that host's own file for it"
	}
	if hint, sure := c.hint(m, m.Name); sure {
		return "no type of agent here has that name" + hint, respell
	}
	return "", ""
}

// meansAnAgent counts the name of a manifest too, which has its own warning.
func (c nameCheck) meansAnAgent(pattern string) bool {
	return pattern == "*" ||
		slices.ContainsFunc(c.manifests, func(m manifest.Manifest) bool { return manifest.NameMatches(pattern, m.Name) }) ||
		slices.ContainsFunc(c.types(), func(t agentType) bool { return manifest.NameMatches(pattern, t.name) })
}

// hint is not sure of a name that may be right elsewhere: in another project of the user's, or for a teammate who has the plugin.
// Such a name is reported only if it is close to that of an agent which has no manifest.
func (c nameCheck) hint(m manifest.Manifest, name string) (hint string, sure bool) {
	plugin, _, inPlugin := strings.Cut(name, ":")
	hasPlugin := slices.ContainsFunc(c.types(), func(t agentType) bool { return manifest.NameMatches(plugin+":*", t.name) })
	isProjects := places.Within(m.File, filepath.Join(c.setting.Project, places.ProjectFolder))
	sure = inPlugin && hasPlugin || !inPlugin && isProjects
	nearest := c.nearest(name)
	if nearest == "" {
		return "", sure
	}
	hasManifest := slices.ContainsFunc(c.manifests, func(other manifest.Manifest) bool {
		return manifest.Loose(other.Name) == manifest.Loose(nearest)
	})
	return fmt.Sprintf(" (did you mean %q?)", nearest), sure || !hasManifest || name != m.Name
}

func (c nameCheck) nearest(name string) string {
	spelt := map[string]string{}
	var known []string
	for _, t := range append(slices.Clone(c.types()), agentType{name: manifest.Default}) {
		for _, spelling := range []string{manifest.Loose(t.name), manifest.Loose(t.short)} {
			if spelling != "" && t.foreign == "" && spelt[spelling] == "" {
				spelt[spelling], known = t.name, append(known, spelling)
			}
		}
	}
	return spelt[tomlkeys.Nearest(manifest.Loose(strings.Trim(name, "*")), known)]
}
