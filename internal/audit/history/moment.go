package history

import (
	"fmt"
	"strings"
	"time"

	"agent-guard/internal/text/amount"
)

// ParseMoment reads a time as people give it: a length of time ago, a day, or a date with a time, local unless it has a zone.
// A day stands for its beginning, or with end for its end.
func ParseMoment(text string, now time.Time, end bool) (time.Time, error) {
	text = strings.TrimSpace(text)
	if day, ok := parseDay(text, now); ok && end {
		return day.AddDate(0, 0, 1), nil
	} else if ok {
		return day, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04"} {
		if moment, err := time.ParseInLocation(layout, strings.ToUpper(strings.Replace(text, " ", "T", 1)), now.Location()); err == nil {
			return moment, nil
		}
	}
	if length, ok := amount.Duration(strings.TrimSuffix(text, " ago")); ok {
		return now.Add(-length), nil
	}
	return time.Time{}, fmt.Errorf("%q is no time: write one like 90m, 8h, 7d, 2w, today, 2026-03-02 or '2026-03-02 14:30'", text)
}

func parseDay(text string, now time.Time) (time.Time, bool) {
	switch strings.ToLower(text) {
	case "today":
		text = now.Format(time.DateOnly)
	case "yesterday":
		text = now.AddDate(0, 0, -1).Format(time.DateOnly)
	}
	day, err := time.ParseInLocation(time.DateOnly, text, now.Location())
	return day, err == nil
}
