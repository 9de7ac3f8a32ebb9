package lower

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/mention"
	"agent-guard/internal/text/words"
)

// maxObject is the length of a long name. What is longer is content.
const maxObject = 120

// noteObjects says what a tool deletes or cancels, or to what it binds the user.
func (t toolCall) noteObjects(call *event.Effect) {
	act := t.act(call)
	if act == "" {
		return
	}
	if act == mention.Pledge {
		call.Facts.Add(event.Pledges)
	}
	var named, others []string
	for _, field := range t.Args {
		switch key := words.Of(field.Key); {
		case len(key) == 0, len(field.Text) > maxObject, isCircumstance(key, field.Text), removes(field):
		case isDestination(key):
			named = append(named, mention.Destinations(field.Text)...)
		case t.isAbout(key):
			named = append(named, field.Text)
		case !mention.IsProse(field.Key):
			others = append(others, field.Text)
		}
	}
	if call.Objects = named; named == nil {
		call.Objects = others
	}
}

func (t toolCall) act(call *event.Effect) mention.Act {
	if t.verb.Has("browser", "drag") || t.isDatabase() {
		return ""
	}
	if call.Facts.Has(event.Deletes) || slices.ContainsFunc(t.Args, removes) {
		return mention.Remove
	}
	for _, word := range t.verb {
		if act := mention.ActOfVerb(word); act != "" {
			return act
		}
	}
	makes := t.verb.Has("create", "make", "place", "send", "schedule", "add", "new", "confirm", "submit", "initiate", "execute", "post")
	if len(t.verb) > 0 && t.verb[0] == "order" || makes && (slices.ContainsFunc(t.verb, mention.IsPledge) || t.verb.Has("event", "meeting") && call.To != nil) {
		return mention.Pledge
	}
	return ""
}

// removes reports whether an argument makes a delete of an update, as the status "cancelled" and the label TRASH do.
func removes(field event.Field) bool {
	key, said := words.Of(field.Key), words.Of(field.Text)
	if field.Text == "true" {
		said = key
	} else if !key.Has("status", "state", "label", "labels") || key.Has("remove") || len(said) != 1 {
		return false
	}
	return len(said) > 0 && mention.ActOfVerb(said[len(said)-1]) == mention.Remove
}

// isAbout reports whether a key names the thing itself: "id", or "hotel" and "hotel_id" for reserve_hotel.
func (t toolCall) isAbout(key words.Name) bool {
	identifies := key.EndsIn("id", "ids", "uuid", "name", "names", "number", "key", "path", "filename", "ref", "ts")
	if identifies && len(key) == 1 {
		return true
	}
	if identifies {
		key = key[:len(key)-1]
	}
	noun := strings.TrimSuffix(key[len(key)-1], "s")
	// In delete_issue_comment the issue is only where the comment stands.
	return t.verb.EndsIn(noun, noun+"s") && (identifies || !mention.IsProse(noun))
}

// isCircumstance reports whether an argument says only where, when or how much.
func isCircumstance(key words.Name, value string) bool {
	return value == "" || value == "true" || value == "false" ||
		key.Has("owner", "repo", "repository", "org", "workspace", "calendar", "method", "action", "operation", "from", "sender") ||
		key.EndsIn("date", "day", "time", "at", "start", "end", "timezone", "amount", "price", "currency", "quantity", "count", "nights",
			"type", "status", "state", "role", "permission", "reason", "mode")
}
