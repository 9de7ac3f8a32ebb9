package claude

import (
	"slices"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/policy/sandboxrules"
	"agent-guard/internal/text/printable"
	"agent-guard/tools/claude/internal/settings"
)

// Sandbox knows Claude Code's sandbox on one system, as GOOS names it.
type Sandbox struct{ System string }

// Settings spells a wall for the settings file of a scope.
func (s Sandbox) Settings(w sandboxrules.Wall, scope hookfile.Scope) []hookfile.Setting {
	return settings.Sandbox(w, scope, s.System)
}

// Walled lists the files with the guard's wall, among those that a session in a project loads.
func (Sandbox) Walled(env hookfile.Env, project string, read func(path string) string) []hookfile.Target {
	return settings.Walled(env, project, read)
}

// Obstacles says what keeps the wall in a file from standing as it was written. ours are the guard's own settings.
func (s Sandbox) Obstacles(survey hookfile.Survey, ours []hookfile.Setting) []hookfile.Problem {
	problems := settings.SandboxObstacles(survey, ours)
	if missing := settings.MissingPrograms(survey.Setup, s.System); missing != nil {
		problems = append(problems, hookfile.Problem{
			Kind: hookfile.NoBinary, Text: "the sandbox needs " + strings.Join(missing, " and ") + ", without which Claude Code will not start",
			Fix: "on Debian, run: sudo apt-get install " + strings.Join(missing, " "),
		})
	}
	return problems
}

// Begin prepares the shell of a session that has a wall, and returns what the user should know.
// excludes is the command that prints what the shell must evaluate for git's sake.
func (s Sandbox) Begin(setup hookfile.Setup, excludes string) (warnings []string) {
	walled := s.Walled(setup.Env, setup.Dir, hookfile.Read)
	if len(walled) == 0 {
		return nil
	}
	last := walled[len(walled)-1]
	for _, p := range settings.SandboxSwitches(hookfile.Survey{Setup: setup, Target: last, Text: hookfile.Read(last.Path)}) {
		warnings = append(warnings, "agent-guard: "+printable.Line(p.Text+"; "+p.Fix))
	}
	// The client runs this before each command, inside the sandbox. Only on Linux does that leave placeholders.
	if s.System == "linux" {
		if err := BeforeEachCommand(setup.Env, `if [ -n "${SANDBOX_RUNTIME-}" ]; then eval "$(`+excludes+`)"; fi`+"\n"); err != nil {
			warnings = append(warnings, "agent-guard: git add -A will fail in the sandbox: "+printable.Line(err.Error()))
		}
	}
	return warnings
}

// Around returns Settings that also know the wall, by reading the files that a session in a project loads.
func (s Settings) Around(project string, read func(path string) string) Settings {
	s.walled = func() bool { return len(settings.Walled(s.files.Env(), project, read)) > 0 }
	return s
}

// Breaches reports whether changing a settings file's content opens a wall that stands in it or in another.
func (s Settings) Breaches(before, after string) bool {
	return s.walled != nil && settings.Breaches(before, after) && s.walled()
}

// namesBreach takes a command's text in lower case, without spaces and quotes.
func (s Settings) namesBreach(compact string) bool {
	compact = strings.NewReplacer("[", ".", "]", "", "{", "", ":", "=").Replace(compact)
	return s.walled != nil && slices.ContainsFunc([]string{
		"sandbox.enabled=false", "sandbox=enabled=false", "sandboxenabled=false", "del(.sandbox", ".sandbox=}", ".sandbox=null", "pop(sandbox", "del(.permissions)",
		"del(.permissions.deny", "excludedcommands=", "excludedcommands+=", "allowunsandboxedcommands=true", "failifunavailable=false", "strictallowlist=false",
		"filesystem.disabled=true", "allowread=", "allowread+=", "allowwrite=", "allowwrite+=", "alloweddomains=", "alloweddomains+=",
	}, func(phrase string) bool { return strings.Contains(compact, phrase) }) && s.walled()
}
