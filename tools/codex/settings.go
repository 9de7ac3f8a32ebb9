package codex

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
)

const (
	hooksName  = "hooks.json"
	configName = "config.toml"
	// endTimeout is the most that Codex allows a SessionEnd hook. It warns of more.
	endTimeout = 3
)

// Client describes Codex CLI's settings, for install, uninstall and the health check.
func Client() hookfile.Client {
	return hookfile.Client{
		Name: Name, Title: "Codex CLI", BuiltinAgents: "default explorer worker",
		Folder: ".codex", Variable: "CODEX_HOME", UserFile: hooksName, ProjectFile: ".codex/" + hooksName,
		ManagedFile:   "/etc/codex/" + hooksName,
		ManagedSkills: "skills",
		Seed:          "{\n  \"description\": \"Hooks for Codex CLI\"\n}\n",
		Hooks:         hooks, Obstacles: obstacles, Checkup: checkup, Owns: owns, Unhooks: unhooks,
	}
}

func hooks(launch hookfile.Launch, _ hookfile.Setup) []hookfile.Hook {
	return hookfile.Hooks([]hookfile.Event{
		{Name: "PreToolUse", Moment: hookfile.BeforeCall}, {Name: "PostToolUse"}, {Name: "UserPromptSubmit"},
		{Name: "SessionStart", Moment: hookfile.SessionStart}, {Name: "SessionEnd"},
	}, func(hook *jsontree.Writer, event hookfile.Event) {
		hook.String("command", launch.Line(event.Moment))
		if event.Name == "SessionEnd" {
			hook.Int("timeout", endTimeout)
		} else {
			hook.Int("timeout", hookfile.TimeoutSeconds)
		}
	})
}

// owns takes in profiles, which are named NAME.config.toml, every layer that a company manages, and the .env
// whose variables reach hooks.
func owns(path string, env hookfile.Env) bool {
	folder, name := filepath.Dir(path), strings.ToLower(filepath.Base(path))
	return (name == hooksName || name == "requirements.toml" || name == ".env" || strings.HasSuffix(name, configName)) &&
		(Client().IsConfig(folder, env) || Client().IsManaged(folder))
}

func unhooks(before, after string) bool {
	was, now := Client().Load(before), Client().Load(after)
	if held := anchors(was); hookfile.Gained(anchors(now), held) || held != nil && len(fatalFaults(now)) > len(fatalFaults(was)) {
		return true
	}
	old, changed := readConfig(before), readConfig(after)
	return hookfile.Gained(old.switchesOff(), changed.switchesOff()) || hookfile.Gained(changed.anchors(), old.anchors())
}

// anchors includes each entry's place: trust is kept by place, so a hook that is put in front makes it lapse.
func anchors(root jsontree.Value) []string {
	var found []string
	for _, e := range hookfile.EntriesFor(Name, root) {
		found = append(found, fmt.Sprint(e.Group, e.Index, e.Anchor()))
	}
	return found
}

// fatalFaults lists what makes Codex drop a hook file.
func fatalFaults(root jsontree.Value) []string {
	c := &hookfile.Checker{}
	c.Hook = func(hook jsontree.Value, place string) {
		c.Require(hook.Get("type"), place+".type", jsontree.String)
		c.Table(hook, place+".", "command|prompt|agent|mcp_tool: type string: command statusMessage number: timeout boolean: async")
	}
	c.Hooks(root, func(event string) bool {
		return slices.Contains([]string{
			"PreToolUse", "PermissionRequest", "PostToolUse", "PreCompact", "PostCompact", "SessionStart", "SessionEnd",
			"UserPromptSubmit", "SubagentStart", "SubagentStop", "Stop",
		}, event)
	})
	for _, member := range hookfile.Members(root) {
		if member.Key != "hooks" && member.Key != "description" {
			c.Faults = append(c.Faults, member.Key+" is not a key of "+hooksName)
		}
	}
	return c.Faults
}

func obstacles(s hookfile.Survey) []hookfile.Problem {
	c := Client()
	root := c.Load(s.Text)
	problems := c.Ignored(s.Target.Path, fatalFaults(root))
	userFile, project, system := filepath.Join(c.Config(s.Env), configName), c.ProjectRoot(s.Setup), filepath.Dir(c.ManagedFile)
	user, required := readConfig(s.Read(userFile)), readConfig(s.Read(filepath.Join(system, "requirements.toml")))
	files := []string{filepath.Join(system, "requirements.toml")}
	if required.Features["hooks"] != true {
		files = append(files, userFile, filepath.Join(system, configName), filepath.Join(system, "managed_config.toml"))
		if user.trusts(project) && filepath.Join(project, c.Folder) != c.Config(s.Env) {
			files = append(files, filepath.Join(project, c.Folder, configName))
		}
	}
	for _, file := range files {
		problems = append(problems, hookfile.Off(file, readConfig(s.Read(file)).featuresOff())...)
	}
	if s.Target.Scope == hookfile.Managed { // such hooks need no trust, and cannot be disabled one by one
		return problems
	}
	if required.ManagedOnly {
		problems = append(problems, hookfile.Off(files[0], []string{"allow_managed_hooks_only"})...)
	}
	if s.Target.Scope == hookfile.Project && !user.trusts(project) {
		problems = append(problems, hookfile.Problem{
			Kind: hookfile.Untrusted, Text: "installed but not trusted: Codex skips the hooks of " + project,
			Fix: "start codex there and trust the folder",
		})
	}
	return append(problems, user.distrust(s.Target.Path, hookfile.Entries(root))...)
}
