package report

import (
	"sort"
	"time"

	"agent-guard/internal/text/printable"
)

const (
	day      = 24 * time.Hour
	maxSlots = 64
)

// A Timeline divides the period evenly.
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

func newTimeline(since, until time.Time) Timeline {
	span := until.Sub(since)
	width := (span/maxSlots/day + 1) * day
	for _, round := range []time.Duration{
		time.Minute, 5 * time.Minute, 15 * time.Minute, 30 * time.Minute, time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour,
	} {
		if span/round <= maxSlots {
			width = round
			break
		}
	}
	// Slots are counted on the wall clock, so that they stay round when the clocks change.
	year, month, date := since.Date()
	minutes, step := since.Hour()*60+since.Minute(), int(width/time.Minute)
	t := Timeline{SlotSeconds: int(width / time.Second)}
	for minutes -= minutes % step; len(t.Slots) <= 2*maxSlots; minutes += step {
		start := time.Date(year, month, date, 0, minutes, 0, 0, since.Location())
		if len(t.Slots) > 0 && !start.Before(until) {
			break
		}
		if len(t.Slots) == 0 || start.After(t.Slots[len(t.Slots)-1].Start) {
			t.Slots = append(t.Slots, Slot{Start: start})
		}
	}
	return t
}

func (t Timeline) width() time.Duration { return time.Duration(t.SlotSeconds) * time.Second }

// at returns the nearest slot for a time outside the period.
func (t Timeline) at(moment time.Time) *Slot {
	after := sort.Search(len(t.Slots), func(i int) bool { return t.Slots[i].Start.After(moment) })
	return &t.Slots[max(0, after-1)]
}

// most is the greatest value that a slot has, and at least 1.
func (t Timeline) most(value func(Slot) int) int {
	most := 1
	for _, slot := range t.Slots {
		most = max(most, value(slot))
	}
	return most
}

// unit is a slot's width in words.
func (t Timeline) unit() string {
	switch width := t.width(); {
	case width >= day:
		return printable.Count(int(width/day), "day", "days")
	case width >= time.Hour:
		return printable.Count(int(width/time.Hour), "hour", "hours")
	default:
		return printable.Count(int(width/time.Minute), "minute", "minutes")
	}
}
