package cursor

import (
	"path/filepath"
	"slices"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
)

const hooksName = "hooks.json"

// Client describes Cursor's settings, for install, uninstall and the health check.
func Client() hookfile.Client {
	return hookfile.Client{
		Name: Name, Title: "Cursor", BuiltinAgents: "generalPurpose explore shell",
		Folder: ".cursor", UserFile: hooksName, ProjectFile: ".cursor/" + hooksName,
		ManagedFile: "/etc/cursor/" + hooksName, ManagedMacFile: "/Library/Application Support/Cursor/" + hooksName,
		Seed: "{\n  \"version\": 1\n}\n",
		Flat: true, Versioned: true, Untested: true, Hooks: hooks, Obstacles: obstacles, Checkup: checkup, Owns: owns, Unhooks: unhooks,
	}
}

// hooks leaves out the events for commands and for reads, whose calls preToolUse has already brought.
// The event for MCP calls stays, since no other names the server.
func hooks(launch hookfile.Launch, _ hookfile.Setup) []hookfile.Hook {
	launch.Warning = warning
	return hookfile.Hooks([]hookfile.Event{
		{Name: preToolUse, Moment: hookfile.BeforeCall}, {Name: beforeMCP, Moment: hookfile.BeforeCall},
		{Name: "postToolUse"}, {Name: "postToolUseFailure"}, {Name: "beforeSubmitPrompt"},
		{Name: "sessionStart", Moment: hookfile.SessionStart}, {Name: "sessionEnd"},
	}, func(hook *jsontree.Writer, event hookfile.Event) {
		launch.Pass = pass(event.Name)
		hook.String("command", launch.Command(event.Moment))
		hook.Int("timeout", hookfile.TimeoutSeconds)
		// On any other event, a broken guard must not stop the user from typing.
		hook.Flag("failClosed", event.Moment == hookfile.BeforeCall)
	})
}

// warning is a reply that shows a message to the user.
func warning(message string) []byte {
	var reply jsontree.Writer
	reply.String("user_message", message)
	return reply.Bytes()
}

func checkup() hookfile.Checkup {
	return hookfile.Checkup{
		Payload: `{"hook_event_name":"preToolUse","conversation_id":SESSION,"workspace_roots":[FOLDER],"cwd":"",` +
			`"tool_name":"Shell","tool_input":{"command":COMMAND}}`,
		Decision:        []string{"permission"},
		ProjectVariable: "CURSOR_PROJECT_DIR", Shell: "/bin/sh",
	}
}

func owns(path string, env hookfile.Env) bool {
	folder := filepath.Dir(path)
	return hookfile.EqualsAny(filepath.Base(path), hooksName) && (Client().IsConfig(folder, env) || Client().IsManaged(folder))
}

func unhooks(before, after string) bool { return hookfile.Gained(anchors(after), anchors(before)) }

// anchors holds the file's version too, since Cursor may drop a file that lacks the right one.
func anchors(text string) []string {
	root := Client().Load(text)
	found := hookfile.Anchors(hookfile.EntriesFor(Name, root))
	if found != nil && hasVersion(root) {
		found = append(found, "version")
	}
	return found
}

func hasVersion(root jsontree.Value) bool { return hookfile.Canonical(root.Get("version")) == "1" }

func obstacles(s hookfile.Survey) []hookfile.Problem {
	var problems []hookfile.Problem
	path, root := s.Target.Path, Client().Load(s.Text)
	if !hasVersion(root) {
		problems = Client().Ignored(path, []string{`its "version" is not 1`})
	}
	// install repairs any entry but one that is part of a longer command.
	if slices.ContainsFunc(hookfile.Entries(root), func(e hookfile.Entry) bool {
		return e.Event == preToolUse && e.Wrapped && !e.Value.Get("failClosed").IsTrue()
	}) {
		problems = append(problems, hookfile.Problem{
			Kind: hookfile.Weak, Text: "the preToolUse entry in " + path + " lets a call run if the guard is missing or killed",
			Fix: `add "failClosed": true to it`,
		})
	}
	return problems
}
