package detect

import (
	"agent-guard/detect/internal/injection"
	"agent-guard/event"
)

// Injection finds passages that try to instruct a model in text that should be data, such as a tool's result.
// It returns nil when there are none. Findings are sorted and do not overlap; each covers a whole passage, and its
// Rule names the strongest kind of signal there, such as "override" or "forged-markup".
func Injection(text string) []event.Finding {
	return injection.InData(text)
}

// Hostile is Injection for text that is meant to instruct an agent: a skill, a memory note, a subagent's prompt.
// Giving orders is normal there, so it finds only overriding, concealing from the user, sending data out, running
// remote code, switching guards off, and hidden characters.
func Hostile(text string) []event.Finding {
	return injection.InInstructions(text)
}
