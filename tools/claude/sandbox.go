package claude

import (
	"runtime"
	"strings"

	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/sandboxmounts"
	"agent-guard/internal/policy/sandboxrules"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/printable"
	"agent-guard/tools/claude/internal/settings"
)

// sandbox is a [host.Sandbox].
type sandbox struct{}

func (sandbox) Settings(rules sandboxrules.Rules, scope hookfile.Scope) []hookfile.Setting {
	return settings.Sandbox(rules, scope, runtime.GOOS)
}

func (sandbox) Protected() []string {
	return []string{"settings.json", "CLAUDE.md", "rules", "skills", "commands", "agents", "agent-memory", "projects"}
}

func (sandbox) Files(env hookfile.Env, project string, read func(path string) string) []hookfile.Target {
	return settings.Sandboxed(env, project, read)
}

func (sandbox) Obstacles(survey hookfile.Survey, ours []hookfile.Setting) []hookfile.Problem {
	problems := settings.SandboxObstacles(survey, ours)
	if missing := settings.MissingPrograms(survey.Setup, runtime.GOOS); missing != nil {
		problems = append(problems, hookfile.Problem{
			Kind: hookfile.NoBinary,
			Text: "the sandbox needs " + strings.Join(missing, " and ") + ", without which Claude Code will not start",
			Fix:  "on Debian, run: sudo apt-get install " + strings.Join(missing, " "),
		})
	}
	return problems
}

func (sandbox) NamesOpening(command host.Compacted) bool {
	compact := strings.NewReplacer("[", ".", "]", "", "{", "", ":", "=").Replace(command.Text)
	return contains.Any(compact,
		"sandbox.enabled=false", "sandbox=enabled=false", "sandboxenabled=false", "del(.sandbox", ".sandbox=}",
		".sandbox=null", "pop(sandbox", "del(.permissions)", "del(.permissions.deny",
		"excludedcommands=", "excludedcommands+=", "allowunsandboxedcommands=true", "failifunavailable=false",
		"strictallowlist=false", "filesystem.disabled=true",
		"allowread=", "allowread+=", "allowwrite=", "allowwrite+=", "alloweddomains=", "alloweddomains+=")
}

// beginSandbox prepares the shell of a session if the guard has set up the sandbox, and returns what the user should know.
func beginSandbox(start host.Start) (warnings []string) {
	files := settings.Sandboxed(start.Env, start.Project, hookfile.Read)
	if len(files) == 0 {
		return nil
	}
	last := files[len(files)-1]
	survey := hookfile.Survey{Setup: hookfile.Setup{Env: start.Env, Dir: start.Project}, Target: last, Text: hookfile.Read(last.Path)}
	for _, p := range settings.SandboxSwitches(survey) {
		warnings = append(warnings, "agent-guard: "+printable.Line(p.Text+"; "+p.Fix))
	}
	if runtime.GOOS != "linux" { // only there does the sandbox leave placeholders
		return warnings
	}
	excludes := printable.ShellWord(start.Binary) + " " + sandboxmounts.Verb
	script := `if [ -n "${SANDBOX_RUNTIME-}" ]; then eval "$(` + excludes + `)"; fi` + "\n"
	if err := beforeEachCommand(start.Env, script); err != nil {
		warnings = append(warnings, "agent-guard: git add -A will fail in the sandbox: "+printable.Line(err.Error()))
	}
	return warnings
}
