package audit

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agent-guard/internal/state"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// damage lists the problems as "FILE:LINE RULE".
func damage(t *testing.T, stateDir string) string {
	t.Helper()
	v, err := Verify(state.At(stateDir))
	require.NoError(t, err)
	var found []string
	for _, p := range v.Problems {
		found = append(found, fmt.Sprintf("%s:%d %s", strings.TrimPrefix(filepath.Base(p.Path), "audit."), p.Line, strings.TrimPrefix(string(p.Rule), "log.")))
	}
	require.Equal(t, len(found) == 0, v.Intact)
	return strings.Join(found, ", ")
}

type change func(t *testing.T, stateDir string)

func rewrite(name string, edit func(lines []string) []string) change {
	return func(t *testing.T, stateDir string) {
		data, err := os.ReadFile(filepath.Join(stateDir, name))
		require.NoError(t, err)
		lines := edit(slices.Collect(strings.Lines(string(data))))
		require.NoError(t, os.WriteFile(filepath.Join(stateDir, name), []byte(strings.Join(lines, "")), 0o600))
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
	return func(t *testing.T, stateDir string) { require.NoError(t, os.Remove(filepath.Join(stateDir, name))) }
}

func both(first, second change) change {
	return func(t *testing.T, stateDir string) { first(t, stateDir); second(t, stateDir) }
}

func toDeny(line string) string { return strings.Replace(line, `"allow"`, `"deny"`, 1) }

func rehashed(line string) string {
	open, _, _ := strings.Cut(toDeny(line), hashKey)
	return fmt.Sprintf("%s%s%x%s", open, hashKey, sha256.Sum256([]byte(open)), lineEnd)
}

func TestTamperingIsFoundAndStaysFound(t *testing.T) {
	t.Parallel()
	// Retention has deleted file 1, and each of the others has three entries.
	keep := Limits{MaxSize: threeAFile.MaxSize, MaxFiles: 4}
	oldest, middle, newest := rotatedName(2), rotatedName(3), rotatedName(4)
	for name, c := range map[string]struct {
		change change
		want   string
	}{
		"an edit":                  {editLine(middle, 1, toDeny), "000003.jsonl:2 edited"},
		"an edit of the last":      {editLine(logName, 2, toDeny), "jsonl:3 edited"},
		"an edit with a new hash":  {editLine(middle, 1, rehashed), "000003.jsonl:3 removed"},
		"the same, of the last":    {editLine(logName, 2, rehashed), "jsonl:0 cut-off"},
		"a member after the hash":  {editLine(middle, 1, func(l string) string { return l[:len(l)-2] + `,"verdict":"deny"}` + "\n" }), "000003.jsonl:2 edited"},
		"a line without a hash":    {editLine(middle, 1, func(l string) string { return l + `{"v":1,"verdict":"deny"}` + "\n" }), "000003.jsonl:3 edited"},
		"an entry made to be torn": {editLine(middle, 1, func(l string) string { return l[:50] + "\n" }), "000003.jsonl:3 removed"},
		"the last made to be torn": {editLine(logName, 2, func(l string) string { return l[:50] }), "jsonl:0 cut-off"},
		"a removal":                {pick(middle, 0, 2), "000003.jsonl:2 removed"},
		"the end of a file":        {pick(middle, 0, 1), "000004.jsonl:1 removed"},
		"the first that is kept":   {pick(oldest, 1, 2), "000002.jsonl:1 removed"},
		"a swap":                   {pick(middle, 1, 0, 2), "000003.jsonl:1 reordered, 000003.jsonl:2 reordered, 000003.jsonl:3 reordered"},
		"a swap of the last two":   {pick(logName, 0, 2, 1), "jsonl:2 reordered, jsonl:3 reordered"},
		"a repetition":             {pick(middle, 0, 1, 1, 2), "000003.jsonl:3 reordered"},
		"the oldest file":          {remove(oldest), "000002.jsonl:0 file-removed"},
		"a file between":           {remove(middle), "000003.jsonl:0 file-removed"},
		"the newest rotated file":  {remove(newest), "jsonl:1 removed"},
		"the tail":                 {pick(logName, 0), "jsonl:0 cut-off"},
		"an emptied file":          {pick(logName), "jsonl:0 cut-off"},
		"the live file":            {remove(logName), "jsonl:0 cut-off"},
		"the tail and the head":    {both(pick(logName, 0), remove(headName)), "head:0 head-lost"},
		"a damaged head":           {editLine(headName, 0, strings.ToUpper), "head:0 head-lost"},
	} {
		t.Run(name, func(t *testing.T) {
			stateDir := logOf(t, 15, keep)
			require.Empty(t, damage(t, stateDir))
			c.change(t, stateDir)
			assert.Equal(t, c.want, damage(t, stateDir))
			for n := range 4 {
				require.NoError(t, Append(state.At(stateDir), numbered(15+n, threeAFile)))
				assert.NotEmpty(t, damage(t, stateDir), "a later entry hid it")
			}
		})
	}
}

func TestACrashAtAnyByteIsNotTampering(t *testing.T) {
	t.Parallel()
	entry := numbered(2, Limits{})
	entry.Summary, entry.Rules, entry.Depth = "é\n\x01\"", []string{"a", "b"}, 12
	stateDir := logOf(t, 2, Limits{})
	before, head := readFile(t, stateDir, logName), readFile(t, stateDir, headName)
	require.NoError(t, Append(state.At(stateDir), entry))
	after := readFile(t, stateDir, logName)
	for length := len(before); length <= len(after); length++ {
		require.NoError(t, os.WriteFile(filepath.Join(stateDir, logName), after[:length], 0o600))
		require.NoError(t, os.WriteFile(filepath.Join(stateDir, headName), head, 0o600))
		v, err := Verify(state.At(stateDir))
		require.NoError(t, err)
		require.True(t, v.Intact, "%s: %v", after[len(before):length], v.Problems)
		require.Equal(t, min(1, length-len(before)), v.Torn+v.Unanchored)
		require.NoError(t, Append(state.At(stateDir), numbered(3, Limits{})))
		require.Empty(t, damage(t, stateDir))
		require.Len(t, collect(t, Read(t.Context(), state.At(stateDir), Filter{})), v.Entries+1)
	}
}

func readFile(t *testing.T, stateDir, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(stateDir, name))
	require.NoError(t, err)
	return data
}

func TestACrashBetweenStepsIsNotTampering(t *testing.T) {
	t.Parallel()
	keep := Limits{MaxSize: threeAFile.MaxSize, MaxFiles: 2}
	rotate := func(t *testing.T, stateDir string) {
		require.NoError(t, os.Rename(filepath.Join(stateDir, logName), filepath.Join(stateDir, rotatedName(3))))
	}
	die := func(t *testing.T, stateDir string) { appendAndDie(t, stateDir, numbered(20, Limits{})) }
	for name, crash := range map[string]change{
		"twice before the head":           both(die, die),
		"after the renaming":              rotate,
		"after the first entry of a file": both(rotate, die),
		"zeros from a power failure":      editLine(logName, 2, func(l string) string { return l + "\x00\x00\x00" }),
		"before an expired file is unlinked": func(t *testing.T, stateDir string) {
			old := readFile(t, stateDir, rotatedName(2))
			require.NoError(t, Append(state.At(stateDir), numbered(9, keep)))
			require.NoError(t, os.WriteFile(filepath.Join(stateDir, rotatedName(2)), old, 0o600))
		},
	} {
		t.Run(name, func(t *testing.T) {
			stateDir := logOf(t, 9, keep)
			crash(t, stateDir)
			for n := range 5 {
				require.Empty(t, damage(t, stateDir))
				require.NoError(t, Append(state.At(stateDir), numbered(30+n, keep)))
			}
			assert.Len(t, rotatedNumbers(state.At(stateDir)), 1)
		})
	}
}

func TestHealth(t *testing.T) {
	t.Parallel()
	_, faults := Health(state.At(filepath.Join(t.TempDir(), "never-used")))
	assert.Empty(t, faults)
	stateDir := logOf(t, 5, threeAFile)
	v, faults := Health(state.At(stateDir))
	assert.Empty(t, faults)
	assert.Equal(t, numbered(4, Limits{}).Time, v.Newest)

	pick(logName, 0)(t, stateDir)
	_, faults = Health(state.At(stateDir))
	require.Len(t, faults, 1)
	assert.Contains(t, faults[0].Problem, "cut off")
	assert.Contains(t, faults[0].Fix, "log verify")

	remove(logName)(t, stateDir)
	require.NoError(t, os.Mkdir(filepath.Join(stateDir, logName), 0o700))
	_, faults = Health(state.At(stateDir))
	require.NotEmpty(t, faults)
	assert.Contains(t, faults[0].Problem, "cannot be written")
}
