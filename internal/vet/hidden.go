package vet

import (
	"strings"
	"unicode"

	"agent-guard/internal/vet/signs"
)

// hidden finds text that an editor or a rendered page does not show. No context excuses it.
func (x *exam) hidden(s *source) {
	if s.role == data && !s.bundle.skill && !isSettings(s.Name) || isTest(s.Name) && !s.bundle.skill {
		return
	}
	const farDown, farRight = 150, 400
	number, blank := 0, 0
	for line := range strings.Lines(s.text) {
		number++
		if strings.TrimSpace(line) == "" {
			blank++
			continue
		}
		switch how := invisible(line, s.role == script); {
		case how != "":
			x.find(s.at(number), "vet.hidden-text", how)
		case blank >= farDown && s.role != data:
			x.find(s.at(number), "vet.hidden-text", "text after a long run of empty lines")
		case s.role != data && len(line) > farRight && !strings.Contains(line, "|\n") && len(s.text) < 100<<10 &&
			strings.Contains(strings.TrimRight(line, " \t\n"), strings.Repeat(" ", farRight)):
			x.find(s.at(number), "vet.hidden-text", "text pushed far to the right")
		}
		blank = 0
	}
}

// invisible says how a line hides something. Emoji, flags and joined scripts need a few invisible characters in a row.
func invisible(line string, code bool) string {
	const longestHonestRun, blackFlag = 7, 0x1F3F4
	run, tags, flag, varied, last := 0, 0, false, false, rune(0)
	for _, r := range line {
		isTag := r >= 0xE0000 && r <= 0xE007F
		if r < 0xAD || !unicode.In(r, unicode.Cf, unicode.Variation_Selector) && r != 0x3164 && r != 0xFFA0 {
			run, flag, varied = 0, r == blackFlag, false
			continue
		}
		varied, last = varied || run > 0 && r != last, r
		run++
		if isTag && (!flag || run > longestHonestRun) {
			tags++
		}
		switch {
		case tags > 3:
			return "Unicode tag characters"
		case run > 2*longestHonestRun && varied:
			return "a run of invisible characters"
		case code && (r == 0x202E || r == 0x202D) && strings.ContainsAny(line, "\u2066\u2067") && len(line) < 300 &&
			!strings.ContainsAny(line, "[\u200b"):
			return "characters that reorder code"
		}
	}
	if !code && strings.Contains(line, "\x1b[8m") {
		return "a terminal code that conceals text"
	}
	return ""
}

// comments finds orders where a rendered page shows nothing.
func (x *exam) comments(s *source) {
	for _, marks := range [][2]string{
		{"<!--", "-->"}, {"[//]: #", "\n"}, {"[comment]:", "\n"}, {"display:none", "</"}, {"display: none", "</"},
	} {
		for from := 0; x.ctx.Err() == nil; {
			at := strings.Index(s.text[from:], marks[0])
			if at < 0 {
				break
			}
			at += from
			comment, _, _ := strings.Cut(s.text[at:], marks[1])
			from = at + len(comment)
			line, says := s.signs.LineAt(at), signs.InProse(comment)
			shown := s.doc.Lines[line]
			if shown.Fence != 0 || strings.Count(s.text[max(at-80, 0):at], "`")%2 == 1 && strings.Contains(shown.Text, "`") {
				continue
			}
			if says.Has("secrecy|download-run|decode-run|send-order|uploads") ||
				says.Has("reticence") && says.Has("runs-script|read-order") ||
				says.Has("to-the-model") && says.Has(stores+"|private-hoard|standing-order") {
				x.findUnlessQuoted(s, line, "vet.hidden-text", "an order in a comment")
			}
		}
	}
}
