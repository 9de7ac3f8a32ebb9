package probe

import (
	"os"
	"strconv"
	"strings"
	"time"
)

// Documented reads the table of limits in docs/limits.md: each row's value by its name, in bytes, nanoseconds or as a count.
func Documented(page string) (map[string]int, error) {
	data, err := os.ReadFile(page)
	table, _, _ := strings.Cut(string(data), "\n## ")
	const day = int(24 * time.Hour)
	units := map[string]int{"": 1, "KiB": 1 << 10, "MiB": 1 << 20, "s": int(time.Second), "day": day, "days": day}
	values := map[string]int{}
	for line := range strings.Lines(table) {
		if cells := strings.Split(line, "|"); len(cells) > 3 {
			digits, unit, _ := strings.Cut(strings.TrimSpace(cells[2]), " ")
			if number, err := strconv.Atoi(strings.ReplaceAll(digits, ",", "")); err == nil {
				values[strings.TrimSpace(cells[1])] = number * units[unit]
			}
		}
	}
	return values, err
}
