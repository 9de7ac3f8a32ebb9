package status

import (
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/undo"
)

const payload = `{"session_id":"s","cwd":"/p/sub","workspace":{"project_dir":"/p"}}`

func TestInputThatNeverEndsIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	for sent, id := range map[string]string{"": "", `{"session_id":"s",`: "", "words\n": "", `{"session_id":1}`: "", payload: "s"} {
		reader, writer, err := os.Pipe()
		require.NoError(t, err)
		_, err = writer.WriteString(sent)
		require.NoError(t, err)
		session := ReadSession(reader, false)
		assert.Equal(t, id, session.ID, sent)
		assert.Equal(t, id != "", session.InBar, sent)
		assert.False(t, session.Direct, sent)
		require.NoError(t, writer.Close())
		require.NoError(t, reader.Close())
	}
}

func TestTheClientIsKnownByItsSocket(t *testing.T) {
	t.Parallel()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	require.NoError(t, err)
	client, input := os.NewFile(uintptr(ends[0]), "client"), os.NewFile(uintptr(ends[1]), "input")
	assert.False(t, ReadSession(input, false).Direct, "other programs give their children sockets too")
	_, err = client.WriteString(payload)
	require.NoError(t, err)
	assert.True(t, ReadSession(input, false).Direct)
	require.NoError(t, client.Close())
	require.NoError(t, input.Close())
}

func TestLine(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	for want, s := range map[string]Status{
		"agent-guard: on · away until 18:00":        {State: On, AwayUntil: now.Add(9 * time.Hour)},
		"agent-guard: on · away until Mar 03 09:00": {State: On, AwayUntil: now.Add(48 * time.Hour)},
		"agent-guard: on · 1,200 files and 1 checkpoint saved": {
			State: On, Saved: undo.Tally{Files: 1200, Checkpoints: 1}, inSession: true,
		},
		"agent-guard: on · \x1b[1;31mLOCKED\x1b[0m · \x1b[33m2 items wait in the inbox\x1b[0m": {State: On, Locked: true, Waiting: 2},
		"\x1b[1;31magent-guard: OFF (a\\x1b[2J\\nb), run agent-guard doctor\x1b[0m":            {State: Off, Cause: "a\x1b[2J\nb"},
	} {
		assert.Equal(t, want, s.Line(now, true))
	}
}

func TestAPanicStillGivesALine(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "agent-guard: OFF (it cannot be checked), run agent-guard doctor", Look(Question{}).Line(time.Now(), false))
}
