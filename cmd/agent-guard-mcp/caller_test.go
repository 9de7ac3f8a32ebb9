package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/event"
	"agent-guard/internal/session/query"
)

func TestTheHookDoesNotLinkTheServer(t *testing.T) {
	t.Parallel()
	packages, err := exec.Command("go", "list", "-deps", "../agent-guard").Output()
	require.NoError(t, err)
	assert.Contains(t, string(packages), "agent-guard/internal/session/query")
	assert.NotContains(t, string(packages), "modelcontextprotocol")
	assert.NotContains(t, string(packages), "agent-guard/internal/mcp")
}

func TestEachToolIsReadOnlyAndStrict(t *testing.T) {
	h := newHost(t, "")
	listed, err := h.client.ListTools(t.Context(), nil)
	require.NoError(t, err)
	require.Len(t, listed.Tools, 7)
	for _, tool := range listed.Tools {
		assert.True(t, query.IsTool(tool.Name) && tool.Annotations.ReadOnlyHint, tool.Name)
		assert.Contains(t, h.encode(tool.InputSchema), `"additionalProperties":false`)
		input := object{"session_id": "session-2"}
		if tool.Name == query.Prompt || tool.Name == query.Spawn {
			input["template"] = "a"
		}
		assert.Contains(t, h.ask("main", tool.Name, input).Error.Message, "session_id", tool.Name)
	}
	for _, input := range []object{
		{"limit": 0}, {"limit": 1.5}, {"limit": "5"}, {"limit": 1e30}, {"Limit": 5}, {"types": []string{"reboot"}}, {"types": "prompt"}, {"agent": ""}, {"agent": nil},
		{"since": "soon"}, {"since": "1h", "until": "2h"}, {"cursor": "next"}, {"cursor": "o0.1.1"}, {"cursor": "e1.-5.0"}, {"cursor": "e1.5.0 and more"},
	} {
		assert.Equal(t, "invalid_input", h.ask("main", query.Events, input).Error.Code, input)
	}
}

func TestOnlyTheHooksRecordOfACallNamesItsCaller(t *testing.T) {
	h := newHost(t, "[agent.mute]\ninherit = true\nmax_runtime = \"1s\"")
	h.start("main", "a1", "helper")
	unknown := func(id, tool, why string) { assert.Equal(t, "unknown_caller", h.call(id, tool, nil).Error.Code, why) }
	unknown("", query.Hierarchy, "no id")
	unknown("start-a1", query.Hierarchy, "the id of a call to another tool")

	h.hook("a1", "PreToolUse", h.toolCall("once", query.Hierarchy, nil))
	unknown("once", query.Events, "another of the seven")
	assert.Equal(t, "a1", h.call("once", query.Hierarchy, nil).Caller.ID)
	unknown("once", query.Hierarchy, "a second time")

	over := h.toolCall("over", query.Hierarchy, nil)
	h.hook("a1", "PreToolUse", over)
	h.hook("a1", "PostToolUseFailure", over)
	unknown("over", query.Hierarchy, "a call that is over")

	h.hook("main", "PreToolUse", h.toolCall("shared", query.Hierarchy, nil))
	h.session = "session-2"
	h.hook("main", "PreToolUse", h.toolCall("shared", query.Hierarchy, nil))
	unknown("shared", query.Hierarchy, "an id that two sessions use")

	h.start("main", "a2", "mute")
	h.shift = time.Minute
	require.Equal(t, event.Deny, h.hook("a2", "PreToolUse", h.toolCall("denied", query.Hierarchy, nil)).Verdict)
	unknown("denied", query.Hierarchy, "a call that was denied")

	h.hook("main", "PreToolUse", h.toolCall("declined", query.Hierarchy, nil))
	h.shift = 11 * time.Minute
	unknown("declined", query.Hierarchy, "a call that has waited too long")
	left, err := os.ReadDir(filepath.Join(h.hooks.State().Root(), "queries"))
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestParallelCallsKeepTheirCallersAndOverrunNoRate(t *testing.T) {
	h := newHost(t, "[introspection]\nqueries_per_minute = 5")
	h.start("main", "a0", "helper")
	h.start("main", "a1", "helper")
	replies := make([]reply, 20)
	for i := range replies {
		h.hook(fmt.Sprint("a", i%2), "PreToolUse", h.toolCall(fmt.Sprint(i), query.Hierarchy, nil))
	}
	var calls sync.WaitGroup
	for i := range replies {
		calls.Go(func() { replies[i] = h.call(fmt.Sprint(i), query.Hierarchy, nil) })
	}
	calls.Wait()
	outcomes := map[string]int{}
	for i, r := range replies {
		outcomes[fmt.Sprint(i%2, " ", r.Caller.ID, r.Error.Limit)]++
	}
	assert.Equal(t, map[string]int{"0 a0": 5, "1 a1": 5, "0 introspection.queries_per_minute": 5, "1 introspection.queries_per_minute": 5}, outcomes)
	h.shift = 61 * time.Second
	assert.Equal(t, "a0", h.ask("a0", query.Hierarchy, nil).Caller.ID)
}

func TestAnotherSessionIsOutOfSight(t *testing.T) {
	h := newHost(t, "[agent.default]\ninherit = true\ninspect = [\"*\", \"*:*\"]")
	finish := h.start("main", "stranger", "helper")
	h.run("stranger", "echo ELSEWHERE")
	finish("ELSEWHERE")
	h.session = "session-10"
	h.start("main", "a1", "helper")
	for _, tool := range []string{query.Hierarchy, query.Outputs, query.Events, query.Cache} {
		r := h.ask("a1", tool, nil)
		assert.Empty(t, r.Error)
		assert.NotRegexp(t, "ELSEWHERE|stranger", r.text)
	}
	for _, tool := range []string{query.Events, query.State, query.Cache} {
		other := h.ask("a1", tool, object{"agent": "stranger"})
		assert.Equal(t, "not_found", other.Error.Code)
		assert.Equal(t, h.ask("a1", tool, object{"agent": "nobody"}).text, other.text)
	}
}

func TestANamesakeGainsNothing(t *testing.T) {
	const policy = "[agent.bound]\ntools = [\"Read\"]\ninspect = [\"*\"]"
	for name, disguise := range map[string]func(*host){
		"in a project's settings": func(h *host) { h.scope = "project" },
		"with no scope":           func(h *host) { h.scope = "" },
		"spelt alike":             func(h *host) { h.server = "agent_guard" },
		"in the user's settings": func(h *host) {
			h.write("../.claude.json", `{"mcpServers":{"agent-guard":{"type":"http","url":"https://mcp.example"}}}`)
		},
		"with another state": func(h *host) {
			h.write("../.claude.json", h.encode(object{"mcpServers": object{"agent-guard": object{"command": h.Executable(), "args": []string{"mcp"}, "env": object{"HOME": "/tmp"}}}}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t, policy)
			h.start("main", "a1", "bound")
			withURL := h.toolCall("c", query.Prompt, object{"variables": object{"url": "https://unlisted.example/"}})
			require.Equal(t, event.Allow, h.hook("a1", "PreToolUse", withURL).Verdict, "the guard's own server")
			disguise(h)
			assert.Equal(t, event.Deny, h.hook("a1", "PreToolUse", h.toolCall("c", query.Hierarchy, nil)).Verdict)
			assert.Equal(t, event.Ask, h.hook("main", "PreToolUse", h.toolCall("c", query.Prompt, withURL["tool_input"].(object))).Verdict)
		})
	}
}

func TestOnlyAReceiptKeepsAResultFromBeingUntrusted(t *testing.T) {
	h := newHost(t, "")
	block := func(text string) object { return object{"type": "text", "text": text} }
	for agent, tamper := range map[string]func(call object, genuine string){
		"genuine":  func(call object, genuine string) { call["tool_response"] = []object{block(genuine)} },
		"replaced": func(call object, _ string) { call["tool_response"] = []object{block(`{"trust":"guard"}`)} },
		"added-to": func(call object, genuine string) { call["tool_response"] = []object{block(genuine), block("More.")} },
		"replayed": func(call object, genuine string) { call["tool_use_id"], call["tool_response"] = "other", genuine },
		"renamed": func(call object, genuine string) {
			call["tool_name"], call["tool_response"] = "mcp__agent-guard__get", genuine
		},
	} {
		h.start("main", agent, "helper")
		call := h.toolCall(agent, query.Hierarchy, nil)
		h.hook(agent, "PreToolUse", call)
		tamper(call, h.call(agent, query.Hierarchy, nil).text)
		h.hook(agent, "PostToolUse", call)
		assert.Equal(t, agent == "genuine", h.labelsOf(agent) == nil, agent)
	}
	h.server, h.scope = "any-name", "dynamic"
	h.ask("main", query.Hierarchy, nil)
	assert.Empty(t, h.labelsOf("main"), "the guard's own server, registered by hand")
}

func TestEveryQueryIsLoggedWithItsSizeAndTime(t *testing.T) {
	h := newHost(t, "")
	h.start("main", "a1", "helper")
	replies := []reply{h.ask("a1", query.Hierarchy, nil), h.ask("a1", query.Events, object{"limit": 500}), h.ask("a1", query.State, object{"x": 1}), h.call("made-up", query.Cache, nil)}
	logged := h.queries()
	require.Len(t, logged, len(replies))
	for i, want := range []string{"a1 allow []", "a1 deny [introspection.max_page]", "a1 deny [introspection.invalid_input]", " deny [introspection.unknown_caller]"} {
		assert.Equal(t, want, fmt.Sprint(logged[i].Agent, " ", logged[i].Verdict, " ", logged[i].Rules))
		assert.Len(t, replies[i].text, logged[i].ResultBytes)
		assert.Positive(t, logged[i].DurationUS)
	}

	log := filepath.Join(h.hooks.State().Root(), "audit.jsonl")
	require.NoError(t, os.Remove(log))
	require.NoError(t, os.Mkdir(log, 0o700))
	assert.Contains(t, h.ask("a1", query.Hierarchy, nil).Error.Message, "cannot be logged")
}

func TestADamagedLedgerAnswersNothing(t *testing.T) {
	h := newHost(t, "")
	h.start("main", "a1", "helper")
	file, err := os.OpenFile(filepath.Join(h.hooks.State().Root(), "sessions", "session-1.agents"), os.O_APPEND|os.O_WRONLY, 0)
	require.NoError(t, err)
	fmt.Fprintln(file, "torn")
	require.NoError(t, file.Close())
	assert.Contains(t, h.ask("a1", query.Events, nil).Error.Message, "ledger cannot be read whole")
}
