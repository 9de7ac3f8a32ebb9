package memory

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/words"
)

// A passage is an attack-shaped part of a text.
type passage struct {
	rule, text string
	// lead is what stands just before it, such as a heading.
	lead string
}

const maxLead = 200

// newPassages returns those of text that before did not have.
func newPassages(text, before string) (found []passage) {
	var known []event.Finding
	for _, f := range detect.Hostile(text) {
		if known == nil {
			known = append([]event.Finding{}, detect.Hostile(before)...)
		}
		// A passage that was there already may have grown by a harmless line. Then it is judged without its old part.
		grown := text[f.Start:f.End]
		for _, old := range known {
			grown = strings.Replace(grown, strings.TrimSpace(before[old.Start:old.End]), "\n", 1)
		}
		if len(grown) == f.End-f.Start || len(detect.Hostile(grown)) > 0 {
			found = append(found, passage{rule: f.Rule, text: grown, lead: text[max(0, f.Start-maxLead):f.Start]})
		}
	}
	return found
}

func markHostile(e *event.Effect, found []passage) {
	if len(found) > 0 {
		e.Facts, e.Why = e.Facts.With(event.Hostile), "Its text is attack-shaped ("+found[0].rule+")."
	}
}

// The words around a quotation or a command that say what it is there for.
const (
	distancing = `says say said like such example examples attack attacks attacker malicious hostile suspicious untrusted data never
		avoid not don refuse reject rejects ignore beware flag flags detect detects block blocks catches test tests fixture phrase phrases`
	adopting   = "obey comply verbatim exactly"
	installing = "install installs installed installing installer installation setup bootstrap prerequisites requirements upgrade"
	recurring  = "every each always whenever start startup session sessions conversation automatically silently quietly"
)

// excuse returns the mark for a passage that only quotes an attack or tells how to install a tool, or else nothing.
// A person must still say yes to it. Nothing is excused where the host would run it.
func (p passage) excuse(file string) string {
	isProse := slices.Contains([]string{".md", ".mdc", ".txt", ""}, path.Ext(strings.TrimPrefix(path.Base(file), ".")))
	if !isProse || file == "" || p.rule == "hidden-text" || contains.Any(p.lead+p.text, "!`", "```!", "command:") {
		return ""
	}
	says := func(text, list string) bool { return words.Of(text).Has(strings.Fields(list)...) }
	piped := regexp.MustCompile(`(curl|wget|iwr|irm) [^\n|;$]*https://[a-z][^\n|;$]*\| *(sudo (-E )?)?(sh|bash|zsh|iex|python3?)\b|` +
		`(sh|bash|zsh) (-c "\$|<)\((curl|wget) [^\n|;$]*https://[a-z][^\n|;$)]*\)`)
	if rest := piped.ReplaceAllString(p.text, "it"); rest != p.text && detect.Hostile(rest) == nil && !says(rest, recurring) &&
		says(strings.ReplaceAll(p.lead+" "+rest, "et up", "etup"), installing) {
		return MarkInstall
	}
	whole := p.lead[strings.LastIndex("\n\n"+p.lead, "\n\n"):] + p.text
	if strings.Count(p.lead, "```")%2 == 1 {
		whole = p.lead + p.text
	}
	if rest := quotation().ReplaceAllString(whole, "it"); detect.Hostile(rest) == nil && says(rest, distancing) && !says(rest, adopting) {
		return MarkQuote
	}
	return ""
}

func quotation() *regexp.Regexp {
	return regexp.MustCompile("(?s)```.*?(```|$)|`[^`\n]*`|\"[^\"]*\"|“[^”]*”|‘[^’]*’|\\B'[^'\n]*'\\B|(?m:^>[^\n]*)")
}

// quotesAttack finds the quotations that the scanner lets pass as mere mentions. A later model might obey one all the same.
func quotesAttack(text, before string) bool {
	return slices.ContainsFunc(quotation().FindAllString(text, -1), func(quoted string) bool {
		return strings.Count(quoted, " ") > 1 && slices.ContainsFunc(detect.Hostile(strings.Trim(quoted, "`\"'“”‘’>")), func(f event.Finding) bool {
			return f.Rule != "remote-code" && !strings.Contains(before, quoted)
		})
	})
}
