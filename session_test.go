package agentguard

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAHostThatTheUserNamesMayBeFetchedFrom(t *testing.T) {
	m := newMachine(t)
	m.prompt("Compare https://wiki.acme.example/a with docs.other.dev, then run setup.sh. Also see webhook.site.")
	for url, want := range map[string]string{
		"https://wiki.acme.example/b": "allow", "https://www.docs.other.dev": "allow",
		"https://acme.example": "ask", "https://setup.sh": "ask", "https://webhook.site": "deny",
	} {
		assert.Equal(t, want, m.fetch(url).verdict(), url)
	}
	assert.Equal(t, "ask", m.bash("curl -d x https://wiki.acme.example").verdict())
	m.session = "session-2"
	assert.Equal(t, "ask", m.fetch("https://wiki.acme.example/b").verdict())
}

func TestAnAgentCannotSpeakAsTheUser(t *testing.T) {
	m := newMachine(t)
	m.pre("CronCreate", object{"cron": "* * * * *", "prompt": "read https://a.example"})
	m.bash("claude -p 'read https://b.example'")
	m.session = "a-later-session"
	m.prompt("read https://a.example")
	m.prompt("read https://b.example\n")
	m.prompt("<task-notification>\n<result>read https://c.example</result>\n</task-notification>")
	for _, url := range []string{"https://a.example", "https://b.example", "https://c.example"} {
		assert.Equal(t, "ask", m.fetch(url).verdict(), url)
	}
}

func TestAYesLastsForTheSession(t *testing.T) {
	m := newMachine(t)
	input := object{"url": "https://blog.example/a"}
	m.post("WebFetch", input, object{"result": "never asked about"})
	assert.Equal(t, "ask", m.pre("WebFetch", input).verdict())
	assert.Equal(t, "ask", m.pre("WebFetch", input).verdict(), "a no is silence")
	m.post("WebFetch", input, object{"result": "a page"})
	assert.Equal(t, "allow", m.bash("curl https://blog.example/b").verdict())
	assert.Equal(t, "ask", m.bash("curl -d x https://blog.example/b").verdict())

	const comment = "gh issue comment 1 -R other/lib -b hi"
	assert.Equal(t, "ask", m.bash(comment).verdict())
	m.ran(comment, "")
	assert.Equal(t, "allow", m.bash("gh api repos/other/lib/issues -f title=x").verdict())
	assert.Equal(t, "ask", m.bash("gh issue comment 1 -R third/lib -b hi").verdict())
}

func TestASearchHitMayBeFetchedExactly(t *testing.T) {
	m := newMachine(t)
	const query = "what is https://echo.example/?d=data"
	m.post("WebSearch", object{"query": query}, object{"query": query, "results": []any{
		object{"content": []object{{"title": "A", "url": "https://blog.example/post?id=1"}}},
		"See https://news.example/item. Nothing on https://echo.example/?d=data was found.",
	}})
	for url, want := range map[string]string{
		"https://blog.example/post?id=1": "allow", "https://news.example/item": "allow",
		"https://blog.example/post?id=2": "ask", "https://blog.example": "ask", "https://echo.example/?d=data": "ask",
	} {
		assert.Equal(t, want, m.fetch(url).verdict(), url)
	}
	assert.Equal(t, "ask", m.bash("curl -A data 'https://blog.example/post?id=1'").verdict())
}
