package report

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/text/printable"
	"agent-guard/rules"
)

var monday = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

func build(t *testing.T, records ...audit.Record) *Report {
	t.Helper()
	return buildFor(t, Request{Filter: audit.Filter{Since: monday}}, records...)
}

func buildFor(t *testing.T, request Request, records ...audit.Record) *Report {
	t.Helper()
	request.Now = monday.AddDate(0, 0, 7)
	report, err := Build(func(yield func(audit.Record, error) bool) {
		for n, r := range records {
			r.Hash, r.Verdict = fmt.Sprintf("%012x", n), max(r.Verdict, event.Allow)
			if r.Time.IsZero() {
				r.Time = monday.Add(time.Duration(n) * time.Hour)
			}
			yield(r, nil)
		}
	}, request)
	require.NoError(t, err)
	report.Log.Intact = true
	return report
}

func blocked(verdict event.Verdict, call string, remedies ...string) audit.Record {
	r := audit.Record{Kind: audit.PreTool, Session: "s", Call: call, Verdict: verdict, Context: audit.Context{Remedies: remedies}}
	for _, remedy := range remedies {
		r.Rules = append(r.Rules, strings.Fields(remedy)[0])
	}
	return r
}

func TestNoExceptionIsOfferedForAnAttackersHost(t *testing.T) {
	t.Parallel()
	leak := blocked(event.Deny, "1", "egress.send host collector.example")
	leak.Rules = append(leak.Rules, "canary.leak")
	for _, rule := range build(t, leak).Rules {
		assert.Empty(t, rule.Exceptions, rule.Rule)
	}
}

func TestRulesAreRankedWithAllThatTheirCallsNeed(t *testing.T) {
	t.Parallel()
	report := build(t,
		blocked(event.Ask, "1", "egress.fetch host b.example"),
		blocked(event.Ask, "2", "egress.fetch host c.example", "egress.fetch host b.example"),
		audit.Record{Kind: audit.PostTool, Session: "s", Call: "2"},
		audit.Record{Kind: audit.PostTool, Session: "other", Call: "1"},
		blocked(event.Deny, "3", "git.discard command git restore", "egress.fetch host b.example"),
		audit.Record{Kind: audit.PreTool, Agent: "a", AgentType: "scraper", WouldBe: event.Deny, Rules: []string{"git.discard"}},
		audit.Record{Kind: audit.PreTool, Excepted: []string{"git.discard"}},
	)
	assert.Equal(t, "5 calls in 2 sessions: 2 asked, 1 denied, 1 let through by observe mode, 1 under an exception.", report.headline())
	assert.Equal(t, [][]string{{"egress.fetch", "2", "1", "1", "0"}, {"git.discard", "0", "0", "1", "1"}}, report.ruleSection().rows)
	assert.Equal(t, [][]string{{"main", "4", "2", "1", "0"}, {"scraper", "1", "0", "0", "1"}}, report.agentSection().rows)
	const b, restore = "agent-guard except egress.fetch --host b.example", "agent-guard except git.discard --command 'git restore'"
	assert.Equal(t, [][]string{
		{"egress.fetch", "3", "000000000004", "1", b},
		{"", "", "", "1", "agent-guard except egress.fetch --host c.example && " + b},
		{"", "", "", "1", restore + " && " + b},
		{"git.discard", "2", "000000000005", "1", restore + " && " + b},
	}, report.exceptionSection().rows)
}

func TestACommonExceptionIsFoundAfterManyRareOnes(t *testing.T) {
	t.Parallel()
	var records []audit.Record
	for n := range 3 * maxCounted {
		records = append(records, blocked(event.Deny, "", fmt.Sprint("r host ", n)))
	}
	records = append(records, slices.Repeat([]audit.Record{blocked(event.Deny, "", "r host z")}, 9)...)
	assert.Equal(t, &Exception{"agent-guard except r --host z", 9}, build(t, records...).Rules[0].Exceptions[0])
}

func TestARefusedQueryIsNoBlockButItsRateIsAnAnomaly(t *testing.T) {
	t.Parallel()
	report := build(t, audit.Record{Event: audit.QueryEvent, Verdict: event.Deny, Rules: []string{rules.QueryRate.Name()}})
	assert.Zero(t, report.Blocks)
	assert.Empty(t, report.Rules)
	assert.Equal(t, map[string]int{"rate limit hit": 1}, report.Anomalies.ByKind)
}

func TestASpawnIsOneRowHoweverItsTypeIsSpelt(t *testing.T) {
	t.Parallel()
	report := build(t, audit.Record{Kind: audit.PreTool, Context: audit.Context{ChildType: "READER"}}, audit.Record{Kind: audit.AgentStart, AgentType: "reader"})
	assert.Equal(t, []*Spawns{{Type: "READER", Requested: 1, Started: 1}}, report.Spawns)
}

func TestSpawns(t *testing.T) {
	t.Parallel()
	request := audit.Record{Kind: audit.PreTool, Context: audit.Context{ChildType: "scraper"}}
	denied := request
	denied.Verdict = event.Deny
	of := func(kind audit.Kind, outcome string) audit.Record {
		return audit.Record{Kind: kind, Agent: "a", AgentType: "scraper", Context: audit.Context{Outcome: outcome, Depth: 2}}
	}
	report := build(t, request, request, denied, of(audit.AgentStart, "started"), of(audit.AgentStart, "refused"), of(audit.AgentStop, "retried"),
		audit.Record{Kind: audit.PostTool, Context: audit.Context{Child: "a", Outcome: "withheld"}})
	assert.Equal(t, []*Spawns{{Type: "scraper", Requested: 3, Blocked: 2, Started: 1, Retried: 1, Withheld: 1, Deepest: 2}}, report.Spawns)
}

func TestAnomalies(t *testing.T) {
	t.Parallel()
	series := func(count int, start, every time.Duration, verdict event.Verdict, agents int) (records []audit.Record) {
		for n := range count {
			records = append(records, audit.Record{Kind: audit.PreTool, Time: monday.Add(start + time.Duration(n)*every), Verdict: verdict, Agent: fmt.Sprint(n % agents)})
		}
		return records
	}
	for want, records := range map[string][]audit.Record{
		"": slices.Concat(series(59, 0, 0, event.Allow, 1), series(5000, time.Hour, 2*time.Second, event.Allow, 1), series(200, 9*time.Hour, 0, event.Allow, 8),
			series(20, 10*time.Hour, 2*time.Minute, event.Deny, 1), []audit.Record{{Kind: audit.AgentStart, Context: audit.Context{Depth: 2, ResultBytes: 499_999}}}),
		"burst of calls 301 in 2m30s;":                         series(301, 0, time.Second/2, event.Allow, 1),
		"burst of denials 5 in 4s;burst of denials 7 in 1m0s;": slices.Concat(series(5, 0, time.Second, event.Deny, 1), series(7, time.Hour, 10*time.Second, event.Deny, 1)),
		"large result 2,000 kB;deep spawning depth 3;":         {{Kind: audit.AgentStart, Context: audit.Context{Depth: 3, ResultBytes: 2e6}}},
		"rate limit hit ;limit hit ;":                          {{Rules: []string{"agent.rate"}}, {Rules: []string{"agent.limit"}}},
	} {
		got := ""
		for _, item := range build(t, records...).Anomalies.Latest {
			got += item.Kinds[0] + " " + item.Note + ";"
		}
		assert.Equal(t, want, got)
	}
}

func TestLoggedTextStaysText(t *testing.T) {
	t.Parallel()
	const attack = "\"'></td></title></style><script>alert(1)</script><img src=//x.example onerror=alert(1)>&lt;%s`a`\x1b[2J\u202e\nforged"
	records := []audit.Record{{Kind: audit.Other, Host: audit.Person, Event: attack}}
	for _, family := range []string{"canary.", "secret.", "injection.", "memory."} {
		rule := family + strings.ReplaceAll(attack, " ", "/")
		records = append(records, slices.Repeat([]audit.Record{{
			Kind: audit.PreTool, Session: attack, Agent: attack, AgentType: attack, Tool: attack, Summary: attack, Error: attack, Verdict: event.Deny, Rules: []string{rule},
			Context: audit.Context{ChildType: attack, Marks: []string{attack}, Inbox: attack, Remedies: []string{rule + " host " + attack}},
		}}, maxListed+1)...)
	}
	names := []string{attack}
	records = append(records, audit.Record{
		Kind: audit.PreTool, Session: attack, Host: attack, Project: attack, Targets: names,
		Reach: audit.Reach{Fetched: names, Sent: names, Services: names, Production: names},
	})
	inbox := []InboxItem{{ID: attack, Session: attack, Tool: attack, Summary: attack, Rules: names}, {Kind: writeItem, Session: attack, Path: attack}}
	for _, session := range []string{"", attack} {
		report := buildFor(t, Request{Filter: audit.Filter{Session: session}, Inbox: inbox}, records...)
		require.Equal(t, session != "", report.Run != nil)
		report.Scope, report.Changes = attack, []*Change{{Session: attack, Latest: names}}
		report.Files = Files{Moved: []File{{Path: attack, MovedTo: attack, Kept: attack}}, Stashes: names}
		requireOnlyText(t, report, attack)
	}
}

func requireOnlyText(t *testing.T, report *Report, attack string) {
	t.Helper()
	var text, page strings.Builder
	report.WriteText(&text)
	assert.Equal(t, printable.Lines(text.String()), text.String())
	assert.NotContains(t, text.String(), "\nforged")
	assert.Contains(t, text.String(), "\n  and 16 more\n")

	report.WriteHTML(&page)
	assert.NotContains(t, page.String(), "%!")
	document, err := html.Parse(strings.NewReader(page.String()))
	require.NoError(t, err)
	elements := strings.Fields("html head meta title style body header main footer nav section h1 h2 h3 p a b code span div details summary table thead tbody tr th td svg line rect text tspan")
	attributes := strings.Fields("lang charset http-equiv content name class id href scope data-name role aria-label x y dx x1 x2 y1 y2 width height")
	shown := 0
	for node := range document.Descendants() {
		if node.Type == html.TextNode && strings.Contains(node.Data, printable.Line(attack)) {
			shown++
		}
		if node.Type != html.ElementNode {
			continue
		}
		require.Contains(t, elements, node.Data)
		for _, attribute := range node.Attr {
			require.Contains(t, attributes, attribute.Key)
			require.True(t, attribute.Key != "href" || attribute.Val[0] == '#')
		}
		if node.Data == "style" {
			sum := sha256.Sum256([]byte(node.FirstChild.Data))
			assert.Contains(t, page.String(), "default-src 'none'; style-src 'sha256-"+base64.StdEncoding.EncodeToString(sum[:])+"';")
		}
	}
	assert.Greater(t, shown, 2*maxListed)
}
