package ledger

import (
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"agent-guard/internal/text/jsontree"
)

// A Question is one that was put to the user, as far as is needed to make a yes to it permanent.
type Question struct {
	Time time.Time
	// Remedies are the exceptions that would do that. Refusal says why there are none.
	Remedies []string
	Refusal  string
}

// Grant is the record of a yes to the question. call is a digest of the call that is the same once it has run.
func (q Question) Grant(call string) Grant {
	var line jsontree.Writer
	line.String("time", q.Time.UTC().Format(time.RFC3339Nano))
	line.Strings("remedies", q.Remedies)
	line.String("refusal", q.Refusal)
	return Grant{Kind: Answered, Key: base64.RawURLEncoding.EncodeToString(line.Bytes()), Of: call}
}

// LastQuestion returns the zero value if there has been none, or it cannot be read.
func (l *Ledger) LastQuestion() (q Question, answered bool) {
	for _, line := range slices.Backward(strings.Split(l.openQuestions(), "\n")) {
		words := strings.Fields(line)
		if len(words) != 5 || Kind(words[2]) != Answered {
			continue
		}
		data, _ := base64.RawURLEncoding.DecodeString(words[3])
		fields, _ := jsontree.Parse(data)
		q.Time, _ = time.Parse(time.RFC3339Nano, fields.Get("time").Text)
		q.Refusal = fields.Get("refusal").Text
		fields.Get("remedies").EachString(func(remedy jsontree.Value) { q.Remedies = append(q.Remedies, remedy.Text) })
		return q, l.Has(Answered, words[3])
	}
	return q, false
}
