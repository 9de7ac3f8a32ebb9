package audit

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/event"
	"agent-guard/internal/state"
)

// chained returns the summaries of the whole lines, having checked the chain as docs/audit-log.md describes it.
func chained(t *testing.T, stateDir string) []string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(stateDir, logName))
	require.NoError(t, err)
	var summaries []string
	previous := strings.Repeat("0", 64)
	for line := range strings.Lines(string(data)) {
		var entry struct{ Summary, Prev, Hash string }
		if json.Unmarshal([]byte(line), &entry) != nil {
			continue
		}
		require.Equal(t, previous, entry.Prev)
		require.Equal(t, fmt.Sprintf("%x", sha256.Sum256([]byte(line[:strings.LastIndex(line, `,"hash":`)]))), entry.Hash)
		previous, summaries = entry.Hash, append(summaries, entry.Summary)
	}
	return summaries
}

func TestTheFormat(t *testing.T) {
	t.Parallel()
	stateDir := filepath.Join(t.TempDir(), "state")
	require.NoError(t, Append(state.At(stateDir), Entry{
		Time: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC), Duration: time.Millisecond, Summary: "a\n\"b\"", Verdict: event.Ask, Rules: []string{"r"},
		Event: event.Event{Kind: event.PreTool, Host: "claude", Name: "PreToolUse", Session: "s", AgentID: "a", Tool: "Bash", Input: "{}"},
	}))
	data, err := os.ReadFile(filepath.Join(stateDir, logName))
	require.NoError(t, err)
	line, _, _ := strings.Cut(string(data), `,"prev"`)
	assert.JSONEq(t, `{"v":1,"time":"2026-03-02T09:00:00.000000Z","host":"claude","event":"PreToolUse","kind":"pre_tool","session":"s","agent":"a","tool":"Bash",
		"summary":"a\n\"b\"","input_hash":"44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","verdict":"ask","rules":["r"],"duration_us":1000}`, line+"}")
}

func TestItIsPrivateEvenAfterAChmod(t *testing.T) {
	t.Parallel()
	stateDir := filepath.Join(t.TempDir(), "state")
	for range 2 {
		require.NoError(t, Append(state.At(stateDir), Entry{}))
		for name, mode := range map[string]os.FileMode{stateDir: 0o700, filepath.Join(stateDir, logName): 0o600} {
			info, err := os.Stat(name)
			require.NoError(t, err)
			assert.Equal(t, mode, info.Mode().Perm())
			require.NoError(t, os.Chmod(name, mode|0o044))
		}
	}
}

func TestParallelWritersKeepOneChain(t *testing.T) {
	t.Parallel()
	stateDir := t.TempDir()
	var writers sync.WaitGroup
	for range 32 {
		writers.Go(func() {
			for range 8 {
				assert.NoError(t, Append(state.At(stateDir), Entry{}))
			}
		})
	}
	writers.Wait()
	assert.Len(t, chained(t, stateDir), 256)
}

func TestTheChainGoesOnAfterATornLine(t *testing.T) {
	t.Parallel()
	for lost, want := range map[int64][]string{1: {"a", "b", "c"}, 2: {"a", "c"}, 90: {"a", "c"}} {
		stateDir := t.TempDir()
		require.NoError(t, Append(state.At(stateDir), Entry{Summary: "a"}))
		appendAndDie(t, stateDir, Entry{Summary: "b"})
		info, err := os.Stat(filepath.Join(stateDir, logName))
		require.NoError(t, err)
		require.NoError(t, os.Truncate(filepath.Join(stateDir, logName), info.Size()-lost))
		require.NoError(t, Append(state.At(stateDir), Entry{Summary: "c"}))
		assert.Equal(t, want, chained(t, stateDir), lost)
	}
}

// appendAndDie leaves what a writer does that is killed before it moves the head.
func appendAndDie(t *testing.T, stateDir string, entry Entry) {
	t.Helper()
	before, err := os.ReadFile(filepath.Join(stateDir, headName))
	require.NoError(t, err)
	require.NoError(t, Append(state.At(stateDir), entry))
	require.NoError(t, os.WriteFile(filepath.Join(stateDir, headName), before, 0o600))
}

const (
	logName  = string(state.Log)
	headName = string(state.LogHead)
)

func rotatedName(number int) string { return string(state.RotatedLog(number)) }
