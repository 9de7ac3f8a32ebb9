package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	agentguard "agent-guard"
	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/guard"
	"agent-guard/internal/mcp"
	"agent-guard/internal/session/query"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
)

type object = map[string]any

// A host plays Claude Code's part in a throw-away home: it runs the hook's pipeline, and calls the server over MCP.
type host struct {
	world.Real
	t             *testing.T
	home, project string
	session       string
	// server and scope are the name of the server that is called, and whose settings have it.
	server, scope string
	// shift moves the clock of the hook and the server.
	shift   time.Duration
	hooks   *guard.Rehearsal
	answers *mcp.Server
	client  *sdk.ClientSession
	types   map[string]string
	calls   int
}

func (h *host) Now() time.Time { return time.Now().Add(h.shift) }

func newHost(t *testing.T, policy string) *host {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	h := &host{t: t, home: home, project: filepath.Join(home, "project"), session: "session-1", server: query.Server, scope: "user", types: map[string]string{}}
	for name, value := range map[string]string{
		"HOME": home, "CLAUDE_PROJECT_DIR": h.project, "XDG_CONFIG_HOME": "", "XDG_STATE_HOME": home, "CLAUDE_CONFIG_DIR": "",
		"CLAUDE_CODE_SESSION_ATTENDED": "1", "CLAUDE_CODE_ENTRYPOINT": "sdk-cli",
	} {
		t.Setenv(name, value)
	}
	h.write("../.config/agent-guard/denylist.toml", policy)
	h.write("../.claude.json", h.encode(object{"mcpServers": object{query.Server: object{"type": "stdio", "command": h.Executable(), "args": []string{"mcp"}}}}))
	h.write("listing.json", `{"type":"object","additionalProperties":false,"properties":{"price":{"type":"number"},"note":{"type":"string"}}}`)
	h.hooks, err = guard.NewRehearsal()
	require.NoError(t, err)
	t.Cleanup(func() { _ = h.hooks.Close() })
	where, err := places.Find(os.Getenv)
	require.NoError(t, err)
	require.NoError(t, os.Symlink(h.hooks.State().Root(), where.State))
	require.NoError(t, query.Want(state.At(where.State), h.Now()))

	h.answers = &mcp.Server{World: h, Places: where, Check: agentguard.Check}
	serverEnd, clientEnd := sdk.NewInMemoryTransports()
	_, err = newServer(h.answers).Connect(t.Context(), serverEnd, nil)
	require.NoError(t, err)
	h.client, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), clientEnd, nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = h.client.Close() })
	return h
}

// write takes a name that is relative to the project.
func (h *host) write(name, content string) {
	name = filepath.Join(h.project, name)
	require.NoError(h.t, os.MkdirAll(filepath.Dir(name), 0o700))
	require.NoError(h.t, os.WriteFile(name, []byte(content), 0o600))
}

func (h *host) encode(value any) string {
	data, err := json.Marshal(value)
	require.NoError(h.t, err)
	return string(data)
}

func (h *host) nextID() string {
	h.calls++
	return fmt.Sprint("call-", h.calls)
}

// hook sends an event of an agent, or of "main".
func (h *host) hook(agent, name string, fields object) event.Outcome {
	h.t.Helper()
	payload := object{"hook_event_name": name, "session_id": h.session, "cwd": h.project, "transcript_path": filepath.Join(h.home, h.session+".jsonl")}
	maps.Copy(payload, fields)
	if agent != "main" {
		payload["agent_id"], payload["agent_type"] = agent, h.types[agent]
	}
	ev, err := guard.ReadPayload("claude", strings.NewReader(h.encode(payload)))
	require.NoError(h.t, err)
	outcome, err := h.hooks.Handle(ev, h.Now())
	require.NoError(h.t, err)
	return outcome
}

func (h *host) use(agent, tool string, input object, response any) {
	h.t.Helper()
	call := object{"tool_name": tool, "tool_input": input, "tool_use_id": h.nextID()}
	h.hook(agent, "PreToolUse", call)
	call["tool_response"] = response
	h.hook(agent, "PostToolUse", call)
}

func (h *host) run(agent, command string) {
	h.use(agent, "Bash", object{"command": command}, object{"stdout": ""})
}

func (h *host) browse(agent string) {
	h.use(agent, "WebFetch", object{"url": "https://github.com/other/thing"}, object{"result": "A page."})
}

// start starts a subagent in the foreground, and returns what makes it reply.
func (h *host) start(parent, id, agentType string) (finish func(reply string)) {
	h.t.Helper()
	h.types[id] = agentType
	call := object{"tool_name": "Agent", "tool_use_id": "start-" + id, "tool_input": object{"subagent_type": agentType, "prompt": "INPUT-OF-" + id, "run_in_background": false}}
	outcome := h.hook(parent, "PreToolUse", call)
	require.Equal(h.t, event.Allow, outcome.Verdict, outcome.Reason)
	h.hook(id, "SubagentStart", nil)
	return func(reply string) {
		h.hook(id, "SubagentStop", object{"last_assistant_message": reply})
		call["tool_response"] = object{
			"status": "completed", "agentId": id, "agentType": agentType, "prompt": "INPUT-OF-" + id, "content": []object{{"type": "text", "text": reply}},
			"usage": object{"input_tokens": 10, "cache_read_input_tokens": 30},
		}
		h.hook(parent, "PostToolUse", call)
	}
}

type named struct{ ID, Type string }

type marked struct {
	Source, Trust string
	Passes        []string
}

// A reply has the members of every tool's that a test looks at.
type reply struct {
	marked
	text  string
	Error struct{ Code, Limit, Message string }
	Next  string `json:"next_cursor"`
	Cut   []struct{ Limit, Message string }

	Caller                        named
	Parent                        *named
	Ancestors, Siblings, Children []named
	Outputs                       []struct {
		marked
		Text string
		Cut  *struct{ Message string }
	}
	Events []struct {
		ID, Type, Summary string
		Agent             named
	}
	Labels          []struct{ Name string }
	Denied, Rules   []string
	Allowed         bool
	Prompt, Verdict string
}

func (r reply) cuts() (limits []string) {
	for _, cut := range r.Cut {
		limits = append(limits, cut.Limit)
	}
	return limits
}

func (r reply) texts() (texts []string) {
	for _, output := range r.Outputs {
		texts = append(texts, output.Text)
	}
	return texts
}

func (h *host) toolCall(id, tool string, input object) object {
	if input == nil {
		input = object{}
	}
	return object{"tool_name": "mcp__" + h.server + "__" + tool, "tool_input": input, "tool_use_id": id, "mcp_server": object{"name": h.server, "source": h.scope}}
}

// ask makes a call as the host does, between two hooks.
func (h *host) ask(agent, tool string, input object) reply {
	h.t.Helper()
	id := h.nextID()
	call := h.toolCall(id, tool, input)
	outcome := h.hook(agent, "PreToolUse", call)
	require.Equal(h.t, event.Allow, outcome.Verdict, outcome.Reason)
	r := h.call(id, tool, input)
	name := "PostToolUseFailure"
	call["error"] = r.text
	if r.Error.Code == "" {
		name, call["tool_response"] = "PostToolUse", []object{{"type": "text", "text": r.text}}
	}
	require.Nil(h.t, h.hook(agent, name, call).Result, "the hook has had to redact %s", r.text)
	return r
}

// call goes to the server alone.
func (h *host) call(id, tool string, input object) reply {
	h.t.Helper()
	result, err := h.client.CallTool(h.t.Context(), &sdk.CallToolParams{Meta: sdk.Meta{callKey: id}, Name: tool, Arguments: input})
	require.NoError(h.t, err)
	require.Len(h.t, result.Content, 1)
	r := reply{text: result.Content[0].(*sdk.TextContent).Text}
	require.NoError(h.t, json.Unmarshal([]byte(r.text), &r), r.text)
	require.Equal(h.t, r.Error.Code != "", result.IsError, r.text)
	require.True(h.t, result.IsError || r.Source != "" && r.Trust != "", r.text)
	return r
}

func (h *host) labelsOf(agent string) (names []string) {
	h.t.Helper()
	r := h.ask(agent, query.State, object{"properties": []string{"labels"}})
	require.NotNil(h.t, r.Labels, r.text)
	for _, label := range r.Labels {
		names = append(names, label.Name)
	}
	return names
}

func (h *host) queries() (all []audit.Record) {
	for record, err := range audit.Read(h.t.Context(), h.hooks.State(), audit.Filter{Events: []string{"Query"}}) {
		require.NoError(h.t, err)
		all = append(all, record)
	}
	return all
}

// state returns the content of every file in the state folder.
func (h *host) state() string {
	var all strings.Builder
	require.NoError(h.t, filepath.WalkDir(h.hooks.State().Root(), func(name string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(name)
		all.Write(data)
		return err
	}))
	return all.String()
}

// touchTickets dates the hook's notes by the shifted clock.
func (h *host) touchTickets() error {
	names, err := filepath.Glob(filepath.Join(h.hooks.State().Root(), "queries", "*"))
	for _, name := range names {
		err = errors.Join(err, os.Chtimes(name, h.Now(), h.Now()))
	}
	return err
}

func (h *host) lastValueIn(file string) string {
	data, err := os.ReadFile(file)
	require.NoError(h.t, err)
	text := strings.TrimSpace(string(data))
	return text[strings.LastIndexByte(text, '=')+1:]
}
