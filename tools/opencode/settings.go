package opencode

import (
	_ "embed" // for the plugin
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
)

//go:embed plugin.js
var plugin string

const (
	folder     = ".opencode"
	pluginName = hookfile.Program + ".js"
	pluginFile = "plugins/" + pluginName
	// head starts the plugin's file. The hooks follow as JSON, and then the code.
	head = "// Written by agent-guard install. Remove it with: agent-guard uninstall --host opencode\nconst settings =\n"
)

// Client describes OpenCode's plugin, for install, uninstall and the health check.
func Client() hookfile.Client {
	return hookfile.Client{
		Name: Name, Title: "OpenCode", BuiltinAgents: "build plan general explore", Agents: "agents",
		Folder: folder, Variable: "XDG_CONFIG_HOME", InConfigHome: true, UserFile: pluginFile, ProjectFile: folder + "/" + pluginFile,
		Seed: "{}\n", Script: hookfile.Script{Head: head, Code: plugin},
		Flat: true, Hooks: hooks, Obstacles: obstacles, Checkup: checkup, Owns: owns, Unhooks: unhooks,
	}
}

func hooks(launch hookfile.Launch, _ hookfile.Setup) []hookfile.Hook {
	return hookfile.Hooks([]hookfile.Event{
		{Name: beforeCall, Moment: hookfile.BeforeCall}, {Name: afterCall}, {Name: message},
		{Name: sessionStart, Moment: hookfile.SessionStart}, {Name: sessionEnd},
	}, func(hook *jsontree.Writer, event hookfile.Event) {
		hook.String("command", launch.Command(event.Moment))
		hook.Int("timeout", hookfile.TimeoutSeconds)
	})
}

func checkup() hookfile.Checkup {
	return hookfile.Checkup{
		Payload:         `{"event":"tool.execute.before","sessionID":SESSION,"directory":FOLDER,"tool":"bash","args":{"command":COMMAND}}`,
		Decision:        []string{"decision"},
		ProjectVariable: "PWD", Shell: "/bin/sh", ProcessVariable: "OPENCODE_PID",
		Package: "opencode-ai", Tested: "1.19.5", Skips: skips,
	}
}

func skips(args []string) (flag string, scopes []hookfile.Scope) {
	if slices.Contains(args, "--pure") {
		return "--pure", []hookfile.Scope{hookfile.User, hookfile.Project}
	}
	return "", nil
}

func owns(path string, env hookfile.Env) bool {
	plugins := filepath.Dir(path)
	return hookfile.EqualsAny(filepath.Base(path), pluginName) && hookfile.EqualsAny(filepath.Base(plugins), "plugins") &&
		Client().IsConfig(filepath.Dir(plugins), env)
}

// unhooks takes any change of the plugin for one, since it is code.
func unhooks(before, after string) bool { return before != after && Client().Script.Starts(before) }

func obstacles(s hookfile.Survey) (problems []hookfile.Problem) {
	switches := []string{"OPENCODE_PURE"}
	if s.Target.Scope == hookfile.Project {
		switches = append(switches, "OPENCODE_DISABLE_PROJECT_CONFIG")
	}
	for _, name := range switches {
		if slices.Contains([]string{"1", "true", "yes", "on", "y"}, strings.ToLower(s.Getenv(name))) {
			problems = append(problems, hookfile.Off("the environment", []string{name})...)
		}
	}
	return problems
}
