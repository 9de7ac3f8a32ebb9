package opencode

import (
	"cmp"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/text/jsontree"
)

// The events that the plugin sends. The first three have the names of OpenCode's own hooks.
const (
	beforeCall   = "tool.execute.before"
	afterCall    = "tool.execute.after"
	message      = "chat.message"
	sessionStart = "session.start"
	sessionEnd   = "session.end"
)

// A payload is what the plugin gave one run of the hook.
type payload struct {
	event.Event
	// listing is set if the result shows a file.
	listing *listing
}

// Parse reads a payload. With an error it still returns what it could read; the event is then a PreTool
// unless it is plainly another, so that a call which cannot be read is stopped.
func Parse(source []byte, _ func(string) string) (*host.Payload, error) {
	r := host.Open(source)
	own := r.Optional("sessionID")
	p := &payload{Event: event.Event{
		Host: Name, Name: cmp.Or(r.Required("event"), beforeCall), Session: cmp.Or(r.Optional("rootID"), own),
		AgentType: r.Optional("agent"), StartedBy: r.Optional("startedBy"), Cwd: r.Optional("directory"), Project: r.Optional("directory"),
		CallID: r.Optional("callID"), Firing: r.Optional("callID"),
		Unattended: true, // a plugin cannot put a question
	}}
	if own != p.Session {
		p.AgentID, p.AgentType = own, cmp.Or(p.AgentType, "unknown")
	}
	switch p.Name {
	case beforeCall:
		p.Kind = event.PreTool
		in := r.In("args")
		host.SetCall(&p.Event, call(r, in), in, jsontree.Value{})
	case afterCall:
		p.Kind = event.PostTool
		p.readResult(r)
	case message:
		p.readMessage(r)
	case sessionStart:
		p.Kind, p.Origin = event.SessionStart, host.Origin(r)
	case sessionEnd:
		p.Kind = event.SessionEnd
	default:
		host.RefuseUnknownCall(&p.Event, r)
	}
	return &host.Payload{Event: p.Event, Reply: p.reply}, r.Err()
}

func (p *payload) readResult(r host.Reader) {
	texts := r.Strings("texts")
	if r.Get("earlier").IsTrue() { // it failed before the session was resumed, and only its text is new to this process
		p.Tool = "earlier error"
	} else {
		in := r.In("args").Decoded()
		made := call(r, in)
		host.SetCall(&p.Event, made, in, jsontree.Value{})
		if made.Echoes && !r.Get("failed").IsTrue() {
			return
		}
	}
	for _, text := range texts {
		p.Result = append(p.Result, event.Field{Key: "text", Text: text})
	}
	switch {
	case texts == nil:
	case p.Tool == "Read":
		if shown, file, ok := readListing(texts[0]); ok && !r.Get("failed").IsTrue() {
			p.listing, p.Result[0] = &shown, event.Field{Key: "content", Text: file}
		}
	case p.Tool == "Agent":
		reply, started := replyIn(texts[0])
		if !started {
			p.Kind = event.ToolFailed
			return
		}
		reply.Call, reply.Type = p.CallID, r.In("args").Optional("subagent_type")
		p.Replies = []event.Reply{reply}
	}
}

// replyIn reads OpenCode's news of a subagent. Its id comes before any word of its own.
func replyIn(text string) (reply event.Reply, found bool) {
	if rest, failed := strings.CutPrefix(strings.TrimPrefix(text, "Error: "), "Subagent failed (task_id: "); failed {
		reply.Agent, _, _ = strings.Cut(rest, ")")
		reply.Text = text
		return reply, true
	}
	first, rest, _ := strings.Cut(text, "\n")
	attributes, found := strings.CutPrefix(first, `<task id="`)
	reply.Agent, attributes, _ = strings.Cut(attributes, `"`)
	reply.Pending, reply.Text = attributes == ` state="running">`, text
	if _, result, has := strings.Cut(rest, "<task_result>\n"); has && attributes == ` state="completed">` {
		reply.Text = strings.TrimSuffix(result, "\n</task_result>\n</task>")
	}
	return reply, found
}

// readMessage tells a person's prompt from a subagent's task, and from the news of one that ran in the background.
func (p *payload) readMessage(r host.Reader) {
	p.Kind = event.Prompt
	prompt, news := r.Optional("prompt"), r.Strings("texts")
	switch {
	case news != nil:
		reply, _ := replyIn(news[0])
		p.Input, p.Replies, p.Result = news[0], []event.Reply{reply}, []event.Field{{Key: "text", Text: reply.Text}}
	case p.AgentID != "":
		p.Kind = event.AgentStart
	default:
		host.SetPrompt(&p.Event, unquoted(prompt), true)
	}
}

// unquoted undoes the quotes that "opencode run" puts round an argument with a space, so that a prompt
// which an agent has given on the command line is recognised.
func unquoted(prompt string) string {
	inner, opens := strings.CutPrefix(prompt, `"`)
	inner, closes := strings.CutSuffix(inner, `"`)
	if !opens || !closes || strings.Contains(strings.ReplaceAll(inner, `\"`, ""), `"`) {
		return prompt
	}
	return strings.ReplaceAll(inner, `\"`, `"`)
}

func (p *payload) reply(outcome event.Outcome) (stdout, stderr []byte, exit int) {
	var out jsontree.Writer
	stopsCall := p.Kind == event.PreTool && outcome.Verdict != event.Allow
	switch {
	case stopsCall, p.Kind == event.Prompt && outcome.Verdict == event.Deny:
		out.String("decision", "deny")
		out.String("reason", host.Reason(outcome))
	case p.Kind == event.PostTool && outcome.Result != nil:
		texts := slices.Clone(outcome.Result)
		if p.listing != nil {
			texts[0] = p.listing.around(texts[0])
		}
		out.Raw("texts", jsonStrings(texts))
	}
	out.String("notice", outcome.Notice)
	out.String("systemMessage", strings.Join(outcome.Warnings, "\n"))
	return host.Finish(out, stopsCall, host.Reason(outcome))
}

func jsonStrings(texts []string) []byte {
	list := []byte{'['}
	for _, text := range texts {
		list = append(jsontree.AppendString(list, text), ',')
	}
	return append(list[:len(list)-1], ']')
}
