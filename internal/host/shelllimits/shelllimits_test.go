package shelllimits

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyEvidenceNamesALimit(t *testing.T) {
	t.Parallel()
	both := Limits{MemoryMB: 200, CPUSeconds: 5}
	for _, line := range []string{
		"MemoryError", "E   MemoryError", "numpy._core._exceptions._ArrayMemoryError: Unable to allocate 2 GiB", "Out of memory!",
		"RangeError: Array buffer allocation failed", "FATAL ERROR: CALL_AND_RETRY_LAST Allocation failed - JavaScript heap out of memory",
		"fatal error: runtime: cannot allocate memory", "fatal error: runtime: out of memory", "memory allocation of 4096 bytes failed",
		"# There is insufficient memory for the Java Runtime Environment to continue.", "OSError: [Errno 12] Cannot allocate memory",
		"bash: xrealloc: cannot allocate 300000064 bytes", "zsh:1: fatal error: out of heap memory", "sort: memory exhausted",
		"awk: run time error: out of memory",
	} {
		end := Ending{Status: 1, Output: "working\n" + line + "\nmore"}
		assert.Contains(t, both.Explain(end), "max_memory_mb = 200.", line)
		assert.Empty(t, Limits{CPUSeconds: 5}.Explain(end), line)
	}
	for _, end := range []Ending{
		{Status: 152}, {Status: 137, CPU: 6 * time.Second}, {Output: "Exit code 152\nworking"},
		{Output: "bash: line 1:  7329 CPU time limit exceeded yes"}, {Output: "make: *** [Makefile:2: all] CPU time limit exceeded"},
	} {
		assert.Contains(t, both.Explain(end), "max_cpu_seconds = 5.", end)
		assert.Empty(t, Limits{MemoryMB: 200}.Explain(end), end)
	}
	assert.Contains(t, both.Explain(Ending{CPU: 3800 * time.Millisecond}), "If one of them reached this agent's max_cpu_seconds = 5,")
	for _, line := range []string{
		"", "ls: cannot access 'x': No such file or directory", "    except MemoryError:", "src/a.py:3:raise MemoryError", "Killed",
		"FAIL: TestOutOfMemory", "java.lang.OutOfMemoryError: Java heap space", "RuntimeError: CUDA out of memory.",
		"FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory", `expected "CPU time limit exceeded"`,
		"Exit code 1\nExit code 152",
	} {
		assert.Empty(t, both.Explain(Ending{Status: 137, CPU: time.Second, Output: line}), line)
	}
}

func TestWhatCannotBeEnforcedIsNamed(t *testing.T) {
	t.Parallel()
	both := Limits{MemoryMB: 200, CPUSeconds: 5}
	assert.Empty(t, both.Unenforced("A", true, "linux"))
	assert.Empty(t, Limits{CPUSeconds: 5}.Unenforced("A", true, "darwin"))
	assert.Empty(t, Limits{}.Unenforced("A", false, "linux"))
	assert.Regexp(t, "^max_memory_mb = 200 cannot be enforced on macOS", both.Unenforced("A", true, "darwin"))
	assert.Regexp(t, "^max_memory_mb = 200 and max_cpu_seconds = 5 cannot be enforced in A", both.Unenforced("A", false, "linux"))
}

func TestANoteWaitsAsLongAsAQuestionMay(t *testing.T) {
	t.Parallel()
	box, now, small := Box(t.TempDir()), time.Now(), Limits{MemoryMB: 16}
	require.NoError(t, box.Leave(Note{Call: "1", Agent: "a", Command: Digest("make 'it'"), Limits: small, Left: now}))
	require.NoError(t, box.Leave(Note{Call: "2", Agent: "main", Command: Digest("ls"), Left: now}))
	take := func(line string, at time.Time) Limits {
		limits, err := box.Take(line, at)
		require.NoError(t, err)
		return limits
	}
	assert.Equal(t, small, take(`: && eval 'x; eval '"'"'ls'"'"''`, now), "quoting another's command gains nothing")
	assert.Equal(t, Limits{}, take(`: && eval 'ls' < /dev/null`, now))
	assert.Equal(t, small, take(`: && eval 'make '"'"'it'"'"'' < /dev/null`, now.Add(72*time.Hour)))
}
