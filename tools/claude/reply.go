package claude

import (
	"cmp"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/text/jsontree"
)

// reply spells an outcome in the host's dialect. The host lets a call run if anything but one JSON object
// is printed, or if a member is null. It is never told "allow", which would skip the user's own prompts.
func (p *payload) reply(outcome event.Outcome) (stdout, stderr []byte, exit int) {
	var specific jsontree.Writer
	switch p.Event.Kind {
	case event.PreTool:
		if outcome.Verdict != event.Allow {
			decision := event.Ask
			if outcome.Verdict != event.Ask {
				decision = event.Deny
			}
			specific.String("permissionDecision", decision.String())
			specific.String("permissionDecisionReason", outcome.Reason)
		}
	case event.PostTool:
		specific.Raw("updatedToolOutput", p.rewritten(outcome.Result))
		specific.String("additionalContext", outcome.Notice)
	case event.ToolFailed, event.Prompt, event.SessionStart, event.AgentStart:
		specific.String("additionalContext", outcome.Notice)
	default:
	}
	if p.Event.Kind == event.Prompt && outcome.Verdict == event.Deny && p.Event.UserText != "" {
		specific.Raw("suppressOriginalPrompt", []byte("true")) // it was for the guard
	}
	var reply jsontree.Writer
	if outcome.Verdict == event.Deny && p.Event.Kind != event.PreTool {
		reply.String("decision", "block")
		reply.String("reason", outcome.Reason)
	}
	if specific.Bytes() != nil {
		specific.String("hookEventName", p.Event.Name)
		reply.Raw("hookSpecificOutput", specific.Bytes())
	}
	reply.String("systemMessage", strings.Join(outcome.Warnings, "\n"))
	stopsCall := p.Event.Kind == event.PreTool && outcome.Verdict != event.Allow && outcome.Verdict != event.Ask
	stopsChange := p.Event.Kind == event.ConfigChange && outcome.Verdict == event.Deny
	return host.Finish(reply, stopsCall || stopsChange, outcome.Reason)
}

// rewritten changes only the strings that differ, since the host ignores a result of another shape.
func (p *payload) rewritten(texts []string) []byte {
	if texts == nil {
		return nil
	}
	if p.spans == nil {
		return standIn(p.Event.Tool, texts[0])
	}
	var out []byte
	copied := p.response.Start
	for i, span := range p.spans {
		if texts[i] != p.Event.Result[i].Text {
			out, copied = jsontree.AppendString(append(out, p.source[copied:span[0]]...), texts[i]), span[1]
		}
	}
	return append(out, p.source[copied:p.response.End]...)
}

// standIn is a result that says only text, for one that could not be read. A built-in tool's must have its usual shape.
func standIn(tool, text string) []byte {
	shape := map[string]string{
		"Bash":     `{"stdout":TEXT,"stderr":"","interrupted":false,"isImage":false}`,
		"Read":     `{"type":"text","file":{"filePath":"","content":TEXT,"numLines":1,"startLine":1,"totalLines":1}}`,
		"Grep":     `{"mode":"content","numFiles":0,"filenames":[],"content":TEXT,"numLines":1}`,
		"WebFetch": `{"bytes":0,"code":200,"codeText":"OK","result":TEXT,"durationMs":0,"url":""}`,
	}[tool]
	return []byte(strings.Replace(cmp.Or(shape, "TEXT"), "TEXT", string(jsontree.AppendString(nil, text)), 1))
}
