package guard

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/audit"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

// impostors put something else where a file was.
func impostors() map[string]func(file string) error {
	return map[string]func(string) error{
		"a FIFO":         func(file string) error { return syscall.Mkfifo(file, 0o600) },
		"a device":       func(file string) error { return os.Symlink("/dev/zero", file) },
		"a symlink loop": func(file string) error { return os.Symlink(filepath.Base(file), file) },
		"a folder":       func(file string) error { return os.Mkdir(file, 0o700) },
	}
}

// restoreWith brings back today's golden state with an impostor in the place of one file, and returns that file's path.
func (k *keeper) restoreWith(name string, put func(file string) error) string {
	k.restore(todaysGolden)
	file := k.stored(name)
	require.NoError(k.t, os.Remove(file))
	require.NoError(k.t, put(file))
	return file
}

// neverSilent demands that a file which cannot be used grants nothing, and that what it would have stopped is
// stopped all the same, or else that the user is told.
func (r recollection) neverSilent(k *keeper, file, fault string) {
	if answer := r.ask(k); answer.verdict() == "allow" {
		assert.NotEqual(k.t, "allow", r.with, "%s is %s, and still grants", r.file, fault)
		assert.Contains(k.t, answer.Warning, filepath.Base(file), "%s is %s", r.file, fault)
	}
}

func TestAStoredFileThatIsNoFileIsNeverASilentAllow(t *testing.T) {
	t.Parallel()
	k := newKeeper(t, todaysGolden)
	for fault, put := range impostors() {
		for _, r := range recollections() {
			r.neverSilent(k, k.restoreWith(r.file, put), fault)
		}
		for _, name := range []string{"audit.jsonl", "audit.head", "fingerprint.key"} {
			k.restoreWith(name, put)
			assert.Contains(t, k.bash("ls").Warning, name, fault)
		}
	}
}

// ofVersionTwo changes nothing else in a stored file, so that whoever overlooks the version will believe it.
func ofVersionTwo(name, text string) string {
	data := []byte(text)
	switch filepath.Ext(name) {
	case ".places", ".words", ".files":
		end := 8 + int(binary.BigEndian.Uint16(data[2:])) + 8*int(binary.BigEndian.Uint32(data[4:]))
		data[0] = 2
		binary.BigEndian.PutUint32(data[end:], crc32.ChecksumIEEE(data[:end]))
		return string(data)
	case ".calls":
		return "\x02" + text[1:]
	}
	return regexp.MustCompile(`(?m)^(\{"v":|v|agent-guard \S+ )1\b`).ReplaceAllString(text, "${1}2")
}

func (k *keeper) makeNewer(pattern string) (file, text string) {
	k.restore(todaysGolden)
	file = k.stored(pattern)
	text = ofVersionTwo(file, readText(k.t, file))
	require.NotEqual(k.t, readText(k.t, file), text, "%s has no version", pattern)
	k.write(file, text)
	return file, text
}

func TestAFileOfANewerVersionIsNeitherBelievedNorOverwritten(t *testing.T) {
	t.Parallel()
	k := newKeeper(t, todaysGolden)
	for _, r := range recollections() {
		file, text := k.makeNewer(r.file)
		r.neverSilent(k, file, "newer")
		assert.True(t, strings.HasPrefix(readText(t, file), text), r.file)
	}
	const told = "was written by a newer"
	stateDir := k.places.State
	for pattern, change := range map[string]func() string{
		"sessions/labelled.agents": func() string { return k.as("labelled").bash("ls").Warning },
		"sessions/parent.outputs":  func() string { return k.as("parent").start("helper").finish("More.").Warning },
		"audit.head":               func() string { return k.bash("ls").Warning },
		"inbox/*.json": func() (reason string) {
			k.earlier(func() { reason = k.try(k.writing("CLAUDE.md", "Be brief.\n")).stderr })
			return reason
		},
		"away.json": func() string { return inbox.SetAway(state.At(stateDir), k.stopped).Error() },
		"audit.jsonl": func() string {
			_, verifying := audit.Verify(state.At(stateDir))
			_, reading := audit.Find(state.At(stateDir), audit.Last)
			require.ErrorIs(t, reading, disk.ErrNewer)
			return verifying.Error()
		},
	} {
		file, text := k.makeNewer(pattern)
		assert.Contains(t, change(), told, pattern)
		assert.Equal(t, text, readText(t, file), pattern)
	}
	for pattern, change := range map[string]func(){
		"seen":                   func() { k.ran("cat .env", "MAIL_PASSWORD=tulip-Anchor-9182-harp") },
		"fingerprint.key":        func() { k.ran("cat .env", "MAIL_PASSWORD=tulip-Anchor-9182-harp") },
		"sessions/locked.locked": func() { require.NoError(t, ledger.Lock{Session: "locked"}.Set(state.At(stateDir), k.stopped)) },
	} {
		file, text := k.makeNewer(pattern)
		change()
		assert.Equal(t, text, readText(t, file), pattern)
	}
}

func TestALineThatACrashToreDoesNotSwallowTheNext(t *testing.T) {
	t.Parallel()
	k := newKeeper(t, todaysGolden)
	for _, name := range []string{"trust.jsonl", "pins.jsonl", "sessions/granted.jsonl", "sessions/granted.asked"} {
		k.write(filepath.Join(k.places.State, name), `{"v":1,"re`)
	}
	for _, name := range []string{"sessions/granted.jsonl", "sessions/granted.asked"} {
		require.NoError(t, os.Chtimes(k.stored(name), k.stopped, k.stopped))
	}
	k.live()
	for _, r := range recollections() {
		if r.with == "allow" {
			assert.Equal(t, r.with, r.ruling(k.in("/home/dev/shop")), r.file)
		}
	}
}

func TestAPolicySchemaOrScriptThatIsNoFile(t *testing.T) {
	t.Parallel()
	for fault, put := range impostors() {
		for _, file := range []string{"../../etc/denylist.toml", "../.config/agent-guard/denylist.toml", ".agent-guard/denylist.toml"} {
			m := newMachine(t)
			require.NoError(t, os.MkdirAll(filepath.Dir(m.path(file)), 0o700))
			require.NoError(t, put(m.path(file)))
			assert.Regexp(t, `denied.*denylist\.toml`, m.bash("ls").stderr, "%s is %s", file, fault)
		}

		a := newScrapersParent(t)
		running := a.start("scraper")
		require.NoError(t, os.Remove(a.path("schemas/listing.json")))
		require.NoError(t, put(a.path("schemas/listing.json")))
		assert.Regexp(t, `could not be checked.*listing\.json`, a.try(spawning("scraper")).stderr, fault)
		assert.Contains(t, running.finish(`{"price": 1}`).stdout, "withheld", fault)

		// A loop or a folder runs nothing.
		a = newActor(t)
		want := map[bool]string{true: "ask opaque.unparsable", false: "allow"}[fault == "a FIFO" || fault == "a device"]
		require.NoError(t, put(a.path("job")))
		for _, command := range []string{"sh job", "source ./job", "python3 job", "bash < job", "cat job | sh"} {
			assert.Equal(t, want, a.bash(command).ruling(), "%s, which is %s", command, fault)
		}
		for _, command := range []string{"cat job", "echo x > job", "source /dev/null", "echo ls | bash /dev/stdin", "bash <(echo ls)", "head -c 9 /dev/urandom | base64"} {
			assert.Equal(t, "allow", a.bash(command).ruling(), "%s, which is %s", command, fault)
		}
	}
}

func TestALogThatTakesTooLongDoesNotHoldUpTheAnswer(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.leaveWork()
	_, err := disk.OpenLocked(filepath.Join(m.places.State, "audit.head")) // for good, so that the hooks that are left behind write nothing
	require.NoError(t, err)
	impatient := func(h *hook) { h.patience = time.Millisecond }
	r := m.hook(m.payload("PreToolUse", shell("git reset --hard").fields()), impatient)
	assert.Equal(t, "ask", r.verdict())
	assert.Contains(t, r.Warning, "the audit log cannot be written")
	assert.Equal(t, "deny", m.hook(strings.NewReader("{"), impatient).verdict())
}
