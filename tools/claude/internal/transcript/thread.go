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

// A thread is one file: the main thread's, or a subagent's.
type thread struct {
	path             string
	agent, agentType string
	// starter is the call that started a subagent, and background says that it did not wait.
	starter    string
	background bool
	lastWords  string

	moments []moment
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
	// An invalid call was turned down by the client before any hook heard of it.
	answered, failed, refused, invalid bool
}

func newThread(path string, isAgent bool, calls map[string]*call) *thread {
	t := &thread{path: path, calls: calls}
	if isAgent {
		stem := strings.TrimSuffix(path, ending)
		data, _ := disk.ReadFile(stem+".meta.json", 1<<20) // earlier releases wrote none
		meta, _ := jsontree.Parse(data)
		t.agent, t.agentType = strings.TrimPrefix(filepath.Base(stem), agentPrefix), cmp.Or(meta.Get("agentType").Text, "general-purpose")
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
				t.hear(textOf(content))
			}
		case "attachment":
			if attachment := l.Get("attachment"); attachment.Get("type").Text == "queued_command" { // a prompt that came in mid-turn
				t.advance(c, number, l)
				t.hear(textOf(attachment.Get("prompt")))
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
	if t.agent == "" || c.ID == "" {
		c.ID = cmp.Or(l.Get("sessionId").Text, c.ID) // a copied beginning may have another's
	}
	if t.agent != "" && len(t.moments) == 0 {
		t.moments = append(t.moments, t.now) // its start
	}
}

// hear leaves out what the client itself says in the user's name: no hook hears that, and it grants no host.
func (t *thread) hear(prompt string) {
	byClient := slices.ContainsFunc([]string{"<local-command-", "<bash-", "<system-reminder>", "[Request interrupted"},
		func(opening string) bool {
			return strings.HasPrefix(prompt, opening)
		})
	if prompt != "" && t.agent == "" && !byClient {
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
		if block.Get("type").Text != "tool_result" || c == nil || c.answered {
			continue
		}
		c.answered, c.failed, c.text = true, block.Get("is_error").IsTrue(), textOf(block.Get("content"))
		if response := l.Get("toolUseResult"); response.Kind != jsontree.Missing && !c.failed {
			c.response, c.text = l.raw(response), ""
		}
		c.refused = c.failed && (l.Get("permissionDecision").Get("decision").Text == "reject" || saysRefused(c.text))
		c.invalid = c.failed && !c.refused && strings.HasPrefix(c.text, "<tool_use_error>")
		m := t.now
		if !c.refused {
			m.call, m.result = c, true
			t.moments = append(t.moments, m)
		}
	}
}

// saysRefused is for releases that do not record the decision.
func saysRefused(text string) bool {
	return slices.ContainsFunc([]string{
		"The user doesn't want to", "Permission to use ", "Claude requested permissions", "PreToolUse:",
	}, func(opening string) bool {
		return strings.HasPrefix(text, opening)
	})
}

// textOf reads content, which is a string or a list of blocks.
func textOf(content jsontree.Value) string {
	if content.Kind == jsontree.String {
		return content.Text
	}
	var texts []string
	for _, block := range content.Children {
		if block.Get("type").Text == "text" {
			texts = append(texts, block.Get("text").Text)
		}
	}
	return strings.Join(texts, "\n")
}
