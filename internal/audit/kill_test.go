package audit

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

const writerRole = "write-until-killed"

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == writerRole {
		writeUntilKilled(os.Args[2], os.Args[3])
	}
	m.Run()
}

// writeUntilKilled prints the summary of each entry that Append acknowledged. Some are long, since a kill can tear those.
func writeUntilKilled(stateDir, name string) {
	for n := range 10_000 {
		entry := numbered(0, Limits{MaxSize: 256 << 10, MaxFiles: 1 << 20})
		entry.Summary = fmt.Sprint(name, "-", n)
		if n%3 == 2 {
			entry.Opaque = slices.Repeat([]string{strings.Repeat("x", maxItem)}, 40)
		}
		if err := Append(state.At(stateDir), entry); err == nil {
			fmt.Println(entry.Summary)
		} else if !errors.Is(err, disk.ErrLockStuck) { // which an overloaded machine can cause
			panic(err)
		}
	}
	os.Exit(0)
}

// runWriter kills its writer once that has acknowledged so many entries, and returns all that it acknowledged.
func runWriter(t *testing.T, stateDir, name string, entries int) (acknowledged []string) {
	writer := exec.Command(os.Args[0], writerRole, stateDir, name)
	writer.Stderr = os.Stderr
	out, err := writer.StdoutPipe()
	if err = errors.Join(err, writer.Start()); err != nil {
		t.Error(err)
		return nil
	}
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if acknowledged = append(acknowledged, lines.Text()); len(acknowledged) == entries {
			assert.NoError(t, writer.Process.Kill())
		}
	}
	assert.EqualError(t, writer.Wait(), "signal: killed")
	return acknowledged
}

func TestKilledParallelWritersLoseNoAcknowledgedEntry(t *testing.T) {
	t.Parallel()
	const writers, lives = 64, 3
	stateDir := t.TempDir()
	acknowledged := make([][]string, writers)
	var running sync.WaitGroup
	for w := range writers {
		running.Go(func() {
			for life := range lives {
				acknowledged[w] = append(acknowledged[w], runWriter(t, stateDir, fmt.Sprint(w, "-", life), 1+(w+life)%5)...)
			}
		})
	}
	for range 20 { // a reader in the midst of it sees no damage either
		assert.Empty(t, damage(t, stateDir))
	}
	running.Wait()

	logged := map[string]int{}
	for r, err := range Read(t.Context(), state.At(stateDir), Filter{}) {
		require.NoError(t, err)
		logged[strings.Clone(r.Summary)]++
	}
	all := slices.Concat(acknowledged...)
	require.GreaterOrEqual(t, len(all), writers*lives)
	for _, summary := range all {
		require.Equal(t, 1, logged[summary], summary)
	}
	v, err := Verify(state.At(stateDir))
	require.NoError(t, err)
	assert.Empty(t, v.Problems)
	assert.Greater(t, v.Files, 2)
	t.Logf("%d acknowledged, %d logged, %d torn, in %d files", len(all), v.Entries, v.Torn, v.Files)
}
