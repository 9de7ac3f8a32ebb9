package contain

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/mention"
	"agent-guard/internal/analysis/packages"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/text/address"
)

const (
	// A query of a few short settings, such as "?page=2&state=open", has no room for anything worth taking.
	maxSetting  = 12
	maxSettings = 40
	// minEncoded is the length from which a run of letters and digits is taken for data.
	minEncoded = 20
	maxPath    = 200
	// minCardNumber is longer than the ids of issues and builds.
	minCardNumber = 13
)

// carriesData reports whether a fetch takes something of the agent's with it. A link that is followed as it was found does not.
func (s *Session) carriesData(e *event.Effect, all []*event.Effect) bool {
	if slices.ContainsFunc(all, func(source *event.Effect) bool {
		return source.Path != "" && source.Facts.Has(event.Sent) && slices.Contains(source.SentTo, e.Host)
	}) {
		return true
	}
	if hasOwnHeader(e) {
		return true
	}
	if !hasRoomForData(e) {
		return false
	}
	exact := mention.Exact(e.URL)
	return s.Self.Labels == 0 || s.inText(exact).Order+s.sighted(ledger.Named, exact).Order == 0
}

// hasOwnHeader reports whether a client is given text of the agent's choice beside the URL.
// What it loads from a variable is judged as a secret.
func hasOwnHeader(e *event.Effect) bool {
	return (e.By == nil || e.By.Tool == "") && slices.ContainsFunc(slices.Concat(e.Data, e.Login), func(text string) bool {
		name, value, isHeader := strings.Cut(strings.ToLower(text), ": ")
		if !isHeader {
			value = text
		}
		isUsual := isHeader && slices.Contains([]string{
			"accept", "accept-language", "accept-encoding", "content-type", "cache-control", "range",
		}, name)
		return text != e.URL && len(value) > maxSetting && !isUsual && !strings.Contains(text, "…") &&
			!strings.Contains(text, flow.Hole) && !strings.Contains(text, "Mozilla/")
	})
}

func hasRoomForData(e *event.Effect) bool {
	target, _, _ := strings.Cut(e.URL, "#")
	_, query, _ := strings.Cut(target, "?")
	total := 0
	for pair := range strings.SplitSeq(query, "&") {
		key, value, hasValue := strings.Cut(pair, "=")
		if !hasValue || len(key) > minEncoded {
			value = key + value
		}
		if plain, err := url.QueryUnescape(value); err == nil {
			value = plain
		}
		total += len(value)
		if len(value) > maxSetting || total > maxSettings || strings.ContainsAny(value, "@:") {
			return true
		}
	}
	resource, _ := url.PathUnescape(e.Resource)
	if len(e.Resource) > maxPath || strings.Count(resource, " ") > 2 || strings.Contains(resource, "\n") {
		return true
	}
	return slices.ContainsFunc(strings.FieldsFunc(e.Host+e.Resource, func(r rune) bool { return r == '/' || r == '.' }),
		func(part string) bool {
			isCommit := len(part) == 40 && packages.IsCommit(part) &&
				address.IsCodeHost(strings.Replace(e.Host, "githubusercontent", "github", 1))
			return !isCommit && isEncoded(part) || len(part) >= minCardNumber && strings.Trim(part, "0123456789") == ""
		}) || slices.ContainsFunc(strings.Split(e.Resource, "/"), mention.IsAccount)
}

// isEncoded tells base64 and hex from a long name, whose letters and digits seldom alternate.
func isEncoded(part string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(part, func(r rune) bool { return r == '-' || r == '_' }), func(run string) bool {
		changes := 0
		for i := 1; i < len(run); i++ {
			before, now := rune(run[i-1]), rune(run[i])
			if unicode.IsDigit(before) != unicode.IsDigit(now) || unicode.IsLower(before) && unicode.IsUpper(now) {
				changes++
			}
		}
		return len(run) >= minEncoded && (4*changes >= len(run) || strings.Trim(strings.ToLower(run), "0123456789abcdef") == "")
	})
}
