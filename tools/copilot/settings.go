package copilot

import (
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
)

const (
	hooksName    = hookfile.Program + ".json"
	settingsName = "settings.json"
	localName    = "settings.local.json"
	// stateName is the file that Copilot writes itself. It holds the trusted folders.
	stateName = "config.json"
)

// Client describes Copilot CLI's settings, for install, uninstall and the health check.
func Client() hookfile.Client {
	return hookfile.Client{
		Name: Name, Title: "Copilot CLI", BuiltinAgents: "general-purpose explore task code-review research",
		Folder: ".copilot", Variable: "COPILOT_HOME", UserFile: "hooks/" + hooksName, ProjectFile: ".github/hooks/" + hooksName,
		ManagedFile:   "/etc/github-copilot/policy.d/" + hooksName,
		ProjectSkills: ".github/skills",
		Seed:          "{\n  \"version\": 1\n}\n",
		Flat:          true, Hooks: hooks, Obstacles: obstacles, Checkup: checkup, Owns: owns, Unhooks: unhooks,
	}
}

func hooks(launch hookfile.Launch, _ hookfile.Setup) []hookfile.Hook {
	launch.Warning = warning
	return hookfile.Hooks([]hookfile.Event{
		{Name: "preToolUse", Moment: hookfile.BeforeCall}, {Name: "postToolUse"}, {Name: "postToolUseFailure"},
		{Name: "userPromptSubmitted"},
		{Name: "sessionStart", Moment: hookfile.SessionStart}, {Name: "sessionEnd"},
	}, func(hook *jsontree.Writer, event hookfile.Event) {
		hook.String("bash", launch.Line(event.Moment))
		hook.Int("timeoutSec", hookfile.TimeoutSeconds)
	})
}

func owns(path string, env hookfile.Env) bool {
	if !strings.EqualFold(filepath.Ext(path), ".json") {
		return false
	}
	c, folder, name := Client(), filepath.Dir(path), filepath.Base(path)
	inGitHub := hookfile.EqualsAny(filepath.Base(filepath.Dir(folder)), ".github")
	switch {
	case hookfile.EqualsAny(filepath.Base(folder), "hooks"):
		return inGitHub || c.IsConfig(filepath.Dir(folder), env)
	case inGitHub && hookfile.EqualsAny(filepath.Base(folder), "copilot"):
		return hookfile.EqualsAny(name, settingsName, localName)
	case hookfile.EqualsAny(name, settingsName, stateName, "permissions-config.json") && c.IsConfig(folder, env):
		return true
	}
	return c.IsManaged(folder) || c.IsManaged(filepath.Join(folder, "policy.d"))
}

func unhooks(before, after string) bool {
	was, now := hookfile.LoadCommented(before), hookfile.LoadCommented(after)
	return hookfile.Gained(switchesOff(was), switchesOff(now)) || hookfile.Gained(trustedFolders(now), trustedFolders(was)) ||
		hookfile.Gained(anchors(after), anchors(before))
}

func anchors(text string) []string {
	root := Client().Load(text)
	if fatalFaults(root) != nil {
		return nil
	}
	return hookfile.Anchors(hookfile.EntriesFor(Name, root))
}

func fatalFaults(root jsontree.Value) []string {
	if version := root.Get("version"); version.Kind != jsontree.Missing && hookfile.Canonical(version) != "1" {
		return []string{"version is not 1"}
	}
	return nil
}

// switchesOff counts every disabled hook, since its key does not say whose it is.
func switchesOff(root jsontree.Value) []string {
	found := killSwitches(root)
	for _, key := range root.Get("disabledHooks").Children {
		found = append(found, key.Text)
	}
	return found
}

func killSwitches(root jsontree.Value) []string {
	return slices.DeleteFunc([]string{"disableAllHooks", "allowManagedHooksOnly"}, func(key string) bool {
		return !root.Get(key).IsTrue()
	})
}

func trustedFolders(root jsontree.Value) []string {
	var folders []string
	root.Get("trustedFolders").EachString(func(v jsontree.Value) { folders = append(folders, v.Text) })
	return folders
}

func obstacles(s hookfile.Survey) []hookfile.Problem {
	c := Client()
	load := func(path string) jsontree.Value { return hookfile.LoadCommented(s.Read(path)) }
	problems := c.Ignored(s.Target.Path, fatalFaults(load(s.Target.Path)))
	if s.Target.Scope == hookfile.Managed { // no setting of a user or project stops such hooks
		return append(problems, c.NotRoots(s.Target)...)
	}
	project, userFile := c.ProjectRoot(s.Setup), filepath.Join(c.Config(s.Env), settingsName)
	files := []string{s.Target.Path, userFile}
	trusted := s.Getenv("COPILOT_ALLOW_ALL") == "true" ||
		slices.ContainsFunc(trustedFolders(load(filepath.Join(c.Config(s.Env), stateName))),
			func(folder string) bool { return hookfile.Within(project, folder) })
	var projects []string
	for _, folder := range []string{".github/copilot", ".claude"} {
		projects = append(projects, filepath.Join(project, folder, settingsName), filepath.Join(project, folder, localName))
	}
	switch {
	case trusted:
		files = append(files, projects...)
	case s.Target.Scope != hookfile.Project:
		if i := slices.IndexFunc(projects, func(file string) bool { return len(killSwitches(load(file))) > 0 }); i >= 0 {
			problems = append(problems, hookfile.Problem{
				Kind: hookfile.Weak, Text: projects[i] + " will switch the guard off once you trust this folder",
				Fix: "take the switch out before you do",
			})
		}
	default:
		problems = append(problems, hookfile.Problem{
			Kind: hookfile.Untrusted, Text: "installed but not trusted: Copilot CLI skips the hooks of " + project,
			Fix: "start copilot there and trust the folder for future sessions",
		})
	}
	for _, file := range files {
		problems = append(problems, hookfile.Off(file, killSwitches(load(file)))...)
	}
	if len(load(userFile).Get("disabledHooks").Children) > 0 {
		problems = append(problems, hookfile.Problem{
			Kind: hookfile.Weak, Text: "disabledHooks in " + userFile + " switches some hooks off, and does not say whose",
			Fix: "start copilot, and check with /env that the guard's hooks are active",
		})
	}
	return problems
}

// warning is a reply that shows a message to the user.
func warning(message string) []byte {
	var reply jsontree.Writer
	reply.String("type", "progress")
	reply.String("message", message)
	return reply.Bytes()
}
