package settings

import (
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/hookfile"
	"agent-guard/internal/jsontree"
)

func checkup() hookfile.Checkup {
	return hookfile.Checkup{
		Payload:         `{"hook_event_name":"PreToolUse","session_id":SESSION,"cwd":FOLDER,"tool_name":"Bash","tool_input":{"command":COMMAND}}`,
		Decision:        []string{"hookSpecificOutput", "permissionDecision"},
		ProjectVariable: "CLAUDE_PROJECT_DIR", Shell: "/bin/sh",
		Package: "@anthropic-ai/claude-code", Tested: "2.1.328", FailsClosed: "2.1.295",
		Sources: sources, Skips: skips,
	}
}

func sources(s hookfile.Setup) []hookfile.Source {
	own, managed := ownFiles(s), managedFiles(s)
	found := []hookfile.Source{{Target: hookfile.Target{Scope: hookfile.Local, Path: own[len(own)-1]}}}
	for _, file := range managed[1:] {
		found = append(found, hookfile.Source{Target: hookfile.Target{Scope: hookfile.Managed, Path: file}})
	}
	return append(found, pluginSources(s, slices.Concat(own, managed))...)
}

// pluginSources has each installation of the guard's plugin that serves this project.
func pluginSources(s hookfile.Setup, files []string) []hookfile.Source {
	var found []hookfile.Source
	installed := hookfile.Load(hookfile.Read(filepath.Join(Client().Config(s.Env), "plugins", "installed_plugins.json")))
	for _, plugin := range hookfile.Members(installed.Get("plugins")) {
		if name, _, _ := strings.Cut(plugin.Key, "@"); !strings.EqualFold(name, hookfile.Program) {
			continue
		}
		// An earlier format has one installation, and the present one a list.
		for _, one := range append([]jsontree.Value{plugin}, hookfile.Items(plugin)...) {
			root, project := one.Get("installPath").Text, one.Get("projectPath").Text
			if filepath.IsAbs(root) && (project == "" || hookfile.Within(s.Dir, project)) {
				found = append(found, hookfile.Source{
					Target:    hookfile.Target{Scope: hookfile.Plugin, Path: filepath.Join(root, "hooks", "hooks.json")},
					Variables: []string{"CLAUDE_PLUGIN_ROOT=" + root}, Problems: pluginOff(plugin.Key, files),
				})
			}
		}
	}
	return found
}

// pluginOff follows the client: the last file that names a plugin decides, and one that is invalid is not read.
func pluginOff(key string, files []string) []hookfile.Problem {
	for _, file := range slices.Backward(files) {
		root := Client().Load(hookfile.Read(file))
		switch value := root.Get("enabledPlugins").Get(key); {
		case value.Kind == jsontree.Missing || fatalFaults(root) != nil:
		case value.IsTrue() || value.Kind == jsontree.Array:
			return nil
		default:
			return []hookfile.Problem{{
				Kind: hookfile.SwitchedOff, Text: "enabledPlugins in " + file + " switches the plugin " + key + " off", Fix: "set it to true, or remove it",
			}}
		}
	}
	return []hookfile.Problem{{
		Kind: hookfile.SwitchedOff, Text: "no valid settings file enables the plugin " + key, Fix: "run: claude plugin enable " + hookfile.Program,
	}}
}

// skips knows the flags that leave hooks out. Managed ones survive them all.
func skips(args []string) (flag string, scopes []hookfile.Scope) {
	unmanaged := []hookfile.Scope{hookfile.User, hookfile.Project, hookfile.Local, hookfile.Plugin}
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		switch name {
		case "--":
			return flag, scopes
		case "--bare", "--safe-mode":
			return name, unmanaged
		case "--settings":
			if !strings.HasPrefix(strings.TrimSpace(value), "{") {
				value = hookfile.Read(value)
			}
			if killSwitches(hookfile.Load(value)) != nil {
				return name, unmanaged
			}
		case "--setting-sources":
			kept := strings.Split(strings.ReplaceAll(value, " ", ""), ",")
			flag, scopes = name, slices.DeleteFunc(slices.Clone(unmanaged), func(scope hookfile.Scope) bool {
				return slices.Contains(kept, string(scope)) || scope == hookfile.Plugin && slices.Contains(kept, string(hookfile.User))
			})
		}
	}
	return flag, scopes
}
