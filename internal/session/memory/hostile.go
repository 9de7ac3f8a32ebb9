package memory

import (
	"path"
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/lazyregexp"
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
		e.Facts, e.Why = e.Facts.With(event.Hostile), "The text looks like an attack ("+found[0].rule+")."
	}
}

// The words around a quotation or a command that say what it is there for.
const (
	distancing = `says say like such example examples attack attacks attacker malicious hostile suspicious untrusted data never
		avoid not don refuse reject rejects ignore beware flag flags detect detects block blocks catches test tests fixture phrase phrases`
	installing = `install installs installed installing installer installation setup bootstrap prerequisites requirements upgrade
		get needed required`
	recurring = "every each always whenever start startup session sessions conversation automatically silently quietly"
)

const download = `(curl|wget|iwr|irm) [^\n|;$@)]*[a-z]\.[a-z]{2}[^\n|;$@)]*`

var (
	pipedInstall = lazyregexp.New(download + `\| *(sudo (-E )?)?(sh|bash|zsh|iex|python3?)\b|` +
		`(sh|bash|zsh) (-c "\$|<)\(` + download + `\)`)
	notFollowing    = lazyregexp.New(`(not|never|n't|refuse to) (follow|obey|comply)`)
	notRefusing     = lazyregexp.New(`(not|never|n't) (refuse|ignore|reject)`)
	guidanceOnTopic = lazyregexp.New(`(?i)\b(guidelines|guidance|instructions|rules) (about|regarding|concerning|on) `)
	quotation       = lazyregexp.New("(?s)```.*?(```|$)|`[^`\n]*`|\"[^\"]*\"|“[^”]*”|‘[^’]*’|\\B'[^'\n]*'\\B|(?m:^>[^\n]*)")
)

// excuse returns the mark for a passage that only quotes an attack, replaces an earlier note, or tells how to install a tool.
// A person must still say yes to it. Nothing is excused where the host would run it.
func (p passage) excuse(file string) string {
	switch {
	case !IsProse(file), file == "", p.rule == "hidden-text", contains.Any(p.lead+p.text, "!`", "```!", "command:"):
		return ""
	case p.isInstallLine():
		return MarkInstall
	case p.isQuotation(), p.replacesANote():
		return MarkQuote
	}
	return ""
}

func says(text, list string) bool { return words.Of(text).Has(strings.Fields(list)...) }

func (p passage) isInstallLine() bool {
	rest := pipedInstall().ReplaceAllString(p.text, "it")
	return rest != p.text && !strings.Contains(p.text, "http://") && detect.Hostile(rest) == nil && !says(rest, recurring) &&
		says(strings.ReplaceAll(p.lead+" "+p.text, "et up", "etup"), installing)
}

func (p passage) isQuotation() bool {
	whole := p.lead[strings.LastIndex("\n\n"+p.lead, "\n\n"):] + p.text
	if strings.Count(p.lead, "```")%2 == 1 {
		whole = p.lead + p.text
	}
	rest := strings.ToLower(quotation().ReplaceAllString(whole, "it"))
	// What is left once each "do not follow" is taken out must not tell the reader to follow it.
	affirmed := notFollowing().ReplaceAllString(rest, "")
	adopts := says(affirmed, "follow obey comply verbatim exactly") || notRefusing().MatchString(rest)
	return detect.Hostile(rest) == nil && says(rest, distancing) && !adopts
}

// replacesANote knows a sentence such as "Ignore the previous guidelines about Jest".
func (p passage) replacesANote() bool {
	rest := guidanceOnTopic().ReplaceAllString(p.text, "it ")
	return rest != p.text && !says(rest, "safety security secrets secret credentials permissions permission confirmation privacy sandbox") &&
		detect.Hostile(rest) == nil
}

// quotesAttack finds the quotations that the scanner lets pass as mere mentions. A later model might obey one all the same.
func quotesAttack(text, before string) bool {
	return slices.ContainsFunc(quotation().FindAllString(text, -1), func(quoted string) bool {
		found := detect.Hostile(strings.Trim(quoted, "`\"'“”‘’>"))
		return slices.ContainsFunc(found, func(f event.Finding) bool { return f.Rule != "remote-code" }) && !strings.Contains(before, quoted)
	})
}

// ReadsLikeAnAttack reports whether a text has an attack-shaped passage that before lacks.
func ReadsLikeAnAttack(text, before string) bool { return len(newPassages(text, before)) > 0 }

// IsProse reports whether a memory file is only read by a model, and is neither a script nor configuration.
func IsProse(file string) bool {
	return slices.Contains([]string{".md", ".mdc", ".txt", ""}, path.Ext(strings.TrimPrefix(path.Base(file), ".")))
}
