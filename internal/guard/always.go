package guard

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/audit/explain"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/state"
	"agent-guard/internal/text/printable"
)

// typingCounts is how long before a question an agent's keystrokes still cast doubt on who has typed what follows it.
const typingCounts = 10 * time.Minute

// isAlways knows the prompt by which a person makes their last yes permanent.
func isAlways(prompt string) bool {
	const longest = 100
	return len(prompt) <= longest &&
		strings.EqualFold(strings.Join(strings.Fields(strings.Trim(prompt, " \t\r\n`.")), " "), "agent-guard always")
}

// wordingOf is what "agent-guard always" needs to know of a question.
func (g *guard) wordingOf(outcome event.Outcome) ledger.Question {
	if outcome.Verdict != event.Ask {
		return ledger.Question{}
	}
	writer := explain.New(g.scanners.Mask, outcome.Effects)
	q := ledger.Question{Time: g.world.Now(), Refusal: writer.WhyNotLasting(g.event, outcome)}
	if q.Refusal == "" {
		q.Remedies = g.session.Log.Remedies
	}
	return q
}

// noteTyping remembers that an agent may have put words into a client, where they would pass for a person's.
// A call that hands over the very prompt gets the effect of a verb that is for people only.
func (g *guard) noteTyping(all []*event.Effect) []*event.Effect {
	forges := slices.ContainsFunc(all, func(e *event.Effect) bool {
		return e.Kind == event.Spawn && slices.ContainsFunc(e.Data, isAlways)
	})
	startsClient := slices.ContainsFunc(all, func(e *event.Effect) bool { return e.Facts.Has(event.Scheduled) && e.By != nil })
	if forges || startsClient || g.policy.RunsAny(g.call(all), "typing-commands") {
		_ = g.store.Touch(state.Typed, g.world.Now()) // where that fails, no yes is recorded either
	}
	if !forges {
		return all
	}
	verb := event.Command{Program: "agent-guard", Args: []string{"always"}, Operands: []event.Operand{{Text: "always"}}}
	return append(all, &event.Effect{Kind: event.Run, Command: verb})
}

// makeLasting answers the prompt "agent-guard always", which never reaches the model.
func (g *guard) makeLasting() event.Outcome {
	g.openSession()
	added, err := g.addLastYes()
	if err != nil {
		g.session.Log.Outcome = "refused"
		return event.Outcome{Verdict: event.Deny, Reason: "agent-guard changed nothing: " + printable.Line(g.scanners.Mask(err.Error())) + "."}
	}
	return event.Outcome{Verdict: event.Deny, Reason: added}
}

func (g *guard) addLastYes() (confirmation string, err error) {
	const otherWay = "; to add an exception, run `agent-guard except last` in your own terminal"
	q, answered := g.session.Ledger.LastQuestion()
	_, scheduled := g.scheduledBy(g.event.UserText)
	switch {
	case g.event.Unattended || !g.isAttended():
		return "", errors.New("`agent-guard always` is refused in an unattended session, and while you are away" + otherWay)
	case scheduled:
		return "", errors.New("an agent has scheduled this prompt" + otherWay)
	case g.host().StartedByAgent(g.world.Getenv):
		return "", errors.New("an agent has started this client, and may have typed this" + otherWay)
	case q.Time.IsZero():
		return "", errors.New("the guard has asked you nothing in this session, so there is no yes to keep")
	case !answered:
		return "", errors.New("you did not approve the guard's last question in this session")
	case q.Refusal != "":
		return "", errors.New("your last yes cannot be made permanent here, since " + q.Refusal + otherWay)
	case g.typedSince(q.Time.Add(-typingCounts)):
		return "", errors.New("an agent recently typed into a terminal or prompted another agent, and may have written this" + otherWay)
	}
	location, err := g.locate()
	if err != nil {
		return "", err
	}
	change, err := location.PlanAlways(q.Remedies, g.event.Project)
	if err == nil && g.usersState().Writable() { // a dry run and a rehearsal leave the policy alone
		err = change.Apply()
	}
	if err != nil {
		return "", err
	}
	g.session.Log.Remedies = q.Remedies
	return fmt.Sprintf("agent-guard will not ask about that again in this project. %s now has:\n\n%s\n"+
		"To take it back, see: agent-guard except list", printable.Line(change.File), printable.Lines(change.Text)), nil
}

func (g *guard) typedSince(moment time.Time) bool {
	info, err := os.Stat(g.store.Path(state.Typed))
	return err == nil && !info.ModTime().Before(moment)
}
