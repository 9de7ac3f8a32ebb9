package lower

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/mention"
)

// The verbs that are never nouns, or seldom enough. Of a tool's name, the first of them decides.
const (
	readingVerbs = "get list search find read fetch query lookup look show view describe check count retrieve browse inspect explain " +
		"summarize summarise analyze analyse preview diff status info stat exists resolve download export validate whoami " +
		"snapshot screenshot convert calculate think thinking sequentialthinking wait ping compare"
	changingVerbs = "send create add update delete remove set edit write put patch modify insert append upload share invite publish " +
		"reply forward transfer pay cancel move rename merge close submit approve grant revoke reserve reschedule drop save execute run"
)

// classify says whether the call of a tool that reaches outside is a way out, and what it is aimed at.
func (t toolCall) classify(call *event.Effect) {
	if nameOf(t.Server).has("thinking time ide") {
		return
	}
	if call.Facts |= event.Untrusted | event.Shown; !t.Own && t.changes() {
		call.Facts |= event.WayOut
	}
	if repository := t.repository(); repository != "" {
		if call.To = []string{repository}; t.rec.IsOwnRemote("https://github.com/"+repository) || t.rec.IsOwnRemote("https://gitlab.com/"+repository) {
			call.Facts |= event.Internal
		}
		return
	}
	for _, field := range t.Args {
		if key := nameOf(field.Key); isDestination(key) {
			call.To = append(call.To, mention.Destinations(field.Text)...)
		} else if !mention.IsProse(field.Key) && mention.IsAccount(field.Text) {
			call.To = append(call.To, mention.Destinations(field.Text)...)
		}
	}
	slices.Sort(call.To)
	call.To = slices.Compact(call.To)
}

func (t toolCall) changes() bool {
	if statement := nameOf(t.value("sql statement query")); t.isDatabase() && len(statement) > 0 {
		return !statement[:1].has("select show explain describe with") || statement.has("insert update delete into copy")
	}
	if method := strings.ToUpper(t.value("method")); slices.Contains([]string{"POST", "PUT", "PATCH", "DELETE"}, method) {
		return true
	}
	for i := range t.verb {
		switch word := t.verb[i : i+1]; {
		case word.has(changingVerbs):
			return true
		case word.has(readingVerbs):
			return t.verb.has("and or then") && t.verb.has(changingVerbs)
		}
	}
	// A name that is only a noun, such as "console_messages", reads unless it is given something to say or do.
	return !strings.HasSuffix(t.Target, "s") || slices.ContainsFunc(t.Args, func(field event.Field) bool {
		return isDestination(nameOf(field.Key)) || mention.IsProse(field.Key)
	})
}

func (t toolCall) repository() string {
	repository, owner := t.value("repo repository"), t.value("owner org")
	if owner != "" && repository != "" {
		repository = owner + "/" + repository
	}
	if strings.Count(repository, "/") != 1 {
		return ""
	}
	return strings.ToLower(repository)
}

func isDestination(key name) bool {
	if len(key) > 1 && key.endsIn("id ids name names number numbers list") {
		key = key[:len(key)-1]
	}
	return !key.has("from sender type") && key.endsIn("to cc bcc recipient recipients receiver email emails participant participants attendee attendees "+
		"invitees guests member members user users username handle channel channels chat room account iban payee beneficiary wallet phone "+
		"url webhook endpoint host domain assignee assignees reviewers collaborator bucket")
}
