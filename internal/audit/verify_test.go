package audit

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// damage lists the problems as "FILE:LINE RULE".
func damage(t *testing.T, state string) string {
	t.Helper()
	v, err := Verify(state)
	require.NoError(t, err)
	var found []string
	for _, p := range v.Problems {
		found = append(found, fmt.Sprintf("%s:%d %s", strings.TrimPrefix(filepath.Base(p.Path), "audit."), p.Line, strings.TrimPrefix(string(p.Rule), "log.")))
	}
	require.Equal(t, len(found) == 0, v.Intact)
	return strings.Join(found, ", ")
}

type change func(t *testing.T, state string)

func rewrite(name string, edit func(lines []string) []string) change {
	return func(t *testing.T, state string) {
		data, err := os.ReadFile(filepath.Join(state, name))
		require.NoError(t, err)
		lines := edit(slices.Collect(strings.Lines(string(data))))
		require.NoError(t, os.WriteFile(filepath.Join(state, name), []byte(strings.Join(lines, "")), 0o600))
	}
}

func pick(name string, order ...int) change {
	return rewrite(name, func(lines []string) (picked []string) {
		for _, i := range order {
			picked = append(picked, lines[i])
		}
		return picked
	})
}

func editLine(name string, i int, edit func(string) string) change {
	return rewrite(name, func(lines []string) []string {
		lines[i] = edit(lines[i])
		return lines
	})
}

func remove(name string) change {
	return func(t *testing.T, state string) { require.NoError(t, os.Remove(filepath.Join(state, name))) }
}

func both(first, second change) change {
	return func(t *testing.T, state string) { first(t, state); second(t, state) }
}

func toDeny(line string) string { return strings.Replace(line, `"allow"`, `"deny"`, 1) }

func rehashed(line string) string {
	open, _, _ := strings.Cut(toDeny(line), hashKey)
	return fmt.Sprintf("%s%s%x%s", open, hashKey, sha256.Sum256([]byte(open)), lineEnd)
}

func TestTamperingIsFoundAndStaysFound(t *testing.T) {
	// Retention has deleted file 1, and each of the others has three entries.
	keep := Limits{MaxSize: threeAFile.MaxSize, MaxFiles: 4}
	oldest, middle, newest := rotatedName(2), rotatedName(3), rotatedName(4)
	for name, c := range map[string]struct {
		change change
		want   string
	}{
		"an edit":                  {editLine(middle, 1, toDeny), "000003.jsonl:2 edited"},
		"an edit of the last":      {editLine(FileName, 2, toDeny), "jsonl:3 edited"},
		"an edit with a new hash":  {editLine(middle, 1, rehashed), "000003.jsonl:3 removed"},
		"the same, of the last":    {editLine(FileName, 2, rehashed), "jsonl:0 cut-off"},
		"a member after the hash":  {editLine(middle, 1, func(l string) string { return l[:len(l)-2] + `,"verdict":"deny"}` + "\n" }), "000003.jsonl:2 edited"},
		"a line without a hash":    {editLine(middle, 1, func(l string) string { return l + `{"v":1,"verdict":"deny"}` + "\n" }), "000003.jsonl:3 edited"},
		"an entry made to be torn": {editLine(middle, 1, func(l string) string { return l[:50] + "\n" }), "000003.jsonl:3 removed"},
		"the last made to be torn": {editLine(FileName, 2, func(l string) string { return l[:50] }), "jsonl:0 cut-off"},
		"a removal":                {pick(middle, 0, 2), "000003.jsonl:2 removed"},
		"the end of a file":        {pick(middle, 0, 1), "000004.jsonl:1 removed"},
		"the first that is kept":   {pick(oldest, 1, 2), "000002.jsonl:1 removed"},
		"a swap":                   {pick(middle, 1, 0, 2), "000003.jsonl:1 reordered, 000003.jsonl:2 reordered, 000003.jsonl:3 reordered"},
		"a swap of the last two":   {pick(FileName, 0, 2, 1), "jsonl:2 reordered, jsonl:3 reordered"},
		"a repetition":             {pick(middle, 0, 1, 1, 2), "000003.jsonl:3 reordered"},
		"the oldest file":          {remove(oldest), "000002.jsonl:0 file-removed"},
		"a file between":           {remove(middle), "000003.jsonl:0 file-removed"},
		"the newest rotated file":  {remove(newest), "jsonl:1 removed"},
		"the tail":                 {pick(FileName, 0), "jsonl:0 cut-off"},
		"an emptied file":          {pick(FileName), "jsonl:0 cut-off"},
		"the live file":            {remove(FileName), "jsonl:0 cut-off"},
		"the tail and the head":    {both(pick(FileName, 0), remove(HeadName)), "head:0 head-lost"},
		"a damaged head":           {editLine(HeadName, 0, strings.ToUpper), "head:0 head-lost"},
	} {
		t.Run(name, func(t *testing.T) {
			state := logOf(t, 15, keep)
			require.Empty(t, damage(t, state))
			c.change(t, state)
			assert.Equal(t, c.want, damage(t, state))
			for n := range 4 {
				require.NoError(t, Append(state, numbered(15+n, threeAFile)))
				assert.NotEmpty(t, damage(t, state), "a later entry hid it")
			}
		})
	}
}

func TestACrashAtAnyByteIsNotTampering(t *testing.T) {
	entry := numbered(2, Limits{})
	entry.Summary, entry.Rules, entry.Depth = "é\n\x01\"", []string{"a", "b"}, 12
	state := logOf(t, 2, Limits{})
	before, head := readFile(t, state, FileName), readFile(t, state, HeadName)
	require.NoError(t, Append(state, entry))
	after := readFile(t, state, FileName)
	for length := len(before); length <= len(after); length++ {
		require.NoError(t, os.WriteFile(filepath.Join(state, FileName), after[:length], 0o600))
		require.NoError(t, os.WriteFile(filepath.Join(state, HeadName), head, 0o600))
		v, err := Verify(state)
		require.NoError(t, err)
		require.True(t, v.Intact, "%s: %v", after[len(before):length], v.Problems)
		require.Equal(t, min(1, length-len(before)), v.Torn+v.Unanchored)
		require.NoError(t, Append(state, numbered(3, Limits{})))
		require.Empty(t, damage(t, state))
		require.Len(t, collect(t, Read(t.Context(), state, Filter{})), v.Entries+1)
	}
}

func readFile(t *testing.T, state, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(state, name))
	require.NoError(t, err)
	return data
}

func TestACrashBetweenStepsIsNotTampering(t *testing.T) {
	keep := Limits{MaxSize: threeAFile.MaxSize, MaxFiles: 2}
	rotate := func(t *testing.T, state string) {
		require.NoError(t, os.Rename(filepath.Join(state, FileName), filepath.Join(state, rotatedName(3))))
	}
	die := func(t *testing.T, state string) { appendAndDie(t, state, numbered(20, Limits{})) }
	for name, crash := range map[string]change{
		"twice before the head":           both(die, die),
		"after the renaming":              rotate,
		"after the first entry of a file": both(rotate, die),
		"zeros from a power failure":      editLine(FileName, 2, func(l string) string { return l + "\x00\x00\x00" }),
		"before an expired file is unlinked": func(t *testing.T, state string) {
			old := readFile(t, state, rotatedName(2))
			require.NoError(t, Append(state, numbered(9, keep)))
			require.NoError(t, os.WriteFile(filepath.Join(state, rotatedName(2)), old, 0o600))
		},
	} {
		t.Run(name, func(t *testing.T) {
			state := logOf(t, 9, keep)
			crash(t, state)
			for n := range 5 {
				require.Empty(t, damage(t, state))
				require.NoError(t, Append(state, numbered(30+n, keep)))
			}
			assert.Len(t, rotatedNumbers(state), 1)
		})
	}
}

func TestHealth(t *testing.T) {
	_, faults := Health(filepath.Join(t.TempDir(), "never-used"))
	assert.Empty(t, faults)
	state := logOf(t, 5, threeAFile)
	v, faults := Health(state)
	assert.Empty(t, faults)
	assert.Equal(t, numbered(4, Limits{}).Time, v.Newest)

	pick(FileName, 0)(t, state)
	_, faults = Health(state)
	require.Len(t, faults, 1)
	assert.Contains(t, faults[0].Problem, "cut off")
	assert.Contains(t, faults[0].Fix, "log verify")

	remove(FileName)(t, state)
	require.NoError(t, os.Mkdir(filepath.Join(state, FileName), 0o700))
	_, faults = Health(state)
	require.NotEmpty(t, faults)
	assert.Contains(t, faults[0].Problem, "cannot be written")
}
