package tomlkeys

import (
	"fmt"
	"strings"
)

// Nearest returns the known word, in lower case, that a misspelt one may be meant for. It is empty if none is close.
func Nearest(word string, known []string) string {
	best, least := "", len(word)/4+2
	for _, candidate := range known {
		if d := distance(strings.ToLower(word), candidate); d < least {
			best, least = candidate, d
		}
	}
	return best
}

// Suggestion names the known word that is nearest to a misspelt one, or else all of them if they are few.
func Suggestion(word string, known []string) string {
	if best := Nearest(word, known); best != "" {
		return fmt.Sprintf("; did you mean %q?", best)
	}
	if len(known) == 0 || len(known) > 32 {
		return ""
	}
	return "; choose from " + strings.Join(known, ", ")
}

// distance counts the letters to add, drop or change.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
