package transcript

import (
	"cmp"
	"slices"
	"strings"

	"agent-guard/internal/host"
	"agent-guard/internal/text/jsontree"
)

// steps spells a thread's moments as payloads.
func (t *thread) steps(c *host.Conversation, main string, threads []*thread) []*host.Step {
	var steps []*host.Step
	add := func(m moment, name string, fill func(*jsontree.Writer)) {
		var payload jsontree.Writer
		for _, member := range [...][2]string{
			{"hook_event_name", name}, {"session_id", c.ID}, {"transcript_path", main}, {"cwd", cmp.Or(m.cwd, c.Project)},
			{"agent_id", t.agent}, {"agent_type", t.agentType},
		} {
			payload.String(member[0], member[1])
		}
		if m.call != nil {
			payload.String("tool_name", m.call.tool)
			payload.String("tool_use_id", m.call.id)
			payload.Raw("tool_input", m.call.input)
			m.Refused = m.call.fate == refused
		}
		fill(&payload)
		if m.ID != "" && m.call != nil {
			m.ID += " " + m.call.id
		}
		m.Payload, m.Getenv = payload.Bytes(), environment(c.Project, m.entrypoint)
		steps = append(steps, &m.Step)
	}
	for _, m := range t.moments {
		switch {
		case m.prompt != "":
			add(m, "UserPromptSubmit", func(w *jsontree.Writer) { w.String("prompt", m.prompt) })
		case m.call == nil:
			add(m, "SubagentStart", func(*jsontree.Writer) {})
		case m.call.fate == invalid:
		case !m.result:
			add(m, "PreToolUse", func(*jsontree.Writer) {})
		case m.call.fate == failed:
			add(m, "PostToolUseFailure", func(w *jsontree.Writer) { w.String("error", m.call.text) })
		default:
			add(m, "PostToolUse", func(w *jsontree.Writer) { w.Raw("tool_response", m.call.responseAmong(threads)) })
		}
	}
	if t.agent != "" && len(steps) > 0 {
		add(t.now, "SubagentStop", func(w *jsontree.Writer) { w.String("last_assistant_message", t.lastWords) })
	}
	return steps
}

// responseAmong makes up for a subagent's file, which has a result only as the model saw it.
func (c *call) responseAmong(threads []*thread) []byte {
	if c.response != nil {
		return c.response
	}
	i := slices.IndexFunc(threads, func(t *thread) bool { return t.starter == c.id })
	if i >= 0 && (c.tool == "Agent" || c.tool == "Task") {
		return threads[i].reply()
	}
	if c.tool == "Read" {
		return jsontree.AppendString(nil, withoutLineNumbers(c.text))
	}
	return jsontree.AppendString(nil, c.text)
}

func (t *thread) reply() []byte {
	var reply jsontree.Writer
	reply.String("agentId", t.agent)
	if t.background {
		reply.String("status", "async_launched")
	} else {
		reply.String("status", "completed")
		reply.String("agentType", t.agentType)
		reply.String("content", t.lastWords)
	}
	return reply.Bytes()
}

func withoutLineNumbers(text string) string {
	var plain strings.Builder
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(line, " 0123456789")
		for _, separator := range []string{"\t", "→"} {
			if content, numbered := strings.CutPrefix(rest, separator); numbered {
				line = content
			}
		}
		plain.WriteString(line)
	}
	return plain.String()
}
