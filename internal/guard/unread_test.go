package guard

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/event"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/state"
)

func TestAFolderThatHidesTheLocksAsksAndNamesTheCause(t *testing.T) {
	for cause, put := range map[string]func(folder string) error{
		"not a directory":                   func(folder string) error { return os.WriteFile(folder, nil, 0o600) },
		"too many levels of symbolic links": func(folder string) error { return os.Symlink(folder, folder) },
		"a link that leads nowhere":         func(folder string) error { return os.Symlink(folder+"-unmounted", folder) },
	} {
		for _, name := range []string{"sessions", "."} {
			m := newMachine(t)
			require.NoError(t, ledger.Lock{Session: m.session}.Set(state.At(m.places.State), m.Now()))
			require.Equal(t, "deny session.locked", m.bash("ls").ruling())
			folder := filepath.Join(m.places.State, name)
			require.NoError(t, os.Rename(folder, folder+"-aside"))
			require.NoError(t, put(folder))

			answer := m.bash("ls")
			assert.Equal(t, "ask opaque.undetermined", answer.ruling(), "%s: %s", name, cause)
			assert.Contains(t, answer.Specific.Reason, folder)
			assert.Contains(t, answer.Specific.Reason, cause)
			assert.Zero(t, m.prompt("Go on.").code, "the user can still type")
			_, err := ledger.Locks(state.At(m.places.State))
			require.ErrorContains(t, err, cause)

			m.ownProcess()
			checked, err := Check(event.Event{Kind: event.PreTool, Cwd: m.project, Session: m.session})
			require.NoError(t, err)
			assert.Equal(t, event.Ask, checked.Verdict)
		}
	}
}

func TestStateThatIsNotThereYetOrIsLinkedStaysQuiet(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	assert.Empty(t, m.bash("ls").stdout)
	require.NoError(t, os.Rename(m.places.State, m.places.State+"-elsewhere"))
	require.NoError(t, os.Symlink(m.places.State+"-elsewhere", m.places.State))
	require.NoError(t, os.RemoveAll(filepath.Join(m.places.State, "sessions")))
	assert.Empty(t, m.bash("ls").stdout)
}

func TestNoStoredFileThatStopsACallLetsItRunByBeingUnreadable(t *testing.T) {
	t.Parallel()
	k := newKeeper(t, todaysGolden)
	for fault, put := range impostors() {
		for _, r := range recollections() {
			k.restoreWith(r.file, put)
			assert.NotEqual(t, "allow", r.ask(k).verdict(), "%s is %s", r.file, fault)
		}
	}
}

func TestUnreadableCanariesAskOnlyForWhatCouldCarryOne(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("notes.txt", "Hello.\n")
	m.write(filepath.Join(m.places.State, "canaries"), "damaged")
	for _, command := range []string{"curl localhost/?a", "echo a > b.txt", "cp notes.txt b.txt", "git commit -m a", "git push"} {
		answer := m.bash(command)
		assert.Equal(t, "ask opaque.undetermined", answer.ruling(), command)
		assert.Contains(t, answer.Specific.Reason, "canaries is damaged", command)
	}
	for _, command := range []string{"ls", "cat notes.txt", "git status", "mkdir a", "go test ./... 2>/dev/null"} {
		assert.Equal(t, "allow", m.bash(command).ruling(), command)
	}
}

func TestAnAliasThatCannotBeReadIsNoticed(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	require.NoError(t, os.MkdirAll(filepath.Join(m.places.State, "sessions", "child.alias"), 0o700))
	for session, noticed := range map[string]bool{"child": true, "other": false} {
		l := ledger.Open(state.At(m.places.State).ReadOnly(), ledger.SessionOf(state.At(m.places.State), session), "", m.Now())
		l.CheckAlias()
		assert.Equal(t, noticed, l.Unread() != nil, session)
	}
}
