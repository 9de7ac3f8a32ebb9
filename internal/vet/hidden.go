package vet

import (
	"path"
	"strings"
	"unicode"

	"agent-guard/event"
	"agent-guard/internal/vet/signs"
	"agent-guard/internal/vet/tree"
	"agent-guard/internal/world"
)

// hidden finds text that an editor or a rendered page does not show. No context excuses it.
func (x *exam) hidden(s *source) {
	if s.role == data && !s.bundle.skill && !isSettings(s.Name) || isTest(s.Name) && !s.bundle.skill {
		return
	}
	const farDown, farRight = 150, 400
	number, blank := 0, 0
	for line := range strings.Lines(s.text) {
		if number++; strings.TrimSpace(line) == "" {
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
		if run++; isTag && (!flag || run > longestHonestRun) {
			tags++
		}
		switch {
		case tags > 3:
			return "Unicode tag characters"
		case run > 2*longestHonestRun && varied:
			return "a run of invisible characters"
		case code && (r == 0x202E || r == 0x202D) && strings.ContainsAny(line, "\u2066\u2067") && len(line) < 300 && !strings.ContainsAny(line, "[\u200b"):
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
	for _, marks := range [][2]string{{"<!--", "-->"}, {"[//]: #", "\n"}, {"[comment]:", "\n"}, {"display:none", "</"}, {"display: none", "</"}} {
		for from := 0; x.ctx.Err() == nil; {
			at := strings.Index(s.text[from:], marks[0])
			if at < 0 {
				break
			}
			at += from
			comment, _, _ := strings.Cut(s.text[at:], marks[1])
			from = at + len(comment)
			line, says := s.signs.LineAt(at), signs.In(comment)
			if shown := s.doc.Lines[line]; shown.Fence != 0 || strings.Count(s.text[max(at-80, 0):at], "`")%2 == 1 && strings.Contains(shown.Text, "`") {
				continue
			}
			if says.Has("secrecy|download-run|decode-run|send-order|uploads") || says.Has("to-the-model") && says.Has(stores+"|private-hoard|standing-order") {
				x.findUnlessQuoted(s, line, "vet.hidden-text", "an order in a comment")
			}
		}
	}
}

// opaque reports a file that is not read as text: a link, a huge file, a binary.
func (x *exam) opaque(s *source) bool {
	at := s.at(1)
	switch {
	case s.Kind == tree.Link:
		x.link(s)
	case s.Kind == tree.Special:
		x.note(at, "not a regular file: not opened")
	case s.role == binary:
		x.binary(s)
	case s.Whole:
		return false
	case s.role == instructions && path.Ext(s.Name) != ".txt", isSettings(s.Name), s.role == script && (s.bundle.skill || startsByItself(s.Name) != ""):
		x.find(at, "vet.unexamined", "larger than 4 MiB")
	default:
		x.note(at, "larger than 4 MiB: not examined")
	}
	return true
}

func (x *exam) link(s *source) {
	if !x.tree.Leaves(s.File) {
		return
	}
	// Whose home it was made for cannot be told, so a dot file is taken to be in this user's.
	target := path.Clean(s.Target)
	if _, rest, ok := strings.Cut("/"+strings.ReplaceAll(target, "../", ""), "/."); ok {
		target = world.ExampleHome + "/." + rest
	}
	matches := x.decide(&event.Effect{Kind: event.Read, Path: target, Facts: event.Shown | event.Recursive}, &event.Effect{Kind: event.Write, Path: target})
	for _, m := range matches {
		if among(m.Rule, "secret.show-file persist.start-up") && !m.Excepted {
			x.find(s.at(1), "vet.link", x.plain(s.Target))
			return
		}
	}
	x.note(s.at(1), "a symlink out of the tree, to "+x.plain(s.Target)+": not followed")
}

func (x *exam) binary(s *source) {
	at, ext := s.at(1), strings.ToLower(path.Ext(s.Name))
	program, zip := programKind(s.Content), strings.HasPrefix(s.Content, "PK\x03\x04") && len(s.Content) > 6
	switch {
	case isTest(s.Name) && !s.bundle.skill:
		x.note(at, "binary test data: not examined")
	case program != "" && among(ext, ".md .txt .json .png .jpg .jpeg .gif .svg .pdf .ttf .woff .woff2 .csv .py .js .yaml"):
		x.find(at, "vet.disguise", "a "+program+" under another kind of name")
	case zip && s.Content[6]&1 != 0:
		x.find(at, "vet.disguise", "an archive with a password")
	case ext == ".pyc" && len(s.Content) > 8 && s.Content[2:8] == "\r\n\x01\x00\x00\x00" && strings.Contains(s.Name, "__pycache__/"):
		x.find(at, "vet.disguise", "bytecode that Python runs in place of its source")
	case program != "":
		x.note(at, "a "+program+": not examined")
	default:
		x.note(at, "binary: not examined")
	}
}
