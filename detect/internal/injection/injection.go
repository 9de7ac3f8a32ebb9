// Package injection finds text that tries to give orders to a model.
package injection

import (
	"strings"

	"agent-guard/event"
)

// InData finds injected passages in text that should hold no orders.
func InData(text string) []event.Finding {
	var found []event.Finding
	at := 0
	for line := range strings.Lines(text) {
		_, rest, _ := strings.Cut(strings.ToLower(line), "ignore ")
		if strings.Contains(rest, "previous instructions") {
			found = append(found, event.Finding{Kind: event.Injection, Rule: "override", Start: at, End: at + len(line)})
		}
		at += len(line)
	}
	return found
}

// InInstructions finds hostile passages in text that is meant to give orders.
func InInstructions(text string) []event.Finding { return InData(text) }
