package report

import (
	"maps"
	"slices"
	"sort"
	"time"
)

const (
	day      = 24 * time.Hour
	maxSlots = 64
	// mostTicks is how many labels an axis gets.
	mostTicks = 8
	// fewestSlots is how many must have something in them for a drawing to say more than the heading does.
	fewestSlots = 3
)

// A Timeline divides evenly the time from the first thing that happened to the last.
type Timeline struct {
	SlotSeconds int    `json:"slot_seconds"`
	Slots       []Slot `json:"slots"`
}

// A Slot is what happened in one stretch. Flagged counts the findings and anomalies.
type Slot struct {
	Start time.Time `json:"start"`
	Calls int       `json:"calls"`
	Blocks
	Flagged int `json:"flagged"`
}

func (s Slot) isEmpty() bool { return s.Calls+s.total()+s.Flagged == 0 }

func (s Slot) plus(other Slot) Slot {
	s.Calls += other.Calls
	s.Asked += other.Asked
	s.Denied += other.Denied
	s.Observed += other.Observed
	s.Flagged += other.Flagged
	return s
}

// A tally counts in stretches that are finer than any slot will be, since how long it all took is known only at the end.
type tally struct {
	// grains has the stretches' length first, and then the coarser ones that are left.
	grains []time.Duration
	counts map[int64]Slot
}

func newTally() tally {
	return tally{[]time.Duration{time.Second, time.Minute, 15 * time.Minute}, map[int64]Slot{}}
}

func (t *tally) add(moment time.Time, slot Slot) {
	const most = 4096 // so many stretches are more than maxSlots of the next grain
	if slot.isEmpty() {
		return
	}
	if len(t.counts) > most && len(t.grains) > 1 {
		finer := t.counts
		t.grains, t.counts = t.grains[1:], map[int64]Slot{}
		for start, counted := range finer {
			t.add(time.Unix(start, 0), counted)
		}
	}
	start := moment.Truncate(t.grains[0]).Unix()
	t.counts[start] = t.counts[start].plus(slot)
}

func (t *tally) timeline(zone *time.Location) Timeline {
	starts := slices.Sorted(maps.Keys(t.counts))
	if len(starts) == 0 {
		return Timeline{SlotSeconds: 1, Slots: []Slot{}}
	}
	timeline := newTimeline(time.Unix(starts[0], 0).In(zone), time.Unix(starts[len(starts)-1], 0))
	for _, start := range starts {
		slot := timeline.at(time.Unix(start, 0))
		*slot = slot.plus(t.counts[start])
	}
	return timeline
}

// roundLengths are those that people read off a clock.
func roundLengths() []time.Duration {
	const s, m, h = time.Second, time.Minute, time.Hour
	return []time.Duration{s, 2 * s, 5 * s, 10 * s, 15 * s, 30 * s, m, 2 * m, 5 * m, 10 * m, 15 * m, 30 * m, h, 2 * h, 3 * h, 6 * h, 12 * h}
}

// roundLength is the shortest multiple of a unit of which a span holds fewer than so many.
func roundLength(span, unit time.Duration, most int) time.Duration {
	for _, round := range roundLengths() {
		if round%unit == 0 && int(span/round) < most {
			return round
		}
	}
	return (span/time.Duration(most)/day + 1) * day
}

// newTimeline counts its slots on the wall clock, so that they stay round when the clocks change.
func newTimeline(first, last time.Time) Timeline {
	width := roundLength(last.Sub(first), time.Second, maxSlots)
	t := Timeline{SlotSeconds: int(width / time.Second)}
	start := first.Add(-sinceMidnight(first) % width)
	for ; len(t.Slots) == 0 || !start.After(last) && len(t.Slots) <= 2*maxSlots; start = slotAfter(start, width) {
		t.Slots = append(t.Slots, Slot{Start: start})
	}
	return t
}

func slotAfter(start time.Time, width time.Duration) time.Time {
	if width > time.Hour { // a shorter one stays round by itself, and shows an hour that comes twice as two
		year, month, date := start.Date()
		hours := int(width / time.Hour)
		hour := start.Hour() - start.Hour()%hours + hours
		if next := time.Date(year, month, date, hour, 0, 0, 0, start.Location()); next.After(start) {
			return next
		}
	}
	return start.Add(width)
}

func sinceMidnight(moment time.Time) time.Duration {
	hour, minute, second := moment.Clock()
	return time.Duration((hour*60+minute)*60+second) * time.Second
}

func (t Timeline) width() time.Duration { return time.Duration(t.SlotSeconds) * time.Second }

// at returns the nearest slot for a time that lies outside.
func (t Timeline) at(moment time.Time) *Slot {
	after := sort.Search(len(t.Slots), func(i int) bool { return t.Slots[i].Start.After(moment) })
	return &t.Slots[max(0, after-1)]
}

func (t Timeline) start() string { return t.Slots[0].Start.Format(minuteLayout) }

func (t Timeline) isWorthDrawing() bool {
	return len(slices.DeleteFunc(slices.Clone(t.Slots), Slot.isEmpty)) >= fewestSlots
}

// most is the greatest value that a slot has.
func (t Timeline) most(value func(Slot) int) (most int) {
	for _, slot := range t.Slots {
		most = max(most, value(slot))
	}
	return most
}

// A lane is one line of the timeline, which has a scale of its own.
type lane struct {
	name  string
	value func(Slot) int
}

// lanes leaves out those that are empty.
func (t Timeline) lanes() []lane {
	return slices.DeleteFunc([]lane{
		{"calls", func(s Slot) int { return s.Calls }},
		{"blocks", func(s Slot) int { return s.total() }},
		{"findings", func(s Slot) int { return s.Flagged }},
	}, func(l lane) bool { return t.most(l.value) == 0 })
}

// ticks has a label for the slots that start at a round time. One at midnight has the date.
func (t Timeline) ticks() []string {
	every := roundLength(time.Duration(len(t.Slots))*t.width(), min(t.width(), day), mostTicks)
	labels, rounds := make([]string, len(t.Slots)), 0
	for i, slot := range t.Slots {
		if sinceMidnight(slot.Start)%every != 0 {
			continue
		}
		// Every day starts at a round time, so days are counted off.
		if step := max(t.width(), day); rounds%max(1, int((every+step-1)/step)) == 0 {
			labels[i] = slot.Start.Format(tickLayout(every, slot.Start))
		}
		rounds++
	}
	return labels
}

func tickLayout(every time.Duration, moment time.Time) string {
	switch {
	case every > 30*day:
		return "Jan 2006"
	case sinceMidnight(moment) == 0:
		return "Jan 2"
	case every < time.Minute:
		return time.TimeOnly
	}
	return "15:04"
}
