package claude

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/text/jsontree"
)

func actions(tool string, in host.Reader) []event.Action {
	one := func(a event.Action) []event.Action { return []event.Action{a} }
	switch tool {
	case "Bash":
		return one(event.Action{
			Kind: event.RunShell, Text: in.Required("command"), Unsandboxed: in.Get("dangerouslyDisableSandbox").IsTrue(),
			Background: in.Get("run_in_background").IsTrue(),
		})
	case "ExitWorktree":
		return exitWorktree(in)
	case "Glob":
		return one(listing(in.Optional("path"), in.Optional("pattern")))
	case "PowerShell":
		return one(event.Action{Kind: event.RunPowerShell, Text: in.Required("command")})
	case "Monitor":
		return monitor(in)
	case "Read":
		return one(read(in))
	case "LSP": // it tells of the code around a place in a file
		return one(event.Action{Kind: event.ListFiles, Target: cmp.Or(in.Optional("filePath"), ".")})
	case "Grep":
		return grep(in)
	case "Write":
		return one(event.Action{Kind: event.WriteFile, Target: in.Required("file_path"), Text: in.Required("content")})
	case "Edit":
		return one(edit(in.Required("file_path"), in))
	case "MultiEdit":
		return multiEdit(in)
	case "NotebookEdit":
		return one(event.Action{Kind: event.EditFile, Target: in.Required("notebook_path"), Text: in.Optional("new_source")})
	case "WebFetch":
		return one(event.Action{Kind: event.FetchURL, Target: in.Required("url")})
	case "WebSearch":
		return one(event.Action{Kind: event.SearchWeb, Text: in.Required("query")})
	case "Agent", "Task":
		return one(event.Action{
			Kind: event.SpawnAgent, Target: cmp.Or(in.Optional("subagent_type"), "general-purpose"), Text: in.Required("prompt"),
			Args: []event.Field{{Key: "description", Text: in.Optional("description")}}, Remote: in.Optional("isolation") == "remote",
		})
	case "Workflow":
		return workflow(in)
	case "Skill":
		return append(mentions(in.Optional("args")), event.Action{
			Kind: event.UseSkill, Target: in.Required("skill"), Text: in.Optional("args"),
		})
	case "SendMessage":
		return one(message(in))
	case "CronCreate", "ScheduleWakeup":
		// The prompt comes back as if the user had typed it, so its @files are read as well.
		return append(mentions(in.Optional("prompt")), event.Action{
			Kind: event.Schedule, Text: in.Optional("prompt"), Durable: in.Get("durable").IsTrue(),
		})
	case "ReadMcpResourceTool", "ReadMcpResourceDirTool":
		return one(event.Action{Kind: event.CallTool, Server: in.Optional("server"), Target: "read_resource", Args: in.Fields()})
	}
	if isInert(tool) {
		return nil
	}
	call := event.Action{Kind: event.CallTool, Target: tool, Args: in.Fields()}
	if rest, ok := strings.CutPrefix(tool, "mcp__"); ok {
		call.Server, call.Target, _ = strings.Cut(rest, "__")
	}
	return one(call)
}

// isInert names the tools that stay inside the session.
func isInert(tool string) bool {
	switch tool {
	case "TaskOutput", "SubagentHandback", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "EnterWorktree",
		"ExitWorktree", "ListAgents", "ToolSearch",
		"TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TaskStop", "TodoWrite", "CronList", "CronDelete",
		"ReportFindings", "StructuredOutput":
		return true
	}
	return false
}

// exitWorktree is the command that does the same to the worktree in which the session stands.
func exitWorktree(in host.Reader) []event.Action {
	if in.Optional("action") != "remove" {
		return nil
	}
	command := `git worktree remove "$(git rev-parse --show-toplevel)"`
	if in.Get("discard_changes").IsTrue() {
		command += " --force"
	}
	return []event.Action{{Kind: event.RunShell, Text: command}}
}

func monitor(in host.Reader) []event.Action {
	if !in.Has("ws") {
		return []event.Action{{Kind: event.RunShell, Text: in.Required("command")}}
	}
	return []event.Action{
		{Kind: event.OpenSocket, Target: in.In("ws").Required("url")},
		{Kind: event.RunShell, Text: in.Optional("command")},
	}
}

func read(in host.Reader) event.Action {
	read := event.Action{Kind: event.ReadFile, Target: in.Required("file_path")}
	if limit, err := strconv.Atoi(in.Get("limit").Text); err == nil && limit > 0 {
		offset, err := strconv.Atoi(cmp.Or(in.Get("offset").Text, "1"))
		if err == nil && offset >= 0 && max(offset, limit) < math.MaxInt32 {
			read.Lines = []event.LineFilter{{First: max(1, offset), Last: max(1, offset) + limit - 1}}
		}
	}
	return read
}

func grep(in host.Reader) []event.Action {
	search := event.Action{Kind: event.SearchFiles, Target: cmp.Or(in.Optional("path"), "."), Text: in.Optional("glob")}
	if in.Optional("output_mode") != "content" { // it prints only names or counts
		search.Kind = event.ListFiles
	}
	showsMore := slices.ContainsFunc([]string{"-A", "-B", "-C", "context", "multiline"}, func(key string) bool {
		return !slices.Contains([]string{"", "0", "false"}, in.Get(key).Text) || in.Get(key).IsTrue()
	})
	if pattern := in.Optional("pattern"); pattern != "" && !showsMore {
		if in.Has("-i") {
			pattern = "(?i)" + pattern
		}
		search.Lines = []event.LineFilter{{Pattern: pattern}}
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

func edit(file string, in host.Reader) event.Action {
	return event.Action{
		Kind: event.EditFile, Target: file, Old: in.Required("old_string"), Text: in.Required("new_string"),
		All: in.Get("replace_all").IsTrue(),
	}
}

func multiEdit(in host.Reader) []event.Action {
	var edits []event.Action
	file := in.Required("file_path")
	for _, item := range in.Items("edits") {
		edits = append(edits, edit(file, item))
	}
	if edits == nil {
		in.Fail(errors.New("tool_input.edits lists no edit"))
	}
	return edits
}

func workflow(in host.Reader) []event.Action {
	var prompt strings.Builder
	in.EachString(func(v jsontree.Value) { prompt.WriteString(v.Text + "\n") })
	return []event.Action{
		{Kind: event.SpawnAgent, Target: workflowAgent, Text: prompt.String()},
		{Kind: event.RunJavaScript, Text: in.Optional("script"), Target: in.Optional("scriptPath")},
	}
}

// message takes every string, since the message may be an object.
func message(in host.Reader) event.Action {
	return event.Action{Kind: event.MessageAgent, Target: cmp.Or(in.Optional("to"), in.Optional("recipient")), Args: in.Fields()}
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
