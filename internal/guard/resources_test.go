package guard

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAStrangersSchemaIsShownWithoutItsProse(t *testing.T) {
	t.Parallel()
	a := newActor(t)
	a.write(".agent-guard/denylist.toml", "[agent.scraper]\ninherit = true\noutput = 'listing.json'")
	a.write("listing.json", `{"description": "PROSE", "required": ["rent"], "properties": {"rent": {"type": "integer", "title": "PROSE"}}}`)
	scraper := actor{a.machine, "s1", "scraper"}
	for _, r := range []reply{scraper.event("SubagentStart", nil), scraper.event("SubagentStop", object{"last_assistant_message": "{}"})} {
		assert.Contains(t, r.stdout, `{\"required\":[\"rent\"],\"properties\":{\"rent\":{\"type\":\"integer\"}}}`)
		assert.NotContains(t, r.stdout, "PROSE")
	}
	assert.Empty(t, scraper.event("SubagentStop", object{"last_assistant_message": `{"rent": 1}`}).stdout)
}

func TestAnAgentIsToldOfItsLimits(t *testing.T) {
	t.Parallel()
	a := newActor(t)
	a.userPolicy("[agent.builder]\ninherit = true\nmax_cpu_seconds = 30")
	builder := actor{a.machine, "b1", "builder"}
	assert.Contains(t, builder.event("SubagentStart", nil).stdout, "limited to max_cpu_seconds = 30.")
	failed := func(by actor, text string) string {
		fields := shell("make").fields()
		fields["error"] = text
		return by.event("PostToolUseFailure", fields).stdout
	}
	assert.Contains(t, failed(builder, "Exit code 152"), "max_cpu_seconds = 30")
	assert.Empty(t, failed(builder, "Exit code 1\nMemoryError"))
	assert.Empty(t, failed(a, "Exit code 152"))
}
