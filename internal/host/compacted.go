package host

import "strings"

// Compacted is a command's text without the differences of spelling, for looking up phrases in it.
type Compacted struct {
	// Text is in lower case, without spaces, quotes and backslashes.
	Text string
	// Assignments also has = for each colon, and lacks square brackets and opening braces.
	Assignments string
}

// Compact prepares a command once for all hosts.
func Compact(command string) Compacted {
	text := strings.NewReplacer(" ", "", `\`, "", `"`, "", "'", "").Replace(strings.ToLower(command))
	assignments := strings.NewReplacer("[", "", "]", "", "{", "", ":", "=").Replace(text)
	// disableAllHooks=false switches them on.
	return Compacted{Text: text, Assignments: strings.ReplaceAll(assignments, "allhooks=false", "")}
}
