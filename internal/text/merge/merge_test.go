package merge

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func marked(c Conflict) string { return "<" + c.Ours + "|" + c.Theirs + ">" }

func TestLines(t *testing.T) {
	t.Parallel()
	// Each letter is a line.
	for _, c := range [][4]string{
		{"abc", "Abc", "abC", "AbC"}, {"abc", "Abc", "aBc", "ABc"}, {"abc", "aBc", "aBc", "aBc"}, {"abc", "ac", "abcd", "acd"},
		{"abc", "axbc", "aBc", "axBc"}, {"abc", "aXc", "aYc", "a<X|Y>c"}, {"abc", "ac", "aBc", "a<|B>c"}, {"ab", "abx", "aby", "ab<x|y>"},
		{"abcd", "ad", "abxcd", "a<|bxc>d"}, {"", "x", "y", "<x|y>"}, {"abc", "", "abc", ""},
	} {
		lines := func(letters string) string { return strings.Join(strings.Split(letters+" ", ""), "\n") }
		assert.Equal(t, c[3], strings.NewReplacer("\n", "", " ", "").Replace(Lines(lines(c[0]), lines(c[1]), lines(c[2]), marked)), c)
	}
}

func TestWords(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "1 two\n3", Words("one two\nthree", "1 two\nthree", "one two\n3", marked))
	assert.Equal(t, "port <8080|81>", Words("port 80", "port 8080", "port 81", marked))
}

func TestNoNewLineIsLostAndNoneComesBack(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		var base string
		var sides [2]string
		var added, removedByBoth []string
		for i := range rapid.IntRange(0, 300).Draw(t, "lines") {
			line, removals := fmt.Sprintf("old %d\n", i), 0
			base += line
			for side := range sides {
				move := rapid.IntRange(0, 9).Draw(t, "move")
				if move == 8 || move == 9 {
					added = append(added, fmt.Sprintf("new %d %d\n", side, i))
					sides[side] += added[len(added)-1]
				}
				if move == 7 || move == 8 {
					removals++
				} else {
					sides[side] += line
				}
			}
			if removals == len(sides) {
				removedByBoth = append(removedByBoth, line)
			}
		}
		merged := Lines(base, sides[0], sides[1], marked)
		for _, line := range added {
			require.Equal(t, 1, strings.Count(merged, line), line)
		}
		for _, line := range removedByBoth {
			require.NotContains(t, merged, line)
		}
		require.Equal(t, sides[0], Lines(base, sides[0], base, marked))
		require.Equal(t, sides[1], Lines(base, base, sides[1], marked))
	})
}
