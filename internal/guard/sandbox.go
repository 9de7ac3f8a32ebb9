package guard

import (
	"runtime"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/host/sandboxmounts"
	"agent-guard/internal/text/printable"
	"agent-guard/tools/claude"
)

func (g *guard) settings() hosts.Settings {
	return hosts.NewSettings(g.places.Home, g.world.Getenv).Around(g.event.Project, g.settingsFile)
}

func (g *guard) settingsFile(path string) string {
	text, _ := g.world.ReadFile(path, effects.MaxScriptSize) // the host finds no settings in one that cannot be read
	return text
}

func (g *guard) hostEnv() hookfile.Env {
	return hookfile.Env{Home: g.places.Home, Getenv: g.world.Getenv}
}

// beginSandbox prepares the session's shell if the guard has set up the sandbox, and returns what the user should know.
func (g *guard) beginSandbox() []string {
	excludes := printable.ShellWord(g.world.Executable()) + " " + sandboxmounts.Verb
	return claude.Sandbox{System: runtime.GOOS}.Begin(hookfile.Setup{Env: g.hostEnv(), Dir: g.event.Project}, excludes)
}

// breaches reports whether a settings file has come to open the guard's sandbox, whichever file sets that up.
func (g *guard) breaches(last, now hookfile.Stance) bool {
	return last.OpenedBy(now) && (len(last.Walls) > 0 || len(claude.Sandbox{}.Walled(g.hostEnv(), g.event.Project, g.settingsFile)) > 0)
}
