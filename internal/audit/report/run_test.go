package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"agent-guard/event"
	"agent-guard/internal/audit"
)

func ofRun(inbox ...InboxItem) Request {
	return Request{Filter: audit.Filter{Session: "s"}, Inbox: inbox}
}

func textOf(r *Report) string {
	var text strings.Builder
	r.WriteText(&text)
	return text.String()
}

func call(verdict event.Verdict, id, input string) audit.Record {
	return audit.Record{Kind: audit.PreTool, Session: "s", Call: id, InputHash: input, Verdict: verdict, Tool: "Bash", Summary: input}
}

func queued(rules ...string) audit.Record {
	r := call(event.Deny, "1", "a")
	r.Inbox, r.Rules = "7f3a", rules
	return r
}

func decided(verb, item string) audit.Record {
	return audit.Record{Host: audit.Person, Event: verb, Session: "s", Context: audit.Context{Inbox: item}}
}

func TestAQuietRunIsShort(t *testing.T) {
	t.Parallel()
	report := buildFor(t, ofRun(InboxItem{ID: "7f3a", Session: "other"}),
		audit.Record{Kind: audit.PreTool, Session: "s", Host: "claude", Project: "/shop"},
		audit.Record{Kind: audit.SessionEnd, Session: "s", Time: monday.Add(80 * time.Minute)},
		audit.Record{Kind: audit.PreTool, Session: "other", Verdict: event.Deny})
	assert.Equal(t, `agent-guard report, session s
claude in /shop
1 call, 2026-03-02 09:00 to 10:20 UTC (1 hour 20 minutes).
Nothing waits for you, and nothing was stopped.

The log is empty.
`, textOf(report))
	var page strings.Builder
	report.WriteHTML(&page)
	assert.NotContains(t, page.String(), "<section")
}

func TestItReassuresOnlyAboutWhatItHasSeen(t *testing.T) {
	t.Parallel()
	allowed := call(event.Allow, "1", "a")
	unread, edited := buildFor(t, ofRun(), allowed), buildFor(t, ofRun(), allowed)
	unread.Gaps, edited.Log.Intact = []string{"A gap."}, false
	narrowed := buildFor(t, Request{Filter: audit.Filter{Session: "s", Verdicts: []event.Verdict{event.Allow}}}, allowed)
	for _, report := range []*Report{unread, edited, narrowed, buildFor(t, ofRun())} {
		assert.NotContains(t, textOf(report), "Nothing waits")
	}
}

func TestAPersonsDecisionDoesNotLengthenARun(t *testing.T) {
	t.Parallel()
	run := buildFor(t, ofRun(), queued(), audit.Record{Kind: audit.SessionEnd, Session: "s"}, decided("inbox reject", "7f3a")).Run
	assert.Equal(t, &Run{Session: "s", Start: monday, End: monday.Add(time.Hour), Ended: true}, run)
}

func TestWhatNeedsThePersonComesFirst(t *testing.T) {
	t.Parallel()
	ran, leak := call(event.Allow, "1", "a"), call(event.Deny, "2", "b")
	ran.Reach, ran.Targets, leak.Rules = audit.Reach{Sent: []string{"a.example"}, Production: []string{"p"}}, []string{"p"}, []string{"canary.leak"}
	report := buildFor(t, ofRun(InboxItem{Session: "s"}), ran, leak, returned("1", "secret.exposed"))
	report.Files.Deleted = []File{{Path: "a", Kept: "git"}, {Path: "b", Kept: "not-saved"}}
	text := textOf(report)
	assert.Contains(t, text, "\nNeeds you: 1 item waits, 1 canary trip, 1 secret seen by the model, 1 file not saved, 1 production target changed.\n")
	assert.Contains(t, text, "\n    NOT SAVED  b\n    in git     a\n")
	assert.Equal(t, []string{"\n\nWaiting", "\n\nCanary", "\n\nSecrets", "\n\nFiles", "\n\nHosts", "\n\nEnvironments", "\n\nStopped", "\n\nTimeline", "\n\nThe"},
		regexp.MustCompile(`\n\n\w+`).FindAllString(text, -1))
}

func TestWhatCountsAsStopped(t *testing.T) {
	t.Parallel()
	granted, attack := queued(), queued("memory.hostile")
	granted.Verdict, granted.Session, attack.Marks = event.Allow, "the next", []string{"attack-shaped"}
	for name, c := range map[string]struct {
		records []audit.Record
		want    map[Fate]int
	}{
		"denied, and tried again":     {[]audit.Record{call(event.Deny, "1", "a"), call(event.Deny, "2", "a"), call(event.Allow, "3", "b")}, map[Fate]int{Denied: 1}},
		"denied, and allowed later":   {[]audit.Record{call(event.Deny, "1", "a"), call(event.Allow, "2", "a")}, map[Fate]int{}},
		"denied, and a yes later":     {[]audit.Record{call(event.Deny, "1", "a"), call(event.Ask, "2", "a"), returned("2")}, map[Fate]int{}},
		"refused as an attack":        {[]audit.Record{attack, decided("inbox reject", "7f3a")}, map[Fate]int{Denied: 1}},
		"asked, with no yes":          {[]audit.Record{call(event.Ask, "1", "a"), returned("2")}, map[Fate]int{Asked: 1}},
		"a yes on a host without ids": {[]audit.Record{call(event.Ask, "", "a"), {Kind: audit.ToolFailed, Session: "s", InputHash: "a"}}, map[Fate]int{}},
		"queued":                      {[]audit.Record{queued(), decided("inbox approve", "0000")}, map[Fate]int{Queued: 1}},
		"rejected":                    {[]audit.Record{queued(), decided("inbox reject", "7f3a")}, map[Fate]int{Rejected: 1}},
		"approved":                    {[]audit.Record{queued(), decided("inbox approve", "7f3a")}, map[Fate]int{Approved: 1}},
		"approved, and run":           {[]audit.Record{queued(), decided("inbox approve", "7f3a"), granted}, map[Fate]int{}},
		"an approved write":           {[]audit.Record{queued("memory.write"), decided("inbox approve", "7f3a")}, map[Fate]int{}},
		"observed":                    {[]audit.Record{{Kind: audit.PreTool, Session: "s", WouldBe: event.Deny}}, map[Fate]int{}},
		"a change of settings":        {[]audit.Record{{Kind: audit.ConfigChange, Session: "s", Verdict: event.Deny}}, map[Fate]int{Denied: 1}},
	} {
		assert.Equal(t, c.want, buildFor(t, ofRun(), c.records...).Stopped.ByFate, name)
	}
}

func TestAFilterDoesNotHideThatACallRan(t *testing.T) {
	t.Parallel()
	report := buildFor(t, Request{Filter: audit.Filter{Verdicts: []event.Verdict{event.Ask}}}, blocked(event.Ask, "1", "memory.write"), returned("1"))
	assert.Equal(t, []int{1, 0, 0, 1}, []int{report.Entries, report.Stopped.Count, report.Memory.NotRun, report.Rules[0].Approved})
}

func TestOnlyCallsThatRanHaveReachedAnything(t *testing.T) {
	t.Parallel()
	to := func(r audit.Record, host string, changed ...string) audit.Record {
		r.Reach, r.Targets = audit.Reach{Sent: []string{host}, Production: []string{"live " + host}}, changed
		return r
	}
	report := buildFor(t, ofRun(), to(call(event.Allow, "1", "a"), "a", "staging"), to(call(event.Allow, "2", "a"), "a", "staging"),
		to(call(event.Deny, "3", "b"), "b", "live b"), to(call(event.Ask, "4", "c"), "c", "live c"), to(call(event.Ask, "5", "d"), "d", "live d"), returned("5"))
	assert.Equal(t, []*Host{{"a", 2}, {"d", 1}}, report.Reach.Sent)
	assert.Equal(t, []*Target{{"live d", true, 1, 0}, {"live a", true, 0, 2}, {"staging", false, 2, 0}}, report.Reach.Targets)
}

func TestProductionStandsOutInAnOlderEntry(t *testing.T) {
	t.Parallel()
	older := call(event.Allow, "1", "a")
	older.Targets = []string{"context prod: production, since the name of its context says so"}
	assert.Contains(t, textOf(buildFor(t, ofRun(), older)), "\n  PRODUCTION (1)\n    1 change  context prod\n")
}

func TestWhatWaitsIsListedOnce(t *testing.T) {
	t.Parallel()
	write := func(id, path string, count int) InboxItem {
		return InboxItem{ID: id, Kind: writeItem, Session: "s", Path: path, Time: monday, Count: count}
	}
	earlier := InboxItem{ID: "7f3a", Session: "an earlier one", Tool: "Bash", Summary: "a", Count: 2, Time: monday.Add(-day)}
	first := queued()
	first.Project = "/shop"
	report := buildFor(t, ofRun(earlier, write("1", "/shop/CLAUDE.md", 2), write("2", "/AGENTS.md", 1)), first)
	assert.Equal(t, [][]string{
		{"7f3a", "Mar 01 09:00", "", "(2 tries) Bash: a"}, {"1", "09:00", "", "2 writes to CLAUDE.md"}, {"2", "09:00", "", "1 write to /AGENTS.md"},
	}, report.waitingSection().rows)
	assert.True(t, report.stoppedSection().isEmpty())
}

func TestAWeekWithoutEntriesStillSaysWhatWaits(t *testing.T) {
	t.Parallel()
	text := textOf(buildFor(t, Request{Filter: audit.Filter{Since: monday}, Inbox: []InboxItem{{ID: "7f3a", Time: monday.Add(-30 * day)}}}))
	assert.Regexp(t, `(?s)Nothing was logged.*Waiting for you.*7f3a`, text)
}

func TestLongListsAreBounded(t *testing.T) {
	t.Parallel()
	var records []audit.Record
	var files []File
	for n := range 1000 {
		records, files = append(records, call(event.Deny, "", fmt.Sprint(n))), append(files, File{Path: fmt.Sprint(n), Kept: "new"})
	}
	report := buildFor(t, ofRun(), records...)
	report.Files.Created = files
	text := textOf(report)
	assert.Regexp(t, `(?s)Created \(1,000\).*and 990 more.*Denied for good \(1,000\).*Bash: 999\n.*and 995 more`, text)
	assert.NotContains(t, text, "To undo")
	var page strings.Builder
	report.WriteHTML(&page)
	assert.Equal(t, 2, strings.Count(page.String(), ">and 800 more</p>"))
}
