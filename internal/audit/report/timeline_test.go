package report

import (
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/audit"
)

func labelsOf(t Timeline) string {
	return strings.Join(strings.Fields(strings.Join(t.ticks(), " ")), " ")
}

func TestTheTimelineFitsTheCalls(t *testing.T) {
	t.Parallel()
	const calls = 10_000 // enough for the tally to become coarser
	for span, want := range map[time.Duration][2]string{
		40 * time.Second: {"1 second", "09:00:00 09:00:10 09:00:20 09:00:30"},
		20 * time.Minute: {"30 seconds", "09:00 09:05 09:10 09:15"},
		20 * time.Hour:   {"30 minutes", "09:00 12:00 15:00 18:00 21:00 Mar 3 03:00"},
		6 * day:          {"3 hours", "Mar 3 Mar 4 Mar 5 Mar 6 Mar 7 Mar 8"},
		30 * day:         {"12 hours", "Mar 2 Mar 6 Mar 10 Mar 14 Mar 18 Mar 22 Mar 26 Mar 30"},
	} {
		records := make([]audit.Record, calls)
		for n := range records {
			records[n] = audit.Record{Kind: audit.PreTool, Time: monday.Add(span / calls * time.Duration(n))}
		}
		timeline := build(t, append(records, audit.Record{Host: audit.Person, Time: monday.Add(40 * day)})...).Timeline
		assert.Equal(t, want, [2]string{length(timeline.width()), labelsOf(timeline)}, span)
		var all Slot
		for _, slot := range timeline.Slots {
			assert.Positive(t, slot.Calls, span)
			all = all.plus(slot)
		}
		assert.Equal(t, calls, all.Calls, span)
	}
}

func TestTheTimelineKeepsRoundHoursWhenTheClocksChange(t *testing.T) {
	t.Parallel()
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	first := time.Date(2026, 3, 26, 10, 20, 0, 0, berlin)
	timeline := newTimeline(first, first.AddDate(0, 0, 7))
	assert.Equal(t, "03-30 12:00", timeline.at(time.Date(2026, 3, 30, 14, 59, 0, 0, berlin)).Start.Format("01-02 15:04"))
	for _, first := range []time.Time{first, time.Date(2026, 3, 29, 1, 40, 0, 0, berlin), time.Date(2026, 10, 25, 0, 40, 0, 0, time.UTC).In(berlin)} {
		for _, span := range []time.Duration{0, time.Second, time.Hour, day, 4 * day, 30 * day, 64 * day, 400 * day, 90_000 * day} {
			timeline := newTimeline(first, first.Add(span))
			require.NotEmpty(t, timeline.Slots)
			assert.LessOrEqual(t, len(timeline.Slots), maxSlots+2, span)
			assert.False(t, timeline.Slots[0].Start.After(first), span)
			assert.Less(t, first.Add(span).Sub(timeline.Slots[len(timeline.Slots)-1].Start), timeline.width()+time.Hour, span)
			labels := slices.DeleteFunc(timeline.ticks(), func(label string) bool { return label == "" })
			assert.NotEmpty(t, labels, span)
			assert.LessOrEqual(t, len(labels), mostTicks+1, span)
		}
	}
}
