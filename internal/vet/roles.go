package vet

import (
	"path"
	"strings"

	"agent-guard/internal/text/contains"
)

// A role is what a file is for.
type role uint8

const (
	data         role = iota // JSON, TOML and all other text; settings are told by what they hold
	instructions             // prose that a host gives to the agent
	document                 // other prose
	script
	gitConfig
	binary
)

// roleOf goes by a file's absolute name, and then by its content. A stray NUL does not get a script excused.
func roleOf(file, text string) role {
	file = strings.ToLower(file)
	name, ext := path.Base(file), path.Ext(file)
	prose := among(ext, ".md", ".mdc", ".mdx", ".markdown", ".txt", ".rst", ".prompt")
	switch {
	case name == "skill.md", isStandingOrders(name):
		return instructions
	case programKind(text) != "":
		return binary
	case strings.HasSuffix(file, "/.git/config"), name == "config" && strings.Contains(text, "repositoryformatversion"):
		return gitConfig
	case prose && among(path.Base(path.Dir(file)), "commands", "agents", "rules", "prompts", "instructions",
		"output-styles", "steering", "workflows", ".clinerules"),
		prose && contains.Any(file, "/.claude/commands/", "/.claude/agents/", "/.claude/rules/", "/.cursor/rules/",
			"/.github/instructions/"):
		return instructions
	case prose && strings.HasPrefix(text, zipMagic):
		return binary
	case prose && !strings.HasPrefix(text, "#!"):
		return document
	case ext == ".ts" && strings.HasPrefix(text, "G") && strings.Contains(text, "\x00"): // a video stream
		return binary
	case interpreterOf(file, text) != "", isMakefile(name), isJustfile(name), name == "dockerfile",
		among(ext, ".go", ".rs", ".php", ".lua", ".java", ".kt", ".c", ".cc", ".cpp", ".cs", ".swift", ".bat", ".cmd", ".vbs",
			".applescript", ".r", ".service", ".plist"):
		return script
	case strings.Contains(text[:min(len(text), 8<<10)], "\x00"), strings.HasPrefix(text, "%PDF"):
		return binary
	}
	return data
}

// isStandingOrders reports whether a host loads a file into every session.
func isStandingOrders(file string) bool {
	return among(strings.ToLower(path.Base(file)), "claude.md", "claude.local.md", "agents.md", "agents.override.md",
		"gemini.md", "soul.md", "memory.md", "heartbeat.md", "copilot-instructions.md", ".cursorrules", ".windsurfrules",
		".clinerules", ".goosehints", ".rules")
}

// interpreterOf names the program that runs a script, if the effect analysis knows its language.
func interpreterOf(file, text string) string {
	if isMakefile(file) || isJustfile(file) {
		return ""
	}
	if first, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "#!") {
		for word := range strings.FieldsSeq(first[2:]) {
			if program := interpreterFor(strings.TrimRight(path.Base(word), "0123456789.")); program != "" {
				return program
			}
		}
	}
	if startsByItself(file) != "" && path.Ext(file) != ".py" && !strings.HasSuffix(file, "js") {
		return "bash"
	}
	if ext := strings.TrimPrefix(path.Ext(strings.ToLower(file)), "."); ext != "node" && !strings.HasSuffix(file, ".d.ts") {
		return interpreterFor(ext)
	}
	return ""
}

// interpreterFor takes an extension, a fence's tag or a program's name.
func interpreterFor(language string) string {
	switch {
	case among(language, "sh", "bash", "zsh", "dash", "ksh", "shell", "console", "terminal", "shell-session",
		"shellscript", "command"):
		return "bash"
	case among(language, "py", "pyw", "pth", "python", "python3", "uv"):
		return "python3"
	case among(language, "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "javascript", "typescript", "node", "deno", "bun"):
		return "node"
	case among(language, "ps1", "psm1", "powershell", "pwsh"):
		return "pwsh"
	case among(language, "rb", "ruby"):
		return "ruby"
	case among(language, "pl", "perl"):
		return "perl"
	}
	return ""
}

// startsByItself says what runs a script without anyone calling it.
func startsByItself(file string) string {
	switch name, folder := path.Base(file), path.Dir("/"+file); {
	case name == ".envrc":
		return "direnv"
	case strings.HasSuffix(folder, "/.git/hooks"), among(path.Base(folder), ".husky", ".githooks") && path.Ext(name) == "":
		return "git hook " + name
	case among(name, "setup.py") && !strings.HasSuffix(folder, "/scripts"), among(name, ".pnpmfile.cjs"):
		return "package install"
	case among(name, "sitecustomize.py", "usercustomize.py"):
		return "python start-up"
	}
	return ""
}

const zipMagic = "PK\x03\x04"

// programKind names the format of compiled code.
func programKind(content string) string {
	switch start := content[:min(len(content), 4)]; {
	case start == "\x7fELF":
		return "Linux program"
	case among(start, "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe"):
		return "macOS or Java program"
	case strings.HasPrefix(start, "MZ") && strings.Contains(content[:min(len(content), 1<<10)], "PE\x00\x00"):
		return "Windows program"
	}
	return ""
}

// isTest reports whether a file is a test or its data, whose strings are often attacks.
func isTest(name string) bool {
	name = "/" + strings.ToLower(name)
	return contains.Any(name, "/test/", "/tests/", "/__tests__/", "/testdata/", "/fixtures/", "/__fixtures__/", "/spec/",
		"/evals/", "/test_", "_test.", ".test.", ".spec.")
}

// dependencyFolder returns the folder of installed packages that holds a file, if one does.
func dependencyFolder(name string) string {
	for _, folder := range []string{"/node_modules/", "/site-packages/"} {
		if at := strings.Index("/"+name, folder); at >= 0 {
			return name[:at+len(folder)-2]
		}
	}
	return ""
}

// invocable returns the folder of the skill, or the file of the slash command, that a file defines.
func invocable(name string) string {
	switch {
	case strings.EqualFold(path.Base(name), "SKILL.md"):
		return path.Dir(name)
	case path.Ext(name) == ".md" && strings.Contains("/"+name, "/commands/"):
		return name
	}
	return ""
}
