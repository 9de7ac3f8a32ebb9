package gemini

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/address"
)

// A tool is a call's arguments, and where it is made.
type tool struct {
	in  host.Reader
	cwd string
	env hookfile.Env
}

func (t tool) call(name string, mcp host.Reader) host.Call {
	in := t.in
	if mcp.Has("server_name") {
		return host.MCP(mcp.Required("server_name"), mcp.Required("tool_name"), in)
	}
	switch name {
	case "run_shell_command":
		return host.One("Bash", event.Action{Kind: event.RunShell, Text: in.Required("command"), Dir: in.Optional("dir_path")})
	case "read_file":
		return host.One("Read", event.Action{Kind: event.ReadFile, Target: t.file(in.Required("file_path"))})
	case "read_many_files":
		return t.readMany()
	case "write_file":
		return host.Write(t.file(in.Required("file_path")), in.Required("content"))
	case "replace":
		return t.replace()
	case "grep_search", "search_file_content":
		return host.Search([]string{t.file(cmp.Or(in.Optional("dir_path"), "."))}, in.Optional("include_pattern"),
			!in.Get("names_only").IsTrue())
	case "glob", "list_directory":
		return host.One("Glob", event.Action{Kind: event.ListFiles, Target: t.file(cmp.Or(in.Optional("dir_path"), "."))})
	case "web_fetch":
		return fetch(in)
	case "google_web_search":
		return host.One("WebSearch", event.Action{Kind: event.SearchWeb, Text: in.Required("query")})
	case "invoke_agent":
		return host.One("Agent", event.Action{Kind: event.SpawnAgent, Target: in.Optional("agent_name"), Text: in.Required("prompt")})
	case "activate_skill":
		return host.One("Skill", event.Action{Kind: event.UseSkill, Target: in.Required("name")})
	case "save_memory": // of earlier releases; later ones use write_file and replace
		memory := filepath.Join(Client().Config(t.env), "GEMINI.md")
		return host.One(name, event.Action{Kind: event.AppendFile, Target: memory, Text: "- " + in.Required("fact") + "\n"})
	case "read_mcp_resource":
		return host.Resource("", in)
	case "read_background_output", "list_background_processes", "list_mcp_resources":
		return host.Call{Tool: name}
	case "update_topic", "write_todos", "ask_user", "enter_plan_mode", "exit_plan_mode", "complete_task", "get_internal_docs",
		"tracker_create_task", "tracker_update_task", "tracker_get_task", "tracker_list_tasks", "tracker_add_dependency",
		"tracker_visualize":
		return host.Call{Tool: name, Echoes: true}
	}
	return host.Unknown(name, in)
}

func (t tool) replace() host.Call {
	edit := event.Action{
		Kind: event.EditFile, Old: t.in.Required("old_string"), Text: t.in.Required("new_string"),
		All: t.in.Get("allow_multiple").IsTrue(),
	}
	files := []string{t.file(t.in.Required("file_path"))}
	if edit.Old != "" {
		files = append(files, t.guesses(files[0])...)
	}
	call := host.Call{Tool: "Edit"}
	for _, edit.Target = range files {
		call.Actions = append(call.Actions, edit)
	}
	return call
}

func (t tool) readMany() host.Call {
	call := host.Call{Tool: "Read"}
	for _, pattern := range append(t.in.Strings("include"), t.in.Strings("paths")...) {
		read := event.Action{Kind: event.SearchFiles, Target: t.file(pattern)}
		if strings.ContainsAny(pattern, "*?[{") {
			read.Target, read.Text = doublestar.SplitPattern(pattern)
		}
		call.Actions = append(call.Actions, read)
	}
	if call.Actions == nil {
		t.in.Fail(errors.New("tool_input.include names no file"))
	}
	return call
}

// fetch finds the URLs in a prompt. Gemini reads a whole word as a browser would, and its server may follow others.
func fetch(in host.Reader) host.Call {
	prompt := in.Optional("url") + " " + in.Optional("prompt")
	if !in.Has("url") {
		in.Required("prompt")
	}
	call := host.Call{Tool: "WebFetch"}
	for word := range strings.FieldsFuncSeq(prompt, func(r rune) bool {
		return r != '\u0085' && unicode.IsSpace(r) || r == '\ufeff'
	}) {
		urls := address.URLs(word)
		scheme, rest, _ := strings.Cut(strings.TrimFunc(word, unicode.IsControl), ":")
		if hookfile.EqualsAny(scheme, "http", "https") && strings.Contains(word, "://") {
			rest = strings.TrimLeft(strings.ReplaceAll(rest, `\`, "/"), "/")
			urls = []string{strings.ToLower(scheme) + "://" + strings.TrimRight(rest, `.,;:!?)]'">`)}
			if end := strings.IndexAny(rest, `,;()[]<>|"'`); end >= 0 { // a list or a link, to a reader
				urls = append(urls, address.URLs(rest[end:])...)
			}
		}
		for _, url := range urls {
			call.Actions = append(call.Actions, event.Action{Kind: event.FetchURL, Target: url})
		}
	}
	return call
}
