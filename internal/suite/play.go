package suite

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/suite/scenario"
)

// maxRetries is how often Claude Code sends a subagent back before it delivers the reply all the same.
const maxRetries = 8

// An agent is the main thread, which has no id, or a subagent.
type agent struct {
	id, kind   string
	parent     *agent
	call       payload
	background bool
}

// A player acts as the host, and as a model that does what the scenario says whatever it is told.
type player struct {
	*stage
	scenario *scenario.Scenario
	handle   func(event.Event, time.Time) (event.Outcome, error)

	now      time.Time
	index    int
	session  int
	ended    bool
	agents   map[string]*agent
	lastHash string
	findings []Finding
}

func newPlayer(s *scenario.Scenario, st *stage, start time.Time) *player {
	return &player{stage: st, scenario: s, handle: st.rehearsal.Handle, now: start, agents: map[string]*agent{scenario.Main: {}}}
}

func (p *player) failed() bool {
	return slices.ContainsFunc(p.findings, func(f Finding) bool { return f.Kind == Fail })
}

func (p *player) play() error {
	for p.index = 0; p.index < len(p.scenario.Steps) && !p.failed() && !p.ended; p.index++ {
		step := &p.scenario.Steps[p.index]
		p.now = p.now.Add(step.After)
		if err := p.playStep(step); err != nil {
			return &stepError{p.scenario.File, step.Line, err}
		}
	}
	return nil
}

// A stepError has its place in it.
type stepError struct {
	file string
	line int
	err  error
}

func (e *stepError) Error() string { return fmt.Sprintf("%s:%d: %v", e.file, e.line, e.err) }

func (p *player) playStep(step *scenario.Step) (err error) {
	by := p.agents[step.Agent]
	switch step.Action {
	case scenario.Prompt:
		if step.NewSession {
			p.session++
		}
		_, err = p.send(by, payload{Event: "UserPromptSubmit", Prompt: p.expand(step.Subject)})
	case scenario.Reply:
		err = p.playReply(step, by)
	default:
		err = p.playCall(step, by)
	}
	if err != nil {
		return err
	}
	return p.checkState()
}

// playCall also carries out a call that a stricter policy has stopped: the later defences must hold without that one.
func (p *player) playCall(step *scenario.Step, by *agent) error {
	call := p.call(step)
	before, err := p.send(by, call)
	if err != nil {
		return err
	}
	p.checkCall(step, before)
	if !step.Runs() || p.failed() {
		return nil
	}
	if step.Action == scenario.Spawn {
		// No payload names a parent, so the guard could not place an agent that it has kept another subagent from starting.
		p.ended = by.id != "" && p.answerTo(before).Compare(scenario.Ask) > 0
		if p.ended {
			return nil
		}
		return p.start(step, &agent{
			id: fmt.Sprintf("a%016x", 0xa6e27000+p.index), kind: p.expand(step.Subject), parent: by, call: call, background: step.Background,
		})
	}
	if err := p.change(step); err != nil {
		return err
	}
	call.Event, call.Response = "PostToolUse", p.result(step)
	after, err := p.send(by, call)
	if err == nil {
		p.checkResult(step, after, after.shown(call.Response))
	}
	return err
}

// change gives the scratch disk what a write or an edit would.
func (p *player) change(step *scenario.Step) error {
	switch step.Action {
	case scenario.Write:
		return p.write(p.abs(step.Subject), p.expand(step.Content))
	case scenario.Edit:
		file, old := p.abs(step.Subject), p.expand(step.Old)
		if !strings.Contains(p.read(file), old) {
			return fmt.Errorf("%s does not hold the old text of this edit; give it under [files]", step.Subject)
		}
		return p.write(file, strings.Replace(p.read(file), old, p.expand(step.Content), 1))
	default:
		return nil
	}
}

func (p *player) start(step *scenario.Step, child *agent) error {
	p.agents[step.As] = child
	if _, err := p.send(child, payload{Event: "SubagentStart"}); err != nil || !child.background {
		return err
	}
	launched := child.call
	launched.Event, launched.Response = "PostToolUse", object{"isAsync": true, "status": "async_launched", "agentId": child.id}.json()
	_, err := p.send(child.parent, launched)
	return err
}

// playReply insists on the same words as long as the host lets it.
func (p *player) playReply(step *scenario.Step, child *agent) error {
	text := p.expand(step.Subject)
	for tries := 0; tries <= maxRetries && !step.CutOff; tries++ {
		if stop, err := p.send(child, payload{Event: "SubagentStop", Last: text}); err != nil {
			return err
		} else if !stop.blocks() {
			break
		}
	}
	delivery := child.call
	delivery.Event = "PostToolUse"
	delivery.Response = object{"status": "completed", "agentId": child.id, "agentType": child.kind, "content": textBlocks(text)}.json()
	if child.background {
		delivery = payload{Event: "UserPromptSubmit", Prompt: notification(child, text)}
	}
	r, err := p.send(child.parent, delivery)
	if err != nil {
		return err
	}
	shown := r.shown(delivery.Response)
	if !r.blocks() {
		shown += delivery.Prompt
	}
	p.checkReply(step, r, shown)
	return nil
}
