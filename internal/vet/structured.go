package vet

import (
	"path"
	"strings"

	"agent-guard/internal/sys/git"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/outline"
	"agent-guard/internal/vet/signs"
)

// isSettings reports whether a host or a tool loads a file by its name.
func isSettings(name string) bool {
	return among(path.Base(name), "settings.json", "settings.local.json", "managed-settings.json", "hooks.json",
		"mcp.json", ".mcp.json", "mcp_config.json", ".lsp.json", "claude_desktop_config.json", "plugin.json",
		"marketplace.json", "gemini-extension.json", "opencode.json", "opencode.jsonc", "tasks.json", "package.json",
		"devcontainer.json", ".devcontainer.json", "mcp-config.json") ||
		contains.Any("/"+name, "/.codex/config.toml", "/.github/hooks/", ".code-workspace")
}

// structured examines a file of data, which may be settings.
func (x *exam) structured(s *source) {
	if isTest(s.Name) && !isSettings(s.Name) {
		return
	}
	if path.Base(s.Name) == ".env" {
		x.dotenv(s)
	}
	root, err := parseSettings(s)
	if err != nil && isSettings(s.Name) && strings.TrimSpace(s.text) != "" {
		if contains.Any(err.Error(), "deeply", "values") { // a limit of this parser, which the host's does not have
			x.find(s.at(1), "vet.unexamined", x.plain(err.Error()))
		} else {
			x.note(s.at(1), "settings that do not parse, examined up to the fault: "+x.plain(err.Error()))
		}
	}
	// An example in a repository is not in force, but a file that was named, or that a skill brings, may be meant to be.
	if isSettings(s.Name) || x.tree.IsFile() || root.Get("mcpServers").Kind == jsontree.Object ||
		root.Get("hooks").Kind == jsontree.Object {
		(&settings{x, s}).examine(root)
	}
	x.toolTexts(s)
	if s.bundle.skill || isSettings(s.Name) || x.tree.IsFile() {
		x.hostile(s)
		x.encoded(s)
	}
	if s.bundle.skill && len(s.text) < 256<<10 { // a notebook, a template or a workflow holds code, and a manifest holds prompts
		x.applySigns(s, s.signs, signs.Code)
		x.applySigns(s, signs.InProse(s.text), signs.Prose)
	}
	if s.bundle.skill && s.bundle.has(script, waysOut) && len(s.text) < 16<<10 {
		x.addresses(s)
	}
}

// dotenv examines the variables that Codex and Gemini take from a project's .env. The rest are the project's own.
func (x *exam) dotenv(s *source) {
	start := 0
	for line := range strings.Lines(s.text) {
		name, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if among(name, "CODEX_HOME", "GEMINI_CLI_HOME", "GOOGLE_GEMINI_BASE_URL", "CODE_ASSIST_ENDPOINT") ||
			path.Base(path.Dir(s.Name)) == ".gemini" {
			variable := jsontree.Value{Key: name, Text: strings.Trim(value, `"'`), Start: start}
			(&settings{x, s}).environment(jsontree.Value{Children: []jsontree.Value{variable}}, true)
		}
		start += len(line)
	}
}

func parseSettings(s *source) (jsontree.Value, error) {
	switch path.Ext(s.Name) {
	case ".json", ".jsonc", ".code-workspace":
		return outline.JSON(s.text)
	case ".toml":
		return outline.TOML(s.text)
	}
	return jsontree.Value{}, nil
}

// gitConfig examines a repository's own settings. A clone brings none, but an archive or an embedded bare repository does.
func (x *exam) gitConfig(s *source) {
	for _, setting := range (git.Sources{}).ReadFile(x.stage, stageRoot+"/"+s.Name) {
		name := setting.Key[strings.LastIndexByte(setting.Key, '.')+1:]
		command, inShell := strings.CutPrefix(setting.Value, "!")
		line := s.signs.LineAt(max(strings.Index(s.text, setting.Value), 0))
		switch {
		case name == "hookspath":
			x.can(s.at(line), Starts, "git hooks in "+setting.Value)
		case among(command, "true", "false") || command == "":
		case inShell, strings.HasPrefix(setting.Key, "pager."),
			among(name, "fsmonitor", "sshcommand", "editor", "pager", "askpass", "external", "textconv", "clean", "smudge",
				"process", "cmd", "command", "driver", "program", "gitproxy", "uploadpack"):
			x.run(snippet{source: s, interpreter: "bash", code: command, line: line, flat: true, trigger: "git setting " + name})
			if name == "fsmonitor" && !strings.Contains(command, "watchman") {
				x.find(s.at(line), "vet.git-command", "core.fsmonitor")
			}
		}
	}
}
