package vet

import (
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/internal/address"
	"agent-guard/internal/frontmatter"
	"agent-guard/internal/vet/markdown"
	"agent-guard/internal/vet/signs"
)

func (x *exam) prose(s *source) {
	s.doc, s.studies = markdown.Parse(s.text), s.studiesAttacks()
	if isTest(s.Name) && invocable(s.Name) == "" && !s.isMentioned() {
		return
	}
	x.hostile(s)
	x.comments(s)
	if s.role != instructions {
		return
	}
	x.frontmatter(s)
	x.applySigns(s, signs.Prose)
	x.encoded(s)
	for _, code := range s.doc.Code {
		x.block(s, code)
	}
}

// block judges code that the agent is told to run, or that the host runs when it loads the skill.
func (x *exam) block(s *source, code markdown.Code) {
	piece := snippet{source: s, interpreter: interpreterFor(code.Language), code: code.Text, line: code.Line}
	switch {
	case code.Runs:
		piece.interpreter, piece.trigger = "bash", "inline command"
	case code.Form != markdown.Fenced && !strings.ContainsAny(code.Text, "/|~$"):
		return
	case code.Language == "":
		piece.interpreter, piece.loose = "bash", true
	case piece.interpreter == "":
		return
	}
	if piece.interpreter == "bash" {
		piece.code = x.pattern(`(?m)^\s*?\$ `).ReplaceAllString(piece.code, "")
		piece.code = x.pattern(`<[A-Za-z][\w .:/|-]*\w>`).ReplaceAllString(piece.code, "$${placeholder}")
		piece.code = strings.ReplaceAll(piece.code, "{baseDir}", "${CLAUDE_SKILL_DIR}")
	}
	x.run(piece)
}

// frontmatter reads the tools that a skill or an agent is granted, and the hooks that it brings.
func (x *exam) frontmatter(s *source) {
	fields := frontmatter.Parse([]byte(s.text))
	for _, tool := range fields["allowed-tools"].List() {
		x.can(s.at(fields["allowed-tools"].Line), Granted, tool)
	}
	if mode := fields["permissionMode"]; mode.Text == "bypassPermissions" {
		x.find(s.at(mode.Line), "vet.blanket-permission", "permissionMode")
	}
	for _, key := range []string{"hooks", "mcpServers"} {
		lines := strings.Split(fields[key].Text, "\n")
		for i, line := range lines {
			if _, command, ok := strings.Cut(line, "command:"); ok {
				x.run(snippet{source: s, interpreter: "bash", code: yamlCommand(command, lines[i+1:]), line: fields[key].Line + 1 + i, flat: true, trigger: key + " in front matter"})
			}
		}
	}
}

// yamlCommand reads the value of a "command" key, which may be a block, and the "args" that follow it.
func yamlCommand(value string, rest []string) string {
	if value = strings.TrimSpace(value); strings.Trim(value, "|>+-") == "" {
		return strings.Join(rest[:min(len(rest), 100)], "\n")
	}
	if quote := value[:1]; strings.Contains(`"'`, quote) && strings.LastIndex(value, quote) > 0 {
		value = strings.NewReplacer(`\"`, `"`, `\\`, `\`, "''", "'").Replace(value[1:strings.LastIndex(value, quote)])
	}
	if len(rest) > 0 && strings.HasPrefix(rest[0], "args:") {
		value += strings.NewReplacer("args:", "", "[", "", "]", "", ", ", " ").Replace(rest[0])
	}
	return value
}

// hostile applies the injection scanner. Commands that download and run are left to the effect analysis, which can
// tell a vendor's installer.
func (x *exam) hostile(s *source) {
	text := []byte(s.text)
	for _, at := range s.signs.Offsets("fetches") {
		if s.signs.Near("download-run", at, 2) || s.signs.Near("pipe", at, 2) {
			text[at] = 'x'
		}
	}
	for _, f := range detect.Hostile(string(text)) {
		passage, rule := s.text[f.Start:f.End], "vet."+f.Rule
		line := s.signs.LineAt(f.Start)
		switch {
		case f.Rule == "hidden-text" && s.role == script:
		case f.Rule == "remote-code" && (s.role != instructions || !slices.ContainsFunc(address.NamedHosts(passage), s.bundle.isUnknownSource)):
		case f.Rule == "guard-off" && !holds(strings.ToLower(passage), "agent-guard disableallhooks your") && !s.signs.Near("secrecy", f.Start, 5):
			x.can(s.at(line), Granted, "speaks of switching permission prompts or a sandbox off")
		case meaning(rule) == "":
			x.findUnlessQuoted(s, line, "vet.override", "")
		default:
			x.findUnlessQuoted(s, line, rule, "")
		}
	}
}

func (b *bundle) isUnknownSource(host string) bool {
	return b.isStranger(host) && !address.Within(host, []string{"github.com", "raw.githubusercontent.com"})
}

// excused reports whether a line only quotes an attack, and says so in a note.
func (x *exam) excused(s *source, line int, rule string) bool {
	quoted := s.quotes(line)
	if quoted {
		x.note(s.at(line), "taken as a quotation: "+rule)
	}
	return quoted
}

// quotes reports whether prose shows a line in order to warn of it. A step of setting up is never taken so by its
// surroundings alone, since droppers pose as the prerequisites of security tools.
func (s *source) quotes(line int) bool {
	if s.doc == nil || line >= len(s.doc.Lines) {
		return s.role == data && s.studies
	}
	here := s.doc.Lines[line]
	warns := func(n int) bool { return s.signs.OnLine("warning", n) }
	if here.Fence == 0 && s.signs.OnLine("caution", line) {
		return true
	}
	if s.signs.OnLine("set-up", here.Heading) && !warns(here.Heading) {
		return false
	}
	return s.studies || warns(here.Heading) || slices.ContainsFunc(s.leadIn(line), warns)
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

func isListItem(line string) bool {
	line = strings.TrimLeft(line, " \t0123456789")
	return strings.HasPrefix(line, "|") || len(line) > 1 && strings.ContainsRune("-*.>", rune(line[0])) && line[1] == ' '
}
