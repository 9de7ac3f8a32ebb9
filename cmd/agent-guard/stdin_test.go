package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func pipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}

func TestAPayloadIsAwaitedAndLeftUnread(t *testing.T) {
	t.Parallel()
	r, w := pipe(t)
	time.AfterFunc(20*time.Millisecond, func() {
		_, _ = w.WriteString("{}")
		_ = w.Close()
	})
	require.Equal(t, someInput, awaitInput(r, time.Minute))
	payload, err := io.ReadAll(r)
	require.NoError(t, err)
	assert.Equal(t, "{}", string(payload))
	assert.Equal(t, noInput, awaitInput(r, time.Minute), "it has ended")
}

func TestAnIdlePipeDoesNotLookLikeAnAllow(t *testing.T) {
	t.Parallel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "agent-guard") // TestMain has put it on the path
	cmd.Stdin, _ = pipe(t)
	cmd.Env, cmd.Stdout, cmd.Stderr = []string{"HOME=" + t.TempDir()}, &stdout, &stderr
	require.EqualError(t, cmd.Run(), "exit status 2")
	assert.Empty(t, stdout.String())
	assert.Contains(t, stderr.String(), "no event came on standard input")
}
