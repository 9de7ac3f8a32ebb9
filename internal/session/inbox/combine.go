package inbox

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"unicode"

	"agent-guard/internal/text/merge"
	"agent-guard/internal/text/textfile"
)

// join keeps both sides of a conflict, if they add lines in one place or change different words of a line.
func join(c merge.Conflict) (joined string, ok bool) {
	ok = true
	addBoth := func(c merge.Conflict) string {
		switch ok = ok && c.Base == ""; {
		case strings.Contains("\n"+c.Theirs, "\n"+c.Ours):
			return c.Theirs
		case strings.Contains("\n"+c.Ours, "\n"+c.Theirs):
			return c.Ours
		}
		return c.Ours + c.Theirs
	}
	if c.Base == "" {
		return addBoth(c), true
	}
	joined = merge.Words(c.Base, c.Ours, c.Theirs, func(c merge.Conflict) string {
		ok = ok && strings.Contains(c.Ours, "\n") && strings.Contains(c.Theirs, "\n") // two insertions in one sentence are rivals
		return addBoth(c)
	})
	return joined, ok
}

// rewords reports whether a text has most of an earlier one's words, and so is its revision and no other note.
func rewords(text, earlier string) bool {
	wordsOf := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	}
	now, all := slices.Sorted(slices.Values(wordsOf(text))), wordsOf(earlier)
	gone := 0
	for _, word := range all {
		if _, kept := slices.BinarySearch(now, word); !kept {
			gone++
		}
	}
	return gone == 0 || 2*gone < len(all)
}

func linesOnlyIn(text, other string) (lines []string) {
	known := map[string]bool{"": true}
	for line := range strings.Lines(other) {
		known[strings.TrimSpace(line)] = true
	}
	for line := range strings.Lines(text) {
		if !known[strings.TrimSpace(line)] {
			lines, known[strings.TrimSpace(line)] = append(lines, strings.TrimRight(line, "\r\n")), true
		}
	}
	return lines
}

// mergeLines takes no notice of what an editor changes by itself: line ends, a byte-order mark, and the last line break.
// The result has those as ours does.
func mergeLines(base, ours, theirs string, settle func(merge.Conflict) string) string {
	const mark = "\uFEFF"
	plain := func(text string) string {
		text = strings.ReplaceAll(strings.TrimPrefix(text, mark), "\r\n", "\n")
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		return text
	}
	merged := merge.Lines(plain(base), plain(ours), plain(theirs), settle)
	if !strings.HasSuffix(ours, "\n") && !strings.HasSuffix(theirs, "\n") {
		merged = strings.TrimSuffix(merged, "\n")
	}
	if textfile.IsCRLF(ours) {
		merged = strings.ReplaceAll(merged, "\n", "\r\n")
	}
	if strings.HasPrefix(ours, mark) {
		merged = mark + merged
	}
	return merged
}

// breaks reports whether a merge has made JSON that no longer loads.
func breaks(file, before, merged string) bool {
	return path.Ext(file) == ".json" && json.Valid([]byte(before)) && !json.Valid([]byte(merged))
}
