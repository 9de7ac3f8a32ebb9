package doctor

import (
	"fmt"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/targets"
	"agent-guard/internal/audit/explain"
	"agent-guard/internal/sys/world"
)

// maxOthers bounds the targets of one tool that are listed though they are not current and in no environment.
const maxOthers = 10

// checkTargets lists where tools would land from this folder, so that a wrong guess is found before it matters.
func (e *exam) checkTargets() {
	if e.policy == nil {
		return
	}
	rec := effects.New(effects.Setting{World: world.Real{}, Places: e.Policy.Places, Project: e.Policy.Project})
	writer, others, listed := explain.New(e.scanners.Mask, nil), map[string]int{}, false
	for _, seen := range targets.Survey(rec, e.Dir) {
		if seen.Fault != "" {
			e.add(Finding{
				Level: Warning, Rule: "targets.unreadable", Path: e.Dir, Fix: "mend the file",
				Message: seen.Tool + ": the target is not known, so changes ask; " + seen.Fault,
			})
			continue
		}
		e.policy.MarkEnvironments([]*event.Effect{{Target: seen.Target}}, func(string) bool { return false })
		finding := Finding{Level: OK, Rule: "targets.ordinary", Path: e.Dir, Message: seen.Tool + ": " + writer.Target(seen.Target)}
		if seen.Current {
			finding.Message = seen.Tool + " points at " + writer.Target(seen.Target)
		}
		switch {
		case seen.Target.In(event.Production):
			finding.Level, finding.Rule = Note, "targets.production"
		case seen.Target.In(event.Disposable):
			finding.Rule = "targets.disposable"
		case len(seen.Target.Environments) == 0:
			finding.Message += ": neither production nor disposable"
			if others[seen.Tool]++; others[seen.Tool] > maxOthers {
				continue
			}
		}
		e.add(finding)
		listed = true
	}
	if listed {
		e.add(Finding{Level: Note, Rule: "targets.declare", Path: e.Dir, Message: howToDeclare(others)})
	}
}

func howToDeclare(others map[string]int) string {
	text, unlisted := "to class a target otherwise, list it under [environment.NAME] in the policy; see docs/production.md", 0
	for _, count := range others {
		unlisted += max(0, count-maxOthers)
	}
	if unlisted > 0 {
		return fmt.Sprintf("%d more are neither production nor disposable; %s", unlisted, text)
	}
	return text
}
