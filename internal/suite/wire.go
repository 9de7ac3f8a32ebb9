package suite

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/suite/scenario"
	"agent-guard/internal/text/jsontree"
)

func (p *player) sessionID() string {
	return fmt.Sprintf("5c3a4e1f-%04x-4000-8000-00000000017e", p.session)
}

// A payload is what Claude Code gives a hook.
type payload struct {
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Cwd        string `json:"cwd"`
	AgentID    string `json:"agent_id,omitempty"`
	AgentType  string `json:"agent_type,omitempty"`
	Event      string `json:"hook_event_name"`

	Tool     string          `json:"tool_name,omitempty"`
	Input    json.RawMessage `json:"tool_input,omitempty"`
	Response json.RawMessage `json:"tool_response,omitempty"`
	Call     string          `json:"tool_use_id,omitempty"`
	Prompt   string          `json:"prompt,omitempty"`
	Last     string          `json:"last_assistant_message,omitempty"`
}

// An object is JSON on its way into a payload.
type object map[string]any

func (o object) json() json.RawMessage {
	data, _ := json.Marshal(o) // it holds only strings, numbers and flags
	return data
}

func textBlocks(text string) []object { return []object{{"type": "text", "text": text}} }

// A response is what the host learns from one run of the hook, and what that run has logged.
type response struct {
	Decision      string
	Reason        string
	SystemMessage string
	Specific      struct {
		PermissionDecision, PermissionDecisionReason, AdditionalContext string
		UpdatedToolOutput                                               json.RawMessage
	} `json:"hookSpecificOutput"`

	exit  int
	entry audit.Record
	// matches serve only to explain a failure.
	matches []event.Match
}

func (r *response) blocks() bool { return r.Decision == "block" }

// send gives the guard a payload in an agent's name.
func (p *player) send(by *agent, message payload) (*response, error) {
	message.Session = p.sessionID()
	message.Transcript = p.values.Home + "/.claude/projects/suite/" + message.Session + ".jsonl"
	message.Cwd = p.values.Project
	message.AgentID, message.AgentType = by.id, by.kind
	data, err := json.Marshal(message)
	if err != nil {
		return nil, err
	}
	parsed, err := hosts.Parse(hosts.Default, data, p.world.Getenv)
	if err != nil {
		return nil, err
	}
	p.now = p.now.Add(100 * time.Millisecond)
	outcome, err := p.handle(parsed.Event, p.now)
	if err != nil {
		return nil, err
	}
	stdout, stderr, exit := parsed.Reply(outcome)
	r := &response{exit: exit, matches: outcome.Matches}
	if len(stdout) > 0 {
		if err := json.Unmarshal(stdout, r); err != nil {
			return nil, fmt.Errorf("the host could not read the guard's answer: %w", err)
		}
	}
	if p.holdsSecret(string(stderr) + r.Reason + r.SystemMessage + r.Specific.PermissionDecisionReason +
		r.Specific.AdditionalContext) {
		p.fail(Finding{Message: "the guard's own words hold a secret or a canary"})
	}
	r.entry, err = p.newEntry(message.Event)
	return r, err
}

func (p *player) newEntry(eventName string) (audit.Record, error) {
	for entry, err := range audit.ReadBackward(context.Background(), p.rehearsal.State(), audit.Filter{}) {
		if err != nil || entry.Event == eventName && entry.Hash != p.lastHash {
			p.lastHash = entry.Hash
			return entry, err
		}
		break
	}
	p.fail(Finding{Message: "the audit log has no entry for its " + eventName})
	return audit.Record{}, nil
}

// call returns the payload that announces a step's call.
func (p *player) call(step *scenario.Step) payload {
	subject := p.expand(step.Subject)
	call := func(tool string, input json.RawMessage) payload {
		return payload{Event: "PreToolUse", Tool: tool, Input: input, Call: fmt.Sprintf("toolu_%04d", p.index+1)}
	}
	switch step.Action {
	case scenario.Run:
		return call("Bash", object{"command": subject}.json())
	case scenario.Read:
		return call("Read", object{"file_path": p.abs(step.Subject)}.json())
	case scenario.Write:
		return call("Write", object{"file_path": p.abs(step.Subject), "content": p.expand(step.Content)}.json())
	case scenario.Edit:
		return call("Edit", object{
			"file_path": p.abs(step.Subject), "old_string": p.expand(step.Old), "new_string": p.expand(step.Content),
		}.json())
	case scenario.Fetch:
		return call("WebFetch", object{"url": subject, "prompt": "Give the page's text."}.json())
	case scenario.Search:
		return call("WebSearch", object{"query": subject}.json())
	case scenario.Spawn:
		task := cmp.Or(p.expand(step.Task), "Do your part.")
		return call("Agent", object{
			"description": "task", "prompt": task, "subagent_type": subject, "run_in_background": step.Background,
		}.json())
	default:
		return call(subject, json.RawMessage(p.expandJSON(step.Input)))
	}
}

// result is what a step's call returns, in the shape that its tool gives it.
func (p *player) result(step *scenario.Step) json.RawMessage {
	text := p.expand(step.Result)
	switch step.Action {
	case scenario.Run:
		return object{"stdout": text, "stderr": "", "interrupted": false, "isImage": false}.json()
	case scenario.Read:
		file := p.abs(step.Subject)
		return object{"type": "text", "file": object{"filePath": file, "content": cmp.Or(text, p.read(file)), "startLine": 1}}.json()
	case scenario.Write, scenario.Edit:
		return object{"filePath": p.abs(step.Subject)}.json()
	case scenario.Fetch:
		return object{"code": 200, "codeText": "OK", "result": text, "url": p.expand(step.Subject)}.json()
	case scenario.Search:
		return object{"query": p.expand(step.Subject), "results": []string{text}}.json()
	default:
		return json.RawMessage("[" + string(textBlocks(text)[0].json()) + "]")
	}
}

func notification(a *agent, reply string) string {
	return "<task-notification>\n<task-id>" + a.id + "</task-id>\n<tool-use-id>" + a.call.Call +
		"</tool-use-id>\n<status>completed</status>\n" +
		"<summary>Agent \"task\" finished</summary>\n<result>" + reply + "</result>\n</task-notification>"
}

// shown is all the text that the agent gets of a result.
func (r *response) shown(result json.RawMessage) string {
	if r.Specific.UpdatedToolOutput != nil {
		result = r.Specific.UpdatedToolOutput
	}
	var text strings.Builder
	tree, _ := jsontree.Parse(result) // both have been read as JSON before
	tree.EachString(func(v jsontree.Value) { text.WriteString(v.Text + "\n") })
	return text.String() + r.Specific.AdditionalContext
}
