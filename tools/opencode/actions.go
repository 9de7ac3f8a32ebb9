package opencode

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/sys/disk"
)

// call reads the call that a payload is about. in holds its arguments.
func call(r, in host.Reader) host.Call {
	tool := r.Required("tool")
	switch tool {
	case "bash":
		return host.One("Bash", event.Action{Kind: event.RunShell, Text: in.Required("command"), Dir: in.Optional("workdir")})
	case "read":
		return host.One("Read", event.Action{Kind: event.ReadFile, Target: in.Required("filePath")})
	case "write":
		return host.Write(in.Required("filePath"), in.Required("content"))
	case "edit":
		return edit(in)
	case "apply_patch":
		return host.Patch(in.Required("patchText"), in)
	case "grep":
		return host.Search([]string{searched(r, in)}, in.Optional("include"), true)
	case "glob", "list":
		return host.One("Glob", event.Action{Kind: event.ListFiles, Target: cmp.Or(in.Optional("path"), ".")})
	case "lsp":
		return host.One("LSP", event.Action{Kind: event.ListFiles, Target: cmp.Or(in.Optional("filePath"), ".")})
	case "webfetch":
		return host.One("WebFetch", event.Action{Kind: event.FetchURL, Target: in.Required("url")})
	case "websearch":
		return host.One("WebSearch", event.Action{Kind: event.SearchWeb, Text: in.Required("query")})
	case "task":
		return task(r, in)
	case "skill": // its result is the skill's instructions, which were vetted before the call
		return host.Call{Tool: "Skill", Actions: []event.Action{{Kind: event.UseSkill, Target: in.Required("name")}}, Echoes: true}
	case "read_mcp_resource":
		return host.Resource(in.Required("server"), in)
	case "list_mcp_resources", "list_mcp_resource_templates":
		return host.Call{Tool: "ListMcpResourcesTool"}
	case "batch": // as an unknown tool, it would hide the calls that it holds
		r.Fail(errors.New("the calls in a batch cannot be judged; make them one by one"))
	case "todowrite":
		return host.Call{Tool: "TodoWrite", Echoes: true}
	case "question", "plan_enter", "plan_exit", "invalid":
		return host.Call{Tool: tool, Echoes: true}
	}
	if server := serverOf(tool, r.Strings("servers")); server != "" {
		return host.MCP(server, tool[len(server)+1:], in)
	}
	return host.Unknown(tool, in)
}

// edit without an old text creates the file.
func edit(in host.Reader) host.Call {
	file, old, text := in.Required("filePath"), in.Required("oldString"), in.Required("newString")
	if old == "" {
		return host.Write(file, text)
	}
	action := event.Action{Kind: event.EditFile, Target: file, Old: old, Text: text, All: in.Get("replaceAll").IsTrue()}
	return host.Call{Tool: "Edit", Actions: []event.Action{action}, Echoes: true}
}

// searched is the folder of a search. Given a file, OpenCode searches the folder that holds it.
func searched(r, in host.Reader) string {
	place := in.Optional("path")
	if !filepath.IsAbs(place) {
		place = filepath.Join(r.Optional("directory"), place)
	}
	if info, err := os.Stat(place); err == nil && !info.IsDir() {
		return filepath.Dir(place)
	}
	return place
}

// task starts a subagent, or with task_id gives a further prompt to a session that exists.
func task(r, in host.Reader) host.Call {
	agentType, prompt := in.Required("subagent_type"), in.Required("prompt")
	first := event.Action{Kind: event.SpawnAgent, Target: agentType, Text: prompt, Waits: !in.Get("background").IsTrue()}
	if resumed := r.In("resumes"); r.Has("resumes") {
		// Any other session would take the prompt for its user's words, or run under another manifest.
		if resumed.Optional("parentID") != r.Optional("sessionID") || resumed.Optional("agent") != agentType {
			r.Fail(errors.New("task_id names a session that this agent has not started as that type of subagent; leave it out"))
		}
		first = event.Action{Kind: event.MessageAgent, Target: in.Required("task_id"), Args: []event.Field{{Key: "message", Text: prompt}}}
	}
	return host.Call{Tool: "Agent", Actions: append([]event.Action{first}, mentions(prompt, r.Optional("worktree"))...)}
}

// mentions returns a read for each @path in a subagent's prompt, which OpenCode attaches without a call.
func mentions(prompt, worktree string) (reads []event.Action) {
	if !strings.Contains(prompt, "@") {
		return nil
	}
	for _, found := range regexp.MustCompile("\\B@([^\\s\\pZ\\v\\x{FEFF}`,]+)").FindAllStringSubmatch(prompt, -1) {
		// A path ends at a dot that no name follows.
		name, _, _ := strings.Cut(found[1][min(2, len(found[1])):], "..")
		name = strings.TrimSuffix(found[1][:min(2, len(found[1]))]+name, ".")
		if !filepath.IsAbs(name) && !strings.HasPrefix(name, "~/") {
			name = filepath.Join(worktree, name)
		}
		if name != "" && (name[0] == '~' || !disk.IsGone(name)) {
			reads = append(reads, event.Action{Kind: event.ReadFile, Target: name})
		}
	}
	return reads
}

// serverOf finds where the server's name ends in "server_tool". OpenCode puts "_" for each odd character of either.
func serverOf(tool string, servers []string) (longest string) {
	plain := func(r rune) rune {
		if r == '-' || r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z' {
			return r
		}
		return '_'
	}
	for _, server := range servers {
		if name := strings.Map(plain, server); strings.HasPrefix(tool, name+"_") && len(name) > len(longest) {
			longest = name
		}
	}
	return longest
}
