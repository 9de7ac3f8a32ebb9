package rules

import (
	"strconv"
	"time"
)

// A QueryLimit is a key of the policy's [introspection] table.
type QueryLimit uint8

// The limits. QueryTime is in milliseconds.
const (
	QueryAncestry QueryLimit = iota
	QueryPage
	QueryEvents
	QueryBytes
	QueryDays
	QueryTime
	QueryRate
	queryLimitCount
)

// QueryLimits holds a value for each.
type QueryLimits [queryLimitCount]int

// DefaultQueryLimits hold where no layer sets one.
func DefaultQueryLimits() QueryLimits {
	return QueryLimits{
		QueryAncestry: 20, QueryPage: 100, QueryEvents: 1000, QueryBytes: 10_000_000, QueryDays: 30, QueryTime: 5000, QueryRate: 60,
	}
}

// Key is its name in the table.
func (l QueryLimit) Key() string {
	return [...]string{"max_ancestry", "max_page", "max_events", "max_bytes", "max_days", "max_time", "queries_per_minute"}[l]
}

// Name is its name in a message.
func (l QueryLimit) Name() string { return "introspection." + l.Key() }

// Spell writes a value as a policy does.
func (l QueryLimit) Spell(value int) string {
	if l == QueryTime {
		return (time.Duration(value) * time.Millisecond).String()
	}
	return strconv.Itoa(value)
}
