package transcript

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-guard/internal/host"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/jsontree"
)

// A thread is the main thread or a subagent. One that is known only from its progress has no path.
type thread struct {
	path             string
	agent, agentType string
	// starter is the call that started a subagent, and background says that it did not wait.
	starter    string
	background bool
	lastWords  string

	moments []moment
	// progress is what its file has of other agents.
	progress []progress
	// calls are those of the whole session, by id.
	calls map[string]*call
	// now is the place and time of the last message. Its time never goes back.
	now moment
}

// A moment is a prompt, a call or a call's result.
type moment struct {
	host.Step
	cwd, entrypoint string
	prompt          string
	call            *call
	result          bool
}

type call struct {
	id, tool string
	input    []byte
	// response is what a hook gets of the result, in JSON, and text what the model got.
	response []byte
	text     string
	fate     fate
}

func newThread(path string, isAgent bool, calls map[string]*call) *thread {
	t := &thread{path: path, calls: calls}
	if isAgent {
		stem := strings.TrimSuffix(path, ending)
		data, _ := disk.ReadFile(stem+".meta.json", 1<<20) // earlier releases wrote none
		meta, _ := jsontree.Parse(data)
		t.agent, t.agentType = strings.TrimPrefix(filepath.Base(stem), agentPrefix), meta.Get("agentType").Text
		t.starter, t.background = meta.Get("toolUseId").Text, meta.Get("requestShape").Text == "background"
	}
	return t
}

func (t *thread) read(c *host.Conversation) {
	for number, l := range linesOf(t.path) {
		if l.err != nil {
			c.Gaps = append(c.Gaps, host.Gap{Path: t.path, Line: number, Message: l.err.Error()})
			continue
		}
		content := l.Get("message").Get("content")
		switch l.Get("type").Text {
		case "agent-setting":
			t.agentType = l.Get("agentSetting").Text
		case "assistant":
			t.advance(c, number, l)
			t.readCalls(l, content)
		case "user":
			t.advance(c, number, l)
			t.readResults(l, content)
			if !l.Get("isMeta").IsTrue() && !l.Get("isCompactSummary").IsTrue() && !l.Get("isSidechain").IsTrue() {
				t.hear(content)
			}
		case "progress":
			t.noteProgress(c, number, l)
		case "attachment":
			if attachment := l.Get("attachment"); attachment.Get("type").Text == "queued_command" { // a prompt that came in mid-turn
				t.advance(c, number, l)
				t.hear(attachment.Get("prompt"))
			}
		}
	}
}

func (t *thread) advance(c *host.Conversation, number int, l line) {
	if at, err := time.Parse(time.RFC3339, l.Get("timestamp").Text); err != nil && l.Get("timestamp").Text != "" {
		c.Gaps = append(c.Gaps, host.Gap{
			Path: t.path, Line: number,
			Message: "its timestamp is not RFC 3339, so it was given that of the line before",
		})
	} else if at.After(t.now.Time) {
		t.now.Time = at
	}
	t.now.Path, t.now.Line, t.now.ID = t.path, number, l.Get("uuid").Text
	t.now.cwd, t.now.entrypoint = cmp.Or(l.Get("cwd").Text, t.now.cwd), cmp.Or(l.Get("entrypoint").Text, t.now.entrypoint)
	c.Project = cmp.Or(c.Project, t.now.cwd)
	if branch := l.Get("gitBranch").Text; branch != "" && branch != "HEAD" && t.now.cwd == c.Project {
		c.OnBranch = true
	}
	if t.agent == "" || c.ID == "" {
		c.ID = cmp.Or(l.Get("sessionId").Text, c.ID) // a copied beginning may have another's
	}
	t.noteStart()
}

func (t *thread) noteStart() {
	if t.agent != "" && len(t.moments) == 0 {
		t.moments = append(t.moments, t.now)
	}
}

func (t *thread) hear(content jsontree.Value) {
	if prompt := strings.Join(slices.DeleteFunc(textsOf(content), isClientsPrompt), "\n"); prompt != "" && t.agent == "" {
		m := t.now
		m.prompt = prompt
		t.moments = append(t.moments, m)
	}
}

func (t *thread) readCalls(l line, content jsontree.Value) {
	t.lastWords = textOf(content)
	for _, block := range content.Children {
		if id := block.Get("id").Text; block.Get("type").Text == "tool_use" && t.calls[id] == nil {
			m := t.now
			m.call = &call{id: id, tool: block.Get("name").Text, input: l.raw(block.Get("input"))}
			t.calls[id], t.moments = m.call, append(t.moments, m)
		}
	}
}

func (t *thread) readResults(l line, content jsontree.Value) {
	for _, block := range content.Children {
		c := t.calls[block.Get("tool_use_id").Text]
		if block.Get("type").Text != "tool_result" || c == nil || c.fate != unanswered {
			continue
		}
		if c.answer(l, block); c.fate == returned || c.fate == failed {
			m := t.now
			m.call, m.result = c, true
			t.moments = append(t.moments, m)
		}
	}
}

func textOf(content jsontree.Value) string { return strings.Join(textsOf(content), "\n") }

// textsOf reads content, which is a string or a list of blocks.
func textsOf(content jsontree.Value) (texts []string) {
	if content.Kind == jsontree.String {
		return []string{content.Text}
	}
	for _, block := range content.Children {
		if block.Get("type").Text == "text" {
			texts = append(texts, block.Get("text").Text)
		}
	}
	return texts
}
