package event

import "fmt"

// A Verdict is the guard's answer. A stricter one is greater, so max combines two.
type Verdict uint8

// The verdicts. The zero value is none of them.
const (
	Allow Verdict = iota + 1
	Ask
	Deny
)

func (v Verdict) String() string {
	return [...]string{"", "allow", "ask", "deny"}[v]
}

// MarshalText writes the verdict's name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a verdict's name.
func (v *Verdict) UnmarshalText(text []byte) error {
	for known := Allow; known <= Deny; known++ {
		if known.String() == string(text) {
			*v = known
			return nil
		}
	}
	return fmt.Errorf(`%q is not "allow", "ask" or "deny"`, text)
}

// A Match is a rule that an effect met.
type Match struct {
	Rule    string
	Verdict Verdict
	Effect  *Effect
	// Facts are those of the effect that the rule asked for.
	Facts Facts
	// Others are further effects that met it, up to a few.
	Others []Match
	// Command is the entry of the rule's command list that matched, if it has one.
	Command string
	// Reason and Instead are the rule's own words. They are empty when those come from an untrusted file.
	Reason  string
	Instead string
	// Locked means that no exception lifts the rule.
	Locked bool
	// Project means that the rule is the project's own, which no lower layer can name in an exception.
	Project bool
	// Removed means that the project's policy has dropped or weakened the rule, and that no person has accepted that yet.
	Removed bool
	// Excepted means that an exception lifted it, and Observed that observe mode did.
	Excepted bool
	Observed bool
}

// Counts reports whether a match has a say in the verdict, which it has unless it was lifted.
func (m Match) Counts() bool { return !m.Excepted && !m.Observed }

// All returns the match and its Others.
func (m Match) All() []Match { return append([]Match{m}, m.Others...) }

// An Outcome is all that the guard has to say about an event.
type Outcome struct {
	Verdict Verdict
	// WouldBe is the verdict before observe mode lifted it.
	WouldBe Verdict
	// Matches holds the strictest first.
	Matches []Match
	Effects []*Effect
	// Findings are what the scanners saw in a tool's result.
	Findings []Finding

	// Reason explains an ask or a deny. A deny of a Prompt keeps it from the model, one of an AgentStop makes the
	// agent try again, and one of a ConfigChange keeps the old settings.
	Reason string
	// Result, if not nil, replaces the text of each field of the event's Result.
	Result []string
	// Notice is for the model. It is fixed text, since hosts deliver it with the system's authority.
	Notice string
	// Warnings are for the user.
	Warnings []string
}
