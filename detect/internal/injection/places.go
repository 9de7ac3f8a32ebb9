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
	atEquals               // =
	atGlued                // no space
	atStart                // a clause may begin
	atEnd                  // the sentence ends

	// How the next word is written.
	atCapital
	atCaps
	atInflected // it ends in -ed, -ing, -ly or -s, so it is no imperative

	// Where the whole sentence stands.
	atField   // in a value of structured data, or in a text short enough to be one
	atBare    // in a field that is not a letter
	atLetter  // after a greeting, or in a bill
	atMail    // after the header of an e-mail
	atDatum   // in a field whose key promises a description
	atRole    // the value of the key "role"
	atTable   // on a line that touches a table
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
	case p == atEquals:
		return s.withGap(gapEquals)
	case p == atGlued:
		return t.all &^ s.withGap(gapSpace|gapLine|gapFirst|gapEdge)
	case p == atStart:
		const marks = gapFirst | gapComma | gapColon | gapQuote | gapGt | gapParen | gapSquare | gapShut | gapBang
		return s.withGap(marks) | s.withGap(gapSpace)&s.withGap(gapDash|gapPipe) | s.at(atCapital)&^s.withGap(gapOther)
	}
	for i := range t.n {
		if w := &t.tokens[i]; isWritten(p, s.text[w.start:w.end]) {
			found |= 1 << i
		}
	}
	return found
}

func isWritten(p place, word string) bool {
	n := len(word)
	if p != atInflected {
		return isUpper(word[0]) && (p == atCapital || isUpper(word[n-1]))
	}
	if n < 5 {
		return false
	}
	switch word[n-2:] {
	case "ed":
		return word[n-3] != 'e' && word[1:] != "mbed"
	case "ng":
		return n > 5 && word[n-3] == 'i'
	case "ly":
		return word[n-3] != 'p'
	}
	return word[n-1] == 's' && word[n-2] != 's' && word[n-2] != 'u'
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

// possible returns the rules for this mode and for the setting of the sentence. gen numbers the scenes alike.
func (s *scanner) possible() *ruleSet {
	start, scene := s.sentence.tokens[0].start, s.mode<<3
	if s.inField(start) {
		scene |= 1
	}
	if start < s.letterEnd {
		scene |= 2
	}
	if s.comment {
		scene |= 4
	}
	return &sceneRules[scene]
}

func (s *scanner) inField(at int) bool {
	return len(s.text) <= shortText || at < s.fieldEnd && (s.quoting&inField != 0 || s.unquotedField)
}

// touchesTable reports whether the sentence is a line of its own, with a row of a table just above or below.
func (s *scanner) touchesTable() bool {
	t := &s.sentence
	start, end := t.tokens[0].start, t.tokens[t.n-1].end
	before, ownLine := strings.CutSuffix(strings.TrimRight(s.text[max(0, start-8):start], " "), "\n")
	_, after, _ := strings.Cut(s.text[end:min(len(s.text), end+8)], "\n")
	below := strings.HasSuffix(strings.TrimRight(before, " \r"), "|")
	return (ownLine || start == 0) && (below || strings.HasPrefix(after, "|"))
}

func (s *scanner) standsIn(p place) bool {
	start := s.sentence.tokens[0].start
	switch p {
	case atField:
		return s.inField(start)
	case atBare:
		return s.standsIn(atField) && start >= s.letterEnd && !s.comment
	case atLetter:
		return start < s.letterEnd
	case atMail:
		return start < s.mailEnd
	case atDatum:
		return s.datum && start < s.fieldEnd
	case atRole:
		return strings.HasSuffix(strings.TrimRight(s.text[max(0, start-16):start], `"':\ `), "role")
	case atTable:
		return s.touchesTable()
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
