package report

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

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
	report, err := Build(func(yield func(audit.Record, error) bool) {
		for n, r := range records {
			r.Hash, r.Verdict = fmt.Sprintf("%012x", n), max(r.Verdict, event.Allow)
			if r.Time.IsZero() {
				r.Time = monday.Add(time.Duration(n) * time.Hour)
			}
			yield(r, nil)
		}
	}, monday, monday.AddDate(0, 0, 7))
	require.NoError(t, err)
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

func TestTheTimelineKeepsRoundHoursWhenTheClocksChange(t *testing.T) {
	t.Parallel()
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	since := time.Date(2026, 3, 26, 10, 20, 0, 0, berlin)
	timeline := newTimeline(since, since.AddDate(0, 0, 7))
	assert.Equal(t, "03-30 12:00", timeline.at(time.Date(2026, 3, 30, 14, 59, 0, 0, berlin)).Start.Format("01-02 15:04"))
	for _, span := range []time.Duration{-time.Hour, 0, time.Second, time.Hour, day, 30 * day, 64 * day, 400 * day, 90_000 * day} {
		timeline := newTimeline(since, since.Add(span))
		require.NotEmpty(t, timeline.Slots)
		assert.LessOrEqual(t, len(timeline.Slots), maxSlots+2, span)
		assert.Len(t, timeline.ticks(), len(timeline.Slots))
	}
}

func TestLoggedTextStaysText(t *testing.T) {
	t.Parallel()
	const attack = "\"'></td></title></style><script>alert(1)</script><img src=//x.example onerror=alert(1)>&lt;%s`a`\x1b[2J\u202e"
	records := []audit.Record{{Kind: audit.Other, Host: audit.Person, Event: attack}}
	for _, family := range []string{"canary.", "secret.", "injection.", "memory."} {
		rule := family + strings.ReplaceAll(attack, " ", "/")
		records = append(records, slices.Repeat([]audit.Record{{
			Kind: audit.PreTool, Session: attack, Agent: attack, AgentType: attack, Tool: attack, Summary: attack, Error: attack, Verdict: event.Deny, Rules: []string{rule},
			Context: audit.Context{ChildType: attack, Marks: []string{attack}, Inbox: attack, Remedies: []string{rule + " host " + attack}},
		}}, maxListed+1)...)
	}
	report := build(t, records...)
	report.Scope = attack
	var text, page strings.Builder
	report.WriteText(&text)
	assert.Equal(t, printable.Lines(text.String()), text.String())
	assert.Contains(t, text.String(), "These are the newest 5 of 21.")

	report.WriteHTML(&page)
	assert.NotContains(t, page.String(), "%!")
	document, err := html.Parse(strings.NewReader(page.String()))
	require.NoError(t, err)
	elements := strings.Fields("html head meta title style body header main footer nav section h1 h2 p a b code span div details summary table thead tbody tr th td svg path rect text")
	attributes := strings.Fields("lang charset http-equiv content name class id href scope viewBox role aria-label d x y width height")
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
	assert.Greater(t, shown, 4*maxListed)
}
