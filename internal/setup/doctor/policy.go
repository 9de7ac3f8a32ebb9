package doctor

import (
	"errors"
	"strings"

	"agent-guard/internal/guard"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/printable"
	"agent-guard/rules"
)

// checkPolicy loads the policy as a hook would.
func (e *exam) checkPolicy() {
	policy, err := e.Policy.LoadReadOnly()
	if err != nil {
		e.addFault(Problem, "policy.invalid", err, "every call is denied")
		return
	}
	e.policy, e.scanners = policy, inspect.Open(world.Real{}, e.store, policy.Detectors())
	for _, fault := range policy.Stale {
		e.addFault(Warning, "policy.stale", fault, "its last good version holds")
	}
	e.checkTrust()
	var layers []string
	items := policy.Items(e.Now)
	for _, item := range items {
		switch {
		case item.Kind == "layer":
			layers = append(layers, item.Origin)
		case item.Kind == "setting" && item.Name == "mode" && policy.Observes():
			e.add(Finding{
				Level: Problem, Rule: "policy.observe", Path: item.Origin,
				Message: item.Origin + " sets observe mode: calls are logged, and not stopped",
				Fix:     `see what it would stop with agent-guard report, then set mode = "enforce"`,
			})
		case item.Kind == "except":
			e.checkException(item)
		}
	}
	e.add(Finding{Level: OK, Rule: "policy.loaded", Message: "in force: " + strings.Join(layers, ", ")})
	if len(policy.Stale) == 0 {
		e.checkExamples()
	}
}

func (e *exam) addFault(level Level, rule string, err error, consequence string) {
	f := Finding{
		Level: level, Rule: rule, Message: printable.Clip(e.scanners.Mask(err.Error()), 400) + " (" + consequence + ")",
		Fix: "mend it, and check with: agent-guard policy test",
	}
	if fault := (*rules.Fault)(nil); errors.As(err, &fault) {
		f.Path, f.Line = fault.File, fault.Line
		if fault.Upgrade {
			f.Fix = "upgrade agent-guard, and run: agent-guard install"
		}
	}
	e.add(f)
}

// checkTrust warns only if trust would change something.
func (e *exam) checkTrust() {
	place := e.policy.ProjectPlace()
	f := Finding{Level: Warning, Rule: "policy.untrusted", Path: place, Fix: "read it, then run: agent-guard trust"}
	switch e.policy.Standing() {
	case rules.Trusted:
		return
	case rules.Unneeded:
		f.Level, f.Message = Note, place+" is not trusted, so it can only tighten the policy"
	case rules.Withheld:
		f.Message = place + " is not trusted, so its allow-lists and exceptions are ignored"
	case rules.Loosened:
		f.Message = place + " allows more than when you trusted it, and the version that you trusted still holds"
		f.Fix = "see and accept what is new with: agent-guard trust"
	}
	e.add(f)
}

// checkException names one that switches a rule off for good, which is easily forgotten.
func (e *exam) checkException(item rules.Item) {
	if item.Ignored == "" && len(item.Conditions) == 0 && item.Expires == "" {
		e.add(Finding{
			Level: Note, Rule: "policy.rule-off", Message: item.Origin + " lifts " + item.Name + " everywhere and for ever",
			Fix: "narrow it with a condition, or give it an expiry",
		})
	}
}

func (e *exam) checkExamples() {
	examples, err := guard.RunExamples(e.Policy.Project)
	if err != nil {
		e.addFault(Warning, "policy.examples", err, "the rules' examples were not judged")
	}
	for _, example := range examples {
		if !example.OK {
			e.add(Finding{
				Level: Warning, Rule: "policy.examples",
				Message: example.Origin + ": the rule " + example.Rule + " does not do what its examples say",
				Fix:     "see which with: agent-guard policy test",
			})
		}
	}
}
