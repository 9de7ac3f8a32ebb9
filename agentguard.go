// Package agentguard judges what a coding agent is about to do. [Hook] answers a host, and [Check] says what the hook
// would answer.
package agentguard

import (
	"agent-guard/event"
	"agent-guard/internal/guard"
)

// Hook answers one event on standard input in the dialect of a host, named as after --host, and ends the process.
// Whatever goes wrong, an unknown host included, it answers: a call is denied with the cause, and any other event gets a warning.
func Hook(host string) { guard.Hook(host) }

// Check returns what the hook would answer, and changes nothing. Texts in the outcome's effects are masked.
func Check(ev event.Event) (event.Outcome, error) { return guard.Check(ev) }
