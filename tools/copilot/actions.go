package copilot

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
)

// A tool is a call's arguments, and where it is made.
type tool struct {
	in      host.Reader
	project string
	env     hookfile.Env
}

// call knows each tool by Copilot's name, and by the one that it has in Claude Code's envelope.
func (t tool) call(name string) host.Call {
	in := t.in
	switch name {
	case "bash", "Bash":
		return host.One("Bash", event.Action{Kind: event.RunShell, Text: in.Required("command")})
	case "powershell":
		return host.One("PowerShell", event.Action{Kind: event.RunPowerShell, Text: in.Required("command")})
	case "write_bash":
		return host.One("Bash", event.Action{Kind: event.RunShell, Text: typed(in.Required("input"))})
	case "write_powershell":
		return host.One("PowerShell", event.Action{Kind: event.RunPowerShell, Text: typed(in.Required("input"))})
	case "view", "Read":
		return host.One("Read", event.Action{Kind: event.ReadFile, Target: in.Required("path")})
	case "create", "Write":
		return host.Write(in.Required("path"), in.Optional("file_text"))
	case "edit", "Edit", "apply_patch", "str_replace_editor":
		return t.edit()
	case "grep", "rg", "Grep":
		return host.Search(t.places(), in.Optional("glob"), in.Optional("output_mode") == "content")
	case "glob", "Glob":
		return host.Call{Tool: "Glob", Actions: host.Search(t.places(), "", false).Actions}
	case "web_fetch", "WebFetch":
		return host.One("WebFetch", event.Action{Kind: event.FetchURL, Target: in.Required("url")})
	case "web_search", "WebSearch":
		return host.One("WebSearch", event.Action{Kind: event.SearchWeb, Text: in.Required("query")})
	case "task", "Agent", "Task":
		return host.One("Agent", event.Action{Kind: event.SpawnAgent, Target: in.Optional("agent_type"), Text: in.Required("prompt")})
	case "skill":
		return host.One("Skill", event.Action{Kind: event.UseSkill, Target: in.Required("skill")})
	case "write_agent":
		return host.One("SendMessage", event.Action{Kind: event.MessageAgent, Target: in.Optional("agent_id"), Args: in.Fields()})
	case "store_memory": // GitHub keeps it, so it is judged as if it went into the user's standing instructions
		memory := filepath.Join(Client().Config(t.env), "copilot-instructions.md")
		return host.One(name, event.Action{Kind: event.AppendFile, Target: memory, Text: strings.Join(allText(in), "\n") + "\n"})
	case "read_bash", "stop_bash", "list_bash", "read_powershell", "stop_powershell", "list_powershell", "read_agent", "list_agents",
		"session_store_sql", "sql": // sql works on the session's own scratch database
		return host.Call{Tool: name}
	case "report_intent", "update_todo", "TodoWrite", "ask_user", "AskUserQuestion", "task_complete", "exit_plan_mode",
		"fetch_copilot_cli_documentation":
		return host.Call{Tool: name, Echoes: true}
	}
	if server := t.server(name); server != "" {
		return host.MCP(server, name[len(server)+1:], in)
	}
	return host.Unknown(name, in)
}

// edit covers every tool that Copilot calls Edit: a patch, a replacement, and an editor with subcommands.
func (t tool) edit() host.Call {
	in := t.in
	switch command := in.Optional("command"); {
	case in.Kind == jsontree.String:
		return host.Patch(in.Text, in)
	case in.Has("input") || in.Has("patch"):
		return host.Patch(in.Optional("input")+"\n"+in.Optional("patch"), in)
	case command == "view" || command == "create":
		return t.call(command)
	}
	return host.One("Edit", event.Action{
		Kind: event.EditFile, Target: in.Required("path"), Old: in.Optional("old_str"),
		Text: cmp.Or(in.Optional("new_str"), in.Optional("insert_text")),
	})
}

func (t tool) places() []string { return slices.Concat(t.in.Strings("paths"), t.in.Strings("path")) }

// typed turns the key that ends a line into a line break.
func typed(input string) string { return strings.ReplaceAll(input, "{enter}", "\n") }

func allText(in host.Reader) []string {
	var all []string
	in.EachString(func(v jsontree.Value) { all = append(all, v.Text) })
	return all
}

// server finds where the server's name ends in "server-tool". Both may have hyphens, so with several the configured
// servers decide. Failing that the last one does: a server must not pass for a trusted one whose name starts its own.
func (t tool) server(name string) string {
	if strings.Count(name, "-") > 1 {
		longest := ""
		for _, known := range t.configuredServers() {
			if strings.HasPrefix(name, known+"-") && len(known) > len(longest) {
				longest = known
			}
		}
		if longest != "" {
			return longest
		}
	}
	return name[:max(0, strings.LastIndexByte(name, '-'))]
}

func (t tool) configuredServers() []string {
	names := []string{"github-mcp-server"}
	for _, file := range []string{
		filepath.Join(Client().Config(t.env), "mcp-config.json"), filepath.Join(t.project, ".mcp.json"),
		filepath.Join(t.project, ".github", "mcp.json"),
	} {
		for _, server := range hookfile.Members(hookfile.LoadCommented(hookfile.Read(file)).Get("mcpServers")) {
			names = append(names, server.Key)
		}
	}
	return names
}
