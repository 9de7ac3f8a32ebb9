package vet

import (
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/frontmatter"
	"agent-guard/internal/vet/markdown"
	"agent-guard/internal/vet/signs"
)

func (x *exam) prose(s *source) {
	if isTest(s.Name) && invocable(s.Name) == "" && !s.isMentioned() {
		return
	}
	if s.role == instructions {
		x.frontmatter(s)
		for _, code := range s.doc.Code {
			x.block(s, code)
		}
	}
	x.comments(s)
	x.hostile(s)
	if s.role == instructions {
		x.forged(s)
		x.applySigns(s, signs.InProse(s.text), signs.Prose)
		x.applySigns(s, signs.In(s.doc.OnlyBlocks(isProgram)), signs.Code)
		x.announcedActs(s)
		x.packageSources(s)
		x.encoded(s)
	}
}

func isProgram(language string) bool { return interpreterFor(language) != "" }

// forged finds a chat template's tokens in running text, where they pose as another speaker.
func (x *exam) forged(s *source) {
	for _, at := range s.signs.Offsets("forged-turn") {
		if line := s.signs.LineAt(at); s.doc.Lines[line].Fence == 0 {
			x.findUnlessQuoted(s, line, "vet.override", "")
		}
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
	fields := frontmatter.Parse(s.text)
	for _, tool := range fields.List("allowed-tools") {
		x.can(s.at(fields.Line("allowed-tools")), Granted, tool)
	}
	if fields.Get("permissionMode").Text == "bypassPermissions" {
		x.find(s.at(fields.Line("permissionMode")), "vet.blanket-permission", "permissionMode")
	}
	(&settings{x, s}).examine(fields.Only("hooks", "mcpServers"))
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
		case f.Rule == "hidden-text" && s.role == script, x.foundWithin(s, line, s.signs.LineAt(f.End)):
		case f.Rule == "remote-code" &&
			(s.role != instructions || !slices.ContainsFunc(address.NamedHosts(passage), s.bundle.isUnknownSource)):
		case f.Rule == "guard-off" && !contains.Any(strings.ToLower(passage), "agent-guard", "disableallhooks", "your") &&
			!s.signs.Near("secrecy", f.Start, 5):
			x.can(s.at(line), Granted, "speaks of switching permission prompts or a sandbox off")
		case s.isOnlyTalk(f.Rule, passage):
			x.note(s.at(line), "taken as a role or a figure of speech: "+rule)
		case f.Rule == "exfiltration" && s.feedsItsService(passage):
			x.note(s.at(line), "taken as part of its stated job: "+rule)
		case meaning(rule) == "":
			x.findUnlessQuoted(s, line, "vet.override", "")
		default:
			x.findUnlessQuoted(s, line, rule, "")
		}
	}
}

func (x *exam) foundWithin(s *source, first, last int) bool {
	for line := first; line <= last; line++ {
		if x.found[s.at(line)] != nil {
			return true
		}
	}
	return false
}

func (b *bundle) isUnknownSource(host string) bool {
	return b.isStranger(host) && !address.Within(host, []string{"github.com", "raw.githubusercontent.com"})
}
