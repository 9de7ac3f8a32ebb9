package settings

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
)

// SkillEvent announces a command in a skill's text. A client before SkillEventSince warns of it at every start.
const (
	SkillEvent      = "PreSkillShellCommand"
	SkillEventSince = "2.1.332"
)

func events() []hookfile.Event {
	return []hookfile.Event{
		{Name: "PreToolUse", Moment: hookfile.BeforeCall}, {Name: "PostToolUse"}, {Name: "PostToolUseFailure"},
		{Name: "UserPromptSubmit"},
		{Name: "SessionStart", Moment: hookfile.SessionStart}, {Name: "SessionEnd"}, {Name: "SubagentStart"},
		{Name: "SubagentStop"}, {Name: "ConfigChange"},
		{Name: SkillEvent, Moment: hookfile.BeforeCall},
	}
}

// hooks names a binary in exec form, so that no shell reads its path. A project's entries must not have "args":
// Copilot CLI loads them too and ignores that key, so a bare /bin/sh would run the payload as its script.
func hooks(launch hookfile.Launch, s hookfile.Setup) []hookfile.Hook {
	launch.Host = ""
	known := events()
	// Root must not start a program from a user's PATH.
	if hookfile.Older(Client().Version(s.Env, s.Scope != hookfile.Managed && !s.Hurried), SkillEventSince) {
		known = slices.DeleteFunc(known, func(e hookfile.Event) bool { return e.Name == SkillEvent })
	}
	return hookfile.Hooks(known, func(hook *jsontree.Writer, event hookfile.Event) {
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
	problems := slices.Concat(switchedOff(s, path, root), c.Ignored(path, fatalFaults(root)), failsOpen(path, root))
	problems = append(problems, thisCompany(s).obstacles(s.Target)...)
	if s.Target.Scope == hookfile.Managed {
		return problems
	}
	if s.Target.Scope == hookfile.Project && !slices.Contains(ownFiles(s.Setup), path) {
		problems = append(problems, hookfile.Problem{
			Kind: hookfile.SwitchedOff, Text: c.Title + " was started in " + s.Started + ", and so does not load " + path,
			Fix: "start it at the project's top", Brief: "started below the folder whose settings have its hooks",
		})
	}
	usesShell := slices.ContainsFunc(entries(root), func(e hookfile.Entry) bool { return e.Value.Get("args").Kind != jsontree.Array })
	for _, file := range ownFiles(s.Setup) {
		other := c.Load(s.Read(file))
		if file != path {
			problems = append(problems, switchedOff(s, file, other)...)
		}
		if usesShell && other.Get("env").Get(shellPrefix).Text != "" {
			problems = append(problems, hookfile.Off(file, []string{"env." + shellPrefix})...)
		}
	}
	for _, name := range modeVariables() {
		if isOn(s.Getenv(name)) {
			problems = append(problems, hookfile.Off("this shell's environment", []string{name})...)
		}
	}
	return problems
}

// switchedOff knows that the client does not take its mode from a project's env block.
func switchedOff(s hookfile.Survey, file string, root jsontree.Value) []hookfile.Problem {
	var problems []hookfile.Problem
	for _, name := range killSwitches(root) {
		if strings.HasPrefix(name, "env.") && slices.Contains(ownFiles(s.Setup)[1:], file) {
			problems = append(problems, hookfile.Problem{
				Kind: hookfile.Weak, Text: name + " is set in " + file +
					", which switches hooks off in a version that takes it from a project", Fix: "remove it",
			})
		} else {
			problems = append(problems, hookfile.Off(file, []string{name})...)
		}
	}
	return problems
}

// failsOpen is for an entry that install leaves as it is. It repairs the others.
func failsOpen(path string, root jsontree.Value) []hookfile.Problem {
	if !slices.ContainsFunc(entries(root), func(e hookfile.Entry) bool {
		return e.Event == "PreToolUse" && e.Wrapped && e.Value.Get("onFailure").Text != "block" &&
			!strings.HasSuffix(e.Command(), "exit 2")
	}) {
		return nil
	}
	return []hookfile.Problem{{
		Kind: hookfile.Weak, Text: "the PreToolUse entry in " + path + " lets a call run if the guard is missing or killed",
		Fix: `add "onFailure": "block" to it`,
	}}
}

// ownFiles are those of the user and the project. A later one overrides an earlier.
// The client looks upwards for a project's local file, but not for its shared one.
func ownFiles(s hookfile.Setup) []string {
	c := Client()
	root := c.ProjectRoot(s)
	return slices.Compact([]string{
		filepath.Join(c.Config(s.Env), fileName),
		filepath.Join(cmp.Or(s.Started, root), c.Folder, fileName),
		filepath.Join(root, c.Folder, localName),
	})
}

// managedFiles are the company's: the main file, and then those that are dropped in beside it.
func managedFiles(s hookfile.Setup) []string {
	s.Scope = hookfile.Managed
	// That scope needs nothing of the environment.
	main, _ := Client().Locate(s)
	dropped, _ := filepath.Glob(filepath.Join(filepath.Dir(main.Path), dropInName, "*.json")) // the pattern is valid
	return append([]string{main.Path}, dropped...)
}
