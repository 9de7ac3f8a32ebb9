//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/stretchr/testify/require"
)

const (
	codexProgram = programsFolder + "/codex/bin/codex"
	codexConfig  = "~/.codex/config.toml"
)

func codexClient() client {
	shell := func(command string) call {
		return call{"exec_command", object{"cmd": command, "login": false, "yield_time_ms": 30_000}}
	}
	return client{
		host: "codex", trust: trustInCodex,
		connect: func(m *machine, url string) {
			m.add(codexConfig, fmt.Sprintf("[mcp_servers.demo]\nurl = %q\nrequired = true\nstartup_timeout_sec = 60\n", url))
		},
		play:      func(m *machine, script ...call) session { return m.codex("gpt-5.5", script...) },
		shell:     shell,
		readCall:  func(path string) call { return shell("cat " + path) },
		writeCall: func(path, content string) call { return applyPatch(addFile(path, content)) },
		post:      func(text string) call { return call{"mcp__demo.post", object{"text": text}} },
	}
}

// freeform is a call of a tool that takes text, not JSON.
func freeform(tool, text string) call { return call{tool, object{"": text}} }

func applyPatch(body string) call {
	return freeform("apply_patch", "*** Begin Patch\n"+body+"*** End Patch\n")
}

func addFile(path, content string) string {
	return "*** Add File: " + path + "\n+" + strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", "\n+") + "\n"
}

// add appends to a file, which need not exist.
func (m *machine) add(name, content string) {
	m.t.Helper()
	if exists(m.path(name)) {
		content = m.read(name) + content
	}
	m.write(name, content)
}

// codexFlags point Codex at a model, and keep it from waiting for the network.
func codexFlags(url string) []string {
	return []string{
		"-c", "model_provider=mock", "-c", "check_for_update_on_startup=false", "-c", "analytics.enabled=false", "-c", "features.plugins=false",
		"-c", "approval_policy=never",
		"-c", fmt.Sprintf(`model_providers.mock={name="mock",base_url="%s/v1",env_key="MOCK_KEY",wire_api="responses"}`, url),
	}
}

func (m *machine) codex(model string, script ...call) session {
	m.t.Helper()
	p := newPlayer(script)
	api := m.listen(p.answerResponses)
	cmd := m.command(codexProgram, append(codexFlags(api.url), "exec", "--model", model, "--sandbox", "danger-full-access", task)...)
	cmd.Env = append(cmd.Env, "MOCK_KEY=dummy")
	return m.finish(cmd, p, api)
}

// trustInCodex stores what /hooks does: the hash that Codex itself works out for each hook.
func trustInCodex(m *machine) {
	m.t.Helper()
	m.add(codexConfig, fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", project))
	server := m.command(codexProgram, append(codexFlags(m.listen(nil).url), "app-server")...)
	requests, err := server.StdinPipe()
	require.NoError(m.t, err)
	replies, err := server.StdoutPipe()
	require.NoError(m.t, err)
	require.NoError(m.t, server.Start())
	fmt.Fprintln(requests, encode(object{"id": 1, "method": "initialize", "params": object{"clientInfo": object{"name": "e2e", "version": "1"}}}))
	fmt.Fprintln(requests, encode(object{"method": "initialized"}))
	fmt.Fprintln(requests, encode(object{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{project}}}))
	var reply struct {
		ID     int
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash string }
			}
		}
	}
	for lines := bufio.NewScanner(replies); reply.ID != 2; {
		require.True(m.t, lines.Scan(), "Codex did not list its hooks")
		require.NoError(m.t, json.Unmarshal(lines.Bytes(), &reply), lines.Text())
	}
	require.NoError(m.t, requests.Close())
	require.NoError(m.t, server.Wait())
	require.Len(m.t, reply.Result.Data, 1)
	for _, hook := range reply.Result.Data[0].Hooks {
		m.add(codexConfig, fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash))
	}
}

// answerResponses speaks as much of the Responses API as a client needs. A tool's namespace stands before a dot.
func (p *player) answerResponses(w http.ResponseWriter, r *http.Request, body []byte) {
	var request struct {
		Input []struct {
			CallID string `json:"call_id"`
			Output any
		}
	}
	if r.URL.Path != "/v1/responses" || json.Unmarshal(body, &request) != nil {
		http.NotFound(w, r)
		return
	}
	for _, item := range request.Input {
		if item.Output != nil {
			p.told[item.CallID] = allText(item.Output)
		}
	}
	item := object{"type": "message", "id": "msg_1", "role": "assistant", "content": []object{{"type": "output_text", "text": "done", "annotations": []object{}}}}
	if id, next, ok := p.next(); ok {
		item = object{"type": "function_call", "id": "fc_" + id, "call_id": id, "name": next.tool, "arguments": encode(next.input)}
		if namespace, name, ok := strings.Cut(next.tool, "."); ok {
			item["namespace"], item["name"] = namespace, name
		}
		if text, ok := next.input[""]; ok {
			item = object{"type": "custom_tool_call", "id": "ctc_" + id, "call_id": id, "name": next.tool, "input": text}
		}
	}
	id := fmt.Sprint("resp_", len(request.Input))
	stream(w,
		object{"type": "response.created", "response": object{"id": id, "output": []object{}}},
		object{"type": "response.output_item.done", "output_index": 0, "item": item},
		object{"type": "response.completed", "response": object{
			"id": id, "status": "completed", "output": []object{item}, "usage": object{"input_tokens": 10, "output_tokens": 1, "total_tokens": 11},
		}},
	)
}
