package guard

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/vet"
	"agent-guard/internal/vet/installed"
)

// skillGate checks installed skills. Only an invocation and the start of a session use it.
func (g *guard) skillGate(shareOfDeadline float64) vet.Gate {
	return vet.Gate{
		Places: installed.Places{
			Host: g.host(), Project: world.OnDisk(g.world, g.event.Project),
			Env: hookfile.Env{Home: world.OnDisk(g.world, g.places.Home), Getenv: g.world.Getenv},
		},
		State: g.usersState(), Policy: g.policy,
		Budget: time.Duration(shareOfDeadline * float64(cmp.Or(g.deadline, deadline))),
	}
}

// markUnvetted marks the invocation of a skill that has findings, or has changed since its pin.
func (g *guard) markUnvetted(all []*event.Effect) {
	for _, a := range g.event.Actions {
		if a.Kind != event.UseSkill {
			continue
		}
		concerns := g.skillGate(0.5).Invoked(a.Target)
		if i := slices.IndexFunc(all, func(e *event.Effect) bool { return e.Kind == event.Spawn }); i >= 0 && len(concerns) > 0 {
			all[i].Facts.Add(event.Unvetted)
			// With the hashes, an approval in the inbox is for this content only.
			all[i].Why, all[i].Args = g.scanners.Mask(strings.Join(concerns.Lines(), " ")), concerns.Hashes()
			all[i].Sources = concerns.Pinnable()
		}
	}
}

// skillWarnings tells the user of the skills that will ask, when a session starts, and of one that they call themselves.
// No host lets a hook ask about a prompt.
func (g *guard) skillWarnings() (warnings []string) {
	var concerns vet.Concerns
	if name, typed := strings.CutPrefix(g.event.UserText, "/"); typed {
		name = name[:strings.IndexAny(name+" ", " \t\n")]
		if name != "" && !strings.Contains(name, "/") && g.mindsSkills() {
			concerns = g.skillGate(0.5).Invoked(name)
		}
	} else if g.event.Kind == event.SessionStart && g.event.Origin != event.Compacted && g.mindsSkills() {
		concerns = g.skillGate(0.2).Installed()
	}
	for _, line := range concerns.Lines() {
		warnings = append(warnings, "agent-guard: "+g.scanners.Mask(line))
	}
	if paths := concerns.Pinnable(); paths != nil {
		commands := "agent-guard trust " + strings.Join(paths, "; agent-guard trust ")
		warnings = append(warnings,
			"agent-guard: you will be asked before an agent uses such a skill. Read it, then approve it with: "+g.scanners.Mask(commands))
	}
	return warnings
}

// mindsSkills reports whether the policy has anything against an unvetted skill.
func (g *guard) mindsSkills() bool {
	call := g.call([]*event.Effect{{Kind: event.Spawn, Facts: event.FactsOf(event.Unvetted)}})
	call.Tool = "Skill"
	return g.policy.Decide(call).WouldBe != event.Allow
}
