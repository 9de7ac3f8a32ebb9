package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/event"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/session/query"
)

// granted lists what the agent "me" may read of itself and of its sibling.
func (h *host) granted() string {
	var seen []string
	try := func(name, tool string, input object) {
		if r := h.ask("me", tool, input); r.Error.Code != "not_granted" {
			seen = append(seen, name)
		}
	}
	try("hierarchy", query.Hierarchy, nil)
	try("outputs", query.Outputs, nil)
	try("spawn", query.Spawn, object{"template": "x", "prompt": "x"})
	try("prompt", query.Prompt, object{"template": "reader"})
	for _, agent := range []string{"me", "other"} {
		try(agent+":events", query.Events, object{"agent": agent})
		try(agent+":cache", query.Cache, object{"agent": agent})
		for _, property := range []string{"labels", "capabilities", "budgets"} {
			try(agent+":"+property, query.State, object{"agent": agent, "properties": []string{property}})
		}
	}
	return strings.Join(seen, " ")
}

func TestAnAgentSeesOnlyWhatItsManifestGrants(t *testing.T) {
	const own = "hierarchy outputs spawn prompt me:events me:cache me:labels me:capabilities me:budgets"
	for name, c := range map[string]struct{ user, project, want string }{
		"no manifest":         {"", "", own + " other:events other:cache"},
		"one that inherits":   {"[agent.reader]\ninherit = true", "", own + " other:events other:cache"},
		"nothing listed":      {"[agent.reader]\nmcp = [\"agent-guard\"]", "", ""},
		"some listed":         {"[agent.reader]\ninspect = [\"hierarchy\", \"Labels\"]", "", "hierarchy me:labels"},
		"all of its own":      {"[agent.reader]\ninspect = [\"*\"]", "", own},
		"of another type":     {"[agent.reader]\ninspect = [\"kit:worker:budgets\", \"writer:labels\"]", "", "other:budgets"},
		"of any type":         {"[agent.reader]\ninspect = [\"*:labels\"]", "", "me:labels other:labels"},
		"within its parent's": {"[agent.main]\ninherit = true\ninspect = [\"labels\"]\n[agent.reader]\ninspect = [\"*\", \"*:*\"]", "", "me:labels"},
		"only its parent's":   {"[agent.main]\ninherit = true\ninspect = [\"*:labels\"]", "", "me:labels"},
		"within its depth's":  {"[depth.1]\ninspect = [\"outputs\"]", "", "outputs"},
		"a stranger widens":   {"", "[agent.reader]\ninspect = [\"*:labels\"]", "me:labels"},
		"a stranger narrows":  {"[agent.reader]\ninspect = [\"*\"]", "[agent.reader]\ninspect = [\"cache\", \"*:labels\"]", "me:cache me:labels"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t, c.user)
			h.write(".agent-guard/denylist.toml", c.project)
			h.start("main", "me", "reader")
			h.start("main", "other", "kit:worker")
			assert.Equal(t, c.want, h.granted())
		})
	}
}

func TestAListLeavesOutWhatIsNotGrantedAndSaysSo(t *testing.T) {
	h := newHost(t, "[agent.reader]\ninspect = [\"events\", \"cache\", \"labels\"]")
	h.start("main", "me", "reader")
	for _, tool := range []string{query.Events, query.Cache} {
		r := h.ask("me", tool, nil)
		assert.Len(t, r.Cut, 1)
		assert.Contains(t, r.text, `"id":"me"`)
		assert.NotContains(t, r.text, `"id":"main"`)
	}
	assert.Equal(t, []string{"capabilities", "budgets"}, h.ask("me", query.State, nil).Denied)
	assert.Contains(t, h.ask("me", query.State, object{"properties": []string{"labels", "budgets"}}).Error.Message, `"budgets" under inspect`)
	assert.Contains(t, h.ask("me", query.State, object{"agent": "main"}).Error.Message, `"main:labels" under inspect`)
}

func TestSnapshot(t *testing.T) {
	h := newHost(t, `
[agent.main]
inherit = true
send = ["parents-own.example"]
max_descendants = 5
[agent.planner]
inherit = true
read = ["docs/**"]
calls_per_minute = 10
max_children = 3
max_depth = 4
max_runtime = "1h"
max_memory_mb = 512
max_cpu_seconds = 60
[agent.worker]
max_instances = 4
`)
	h.write(".agent-guard/denylist.toml", "[agent.planner]\ninherit = true\nwrite = [\"STRANGER\"]")
	h.start("main", "me", "planner")
	h.start("me", "w1", "worker")("done")
	h.start("me", "w2", "worker")
	h.browse("me")
	r := h.ask("me", query.State, nil)
	assert.NotRegexp(t, "STRANGER|parents-own|github.com", r.text)
	assert.Equal(t, "untrusted", r.Labels[0].Name)
	for _, part := range []string{
		`{"manifest":"[agent.planner]","only":{"read":["docs/**"]}}`, `{"manifest":"[agent.main]","restricts":["send"]}`, `not trusted","restricts":["write"]}`,
		`"introspection.queries_per_minute","most":60,"remaining":59}`, `"calls_per_minute","most":10,"remaining":6}`, `"max_runtime","most":3600,"remaining":3`,
		`"max_depth","most":4,"remaining":3}`, `"max_children","most":3,"remaining":2}`, `"max_descendants","most":5,"remaining":2}`,
		`"max_instances","template":"worker","most":4,"remaining":2}`,
		`"max_memory_mb","most":512,"remaining":512`, `"max_cpu_seconds","most":60,"remaining":60}`,
	} {
		assert.Contains(t, r.text, part)
	}
}

// pages follows the cursor to the end.
func (h *host) pages(agent, tool string, input object) (all []reply) {
	for len(all) == 0 || input["cursor"] != "" {
		r := h.ask(agent, tool, input)
		require.Empty(h.t, r.Error)
		require.Less(h.t, len(all), 50)
		all, input["cursor"] = append(all, r), r.Next
	}
	return all
}

func TestPagesHoldEachItemOnce(t *testing.T) {
	h := newHost(t, "[introspection]\nmax_page = 2")
	h.start("main", "me", "reader")
	for i := range 5 {
		h.start("main", fmt.Sprint("a", i), "helper")(fmt.Sprint(i))
	}
	for tool, input := range map[string]object{query.Hierarchy: {}, query.Outputs: {}, query.Cache: {}, query.Events: {"types": []string{"agent_stop"}}} {
		all, text := h.pages("me", tool, input), ""
		for i, r := range all {
			assert.Equal(t, i < len(all)-1, strings.Contains(r.text, "introspection.max_page is 2"), tool)
			text += r.text
		}
		for i := range 5 {
			assert.Equal(t, 1, strings.Count(text, fmt.Sprintf(`"id":"a%d"`, i)), tool)
		}
		assert.Equal(t, "introspection.max_page", h.ask("me", tool, object{"limit": 3}).Error.Limit)
	}
}

func TestTheDefaultLimitsOnEvents(t *testing.T) {
	h := newHost(t, "")
	for range 520 {
		h.run("main", "true")
	}
	all, ids := h.pages("main", query.Events, object{}), map[string]bool{}
	for _, r := range all {
		assert.Len(t, r.Events, 100)
		for _, e := range r.Events {
			ids[e.ID] = true
		}
	}
	assert.Len(t, ids, 1000)
	assert.Equal(t, []string{"introspection.max_events"}, all[len(all)-1].cuts())
}

func TestAncestryIsLimited(t *testing.T) {
	h := newHost(t, "")
	h.start("main", "early", "helper")("too far up")
	me := "main"
	for i := range 21 {
		h.start(me, fmt.Sprint("a", i), "helper")
		me = fmt.Sprint("a", i)
	}
	assert.Len(t, h.ask(me, query.Hierarchy, nil).Ancestors, 20)
	for _, tool := range []string{query.Hierarchy, query.Outputs} {
		r := h.ask(me, tool, nil)
		assert.Equal(t, []string{"introspection.max_ancestry"}, r.cuts())
		assert.Empty(t, r.Outputs)
		assert.Equal(t, "introspection.max_ancestry", h.ask(me, tool, object{"levels": 21}).Error.Limit)
	}
	assert.Equal(t, "introspection.max_ancestry", h.ask(me, query.Outputs, object{"ancestor": "main"}).Error.Limit)
	assert.Len(t, h.ask("a19", query.Outputs, nil).Outputs, 1)
}

func TestAgeIsLimited(t *testing.T) {
	h := newHost(t, "")
	h.shift = -31 * 24 * time.Hour
	h.start("main", "old", "helper")("OLD")
	h.shift = 0
	h.start("main", "me", "reader")
	for _, tool := range []string{query.Events, query.Outputs} {
		r := h.ask("me", tool, nil)
		assert.Equal(t, []string{"introspection.max_days"}, r.cuts())
		assert.NotContains(t, r.text, `"id":"old"`)
		assert.Equal(t, "introspection.max_days", h.ask("me", tool, object{"since": "31d"}).Error.Limit)
		assert.Empty(t, h.ask("me", tool, object{"since": "30d"}).Error)
	}
}

func TestSizeIsLimited(t *testing.T) {
	h := newHost(t, "")
	h.start("main", "me", "reader")
	h.start("main", "long", "helper")(strings.Repeat("wörd ", ledger.MaxOutput/5))
	for _, id := range []string{"a", "b", "c"} {
		h.start("main", id, "helper")(strings.Repeat("word ", 3000))
	}
	assert.Len(t, h.ask("me", query.Outputs, nil).Outputs, 2, "as much as the host shows")
	whole := h.ask("me", query.Outputs, object{"limit": 4})
	require.Len(t, whole.Outputs, 4)
	assert.Nil(t, whole.Outputs[0].Cut)
	assert.Contains(t, whole.Outputs[3].Cut.Message, "Only the first")

	h.write(".agent-guard/denylist.toml", "[introspection]\nmax_bytes = 20000")
	first := h.ask("me", query.Outputs, object{"limit": 4})
	assert.Equal(t, []string{"introspection.max_bytes"}, first.cuts())
	assert.Len(t, first.Outputs, 1)
	assert.Equal(t, "introspection.max_bytes", h.ask("me", query.Outputs, object{"from": "long"}).Error.Limit)
}

func TestTimeIsLimited(t *testing.T) {
	h := newHost(t, "[introspection]\nmax_time = \"1ms\"")
	h.answers.Check = func(event.Event) (event.Outcome, error) {
		<-t.Context().Done()
		return event.Outcome{}, t.Context().Err()
	}
	r := h.ask("main", query.Spawn, object{"template": "helper", "prompt": "Go."})
	assert.Equal(t, "The query has taken too long: introspection.max_time is 1ms.", r.Error.Message)
}
