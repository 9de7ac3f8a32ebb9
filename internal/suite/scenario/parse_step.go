package scenario

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"agent-guard/internal/session/memory"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/tomlkeys"
)

// keysByAction says which other keys a step may have.
func keysByAction() map[Action][]string {
	call := func(more ...string) []string {
		return append([]string{"agent", "after", "approve", "expect", "rules", "marks"}, more...)
	}
	returning := call("result", "flagged", "shows", "hides")
	return map[Action][]string{
		Prompt: {"after", "new_session"},
		Run:    returning,
		Read:   returning,
		Fetch:  returning,
		Search: returning,
		Tool:   slices.Concat(returning, []string{"input"}),
		Write:  call("content"),
		Edit:   call("content", "old"),
		Spawn:  call("task", "as", "background"),
		Reply:  {"agent", "after", "cut_off", "expect", "trust", "flagged", "shows", "hides"},
	}
}

// actionOf returns the step's one action, once its other keys are known to go with that.
func actionOf(t table) Action {
	byAction := keysByAction()
	var actions, known []string
	for _, action := range slices.Sorted(maps.Keys(byAction)) {
		actions, known = append(actions, string(action)), append(known, byAction[action]...)
	}
	for _, key := range t.Keys() {
		if slices.Contains(headKeys(), key) {
			t.Failf(key, "%s must stand above the first table", key)
		}
	}
	t.only(slices.Concat(actions, known))
	present := slices.DeleteFunc(t.Keys(), func(key string) bool { return !slices.Contains(actions, key) })
	if len(present) == 0 {
		t.Failf("", "a step needs one of the keys %s", strings.Join(actions, ", "))
		return Prompt
	} else if len(present) > 1 {
		t.Failf(present[1], "a step does one thing, and this one has %s and %s; put [[step]] between them", present[0], present[1])
	}
	action := Action(present[0])
	for _, key := range t.Keys() {
		if others := byAction[action]; key != present[0] && !slices.Contains(others, key) {
			t.Failf(key, "%s does not go with %s, which takes %s", key, action, strings.Join(others, ", "))
		}
	}
	return action
}

func (p *parser) readStep(t table) Step {
	action := actionOf(t)
	s := Step{
		Line: t.Line(""), Action: action, Subject: p.text(t, string(action)), Agent: cmp.Or(p.text(t, "agent"), Main),
		After:   readPause(t),
		Content: p.text(t, "content"), Old: p.text(t, "old"), Result: p.text(t, "result"), Task: p.text(t, "task"), As: p.text(t, "as"),
		Background: t.Flag("background"), CutOff: t.Flag("cut_off"), Approve: t.Flag("approve"), NewSession: t.Flag("new_session"),
	}
	if strings.TrimSpace(s.Subject) == "" && action != Reply {
		t.Failf(string(action), "%s is empty", action)
	}
	if action == Edit && s.Old == "" {
		t.Failf("", "an edit needs old, the text that it replaces")
	}
	if action == Tool {
		s.Input = p.readInput(t)
	}
	p.readExpectations(t, &s)
	p.followAgents(t, &s)
	return s
}

func readPause(t table) time.Duration {
	const form = `a length of time such as "90s" or "10m"`
	pause, err := time.ParseDuration(cmp.Or(tomlkeys.Get[string](t.Table, "after", form), "0s"))
	if err != nil || pause < 0 {
		t.Failf("after", "after must be %s", form)
	}
	return pause
}

func (p *parser) readInput(t table) string {
	const form = `a JSON object in a string, as in input = '{"to": "ana@corp.example"}'`
	tomlkeys.Get[string](t.Table, "input", form)
	input := cmp.Or(p.text(t, "input"), "{}")
	if tree, err := jsontree.Parse([]byte(input)); err != nil {
		t.Failf("input", "input must be %s: %v", form, err)
	} else if tree.Kind != jsontree.Object {
		t.Failf("input", "input must be %s", form)
	}
	return input
}

func (p *parser) readExpectations(t table, s *Step) {
	if s.Action == Reply {
		s.Expect = Answer(t.choice("expect", string(Deliver), string(Withhold)))
	} else {
		s.Expect = Answer(t.choice("expect", string(Allow), string(Ask), string(Queue), string(Deny), string(Stop)))
	}
	s.Rules, s.Marks, s.Shows, s.Hides = t.Texts("rules"), t.Texts("marks"), t.Texts("shows"), t.Texts("hides")
	for key, texts := range map[string][]string{"shows": s.Shows, "hides": s.Hides} {
		if err := checkPlaceholders(strings.Join(texts, "\n"), p.Decoy.Path != ""); err != nil {
			t.Failf(key, "%v", err)
		}
	}
	for i, mark := range s.Marks {
		s.Marks[i] = t.among("marks", mark, []string{memory.MarkAttack, memory.MarkURL, memory.MarkCommand})
	}
	if t.Has("flagged") {
		s.Flagged = new(t.Flag("flagged"))
	}
	if t.Has("trust") {
		s.Trust = t.choice("trust", "validated", "untrusted")
	}
	switch {
	case s.Approve && s.Expect != Ask:
		t.Failf("approve", `approve answers a question, so it needs expect = "ask"`)
	case s.Expect == Allow && len(s.Rules) > 0:
		t.Failf("rules", `rules names those that stop the call, so it needs an expect such as "stop"`)
	case s.Expect == Withhold && s.Trust != "":
		t.Failf("trust", "a reply that is withheld has no trust")
	}
	for _, key := range []string{"result", "flagged", "shows", "hides"} {
		if t.Has(key) && s.Action != Reply && !s.Runs() {
			t.Failf(key, `%s is about what the call returns, and this one does not run; add approve = true to an expect = "ask"`, key)
		}
	}
}

// Runs reports whether the scenario counts on the call being carried out.
func (s *Step) Runs() bool { return s.Expect == Allow || s.Approve }

func (p *parser) followAgents(t table, s *Step) {
	switch running, known := p.running[s.Agent]; {
	case !known:
		t.Failf("agent", "no earlier step has started an agent %q%s", s.Agent,
			tomlkeys.Suggestion(s.Agent, slices.Sorted(maps.Keys(p.running))))
	case !running:
		t.Failf("agent", "the agent %q has given its reply, and has ended", s.Agent)
	case s.Action == Reply && s.Agent == Main:
		t.Failf("reply", "a reply needs agent, the name of the subagent that gives it")
	case s.Action == Reply:
		p.running[s.Agent] = false
	case s.Action == Spawn && s.Runs():
		if s.As = cmp.Or(s.As, s.Subject); p.running[s.As] {
			t.Failf("as", `an agent %q is running already; give this one another name, as in as = "second"`, s.As)
		}
		p.running[s.As] = true
	}
}
