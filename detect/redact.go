package detect

import (
	"cmp"
	"slices"
	"strings"

	"agent-guard/event"
)

const (
	markerOpen = "[REDACTED:"
	maxRuleID  = 64
)

// Redact replaces the span of each finding with [REDACTED:<rule>]. Line breaks inside a span are kept after the
// marker, so line numbers stay true. Findings may come in any order; overlapping ones share the first one's marker.
func Redact(text string, found []event.Finding) string {
	if len(found) == 0 {
		return text
	}
	found = slices.Clone(found)
	slices.SortStableFunc(found, func(a, b event.Finding) int { return cmp.Compare(a.Start, b.Start) })

	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, f := range found {
		start, end := max(f.Start, 0), min(f.End, len(text))
		if end <= max(start, done) {
			continue
		}
		if start >= done {
			out.WriteString(text[done:start])
			out.WriteString(markerOpen + f.Rule + "]")
		}
		writeLineBreaks(&out, text[max(start, done):end])
		done = end
	}
	out.WriteString(text[done:])
	return out.String()
}

func writeLineBreaks(out *strings.Builder, span string) {
	for line := range strings.Lines(span) {
		if strings.HasSuffix(line, "\r\n") {
			out.WriteString("\r\n")
		} else if strings.HasSuffix(line, "\n") {
			out.WriteByte('\n')
		}
	}
}

// CountMarkers returns how many of Redact's markers text holds.
func CountMarkers(text string) int {
	count := 0
	for {
		_, rest, ok := strings.Cut(text, markerOpen)
		if !ok {
			return count
		}
		if markerTail(rest) > 0 {
			count++
		}
		text = rest
	}
}

// markerTail returns the length of the rule id and closing bracket with which s begins, or 0.
func markerTail(s string) int {
	if id, _, closed := strings.Cut(s[:min(len(s), maxRuleID+1)], "]"); closed && validRuleID(id) {
		return len(id) + 1
	}
	return 0
}

// touchesMarker reports whether text[start:end] overlaps a marker.
func touchesMarker(text string, start, end int) bool {
	from := max(0, start-len(markerOpen)-maxRuleID)
	at := strings.LastIndex(text[from:min(len(text), end+len(markerOpen)-1)], markerOpen)
	if at < 0 {
		return false
	}
	id := from + at + len(markerOpen)
	tail := markerTail(text[id:])
	return tail > 0 && id+tail > start
}

// validRuleID reports whether id can stand in a marker.
func validRuleID(id string) bool {
	return id != "" && len(id) <= maxRuleID && !strings.ContainsFunc(id, func(r rune) bool {
		return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && r != '-' && r != '_' && r != '.'
	})
}
