package transcript

import (
	"cmp"
	"slices"

	"agent-guard/internal/host"
	"agent-guard/internal/text/jsontree"
)

// A progress is a subagent's message, which some releases record in the file of the agent that started it.
type progress struct {
	agent, starter string
	at             moment
	message        line
}

// noteProgress puts a message aside until the files have been read: the subagent's own, if there is one, says more.
func (t *thread) noteProgress(c *host.Conversation, number int, l line) {
	data := l.Get("data")
	if kind := data.Get("type").Text; kind != "agent_progress" && kind != "skill_progress" {
		return
	}
	p := progress{agent: data.Get("agentId").Text, starter: l.Get("parentToolUseID").Text}
	if p.agent+p.starter == "" || data.Get("message").Get("message").Kind == jsontree.Missing {
		c.Gaps = append(c.Gaps, host.Gap{Path: t.path, Line: number, Message: "a subagent's progress lacks its agent or its message"})
		return
	}
	t.advance(c, number, l)
	p.message.source = l.raw(data.Get("message")) // the rest of the line may repeat the whole conversation
	p.message.Value, _ = jsontree.Parse(p.message.source)
	p.at = t.now
	p.at.ID = cmp.Or(p.message.Get("uuid").Text, p.at.ID)
	t.progress = append(t.progress, p)
}

// join gives a message to its subagent's thread, which it adds if there is none.
func (p progress) join(threads []*thread, calls map[string]*call) []*thread {
	content := p.message.Get("message").Get("content")
	isNew := slices.ContainsFunc(content.Children, func(block jsontree.Value) bool {
		answered := calls[block.Get("tool_use_id").Text]
		return block.Get("type").Text == "tool_use" && calls[block.Get("id").Text] == nil || answered != nil && answered.fate == unanswered
	})
	agent := cmp.Or(p.agent, p.starter)
	i := slices.IndexFunc(threads, func(t *thread) bool { return t.agent == agent })
	if i < 0 && !isNew && p.agent == "" { // it may be any file's
		return threads
	} else if i < 0 {
		i, threads = len(threads), append(threads, &thread{agent: agent, calls: calls})
	}
	t := threads[i]
	t.starter = cmp.Or(t.starter, p.starter)
	if !isNew && len(t.moments) > 0 {
		return threads
	}
	if t.now.Time.After(p.at.Time) {
		p.at.Time = t.now.Time
	}
	t.now = p.at
	t.noteStart()
	t.readCalls(p.message, content)
	t.readResults(p.message, content)
	return threads
}

// learnFromStarter fills in what a subagent's own records lack from the call that started it.
func (t *thread) learnFromStarter() {
	starter := cmp.Or(t.calls[t.starter], &call{})
	input, _ := jsontree.Parse(starter.input)
	response, _ := jsontree.Parse(starter.response)
	t.agentType = cmp.Or(t.agentType, input.Get("subagent_type").Text, "general-purpose")
	t.background = t.background || input.Get("run_in_background").IsTrue()
	if starter.fate == returned && !t.background {
		t.lastWords = cmp.Or(t.lastWords, starter.text, textOf(response.Get("content")))
	}
}
