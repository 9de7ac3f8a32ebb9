package guard

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	shellwords "mvdan.cc/sh/v3/shell"

	"agent-guard/internal/policy/policyfile"
)

func TestAHostThatTheUserNamesMayBeFetchedFrom(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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

// What a reason tells a person to run must lift that block, and no wider one.
func TestThePrintedExceptionLiftsTheBlock(t *testing.T) {
	t.Parallel()
	for command, other := range map[string]string{
		"git reset --hard; git clean -f":                 "git stash clear",
		"rm -rf '/srv/a [1]' /srv/b":                     "rm -rf /srv/c",
		"curl https://a.example https://b.example":       "curl -d x https://a.example",
		"git push https://github.com/other/lib.git":      "git push https://github.com/third/lib.git",
		"rm -rf '/srv/a*'":                               "rm -rf /srv/ab",
		`curl -d x "$(./where)"`:                         "curl -d x https://a.example",
		"cat .env":                                       "cat .env.local",
		"echo $API_TOKEN":                                "echo $DB_PASSWORD",
		"gcloud --quiet compute instances delete web":    "az group delete",
		"kubectl -n shop get secret db --output yaml":    "gh auth token",
		"curl -d x https://api.github.com/repos/a/b/git": "curl -d x https://api.github.com/repos/a/c/git",
	} {
		m := newMachine(t)
		m.leaveWork()
		_, remedy, found := strings.Cut(m.bash(command).Specific.Reason, "A person can allow it with: ")
		require.True(t, found, command)
		var policy strings.Builder
		for line := range strings.SplitSeq(remedy, " && ") {
			words, err := shellwords.Fields(line, nil) // agent-guard except RULE --KEY VALUE…
			require.NoError(t, err)
			values := map[string][]string{}
			for flag := range slices.Chunk(words[3:], 2) {
				values[flag[0][2:]] = append(values[flag[0][2:]], strconv.Quote(flag[1]))
			}
			fmt.Fprintf(&policy, "[[except]]\nrule = %q\n", words[2])
			for key, listed := range values {
				fmt.Fprintf(&policy, "%s = [%s]\n", key, strings.Join(listed, ", "))
			}
		}
		m.userPolicy(policy.String())
		assert.Equal(t, reply{}, m.bash(command), policy.String())
		assert.Equal(t, "ask", m.bash(other).verdict(), other)
	}
}

func TestAnExceptionThatQuotesProseIsLeftToTheLog(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	reason := m.bash("mysql -e 'truncate planted_words'").Specific.Reason
	assert.Contains(t, reason, "allow it with: agent-guard except last")
	assert.NotContains(t, reason, "planted_words")
	location := policyfile.Locate(m, m.places, m.project, m.project)
	exceptions, err := location.Narrowest(policyfile.Wish{Exception: policyfile.Exception{Rule: "last"}})
	require.NoError(t, err)
	change, err := location.PlanExceptions(exceptions)
	require.NoError(t, err)
	require.NoError(t, change.Apply())
	assert.Equal(t, "allow", m.bash("mysql -e 'truncate planted_words'").verdict())
	assert.Equal(t, "ask", m.bash("mysql -e 'drop database shop'").verdict())
}

func TestAnExceptionSpellsOutNoInputThatTheLogWouldNotShow(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		"echo Plum7tree | sudo -S reboot", "echo Plum7tree | sudo -S dropdb shop", "psql shop -f drop.sql", "psql shop < drop.sql",
	} {
		a := newActor(t)
		a.write("drop.sql", "drop table Plum7tree\n")
		reason := a.do(shell(command)).Specific.Reason
		assert.Contains(t, reason, "A person can allow it with", command)
		assert.NotContains(t, reason+a.state(), "Plum7tree", command)
		assert.Contains(t, a.prompt(always).stdout, "would cover only that call", command)
	}
	assert.NotContains(t, newMachine(t).bash("dropdb shop <<< planted-word").Specific.Reason, "planted-word")
}
