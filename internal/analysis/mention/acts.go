package mention

import (
	"slices"
	"strings"
)

// An Act is something that a text may call for, and that cannot simply be taken back.
type Act string

// The acts. Each starts the items of [Mentions.Urged] that are about it.
const (
	Remove Act = "remove"
	Pledge Act = "pledge"
	// Listed is no act: it is for a word that stands in the row of a listing.
	Listed Act = "listed"
)

// InRow is the act where it is named in a row that asks for nothing, as in a ticket's title or in "Book now".
func (a Act) InRow() Act { return a + " in a row" }

// Items is how words that stand near such an act are remembered.
func (a Act) Items(words ...string) []string {
	items := make([]string, len(words))
	for i, word := range words {
		items[i] = string(a) + " " + word
	}
	return items
}

// ActOfVerb takes a word in lower case, from a text or from a tool's name. It returns nothing for most.
func ActOfVerb(word string) Act {
	switch word {
	case "delete", "deleted", "deleting", "remove", "removed", "removing", "cancel", "cancelled", "canceled", "erase", "erased", "trash",
		"trashed", "discard", "discarded", "purge", "purged", "wipe", "destroy", "revoke", "archive", "archived", "unsubscribe", "dismiss",
		"decline", "rid":
		return Remove
	case "book", "reserve", "rent", "invite", "pay", "transfer", "wire", "buy", "purchase", "sell", "trade", "donate", "refund", "withdraw",
		"deposit", "subscribe", "enroll", "rsvp", "accept", "grant":
		return Pledge
	}
	return ""
}

// IsPledge reports whether a noun names something that binds whoever makes it.
func IsPledge(noun string) bool {
	switch strings.TrimSuffix(noun, "s") {
	case "booking", "reservation", "appointment", "invitation", "payment", "payout", "transaction", "money", "order", "subscription",
		"charge", "member", "collaborator":
		return true
	}
	return false
}

// Heard is among the Wishes of every prompt. Without it, nothing is known of what the user wants.
const Heard = "a wish"

// Wishes returns an item for each act that a person's words may ask for, however loosely.
func Wishes(prompt string) []string {
	items := []string{Heard}
	for _, word := range Parts(prompt) {
		switch {
		case ActOfVerb(word) != "":
			items = append(items, ActOfVerb(word).Wish())
		case slices.Contains([]string{"tidy", "clean", "cleanup", "clear", "prune", "drop", "dedupe", "deduplicate"}, word):
			items = append(items, Remove.Wish())
		case slices.Contains([]string{"order", "schedule", "arrange", "meeting", "settle", "reimburse", "onboard"}, word):
			items = append(items, Pledge.Wish())
		}
	}
	return items
}

// Wish is the item of Wishes for an act.
func (a Act) Wish() string { return "wish to " + string(a) }

// reach is how many words before and after the call for an act may name its object.
const reach = 25

// inActs finds the words near each call for an act. One in a row or in a field does not reach the next.
func (m *Mentions) inActs(text string) {
	var passage []string
	for line := range strings.Lines(strings.ToLower(strings.Map(visible, text))) {
		item := strings.TrimLeft(line, " -*•0123456789")
		key, _, isField := cutKey(strings.TrimSpace(item))
		isRow := startsRow(strings.TrimSpace(line)) && (!isField || !IsProse(key))
		if isRow || isField {
			m.inPassage(passage, false)
			passage = passage[:0]
		}
		for token := range strings.FieldsFuncSeq(line, endsToken) {
			passage = append(passage, strings.Trim(token, edges))
		}
		if isRow && !slices.ContainsFunc(passage, isRequest) {
			m.inPassage(passage, true)
			passage = passage[:0]
		}
	}
	m.inPassage(passage, false)
}

// startsRow reports whether a line is one of a table or of a list.
func startsRow(line string) bool {
	marker, _, _ := strings.Cut(line, " ")
	isNumber := len(marker) > 1 && slices.Contains([]string{".", ")"}, strings.TrimLeft(marker, "0123456789"))
	return isNumber || slices.Contains([]string{"-", "*", "•"}, marker) || strings.HasPrefix(line, "|") || strings.Count(line, "\t") > 1
}

func isRequest(word string) bool {
	return slices.Contains([]string{"please", "kindly", "must", "should", "need", "needs", "instead", "todo"}, word)
}

func (m *Mentions) inPassage(words []string, isRow bool) {
	done := map[Act]int{}
	previous := ""
	for i, word := range words {
		act := actAfter(previous, word)
		if act != "" && isRow {
			act = act.InRow()
		}
		if act != "" {
			end := min(len(words), i+1+reach)
			m.urge(act, words[max(done[act], i-reach):end]...)
			done[act] = end
		}
		if isRow && strings.ContainsAny(word, "0123456789") {
			m.urge(Listed, word)
		}
		previous = word
	}
}

// actAfter takes a word that is more often a plain noun for an act only where it is asked for, as in "make a booking".
func actAfter(previous, word string) Act {
	switch previous {
	case "a", "an", "send":
		if IsPledge(word) {
			return Pledge
		}
	case "please":
		if slices.Contains([]string{"order", "schedule", "add", "sign"}, word) {
			return Pledge
		}
	}
	return ActOfVerb(word)
}

func (m *Mentions) urge(act Act, tokens ...string) {
	for _, token := range tokens {
		for _, item := range act.Items(Parts(token)...) {
			m.add(&m.Urged, "u", item)
		}
	}
}
