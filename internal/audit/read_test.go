package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/event"
	"agent-guard/internal/state"
)

var monday = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

// threeAFile rotates the entries that numbered makes after every third.
var threeAFile = Limits{MaxSize: 900, MaxFiles: 1000}

func numbered(n int, keep Limits) Entry {
	return Entry{Time: monday.Add(time.Duration(n) * time.Second), Event: event.Event{Kind: event.PreTool}, Summary: strconv.Itoa(n), Verdict: event.Allow, Keep: keep}
}

// logOf returns a state folder whose log has the entries 0 to count-1.
func logOf(t *testing.T, count int, keep Limits) string {
	t.Helper()
	stateDir := t.TempDir()
	for n := range count {
		require.NoError(t, Append(state.At(stateDir), numbered(n, keep)))
	}
	return stateDir
}

func collect(t *testing.T, records iter.Seq2[Record, error]) (all []Record) {
	t.Helper()
	for record, err := range records {
		require.NoError(t, err)
		all = append(all, record)
	}
	return all
}

func summaries(t *testing.T, records iter.Seq2[Record, error]) string {
	t.Helper()
	var all []string
	for _, record := range collect(t, records) {
		all = append(all, record.Summary)
	}
	return strings.Join(all, " ")
}

func TestEveryMemberIsReadBack(t *testing.T) {
	t.Parallel()
	entry := Entry{
		Time: monday, Duration: time.Millisecond, Summary: "a\n\"é\"", Verdict: event.Allow, WouldBe: event.Deny, Error: "e",
		Rules: []string{"r", "s"}, Excepted: []string{"x"}, Opaque: []string{"o"},
		Event: event.Event{Kind: event.PostTool, Host: "h", Name: "AfterTool", Session: "s", AgentID: "a", AgentType: "t", Project: "/p", Tool: "T", CallID: "c", Input: "i"},
	}
	for field, value := range reflect.ValueOf(&entry.Context).Elem().Fields() {
		switch value.Kind() {
		case reflect.String:
			value.SetString(field.Name)
		case reflect.Int:
			value.SetInt(7)
		case reflect.Bool:
			value.SetBool(true)
		default:
			value.Set(reflect.ValueOf([]string{field.Name, "two words"}))
		}
	}
	stateDir := t.TempDir()
	require.NoError(t, Append(state.At(stateDir), entry))
	record := collect(t, Read(t.Context(), state.At(stateDir), Filter{}))[0]
	assert.Equal(t, entry.Context, record.Context)
	assert.Equal(t, record.Hash[:12], record.ID())
	again, err := json.Marshal(record)
	require.NoError(t, err)
	assert.JSONEq(t, record.Line, strings.Replace(string(again), "09:00:00Z", "09:00:00.000000Z", 1))
}

func TestFilters(t *testing.T) {
	t.Parallel()
	stateDir := t.TempDir()
	for n, e := range []Entry{
		{Event: event.Event{Kind: event.PreTool, Name: "PreToolUse", Session: "s1", Project: "/w/shop"}, Verdict: event.Ask, Rules: []string{"git.discard"}},
		{Event: event.Event{Kind: event.PreTool, Name: "BeforeTool", Session: "s10", Project: "/w/shop2"}, Verdict: event.Deny, Rules: []string{"github.delete"}},
		{Event: event.Event{Kind: event.PostTool, Session: "s1", AgentID: "a17", AgentType: "scraper", Project: `/w/shop/"é"`}, Verdict: event.Allow},
		{Event: event.Event{Session: "t", AgentID: "a1"}, Verdict: event.Allow, WouldBe: event.Deny, Excepted: []string{"git.history"}},
	} {
		e.Time, e.Summary, e.Keep = monday.Add(time.Duration(n)*time.Hour), strconv.Itoa(n), threeAFile
		require.NoError(t, Append(state.At(stateDir), e))
	}
	all := collect(t, Read(t.Context(), state.At(stateDir), Filter{}))
	for _, c := range []struct {
		filter Filter
		want   string
	}{
		{Filter{}, "0 1 2 3"},
		{Filter{Since: monday.Add(time.Hour), Until: monday.Add(3 * time.Hour)}, "1 2"},
		{Filter{Since: monday.Add(1), Until: monday.Add(time.Hour + 1).In(time.FixedZone("", 3600))}, "1"},
		{Filter{Project: "/w/shop/"}, "0 2"},
		{Filter{Project: `/w/shop/"é"`}, "2"},
		{Filter{Session: "s1"}, "0 2"},
		{Filter{SessionPrefix: "s1"}, "0 1 2"},
		{Filter{AgentID: "a1"}, "3"},
		{Filter{AgentID: "scraper"}, ""},
		{Filter{AgentID: MainAgent}, "0 1"},
		{Filter{Agent: "a1"}, "2 3"},
		{Filter{Agent: "scraper"}, "2"},
		{Filter{Agent: MainAgent}, "0 1"},
		{Filter{Rules: []string{"git"}}, "0 3"},
		{Filter{Rules: []string{"*.delete", "git.discard"}}, "0 1"},
		{Filter{Verdicts: []event.Verdict{event.Deny}}, "1 3"},
		{Filter{Events: []string{"pre_tool"}}, "0 1"},
		{Filter{Events: []string{"beforetool"}}, "1"},
		{Filter{Session: "s1", Verdicts: []event.Verdict{event.Ask, event.Deny}}, "0"},
		{Filter{From: all[0].Next, Before: all[3].At}, "1 2"},
		{Filter{From: all[3].At}, "3"},
	} {
		assert.Equal(t, c.want, summaries(t, Read(t.Context(), state.At(stateDir), c.filter)), "%+v", c.filter)
		backward := collect(t, ReadBackward(t.Context(), state.At(stateDir), c.filter))
		slices.Reverse(backward)
		assert.Equal(t, collect(t, Read(t.Context(), state.At(stateDir), c.filter)), backward)
	}
}

func TestReadingCreatesNothingAndHeedsItsContext(t *testing.T) {
	t.Parallel()
	missing := filepath.Join(t.TempDir(), "state")
	assert.Empty(t, collect(t, Read(t.Context(), state.At(missing), Filter{})))
	assert.NoDirExists(t, missing)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var errs []error
	for _, err := range Read(ctx, state.At(logOf(t, 2, Limits{})), Filter{Session: "none"}) {
		errs = append(errs, err)
	}
	assert.Equal(t, []error{context.Canceled}, errs)
}

func TestFind(t *testing.T) {
	t.Parallel()
	stateDir := logOf(t, 10, threeAFile)
	_, err := Find(state.At(stateDir), Last)
	require.ErrorIs(t, err, ErrUnknownID)
	all := collect(t, Read(t.Context(), state.At(stateDir), Filter{}))
	for _, want := range all {
		got, err := Find(state.At(stateDir), strings.ToUpper(want.ID()))
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, e := range []Entry{{Summary: "old", Verdict: event.Deny}, {Summary: "new", Verdict: event.Ask}, {Verdict: event.Allow, WouldBe: event.Deny}} {
		require.NoError(t, Append(state.At(stateDir), e))
	}
	last, err := Find(state.At(stateDir), Last)
	require.NoError(t, err)
	assert.Equal(t, "new", last.Summary)

	_, err = Find(state.At(stateDir), "000000000000")
	require.ErrorIs(t, err, ErrUnknownID)
	for _, id := range []string{"", "a", "git.discard"} {
		_, err = Find(state.At(stateDir), id)
		require.ErrorContains(t, err, "is no entry's id")
	}
	twins := fmt.Sprintf("{\"v\":1,\"hash\":\"abcd1%059d\"}\n{\"v\":1,\"hash\":\"abcd2%059d\"}\n", 0, 0)
	require.NoError(t, os.WriteFile(filepath.Join(stateDir, logName), []byte(twins), 0o600))
	_, err = Find(state.At(stateDir), "abcd")
	require.ErrorIs(t, err, ErrAmbiguousID)
}

func TestFollowingGoesOnAcrossRotation(t *testing.T) {
	t.Parallel()
	keep := Limits{MaxSize: threeAFile.MaxSize, MaxFiles: 4}
	stateDir := logOf(t, 1, keep)
	var got []string
	for record, err := range Follow(t.Context(), state.At(stateDir), Filter{}, time.Millisecond) {
		require.NoError(t, err)
		n := len(got)
		require.Equal(t, strconv.Itoa(n), record.Summary)
		got = append(got, record.Summary)
		if n == 30 {
			break
		}
		for more := 1; n%7 == 0 && more <= 7; more++ { // more than two files between two looks
			require.NoError(t, Append(state.At(stateDir), numbered(n+more, keep)))
		}
	}
	assert.Len(t, got, 31)
}
