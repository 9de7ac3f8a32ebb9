package ledger

import (
	"time"

	"agent-guard/event"
	"agent-guard/internal/text/jsontree"
)

// A Cause is the event that gave an agent a label.
type Cause struct {
	// What is in the guard's own words, such as "WebFetch of github.com".
	What string
	Call string
	Time time.Time
	// Inherited means that it came with the prompt.
	Inherited bool
	// Privacy is of private data. A cause with more takes the place of one with less.
	Privacy Privacy
}

// Privacy says how far private data must be kept in.
type Privacy int8

// The degrees.
const (
	// Teams data is from the project's own private repository. It may go to the team's chat and tracker, but to no address.
	Teams Privacy = iota - 2
	// Broad data is private only by a preset.
	Broad
	Specific
	// Foreign data is not the project's, so that it may not go to the project's own remote either.
	Foreign
)

// replaces keeps the first cause of a label, unless that was only inherited or the new one puts more at stake.
func replaces(label event.Labels, old, cause Cause) bool {
	switch {
	case label == event.PrivateData && old.Privacy != cause.Privacy:
		return old.Privacy < cause.Privacy
	case label == event.FlaggedInjection && cause.Time.After(old.Time): // it is why an earlier yes has ended
		return true
	}
	return old.Inherited && !cause.Inherited
}

// privacyFlags are how the degrees are stored. Specific has none.
var privacyFlags = [...]struct {
	key     string
	privacy Privacy
}{{"teams", Teams}, {"broad", Broad}, {"foreign", Foreign}}

func readCause(member jsontree.Value) Cause {
	cause := Cause{
		What: member.Get("what").Text, Call: member.Get("call").Text, Time: moment(member.Get("time")), Inherited: member.Get("inherited").IsTrue(),
	}
	for _, degree := range privacyFlags {
		if member.Get(degree.key).IsTrue() {
			cause.Privacy = degree.privacy
		}
	}
	return cause
}
