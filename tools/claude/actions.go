package claude

import (
	"cmp"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/jsontree"
)

func actions(tool string, in *reader) []event.Action {
	one := func(a event.Action) []event.Action { return []event.Action{a} }
	switch tool {
	case "Bash":
		return one(event.Action{Kind: event.RunShell, Text: in.required("command"), Unsandboxed: in.object.Get("dangerouslyDisableSandbox").IsTrue()})
	case "Glob":
		return one(listing(in.text("path"), in.text("pattern")))
	case "PowerShell":
		return one(event.Action{Kind: event.RunPowerShell, Text: in.required("command")})
	case "Monitor":
		return monitor(in)
	case "Read":
		return one(event.Action{Kind: event.ReadFile, Target: in.required("file_path")})
	case "Grep":
		return grep(in)
	case "Write":
		return one(event.Action{Kind: event.WriteFile, Target: in.required("file_path"), Text: in.required("content")})
	case "Edit":
		return one(edit(in.required("file_path"), in))
	case "MultiEdit":
		return multiEdit(in)
	case "NotebookEdit":
		return one(event.Action{Kind: event.EditFile, Target: in.required("notebook_path"), Text: in.text("new_source")})
	case "WebFetch":
		return one(event.Action{Kind: event.FetchURL, Target: in.required("url")})
	case "WebSearch":
		return one(event.Action{Kind: event.SearchWeb, Text: in.required("query")})
	case "Agent", "Task":
		return one(event.Action{
			Kind: event.SpawnAgent, Target: cmp.Or(in.text("subagent_type"), "general-purpose"), Text: in.required("prompt"),
			Args: []event.Field{{Key: "description", Text: in.text("description")}}, Remote: in.text("isolation") == "remote",
		})
	case "Workflow":
		return workflow(in)
	case "Skill":
		return append(mentions(in.text("args")), event.Action{Kind: event.UseSkill, Target: in.text("skill"), Text: in.text("args")})
	case "SendMessage":
		return one(message(in))
	case "CronCreate", "ScheduleWakeup":
		// The prompt comes back as if the user had typed it, so its @files are read as well.
		return append(mentions(in.text("prompt")), event.Action{Kind: event.Schedule, Text: in.text("prompt"), Durable: in.object.Get("durable").IsTrue()})
	case "ReadMcpResourceTool", "ReadMcpResourceDirTool":
		return one(event.Action{Kind: event.CallTool, Server: in.text("server"), Target: "read_resource", Args: fieldsOf(in.object)})
	}
	if isInert(tool) {
		return nil
	}
	call := event.Action{Kind: event.CallTool, Target: tool, Args: fieldsOf(in.object)}
	if rest, ok := strings.CutPrefix(tool, "mcp__"); ok {
		call.Server, call.Target, _ = strings.Cut(rest, "__")
	}
	return one(call)
}

// isInert names the tools that stay inside the session.
func isInert(tool string) bool {
	switch tool {
	case "TaskOutput", "SubagentHandback", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "EnterWorktree", "ExitWorktree", "ListAgents", "ToolSearch",
		"TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TaskStop", "TodoWrite", "CronList", "CronDelete", "ReportFindings", "StructuredOutput":
		return true
	}
	return false
}

func fieldsOf(object jsontree.Value) []event.Field {
	var fields []event.Field
	var visit func(v jsontree.Value, key string)
	visit = func(v jsontree.Value, key string) {
		if len(v.Children) == 0 {
			fields = append(fields, event.Field{Key: key, Text: v.Text})
		}
		for _, child := range v.Children {
			visit(child, cmp.Or(child.Key, key))
		}
	}
	for _, child := range object.Children {
		visit(child, child.Key)
	}
	return fields
}

func monitor(in *reader) []event.Action {
	socket := &reader{object: in.object.Get("ws"), prefix: "tool_input.ws."}
	if socket.object.Kind == jsontree.Missing || socket.object.Kind == jsontree.Null {
		return []event.Action{{Kind: event.RunShell, Text: in.required("command")}}
	}
	both := []event.Action{{Kind: event.OpenSocket, Target: socket.required("url")}, {Kind: event.RunShell, Text: in.text("command")}}
	in.err = cmp.Or(in.err, socket.err)
	return both
}

func grep(in *reader) []event.Action {
	search := event.Action{Kind: event.SearchFiles, Target: cmp.Or(in.text("path"), "."), Text: in.text("glob")}
	if in.text("output_mode") != "content" { // it prints only names or counts
		search.Kind = event.ListFiles
	}
	return []event.Action{search}
}

// listing is of the deepest folder that a glob spells out.
func listing(folder, pattern string) event.Action {
	if special := strings.IndexAny(pattern, "*?[{"); special >= 0 {
		pattern = pattern[:strings.LastIndexByte(pattern[:special], '/')+1]
	}
	return event.Action{Kind: event.ListFiles, Dir: folder, Target: cmp.Or(pattern, ".")}
}

func edit(file string, in *reader) event.Action {
	return event.Action{
		Kind: event.EditFile, Target: file, Old: in.required("old_string"), Text: in.required("new_string"), All: in.object.Get("replace_all").IsTrue(),
	}
}

func multiEdit(in *reader) []event.Action {
	var edits []event.Action
	file := in.required("file_path")
	for _, item := range in.object.Get("edits").Children {
		one := &reader{object: item, prefix: "tool_input.edits[]."}
		edits, in.err = append(edits, edit(file, one)), cmp.Or(in.err, one.err)
	}
	return edits
}

func workflow(in *reader) []event.Action {
	var prompt strings.Builder
	in.object.EachString(func(v jsontree.Value) { prompt.WriteString(v.Text + "\n") })
	return []event.Action{
		{Kind: event.SpawnAgent, Target: workflowAgent, Text: prompt.String()},
		{Kind: event.RunJavaScript, Text: in.text("script"), Target: in.text("scriptPath")},
	}
}

// message takes every string, since the message may be an object.
func message(in *reader) event.Action {
	return event.Action{Kind: event.MessageAgent, Target: cmp.Or(in.text("to"), in.text("recipient")), Args: fieldsOf(in.object)}
}

// mentions returns a read for each @path in text, which the host attaches without a tool call.
func mentions(text string) []event.Action {
	var reads []event.Action
	for i := range len(text) {
		if text[i] != '@' || i > 0 && !strings.ContainsRune(" \t\r\n", rune(text[i-1])) && text[i-1] < 0x80 {
			continue
		}
		name, ends := text[i+1:min(len(text), i+maxMention)], " \t\r\n"
		if rest, quoted := strings.CutPrefix(name, `"`); quoted {
			name, ends = rest, `"`
		}
		if end := strings.IndexAny(name, ends); end >= 0 {
			name = name[:end]
		}
		name, _, _ = strings.Cut(name, "#") // a range of lines
		if name = strings.TrimRight(name, ".,;:!?)]'"); name != "" {
			reads = append(reads, event.Action{Kind: event.ReadFile, Target: name})
		}
	}
	return reads
}

// maxMention is the kernel's limit on a path.
const maxMention = 4096
