package query

import (
	"strconv"
	"time"
)

// A Limit is a key of the policy's [introspection] table.
type Limit uint8

// The limits. Duration is in milliseconds.
const (
	Ancestry Limit = iota
	Page
	EventCount
	Bytes
	Days
	Duration
	Rate
	limitCount
)

// Limits holds a value for each.
type Limits [limitCount]int

// DefaultLimits hold where no layer sets one.
func DefaultLimits() Limits {
	return Limits{Ancestry: 20, Page: 100, EventCount: 1000, Bytes: 10_000_000, Days: 30, Duration: 5000, Rate: 60}
}

// Key is its name in the table.
func (l Limit) Key() string {
	return [...]string{"max_ancestry", "max_page", "max_events", "max_bytes", "max_days", "max_time", "queries_per_minute"}[l]
}

// Name is its name in a message.
func (l Limit) Name() string { return "introspection." + l.Key() }

// Spell writes a value as a policy does.
func (l Limit) Spell(value int) string {
	if l == Duration {
		return (time.Duration(value) * time.Millisecond).String()
	}
	return strconv.Itoa(value)
}
