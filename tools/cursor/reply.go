package cursor

import (
	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/text/jsontree"
)

// pass is the reply that lets an event go on. Empty output would block a call. On the events that can ask,
// "allow" might skip Cursor's own prompt, so they get no opinion.
func pass(name string) string {
	switch name {
	case preToolUse, beforeRead, beforeTabRead:
		return `{"permission":"allow"}`
	}
	return "{}"
}

// reply puts warnings on standard error, which Cursor keeps in its log of hooks. It shows a message only with a refusal or a question.
func (p *payload) reply(outcome event.Outcome) (stdout, stderr []byte, exit int) {
	var out jsontree.Writer
	denied := false
	switch {
	case p.Kind == event.PreTool && outcome.Verdict != event.Allow:
		permission := "ask"
		if denied = outcome.Verdict != event.Ask || p.Unattended; denied {
			permission = "deny"
		}
		out.String("permission", permission)
		out.String("user_message", host.Reason(outcome))
		out.String("agent_message", host.Reason(outcome))
	case p.Kind == event.Prompt && outcome.Verdict == event.Deny:
		out.Raw("continue", []byte("false"))
		out.String("user_message", outcome.Reason)
	case p.Kind == event.Prompt:
		out.Flag("continue", true)
	case p.Kind == event.PostTool && outcome.Result != nil && !p.FixedResult:
		out.Raw("updated_mcp_tool_output", mcpResult(host.ResultText(p.Event, outcome.Result)))
	}
	if p.Kind != event.PreTool {
		out.String("additional_context", outcome.Notice)
	}
	stdout, stderr, exit = host.Finish(out, denied, host.Reason(outcome))
	if stdout == nil {
		stdout = []byte(pass(p.Name) + "\n")
	}
	for _, warning := range outcome.Warnings {
		stderr = append(stderr, warning+"\n"...)
	}
	return stdout, stderr, exit
}

// mcpResult is a result of one text, in MCP's own form.
func mcpResult(text string) []byte {
	return []byte(`{"content":[{"type":"text","text":` + string(jsontree.AppendString(nil, text)) + `}]}`)
}
