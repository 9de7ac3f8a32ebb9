package settings

import (
	"runtime"
	"slices"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
)

func checkup() hookfile.Checkup {
	return hookfile.Checkup{
		Payload:         `{"hook_event_name":"PreToolUse","session_id":SESSION,"cwd":FOLDER,"tool_name":"Bash","tool_input":{"command":COMMAND}}`,
		Decision:        []string{"hookSpecificOutput", "permissionDecision"},
		ProjectVariable: "CLAUDE_PROJECT_DIR", ProcessVariable: "CLAUDE_PID", Shell: "/bin/sh",
		Package: "@anthropic-ai/claude-code", Tested: "2.1.358", FailsClosed: "2.1.295",
		Sources: sources, Skips: skips, Answering: answering,
	}
}

func sources(s hookfile.Setup) []hookfile.Source {
	own, main := ownFiles(s), managedFiles(s)[0]
	found := []hookfile.Source{{Target: hookfile.Target{Scope: hookfile.Local, Path: own[len(own)-1]}}}
	for _, file := range slices.Concat(managedSources(s, runtime.GOOS)...) {
		source := hookfile.Source{Target: hookfile.Target{Scope: hookfile.Managed, Path: file}}
		if _, err := hookfile.Settings(file); err != nil {
			source.Problems = []hookfile.Problem{
				{Kind: hookfile.Invalid, Text: err.Error(), Fix: "make " + file + " a file that can be read"},
			}
		}
		if file != main {
			found = append(found, source)
		}
	}
	files := slices.Concat(own, pathsOf(thisCompany(hookfile.Survey{Setup: s}).applied))
	for _, plugin := range installations(s) {
		if name, _, _ := strings.Cut(plugin.key, "@"); strings.EqualFold(name, hookfile.Program) {
			found = append(found, hookfile.Source{
				Target:    hookfile.Target{Scope: hookfile.Plugin, Path: plugin.hooksFile()},
				Variables: []string{"CLAUDE_PLUGIN_ROOT=" + plugin.root}, Problems: pluginOff(plugin.key, files),
			})
		}
	}
	return found
}

// answering lists the files that the client loads, and that have a hook which could answer the guard's questions.
func answering(s hookfile.Setup) []string {
	loaded := thisCompany(hookfile.Survey{Setup: s}).applied
	files := pathsOf(loaded)
	isSet := func(key string) bool {
		return slices.ContainsFunc(loaded, func(d document) bool { return slices.Contains(managedOnly(d.root), key) })
	}
	if !isSet("allowManagedHooksOnly") {
		files = slices.Concat(ownFiles(s), files)
		if !isSet("strictPluginOnlyCustomization") {
			for _, file := range ownFiles(s) {
				loaded = append(loaded, load(file))
			}
		}
	}
	for _, plugin := range installations(s) {
		if pluginOff(plugin.key, files) == nil {
			loaded = append(loaded, plugin.hooks(s)...)
		}
	}
	return pathsOf(slices.DeleteFunc(loaded, func(d document) bool { return answerers(d.root) == nil }))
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
				Kind: hookfile.SwitchedOff, Text: "enabledPlugins in " + file + " switches the plugin " + key + " off",
				Fix: "set it to true, or remove it", Brief: "its plugin is disabled",
			}}
		}
	}
	return []hookfile.Problem{{
		Kind: hookfile.SwitchedOff, Text: "no valid settings file enables the plugin " + key,
		Fix: "run: claude plugin enable " + hookfile.Program, Brief: "its plugin is not enabled",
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
