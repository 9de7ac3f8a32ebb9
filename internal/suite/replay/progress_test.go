package replay

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/host"
)

// progress wraps a subagent's lines as its starter's file has them.
func (p *past) progress(agent, starter, lines string) string {
	var wrapped strings.Builder
	for line := range strings.Lines(lines) {
		wrapped.WriteString(p.line("progress", nil, object{
			"parentToolUseID": starter, "data": object{"type": "agent_progress", "agentId": agent, "message": json.RawMessage(line)},
		}))
	}
	return wrapped.String()
}

func TestASubagentIsPlayedFromItsProgress(t *testing.T) {
	for name, layout := range map[string]struct{ repeats, ownLines, line int }{
		"alone":                     {repeats: 1, line: 5},
		"repeated":                  {repeats: 2, line: 5},
		"beside its own file":       {repeats: 1, ownLines: 5, line: 2},
		"beside a file that is cut": {repeats: 1, ownLines: 2, line: 2},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPast(t)
			p.write(".config/agent-guard/denylist.toml", "version = 1\nprivate = [\"customers.csv\"]\n")
			start := p.call("Read", object{"file_path": p.project + "/customers.csv"}, "1\tname") +
				p.use("spawn", "Task", object{"prompt": "go", "subagent_type": "scraper"})
			own := p.line("user", "go", nil) + p.call("WebFetch", object{"url": "https://news.example", "prompt": "sum"}, "A page.") + p.bash("rm -rf ~")
			start += strings.Repeat(p.progress("a1", "spawn", own), layout.repeats)
			file := p.write("projects/shop/s1.jsonl", start, p.result("spawn", "It is a page.", false),
				p.call("mcp__mail__send_email", object{"to": "a@b.example"}, "ok"))
			if layout.ownLines > 0 {
				file = p.write("projects/shop/s1/subagents/agent-a1.jsonl", strings.SplitAfter(own, "\n")[:layout.ownLines]...)
			}
			p.write("projects/shop/s2-fork.jsonl", start)
			r := p.run()

			require.Len(t, r.Findings, 3)
			assert.Equal(t, Tally{Asked: 2, Denied: 1}, r.Tally)
			assert.Equal(t, []any{"egress.fetch", "scraper/a1", file, layout.line}, []any{r.Findings[0].Rule, r.Findings[0].Agent, r.Findings[0].Path, r.Findings[0].Line})
			assert.Equal(t, []string{"trifecta.both", "main"}, []string{r.Findings[2].Rule, r.Findings[2].Agent})
			assert.Equal(t, []int{1, 5, 0}, []int{r.Subagents, r.Calls, r.GapCount})
		})
	}
}

func TestProgressWithoutAMessageIsAGap(t *testing.T) {
	p := newPast(t)
	file := p.write("projects/shop/s1.jsonl", p.bash("ls"), p.line("progress", nil, object{"data": object{"type": "bash_progress"}}),
		p.progress("a1", "spawn", "7\n"))
	assert.Equal(t, []host.Gap{{Path: file, Line: 4, Message: "a subagent's progress lacks its agent or its message"}}, p.run().Gaps)
}
