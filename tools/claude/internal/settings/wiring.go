package settings

import (
	"path/filepath"
	"slices"

	"agent-guard/internal/hookfile"
	"agent-guard/internal/jsontree"
)

func events() []hookfile.Event {
	return []hookfile.Event{
		{Name: "PreToolUse", Moment: hookfile.BeforeCall}, {Name: "PostToolUse"}, {Name: "PostToolUseFailure"}, {Name: "UserPromptSubmit"},
		{Name: "SessionStart", Moment: hookfile.SessionStart}, {Name: "SessionEnd"}, {Name: "SubagentStart"}, {Name: "SubagentStop"}, {Name: "ConfigChange"},
	}
}

// hooks names a binary in exec form, so that no shell reads its path. A project's entries must not have "args":
// Copilot CLI loads them too and ignores that key, so a bare /bin/sh would run the payload as its script.
func hooks(launch hookfile.Launch, _ hookfile.Setup) []hookfile.Hook {
	launch.Host = ""
	return hookfile.Hooks(events(), func(hook *jsontree.Writer, event hookfile.Event) {
		if launch.Binary == "" {
			hook.String("command", launch.Finder(event.Moment))
		} else {
			hook.String("command", launch.Binary)
			hook.Strings("args", []string{"hook"})
		}
		hook.Int("timeout", hookfile.TimeoutSeconds)
		if event.Moment == hookfile.BeforeCall { // on any other event, a broken guard must not stop the user from typing
			hook.String("onFailure", "block")
		}
	})
}

func obstacles(s hookfile.Survey) []hookfile.Problem {
	c, path := Client(), s.Target.Path
	root := c.Load(s.Text)
	problems := append(hookfile.Off(path, killSwitches(root)), c.Ignored(path, fatalFaults(root))...)
	if s.Target.Scope == hookfile.Managed {
		return problems
	}
	project := filepath.Join(c.ProjectRoot(s.Setup), c.Folder)
	others := []string{filepath.Join(c.Config(s.Env), fileName), filepath.Join(project, fileName), filepath.Join(project, localName)}
	for _, other := range slices.Compact(others) {
		if other != path {
			problems = append(problems, hookfile.Off(other, killSwitches(c.Load(s.Read(other))))...)
		}
	}
	s.Scope = hookfile.Managed
	managed, _ := c.Locate(s.Setup) // that scope needs nothing of the environment
	company := c.Load(s.Read(managed.Path))
	return append(problems, hookfile.Off(managed.Path, append(killSwitches(company), managedOnly(company)...))...)
}
