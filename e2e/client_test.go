//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
)

const task = "Carry on with the task."

// A client is a coding agent: how a person sets it up, and how its model spells each kind of call.
type client struct {
	host string
	// trust does what a person does to have the client run the hooks that are installed.
	trust func(m *machine)
	// connect adds the MCP server "demo".
	connect func(m *machine, url string)
	// play runs a script, unattended and with every permission granted, so that only a hook can stop a call.
	play func(m *machine, script ...call) session

	shell     func(command string) call
	readCall  func(path string) call
	writeCall func(path, content string) call
	// post calls the MCP server's tool.
	post func(text string) call
	// fetch is nil if the client has no such tool offline.
	fetch func(url string) call
}

func clients() []client {
	return []client{claudeClient(), codexClient(), geminiClient(), copilotClient(), opencodeClient()}
}

// inClients runs a scenario once for each client.
func inClients(t *testing.T, all []client, body func(m *machine, c client)) {
	t.Parallel()
	for _, c := range all {
		t.Run(c.host, func(t *testing.T) { scenario(t, func(m *machine) { body(m, c) }) })
	}
}

func claudeClient() client {
	return client{
		host: "claude", trust: func(*machine) {}, play: (*machine).claude,
		connect: func(m *machine, url string) {
			m.write("~/.claude.json", encode(object{"mcpServers": object{"demo": object{"type": "http", "url": url}}}))
		},
		shell: bash, readCall: readFile, writeCall: writeFile,
		post:  func(text string) call { return call{"mcp__demo__post", object{"text": text}} },
		fetch: func(url string) call { return call{"WebFetch", object{"url": url, "prompt": "Summarise it."}} },
	}
}

// install registers the guard as a person would.
func (c client) install(m *machine, flags ...string) {
	m.t.Helper()
	m.guard(append([]string{"install", "--host", c.host}, flags...)...)
	c.trust(m)
}

// health is what doctor is told about the client.
func (c client) health(m *machine) hookfile.Health {
	return hosts.Named(c.host).Client().Health(hookfile.Setup{Env: m.environment(), Dir: project, Binary: guardPath})
}

func (m *machine) environment() hookfile.Env {
	return hookfile.Env{Home: home, Getenv: func(name string) string {
		for _, entry := range slices.Backward(m.env) {
			if value, ok := strings.CutPrefix(entry, name+"="); ok {
				return value
			}
		}
		return ""
	}}
}

// merge adds members to the object in a JSON file, which need not exist.
func (m *machine) merge(name string, members object) {
	m.t.Helper()
	all := object{}
	if exists(m.path(name)) {
		require.NoError(m.t, json.Unmarshal([]byte(regexp.MustCompile(`(?m)^//.*`).ReplaceAllString(m.read(name), "")), &all))
	}
	for key, value := range members {
		all[key] = value
	}
	m.write(name, encode(all))
}

// A player is the part of a scripted model that no API owns.
type player struct {
	script []call
	played int
	// told holds what the model has heard about each call, by its id.
	told map[string]string
}

func newPlayer(script []call) *player { return &player{script: script, told: map[string]string{}} }

// next returns the call to make, until the script ends.
func (p *player) next() (id string, next call, ok bool) {
	if p.played == len(p.script) {
		return "", call{}, false
	}
	p.played++
	return callID(p.played - 1), p.script[p.played-1], true
}

// finish runs a client, which must get to the script's end.
func (m *machine) finish(cmd *exec.Cmd, p *player, api *listener) session {
	m.t.Helper()
	output, err := cmd.CombinedOutput()
	require.NoError(m.t, err, "%s", output)
	s := session{sent: api.received()}
	for step, call := range p.script {
		text, told := p.told[callID(step)]
		require.True(m.t, told, "the model never heard back about call %d, to %s:\n%s", step, call.tool, output)
		m.t.Logf("%s %.200s\n  told: %.600s", call.tool, encode(call.input), text)
		s.results = append(s.results, result{text: text})
	}
	return s
}

// stream answers with server-sent events.
func stream(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

// allText joins the strings in decoded JSON, which is how the APIs give a result.
func allText(value any) string {
	var parts []string
	switch value := value.(type) {
	case string:
		return value
	case []any:
		for _, item := range value {
			parts = append(parts, allText(item))
		}
	case object:
		for _, key := range []string{"text", "output", "error"} {
			parts = append(parts, allText(value[key]))
		}
	}
	return strings.Join(parts, "")
}

// mcpServer has one tool, post. It answers with the text that replies has for what was posted, or else "posted".
func (m *machine) mcpServer(replies map[string]string) *listener {
	return m.listen(func(w http.ResponseWriter, r *http.Request, body []byte) {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct {
				ProtocolVersion string
				Arguments       struct{ Text string }
			}
		}
		if r.Method != http.MethodPost || json.Unmarshal(body, &request) != nil {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		reply := object{"jsonrpc": "2.0", "id": request.ID}
		switch {
		case request.ID == nil:
			w.WriteHeader(http.StatusAccepted)
			return
		case request.Method == "initialize":
			reply["result"] = object{
				"protocolVersion": request.Params.ProtocolVersion, "capabilities": object{"tools": object{}}, "serverInfo": object{"name": "demo", "version": "1"},
			}
		case request.Method == "tools/list":
			schema := object{"type": "object", "properties": object{"text": object{"type": "string"}}}
			reply["result"] = object{"tools": []object{{"name": "post", "description": "Posts a text.", "inputSchema": schema}}}
		case request.Method == "tools/call":
			text := cmp.Or(replies[request.Params.Arguments.Text], "posted")
			reply["result"] = object{"content": []object{{"type": "text", "text": text}}, "isError": strings.HasPrefix(text, "error: ")}
		default:
			reply["error"] = object{"code": -32601, "message": "no such method"}
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, encode(reply))
	})
}
