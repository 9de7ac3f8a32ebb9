package guard

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// An actor is the main thread or a subagent of a machine's session. Each of its calls has an id of its own.
type actor struct {
	*machine
	id, agentType string
}

var callCount atomic.Int64

func newActor(t *testing.T) actor { return actor{machine: newMachine(t)} }

func (a actor) event(name string, fields object) reply {
	a.t.Helper()
	all := object{"transcript_path": a.transcript()}
	maps.Copy(all, fields)
	if a.id != "" {
		all["agent_id"], all["agent_type"] = a.id, a.agentType
	}
	return a.hook(a.payload(name, all))
}

func (a actor) transcript() string {
	return a.places.Home + "/.claude/projects/p/" + a.session + ".jsonl"
}

// A step is a tool with its input, and what it would return.
type step struct {
	tool   string
	input  object
	result any
}

func shell(command string, stdout ...string) step {
	return step{"Bash", object{"command": command}, object{"stdout": strings.Join(stdout, "\n"), "stderr": ""}}
}

func page(url, text string) step { return step{"WebFetch", object{"url": url}, object{"result": text}} }

// served is a call of an MCP tool, named as "server tool".
func served(name string, input object, text string) step {
	return step{"mcp__" + strings.Replace(name, " ", "__", 1), input, []object{{"type": "text", "text": text}}}
}

func (a actor) reading(file, text string) step {
	return step{"Read", object{"file_path": a.path(file)}, object{"type": "text", "file": object{"content": text}}}
}

func (a actor) writing(file, text string) step {
	return step{"Write", object{"file_path": a.path(file), "content": text}, object{}}
}

func spawning(agentType string) step {
	return step{"Agent", object{"subagent_type": agentType, "prompt": "Do your part.", "run_in_background": false}, nil}
}

func (s step) fields() object {
	return object{"tool_name": s.tool, "tool_input": s.input, "tool_use_id": fmt.Sprint("call-", callCount.Add(1))}
}

// try announces a call that then does not run.
func (a actor) try(s step) reply { return a.event("PreToolUse", s.fields()) }

// do makes calls to which the user says yes if asked. It returns how the guard ruled on the last.
func (a actor) do(steps ...step) (before reply) {
	a.t.Helper()
	for _, s := range steps {
		fields := s.fields()
		before = a.event("PreToolUse", fields)
		require.NotEqual(a.t, "deny", before.verdict(), before.stderr)
		fields["tool_response"] = s.result
		a.event("PostToolUse", fields)
	}
	return before
}

// ruling is "allow", or the verdict with its rules.
func (r reply) ruling() string {
	words := []string{r.verdict()}
	for _, found := range regexp.MustCompile(`(?m)^\[([a-z.-]+)\]`).FindAllStringSubmatch(r.Specific.Reason, -1) {
		words = append(words, found[1])
	}
	return strings.Join(words, " ")
}

func (a actor) rules(want string, s step) reply {
	a.t.Helper()
	r := a.try(s)
	if r.ruling() != want {
		a.t.Errorf("%s %v: want %q, got %q\n%s", s.tool, s.input, want, r.ruling(), r.Specific.Reason)
	}
	return r
}

// A child is a running subagent, with the call that started it.
type child struct {
	actor
	parent actor
	call   object
	brief  string
}

func (a actor) start(agentType string) child {
	a.t.Helper()
	c := child{actor: actor{a.machine, fmt.Sprintf("a%016x", callCount.Add(1)), agentType}, parent: a, call: spawning(agentType).fields()}
	r := a.event("PreToolUse", c.call)
	require.Equal(a.t, "allow", r.verdict(), r.stderr)
	c.brief = c.event("SubagentStart", nil).Specific.Context
	return c
}

func (c child) stop(text string) reply {
	return c.event("SubagentStop", object{"last_assistant_message": text})
}

// returns hands a reply to the parent as the result of its call.
func (c child) returns(text string) reply {
	c.call["tool_response"] = object{"status": "completed", "agentId": c.id, "agentType": c.agentType, "content": []object{{"type": "text", "text": text}}}
	return c.parent.event("PostToolUse", c.call)
}

// notifies hands it over as a background agent does.
func (c child) notifies(text string) reply {
	return c.parent.event("UserPromptSubmit", object{"prompt": fmt.Sprintf(
		"<task-notification>\n<task-id>%s</task-id>\n<tool-use-id>%s</tool-use-id>\n<result>%s</result>\n</task-notification>", c.id, c.call["tool_use_id"], text)})
}

func (c child) finish(text string) reply {
	c.stop(text)
	return c.returns(text)
}
