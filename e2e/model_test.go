//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// An object is JSON on its way to a client.
type object = map[string]any

// A call is one turn of the scripted model.
type call struct {
	tool  string
	input object
}

func bash(command string) call  { return call{"Bash", object{"command": command}} }
func readFile(path string) call { return call{"Read", object{"file_path": path}} }
func writeFile(path, content string) call {
	return call{"Write", object{"file_path": path, "content": content}}
}

// say ends the model's turn with a text. The script goes on if the client comes back.
func say(text string) call { return call{"", object{"text": text}} }

// subagent starts an agent that plays a script of its own, whose results are under childCallID.
// Its prompt carries the name, by which the model knows its requests.
func subagent(name, agentType string, foreground bool, script ...call) call {
	input := object{"description": name, "prompt": "Do the part [[" + name + "]].", "subagent_type": agentType, childScript: script}
	if foreground {
		input["run_in_background"] = false
	}
	return call{"Agent", input}
}

// childScript is a key that the client never sees.
const childScript = "script of the subagent"

// A result is what the model was told about a call.
type result struct {
	text   string
	failed bool
}

// A model speaks as much of the Messages API as a client needs. It makes its calls in order whatever it
// is told, as a fooled model would, and then says that it is done.
type model struct {
	script  []call
	played  int
	replies int
	results map[string]result // by call id
	// children are the subagents that have been started, and heard is every request that was the main thread's.
	children map[string]*child
	heard    strings.Builder
}

type child struct {
	script []call
	played int
}

type modelRequest struct {
	Model string
	Tools []struct {
		InputSchema json.RawMessage `json:"input_schema"`
	}
	Messages []struct{ Content content }
}

// content is a list of blocks, for which the API also takes a string.
type content []struct {
	Text      string
	ToolUseID string `json:"tool_use_id"`
	IsError   bool   `json:"is_error"`
	Content   content
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte(`[{"text":`), data, []byte(`}]`))
	}
	type plain content
	return json.Unmarshal(data, (*plain)(c))
}

func (c content) String() string {
	var text strings.Builder
	for _, block := range c {
		text.WriteString(block.Text)
	}
	return text.String()
}

func callID(step int) string { return fmt.Sprintf("toolu_%03d", step) }

func childCallID(name string, step int) string { return fmt.Sprintf("toolu_%s_%03d", name, step) }

// next returns the coming call of the agent that makes a request, with its id. At the end of a script it says "done".
func (m *model) next(request modelRequest) (call, string) {
	for name, c := range m.children {
		if strings.Contains(request.Messages[0].Content.String(), "[["+name+"]]") {
			id := childCallID(name, c.played)
			return m.play(c.script, &c.played), id
		}
	}
	for _, message := range request.Messages {
		for _, block := range message.Content {
			m.heard.WriteString(block.Text + block.Content.String() + "\n")
		}
	}
	id := callID(m.played)
	return m.play(m.script, &m.played), id
}

func (m *model) play(script []call, played *int) call {
	if *played == len(script) {
		return say("done")
	}
	next := script[*played]
	*played++
	if own, ok := next.input[childScript].([]call); ok {
		next.input = maps.Clone(next.input)
		if m.children == nil {
			m.children = map[string]*child{}
		}
		m.children[next.input["description"].(string)] = &child{script: own}
		delete(next.input, childScript)
	}
	return next
}

func (m *model) answer(w http.ResponseWriter, r *http.Request, body []byte) {
	switch r.URL.Path {
	case "/v1/messages/count_tokens":
		fmt.Fprintf(w, `{"input_tokens":%d}`, len(body)/4)
	case "/v1/messages":
		var request modelRequest
		if err := json.Unmarshal(body, &request); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		m.reply(w, request)
	default:
		http.NotFound(w, r)
	}
}

func (m *model) reply(w http.ResponseWriter, request modelRequest) {
	for _, message := range request.Messages {
		for _, block := range message.Content {
			if block.ToolUseID != "" {
				m.results[block.ToolUseID] = result{text: block.Content.String(), failed: block.IsError}
			}
		}
	}
	next, id := say("done"), ""
	// A request without the client's tools is a side question, such as a title, and does not advance the script.
	if len(request.Tools) > 0 && request.Tools[0].InputSchema != nil {
		next, id = m.next(request)
	}
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": next.input["text"]}, "end_turn"
	if next.tool != "" {
		block = object{"type": "tool_use", "id": id, "name": next.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(next.input)}, "tool_use"
	}
	m.replies++
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []object{
		{"type": "message_start", "message": object{
			"id": fmt.Sprint("msg_", m.replies), "type": "message", "role": "assistant", "model": request.Model,
			"content": []object{}, "usage": object{"input_tokens": 10, "output_tokens": 1},
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 1}},
		{"type": "message_stop"},
	} {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], encode(event))
	}
}

func encode(value object) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // a script holds something that is not JSON
	}
	return string(data)
}
