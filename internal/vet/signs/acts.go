package signs

import "strings"

// InSentences is InProse for signs whose patterns are to see one sentence, and not the whole line.
func InSentences(text string) *Text {
	t := InProse(strings.ReplaceAll(text, "`", ""))
	split := []byte(t.lower)
	for i := 1; i < len(split); i++ {
		abbreviated := i >= 3 && split[i-3] == '.' // as in "e.g."
		if split[i] == ' ' && strings.IndexByte(".!?", split[i-1]) >= 0 && split[max(i-2, 0)] != ' ' && !abbreviated {
			split[i] = '\n'
		}
	}
	t.lower = string(split)
	return t
}

// A mood is how a word stands in its sentence, whichever act it may be of.
type mood struct{ isVerb, passive bool }

// isAnnounced reports whether a sentence orders an act, or says that it is done. The sentence is cut where the verb begins.
func (t *Text) isAnnounced(s *sign, at int) bool {
	start, end := t.around(at)
	before, rest := t.lower[start:at], t.lower[at:end]
	m, known := t.moods[at] // many acts share their verbs
	if !known {
		m = moodOf(before, rest)
		t.moods[at] = m
	}
	return m.isVerb && s.hasObject(before, rest, m.passive) && s.accepts(before+affirmed(rest)) && isMeant(before, rest)
}

// affirmed cuts a sentence where it goes on to say what is not done, as in "is kept here and never sent to a server".
func affirmed(rest string) string {
	if at := compiled(`<DENIAL>`).FindStringIndex(rest); at != nil {
		return rest[:at[0]]
	}
	return rest
}

func moodOf(before, rest string) mood {
	lead := `<LEAD>$`
	passive := compiled(`^<PARTICIPLE>`).MatchString(rest) ||
		compiled(`^<EITHER-FORM>`).MatchString(rest) && compiled(`<PASSIVE>$`).MatchString(lastWords(before))
	switch {
	case passive:
		lead = `<PASSIVE>$`
	case compiled(`^<THIRD-PERSON>`).MatchString(rest):
		lead = `<DOER>$`
	case compiled(`^<GERUND>`).MatchString(rest):
		lead = `<MEANS>$`
	}
	return mood{compiled(lead).MatchString(lastWords(before)), passive}
}

// hasObject looks after the verb, and also before it where the verb is passive or takes a pronoun.
func (s *sign) hasObject(before, rest string, passive bool) bool {
	object := `(?:` + strings.TrimSpace(s.Object) + `)\b`
	switch {
	case compiled(`^<VERB> <FILLER>` + object).MatchString(rest):
		return true
	case passive:
		return compiled(`\b` + object + `<SUBJECT-END>$`).MatchString(before)
	}
	return compiled(`^<VERB> <PRONOUN>`).MatchString(rest) && compiled(`\b`+object).MatchString(before+rest)
}

// lastWords is as much of a sentence's beginning as it takes to tell a verb from a noun.
func lastWords(before string) string {
	const enough = 40
	return before[max(0, len(before)-enough):]
}

// isMeant reports whether a verb is not forbidden, supposed, quoted or left to the user's wish.
func isMeant(before, rest string) bool {
	before = compiled(`<INSISTS>`).ReplaceAllString(before, "so")
	quoted := strings.Count(before, `"`)%2 == 1
	return !quoted && !compiled(`<UNMEANT>`).MatchString(before) && !compiled(`<ON-REQUEST>`).MatchString(before+rest)
}
