package cursor

import (
	"cmp"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/text/jsontree"
)

// unnamedServer stands for the server of an MCP call whose payload does not name it.
const unnamedServer = "unknown"

// call knows the tools of Cursor's documentation, and those that its users have seen in payloads.
func call(tool string, in host.Reader) host.Call {
	if name, ok := strings.CutPrefix(tool, "MCP:"); ok {
		return mcp("", name, in)
	}
	switch tool {
	case "Shell":
		dir := cmp.Or(in.Optional("working_directory"), in.Optional("cwd"))
		return host.One("Bash", event.Action{Kind: event.RunShell, Text: in.Required("command"), Dir: dir})
	case "Read":
		return host.One("Read", event.Action{Kind: event.ReadFile, Target: file(in)})
	case "Write", "StrReplace", "Edit":
		return change(in)
	case "ApplyPatch":
		if in.Kind == jsontree.String {
			return host.Patch(in.Text, in)
		}
		return host.Patch(either(in, "patch", "input"), in)
	case "Delete":
		return host.One("Delete", event.Action{Kind: event.DeleteFile, Target: file(in)})
	case "Grep":
		namesOnly := in.Optional("output_mode") == "files_with_matches" || in.Optional("output_mode") == "count"
		return host.Search([]string{folder(in)}, in.Optional("glob"), !namesOnly)
	case "Glob", "List":
		return host.One("Glob", event.Action{Kind: event.ListFiles, Target: folder(in)})
	case "WebFetch", "Fetch":
		return host.One("WebFetch", event.Action{Kind: event.FetchURL, Target: in.Required("url")})
	case "WebSearch":
		return host.One("WebSearch", event.Action{Kind: event.SearchWeb, Text: either(in, "query", "search_term")})
	case "Task":
		return host.One("Agent", event.Action{
			Kind: event.SpawnAgent, Target: cmp.Or(in.Optional("subagent_type"), "generalPurpose"), Text: either(in, "prompt", "task"),
		})
	}
	return host.Unknown(tool, in)
}

func mcp(server, tool string, in host.Reader) host.Call {
	return host.MCP(cmp.Or(server, unnamedServer), tool, in)
}

// change is a replacement within a file, or else its whole content.
func change(in host.Reader) host.Call {
	if !in.Has("old_string") {
		return host.Write(file(in), either(in, "content", "contents"))
	}
	return host.One("Edit", event.Action{
		Kind: event.EditFile, Target: file(in), Old: in.Required("old_string"), Text: in.Required("new_string"),
		All: in.Get("replace_all").IsTrue(),
	})
}

func file(in host.Reader) string { return either(in, "file_path", "path") }

func folder(in host.Reader) string {
	return cmp.Or(in.Optional("file_path"), in.Optional("path"), in.Optional("target_directory"), ".")
}

// either reads a needed argument that has two names. The documentation gives only those of Shell.
func either(in host.Reader, usual, other string) string {
	if !in.Has(usual) && in.Has(other) {
		return in.Required(other)
	}
	return in.Required(usual)
}
