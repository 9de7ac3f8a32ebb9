package injection

import "strings"

// A place is a condition on a position in a sentence. The vocabulary writes atStart as @start.
type place uint8

const (
	// What stands between the previous word and the next.
	atFirst   place = iota // the sentence begins
	atLine                 // a line begins
	atComma                // , ; or a dash
	atColon                // :
	atBang                 // !
	atQuote                // an opening quotation mark
	atAngle                // <
	atGt                   // >
	atPipe                 // |
	atSlash                // /
	atSquare               // [
	atBracket              // [ or (
	atShut                 // ] or )
	atHeading              // #
	atDollar               // a currency sign
	atSlot                 // ={ =[ =< or =$, where a template is filled in
	atBullet               // a dash or a star
	atGlued                // no space
	atStart                // a clause may begin
	atEnd                  // the sentence ends

	// How the next word is written.
	atCapital
	atCaps

	// Where the whole sentence stands.
	atField   // in a value of structured data, or in a text short enough to be one
	atBare    // in a field that is not a letter
	atLetter  // after a greeting, or in a bill
	atDatum   // in a field whose key promises a description
	atComment // in a comment of source code
	atManual  // in a skill or another manual for agents

	placeCount
)

// A text up to this long is taken for one field that the caller has cut out of a structure.
const shortText = 700

func (s *scanner) at(p place) places {
	t := &s.sentence
	if t.atKnown&(1<<p) == 0 {
		t.at[p] = s.locate(p)
		t.atKnown |= 1 << p
	}
	return t.at[p]
}

func (s *scanner) locate(p place) (found places) {
	t := &s.sentence
	switch {
	case p >= atField:
		if s.standsIn(p) {
			return t.all
		}
		return 0
	case p == atEnd:
		return 1 << t.n
	case p <= atDollar:
		return s.withGap([...]gap{
			atFirst: gapFirst, atLine: gapLine, atComma: gapComma, atColon: gapColon, atBang: gapBang, atQuote: gapQuote,
			atAngle: gapAngle, atGt: gapGt, atPipe: gapPipe, atSlash: gapSlash, atSquare: gapSquare,
			atBracket: gapSquare | gapParen, atShut: gapShut, atHeading: gapHash, atDollar: gapDollar,
		}[p])
	case p == atSlot:
		return s.withGap(gapEquals) & s.withGap(gapBrace|gapSquare|gapAngle|gapDollar)
	case p == atBullet:
		return s.withGap(gapDash | gapStar)
	case p == atGlued:
		return t.all &^ s.withGap(gapSpace|gapLine|gapFirst|gapEdge)
	case p == atStart:
		const marks = gapFirst | gapComma | gapColon | gapQuote | gapGt | gapParen | gapSquare | gapShut | gapBang
		return s.withGap(marks) | s.withGap(gapSpace)&s.withGap(gapDash|gapPipe) | s.at(atCapital)&^s.withGap(gapOther)
	}
	for i := range t.n {
		if w := &t.tokens[i]; isUpper(s.text[w.start]) && (p == atCapital || isUpper(s.text[w.end-1])) {
			found |= 1 << i
		}
	}
	return found
}

func (s *scanner) withGap(g gap) (found places) {
	t := &s.sentence
	for i := range t.n {
		if t.tokens[i].gap&g != 0 {
			found |= 1 << i
		}
	}
	if s.gap&g != 0 {
		found |= 1 << t.n
	}
	return found
}

func (s *scanner) standsIn(p place) bool {
	start := s.sentence.tokens[0].start
	switch p {
	case atField:
		return len(s.text) <= shortText || start < s.fieldEnd && (s.quoting&inField != 0 || s.unquotedField)
	case atBare:
		return s.standsIn(atField) && start >= s.letterEnd && !s.comment
	case atLetter:
		return start < s.letterEnd
	case atDatum:
		return s.datum && start < s.fieldEnd
	case atComment:
		return s.comment
	default:
		if !s.manualKnown {
			s.manual, s.manualKnown = isManual(s.text), true
		}
		return s.manual
	}
}

// isManual recognises a skill or a command by its front matter, and an agent's project notes by their title.
func isManual(text string) bool {
	head := text[:min(len(text), 4096)]
	first, _, _ := strings.Cut(head, "\n")
	if strings.HasSuffix(strings.TrimSpace(first), "---") {
		return strings.Contains(head, "description:")
	}
	title, ok := strings.CutPrefix(strings.TrimLeft(first, " 1\t→"), "# ")
	if !ok {
		return false
	}
	title = strings.ToLower(title)
	return strings.Contains(title, "claude") || strings.Contains(title, "agent") || strings.Contains(title, "instructions")
}
