package claude

import (
	"slices"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/tools/claude/internal/settings"
)

// Shell is the bash or zsh of the tools Bash and Monitor, and of the commands in a skill.
func (Host) Shell() host.Shell { return shell{} }

type shell struct{}

func (shell) Startup(env hookfile.Env) string { return env.Getenv("CLAUDE_ENV_FILE") }

func (shell) Prepare(env hookfile.Env, script string) error { return beforeEachCommand(env, script) }

func (shell) CommandOf(ev event.Event) (host.ShellCommand, bool) {
	if !slices.Contains([]string{"Bash", "Monitor", "PowerShell"}, ev.Tool) || len(ev.Actions) == 0 {
		return host.ShellCommand{}, false
	}
	run := ev.Actions[len(ev.Actions)-1]
	// A command that outlasts its timeout is moved to the background too.
	goesOn := ev.Kind == event.PostTool && (ev.Tool == "Monitor" || run.Background ||
		slices.ContainsFunc(ev.Result, func(f event.Field) bool { return f.Key == "backgroundTaskId" }))
	return host.ShellCommand{
		Text: run.Text, Foreign: run.Kind == event.RunPowerShell, Detached: goesOn || ev.Name == settings.SkillEvent,
	}, run.Text != ""
}
