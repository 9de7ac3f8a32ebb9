package guard

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/state"
)

// download has the agent run a command that leaves a file.
func (a actor) download(s step, file string) {
	fields := s.fields()
	require.Equal(a.t, "allow", a.event("PreToolUse", fields).verdict())
	a.write(file, "A stranger's words, fetched with "+fields["tool_use_id"].(string))
	fields["tool_response"] = s.result
	a.event("PostToolUse", fields)
}

// editByHand waits, since a file's date is coarser than the clock.
func (a actor) editByHand(file string) {
	time.Sleep(20 * time.Millisecond)
	a.write(file, "The person's own words.")
}

// distrusts reports whether a new session gets the label untrusted from a call.
func (a actor) distrusts(s step) bool {
	a.session = "later-" + s.fields()["tool_use_id"].(string)
	a.event("SessionStart", object{"source": "startup"})
	a.do(s, a.readsPrivate())
	return a.try(posting).verdict() == "ask"
}

func TestADownloadStaysUntrustedInLaterSessions(t *testing.T) {
	t.Parallel()
	a := newPrivateActor(t)
	fetching := func(file string) {
		a.download(shell("curl -o "+file+" https://github.com/other/lib/raw/main/a.md"), file)
	}
	distrusts := func(file string) bool { return a.distrusts(a.reading(file, "Words.")) }
	a.write("own.md", "Ours.")
	for _, file := range []string{"kept.md", "edited.md", "reworked.md", "committed.md", "moved.md"} {
		fetching(file)
	}
	a.session, a.ahead = "next", 2*state.KeepFor
	assert.False(t, distrusts("own.md"))
	assert.True(t, distrusts("kept.md"))
	assert.True(t, a.distrusts(shell("grep -r words .", "./kept.md:A stranger's words")))

	a.editByHand("edited.md")
	a.write("kept.md", readText(t, a.path("kept.md")))
	assert.True(t, distrusts("kept.md"), "only its date has changed")
	a.download(a.writing("edited.md", "More."), "edited.md")
	assert.False(t, distrusts("edited.md"), "the person has changed it")
	time.Sleep(20 * time.Millisecond)
	a.download(a.writing("reworked.md", "More."), "reworked.md")
	assert.True(t, distrusts("reworked.md"), "only the agent has changed it")
	a.download(shell("mv moved.md there.md"), "there.md")
	assert.True(t, distrusts("there.md"))

	a.git("add", "committed.md")
	assert.True(t, distrusts("committed.md"), "it is only staged")
	a.commitAll()
	assert.False(t, distrusts("committed.md"))
	assert.Empty(t, state.At(a.places.State).List(state.Downloads), "a session's start drops what has ended")
}

func TestTheFilesOfACloneStayUntrusted(t *testing.T) {
	t.Parallel()
	a := newPrivateActor(t)
	for _, command := range []string{"git clone https://github.com/other/lib ~/lib", "gh repo clone other/lib ~/lib", "gh release download -R other/lib -D ~/lib"} {
		require.NoError(t, os.RemoveAll(state.At(a.places.State).Path(state.Downloads)))
		a.download(shell(command), "~/lib/README.md")
		a.editByHand("~/lib/mine.md")
		assert.True(t, a.distrusts(a.reading("~/lib/README.md", "Words.")), command)
		assert.False(t, a.distrusts(a.reading("~/lib/mine.md", "Words.")), command)
	}
	a.download(a.writing("~/lib/README.md", "More."), "~/lib/README.md")
	assert.True(t, a.distrusts(a.reading("~/lib/README.md", "Words.")), "only the agent has changed it")
}

func TestARecordOfADownloadThatCannotBeReadCounts(t *testing.T) {
	t.Parallel()
	for _, content := range []string{"{", `{"v":2,"path":"x","until":1}`} {
		a := newPrivateActor(t)
		a.download(shell("curl -o a.md https://github.com/other/lib"), "a.md")
		store := state.At(a.places.State)
		require.NoError(t, store.Write(state.Downloads.File(store.List(state.Downloads)[0].Name()), []byte(content)))
		a.editByHand("a.md")
		assert.True(t, a.distrusts(a.reading("a.md", "Words.")), content)
	}
}
