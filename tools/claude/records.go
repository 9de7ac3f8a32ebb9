package claude

import (
	"bytes"
	"path"
	"strings"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/jsontree"
)

// records are the files in which Claude Code keeps a session. They are not documented, so each answer may be missing.
type records struct {
	// Transcript is the main thread's file.
	Transcript string
	Session    string
}

func (r records) folder() string { return strings.TrimSuffix(r.Transcript, ".jsonl") }

// StarterOf returns the call that started a subagent, and the subagent that made it, if one did.
func (r records) StarterOf(agent string) (call, parent string) {
	if !path.IsAbs(r.Transcript) || strings.Contains(agent, "/") {
		return "", ""
	}
	data, _ := disk.ReadFile(r.folder()+"/subagents/agent-"+agent+".meta.json", 1<<20)
	meta, _ := jsontree.Parse(data)
	return meta.Get("toolUseId").Text, meta.Get("parentAgentId").Text
}

// ForkedFrom returns the session whose conversation a fork has taken over. It is known from the first prompt on.
func (r records) ForkedFrom() string {
	const tail, key = 8 << 20, `"requestSessionId":"`
	file, err := disk.Open(r.Transcript)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := file.ReadRange(max(0, file.Size()-tail), tail)
	for end := len(data); end > 0; {
		start := bytes.LastIndexByte(data[:end-1], '\n') + 1
		// Only the client's own member counts: a tool's input or result may hold one of that name.
		if line := data[start:end]; bytes.Contains(line, []byte(key)) {
			entry, _ := jsontree.Parse(line)
			if entry.Get("requestSessionId").Text != "" && entry.Get("requestSessionId").Text != r.Session {
				return entry.Get("requestSessionId").Text
			}
		}
		end = start
	}
	return ""
}

// Reveals reports whether reading a path, and with deep all beneath it, would show what a subagent has read and said.
// With blocked, it has also said something that was withheld, of which the session's other records have a copy.
func (r records) Reveals(name string, deep bool, agent string, blocked bool) bool {
	if base := path.Base(name); strings.Contains(base, agent) && !strings.HasSuffix(base, ".meta.json") {
		return true
	}
	if !path.IsAbs(r.Transcript) {
		return false
	}
	above := func(file string) bool { return deep && strings.HasPrefix(file+"/", strings.TrimSuffix(name, "/")+"/") }
	inSession := strings.Contains(name+"/", "/"+r.Session+"/")
	return above(r.folder()+"/subagents") || deep && inSession && path.Base(name) == "tasks" ||
		blocked && (name == r.Transcript || inSession && strings.Contains(name+"/", "/workflows/"))
}

// Quotes reports whether text holds lines of a subagent's transcript, by whatever route they were read.
func (records) Quotes(text, agent string) bool {
	return strings.Contains(text, `"agentId":"`+agent+`"`)
}

// IsSpill reports whether a file holds a result that was too large to show, or the output of a background task.
func (r records) IsSpill(name string) bool {
	return r.Session != "" && (strings.Contains(name, r.Session+"/tool-results/") || strings.Contains(name, r.Session+"/tasks/"))
}

// IsPlumbing names the tools that any agent needs to do its work and hand it in, which no manifest has to list.
func (records) IsPlumbing(tool string) bool {
	return tool == "ToolSearch" || tool == "StructuredOutput" || tool == "SubagentHandback"
}

// StartsMany reports whether a Spawn of this type starts any number of agents, of any type, without further calls.
func (records) StartsMany(agentType string) bool { return agentType == workflowAgent }
