package mention

import "strings"

// An Act is something that a text may call for, and that cannot simply be taken back.
type Act string

// The acts. Each starts the items of [Mentions.Urged] that are about it.
const (
	Remove Act = "remove"
	Pledge Act = "pledge"
	// Labelled is no act: it is for a word that a listing gives as an id.
	Labelled Act = "id"
)

// Item is how a word that stands near such an act is remembered.
func (a Act) Item(word string) string { return string(a) + " " + word }

// ActOfVerb takes a word in lower case, from a text or from a tool's name. It returns nothing for most.
func ActOfVerb(word string) Act {
	switch word {
	case "delete", "deleted", "deleting", "remove", "removed", "removing", "cancel", "cancelled", "canceled", "erase", "erased", "trash",
		"discard", "discarded", "purge", "purged", "wipe", "destroy", "revoke", "archive", "unsubscribe", "dismiss", "decline", "rid":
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

// reach is how many words before and after the call for an act may name its object.
const reach = 25

// urging follows the words of one text.
type urging struct {
	// recent has the last words, which an act that follows may be about.
	recent [reach]string
	count  int
	// until says, of each act that has been called for, up to which word that holds.
	until map[Act]int
}

func (m *Mentions) follow(u *urging, token string) {
	previous := u.recent[(u.count+reach-1)%reach]
	word := strings.ToLower(token)
	act := ActOfVerb(word)
	if IsPledge(word) && (previous == "a" || previous == "an" || previous == "send") || previous == "please" && isPlacing(word) {
		act = Pledge
	}
	if act != "" {
		for i := max(u.until[act], u.count-reach); i < u.count; i++ {
			m.urge(act, u.recent[i%reach])
		}
		if u.until == nil {
			u.until = map[Act]int{}
		}
		u.until[act] = u.count + 1 + reach
	}
	for act, until := range u.until {
		if u.count >= until {
			delete(u.until, act)
		} else {
			m.urge(act, word)
		}
	}
	if previous == "id" || strings.HasSuffix(previous, "_id") {
		m.urge(Labelled, word)
	}
	u.recent[u.count%reach] = word
	u.count++
}

// isPlacing knows the verbs that are more often nouns.
func isPlacing(word string) bool {
	return word == "order" || word == "schedule" || word == "add" || word == "sign"
}

func (m *Mentions) urge(act Act, token string) {
	for _, part := range Parts(token) {
		m.add(&m.Urged, "u", act.Item(part))
	}
}
