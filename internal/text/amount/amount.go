// Package amount reads and writes sizes and lengths of time as people spell them.
package amount

import (
	"strconv"
	"strings"
	"time"
)

// Duration reads what [time.ParseDuration] does, and days and weeks such as "14d" or "2w". It takes nothing below zero.
func Duration(text string) (length time.Duration, ok bool) {
	const day, longest = 24 * time.Hour, 250 * 365 // about the most days that a Duration holds
	text = strings.ReplaceAll(text, " ", "")
	for unit, days := range map[string]float64{"d": 1, "w": 7} {
		if number, found := strings.CutSuffix(text, unit); found {
			count, err := strconv.ParseFloat(number, 64)
			return time.Duration(min(count*days, longest) * float64(day)), err == nil && count >= 0
		}
	}
	length, err := time.ParseDuration(text)
	return length, err == nil && length >= 0
}

// Bytes reads a size with its unit, such as "2GB", "1.5 gb" or "512MiB".
func Bytes(text string) (size int64, ok bool) {
	const largest = 1e18
	text = strings.ToLower(strings.TrimSpace(text))
	number := strings.TrimRight(text, "kmgtib")
	unit := map[string]float64{
		"b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
	}[text[len(number):]]
	count, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	return int64(count * unit), err == nil && unit > 0 && count >= 0 && count*unit <= largest
}

// Size writes a number of bytes in few digits.
func Size(bytes int64) string {
	value, unit := float64(bytes), "B"
	for _, larger := range []string{"KB", "MB", "GB", "TB"} {
		if value >= 999.95 {
			value, unit = value/1000, larger
		}
	}
	return strings.TrimSuffix(strconv.FormatFloat(value, 'f', 1, 64), ".0") + " " + unit
}
