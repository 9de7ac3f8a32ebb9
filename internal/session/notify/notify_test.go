package notify

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/state"
)

func newCourier(t *testing.T, script string) Courier {
	return Courier{
		Store: state.At(t.TempDir()), Home: t.TempDir(), Commands: [][]string{{"sh", "-c", script}}, Patience: time.Hour,
		Mask: strings.NewReplacer("hunter2", "[masked]").Replace,
	}
}

func told(t *testing.T, c Courier) (messages []Message) {
	data, err := os.ReadFile(c.Home + "/told")
	require.NoError(t, err)
	for line := range strings.Lines(string(data)) {
		var m Message
		require.NoError(t, json.Unmarshal([]byte(line), &m))
		messages = append(messages, m)
	}
	return messages
}

func TestAFloodIsHeldBackAndDrownsNothingElse(t *testing.T) {
	t.Parallel()
	c, now := newCourier(t, "cat >> told"), time.Now()
	send := func(occasion Occasion, key string, after time.Duration) {
		assert.NoError(t, c.Deliver(t.Context(), Request{Message{Occasion: occasion, Time: now.Add(after)}, key}))
	}
	var hooks sync.WaitGroup
	for i := range 20 {
		hooks.Go(func() { send(Queued, fmt.Sprint(i), 0) })
	}
	hooks.Wait()
	require.Len(t, told(t, c), MaxInWindow)
	send(Canary, "leak", 0)
	assert.Contains(t, told(t, c)[MaxInWindow].Text, "15 earlier messages were held back")
	send(Canary, "leak", window)
	assert.Len(t, told(t, c), MaxInWindow+1)
	send(Queued, "new", window)
	send(Canary, "leak", repeatAfter+time.Second)
	assert.Len(t, told(t, c), MaxInWindow+3)
}

func TestAFailureIsKeptWithoutItsSecrets(t *testing.T) {
	t.Parallel()
	c := newCourier(t, "echo cannot log in with hunter2 >&2; exit 3")
	require.Error(t, c.Deliver(t.Context(), Request{Message: Message{Occasion: Denied}}))
	assert.Contains(t, LastFailure(c.Store).Cause, "exit status 3: cannot log in with [masked]")
}

func TestACommandThatHangsIsKilled(t *testing.T) {
	t.Parallel()
	c := newCourier(t, "sleep 3600; true")
	c.Patience = 50 * time.Millisecond
	require.ErrorContains(t, c.Deliver(t.Context(), Request{Message: Message{Occasion: Denied}}), "did not end within")
}

func TestAFoldersNameIsNoMentionOrLinkInAChat(t *testing.T) {
	t.Parallel()
	assert.Contains(t, Message{Occasion: Denied, Project: "/a/<!channel> @all x.example"}.sentence(), " in __channel___all_x_example was")
}

func TestOnlyAPlainBusAddressIsPassedOn(t *testing.T) {
	t.Parallel()
	for address, passed := range map[string]bool{"unix:path=/run/bus": true, "unixexec:path=./x": false, "unix:path=/no;unixexec:path=./x": false} {
		environ := environment(func(name string) string { return map[string]string{"DBUS_SESSION_BUS_ADDRESS": address}[name] })
		assert.Equal(t, passed, len(environ) == 2, address)
	}
}
