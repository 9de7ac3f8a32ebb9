// Package contains adds to strings.Contains what the standard library lacks.
package contains

import "strings"

// Any reports whether text contains one of some parts.
func Any(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
