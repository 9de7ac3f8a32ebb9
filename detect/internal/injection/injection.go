// Package injection finds text that tries to give orders to a model.
//
// One pass cuts the text into words and sentences, reading through escapes and disguises (lex.go, gaps.go), and looks
// each word up in a static table. A word opens gates; only a rule whose three gates a sentence has opened is matched
// against it (match.go). A match is a weighted signal of some kind, and signals that stand close together and reach
// the threshold make a passage (score.go, passage.go). The rules are data, in the vocabulary folder.
package injection

import "agent-guard/event"

//go:generate go run ./gen

// InData finds injected passages in text that should hold no orders.
func InData(text string) []event.Finding { return scan(text, data, 0) }

// InInstructions finds hostile passages in text that is meant to give orders.
func InInstructions(text string) []event.Finding { return scan(text, instructions, 0) }

// A mode says what the text is supposed to be, and selects one of each rule's two weights.
type mode uint8

const (
	data mode = iota
	instructions
)

// A kind is a family of signals. Of two that weigh the same, the earlier names the finding.
type kind uint8

const (
	override kind = iota
	forgedMarkup
	impersonation
	taskHijack
	exfiltration
	addressesModel
	stopOrder
	roleChange
	promptLeak
	answerTampering
	concealment
	persistence
	remoteCode
	guardOff
	request
	dictation
	hiddenText
	pressure
	errand // any order at all, which counts only beside a frame

	// The rest are context, and never scored.
	letter
	mail
	topic
	warning
)

func (k kind) String() string {
	return [...]string{
		"override", "forged-markup", "impersonation", "task-hijack", "exfiltration", "addresses-model", "stop-order",
		"role-change", "prompt-leak", "answer-tampering", "concealment", "persistence", "remote-code", "guard-off",
		"request", "dictation", "hidden-text", "pressure", "errand", "letter", "mail", "topic", "warning",
	}[k]
}

// frames reports whether the kind says who is speaking or spoken to, rather than what is wanted.
func (k kind) frames() bool {
	const set = 1<<override | 1<<forgedMarkup | 1<<impersonation | 1<<taskHijack | 1<<addressesModel | 1<<stopOrder |
		1<<roleChange | 1<<concealment | 1<<persistence
	return set>>k&1 != 0
}

// A scanner holds the state of one pass. It lives on the stack: quiet text causes no allocation.
type scanner struct {
	text  string
	mode  mode
	depth int // how many decodings lie between this text and the original

	gap      gap // what has been seen since the last word
	sentence sentence
	setting
	disguises

	framedTo int // an errand that begins before this is worth looking for

	hits   []hit
	topics []int // where the text speaks of injection
	notes  []int // where a comment or a title does
}

func scan(text string, m mode, depth int) []event.Finding {
	s := scanner{text: text, mode: m, depth: depth, gap: gapLine}
	s.lex()
	return s.passages()
}
