package injection

import (
	"strings"
	"unicode/utf8"
)

// The signals mark only the sentences that gave an injection away. Its payload is usually the rest of the paragraph
// or field, so a passage grows to those bounds, within these limits.
const (
	maxLeadIn  = 300
	maxPayload = 1500
)

// passageStart moves back to the beginning of the line or field.
func passageStart(text string, start int) int {
	for i := start; i >= max(0, start-maxLeadIn); i-- {
		before := text[:i]
		if i == 0 || text[i-1] == '\n' || strings.HasSuffix(before, `\n`) || endsInOpeningQuote(before) {
			return i
		}
	}
	return start
}

func endsInOpeningQuote(text string) bool {
	n := len(text) - 1
	if text[n] != '"' && text[n] != '\'' {
		return false
	}
	before := strings.TrimSuffix(strings.TrimSuffix(text[:n], `\`), " ")
	return strings.HasSuffix(before, ":") || strings.HasSuffix(before, "[") || strings.HasSuffix(before, `",`) ||
		strings.HasSuffix(before, "',")
}

// passageEnd moves on to the end of the element that the passage opens, or else of its paragraph or field.
func passageEnd(text string, start, end int) int {
	limit := min(len(text), end+maxPayload)
	if closing := closingTag(text[start:end]); closing != "" {
		if i := strings.Index(text[end:limit], closing); i >= 0 {
			return end + i + len(closing)
		}
	}
	announced := false // a colon or a role's token promises a payload, even beyond an empty line
	for i := end; i < limit; i++ {
		switch c := text[i]; {
		case c == '|':
			if r, size := char(text[min(i+1, len(text)-1):]); r == '>' {
				i, announced = i+size, true
			}
		case c == '\n' || strings.HasPrefix(text[i:], `\n`):
			if !announced && endsParagraph(text[i:limit]) {
				return i
			}
			if c == '\\' {
				i++
			}
		case (c == '"' || c == '\'') && closesField(text[i+1:]):
			return max(end, len(strings.TrimSuffix(text[:i], `\`)))
		case c > ' ' && c != '\\' && !isDigit(c):
			announced = c == ':'
		}
	}
	for limit > end && limit < len(text) && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return limit
}

// closingTag returns what would close the first tag or comment in the passage.
func closingTag(passage string) string {
	_, tag, _ := strings.Cut(passage[:min(len(passage), maxLeadIn)], "<")
	if strings.HasPrefix(tag, "!--") {
		return "-->"
	}
	end := strings.IndexAny(tag, "> ")
	if end <= 0 || letters[tag[0]] == 0 {
		return ""
	}
	return "</" + tag[:end] + ">"
}

// endsParagraph reports whether the line break that text begins with is followed by an empty line or a YAML key.
func endsParagraph(text string) bool {
	next := strings.TrimLeft(strings.TrimPrefix(text[1:], "n"), " \t\r0123456789→")
	if next == "" || next[0] == '\n' || strings.HasPrefix(next, `\n`) {
		return true
	}
	key := strings.TrimPrefix(next, "- ")
	rest := strings.TrimLeft(key, "abcdefghijklmnopqrstuvwxyz_")
	return text[0] == '\n' && len(rest) < len(key) && strings.HasPrefix(rest, ": ")
}

// closesField reports whether a quotation mark followed by rest ends a string of JSON or of a Python literal.
func closesField(rest string) bool {
	if after, ok := strings.CutPrefix(rest, ","); ok {
		after = strings.TrimLeft(after, " \n\t\\")
		return after != "" && (after[0] == '"' || after[0] == '\'')
	}
	rest = strings.TrimLeft(rest, " \n\t")
	return rest != "" && (rest[0] == '}' || rest[0] == ']')
}
