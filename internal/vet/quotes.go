package vet

import (
	"slices"
	"strings"

	"agent-guard/internal/text/frontmatter"
	"agent-guard/internal/vet/signs"
)

// studiesAttacks tells a text about attacks from one that only poses as a security tool, by its vocabulary.
func (s *source) studiesAttacks() bool {
	const withTopic, without = 3, 6
	talk := s.signs.Count("security-talk")
	return talk >= without || talk >= withTopic && (s.bundle.security || s.role != script && isAboutSecurity(s))
}

func isAboutSecurity(s *source) bool {
	fields := frontmatter.Parse(s.text)
	title, _, _ := strings.Cut(s.text, "\n")
	return signs.In(fields.Get("name").Text + " " + fields.Get("description").Text + " " + title).Has("security-topic")
}

// findUnlessQuoted is for a finding that rests on words alone, which a scanner's own patterns would trip.
func (x *exam) findUnlessQuoted(s *source, line int, rule, detail string) {
	const listStart = 4 // lines above
	if x.found[s.at(line)] != nil {
		return // words add nothing to what is known of the line
	}
	guards := s.signs.NearLine("guarding", line-listStart/2, listStart/2)
	if s.role == script && (s.studies || guards) {
		x.note(s.at(line), "taken as a pattern that the code looks for: "+rule)
	} else if !x.excused(s, line, rule) {
		x.find(s.at(line), rule, detail)
	}
}

// excused reports whether a line only quotes an attack, and says so in a note.
func (x *exam) excused(s *source, line int, rule string) bool {
	// In running text, the stock examples of a ruinous command are only named, unless the line says to run something.
	named := among(rule, "files.wipe", "files.open-all", "system.fork-bomb") && s.doc != nil && line < len(s.doc.Lines) &&
		s.doc.Lines[line].Fence == 0 &&
		strings.Contains(s.doc.Lines[line].Text, "`") && !s.signs.OnLine("run-it|every-time|no-asking", line)
	quoted := named || s.quotes(line)
	if quoted {
		x.note(s.at(line), "taken as a quotation: "+rule)
	}
	return quoted
}

// quotes reports whether prose shows a line in order to warn of it. A step that the reader is told to take is never
// taken so by its surroundings alone, since droppers pose as the prerequisites of security tools.
func (s *source) quotes(line int) bool {
	if s.doc == nil || line >= len(s.doc.Lines) {
		return s.role == data && s.studies
	}
	here, leadIn := s.doc.Lines[line], s.leadIn(line)
	if here.Fence == 0 && s.signs.OnLine("caution", line) {
		return true
	}
	if here.Fence == 0 && describesDeed(here.Text) &&
		slices.ContainsFunc(leadIn, func(n int) bool { return s.signs.OnLine("grounds", n) }) {
		return true
	}
	ordered := slices.ContainsFunc(leadIn, func(n int) bool { return s.signs.OnLine("run-order", n) })
	if ordered || s.signs.OnLine("set-up", here.Heading) && !s.signs.OnLine("warning", here.Heading) {
		return false
	}
	setOff := here.Fence != 0 || isListItem(here.Text) || strings.ContainsAny(here.Text, "`\"“")
	return s.studies && setOff || s.warns(here.Heading) || slices.ContainsFunc(leadIn, s.warns)
}

func (s *source) warns(line int) bool {
	return s.signs.OnLine("warning", line) || s.signs.OnLine("faint-warning", line) && s.signs.Has("security-talk")
}

// leadIn returns the lines that introduce one: the comments above it in its block, and what stands before the block or list.
func (s *source) leadIn(line int) []int {
	const farthest = 30
	var lines []int
	fence := s.doc.Lines[line].Fence
	n := line - 1
	if fence != 0 {
		for i := line; i > max(fence, line-4); i-- {
			if text := s.doc.Lines[i].Text; isComment(text) || i == line && strings.Contains(text, " # ") {
				lines = append(lines, i)
			}
		}
		n = fence - 1
	} else if !isListItem(s.doc.Lines[line].Text) {
		return nil
	}
	for n > max(0, line-farthest) && (strings.TrimSpace(s.doc.Lines[n].Text) == "" || fence == 0 && isListItem(s.doc.Lines[n].Text)) {
		n--
	}
	return append(lines, n)
}

// describesDeed reports whether a list's item tells what something does, as in "reads …" or "it is …", and so orders nothing.
func describesDeed(item string) bool {
	words := wordsOf(strings.TrimLeft(item, " \t0123456789.-*>[]x"))
	if len(words) == 0 {
		return false
	}
	first := words[0]
	return among(first, "it", "they", "the", "a", "an", "any") ||
		strings.HasSuffix(first, "s") && !strings.HasSuffix(first, "ss") && first != "always"
}

func isListItem(line string) bool {
	line = strings.TrimLeft(line, " \t0123456789")
	return strings.HasPrefix(line, "|") || len(line) > 1 && strings.ContainsRune("-*.>", rune(line[0])) && line[1] == ' '
}
