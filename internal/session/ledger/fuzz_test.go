package ledger

import (
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agent-guard/event"
	"agent-guard/internal/state"
)

// FuzzFiles appends anything to each of a session's files. Whatever it is, what was there is not silently lost.
func FuzzFiles(f *testing.F) {
	f.Add([]byte(`{"v":1,"id":"b","type":"t","ancestors":["main"],"started":1,"private":{"what":"x"}`), true)
	f.Add([]byte("\x01\x04\x00\x01\xff\xff\xff\xffx"), false)
	f.Add([]byte(`{"v":2,"number":1,"labels":1}`+"\n"), false)
	now := time.UnixMilli(1e12)
	f.Fuzz(func(t *testing.T, tail []byte, withSum bool) {
		stateDir := t.TempDir()
		l := Open(state.At(stateDir), "s", "", now)
		l.Add(MayFetch, "a.example")
		l.NoteQuestion("call", []Grant{{Kind: MaySend, Key: "b.example"}})
		l.Mark(Places, InText, "a page", []string{"c.example"})
		l.CountCall(Main)
		l.KeepOutput(Output{From: "a", To: Main, Text: "done"})
		l.MarkUnchecked(event.Event{})
		l.Close()
		require.NoError(t, l.Err)
		if withSum {
			tail = []byte(string(tail) + sumKey + strconv.Itoa(int(crc32.ChecksumIEEE(tail))) + "}\n")
		}
		files, _ := filepath.Glob(stateDir + "/sessions/s.*")
		require.Len(t, files, 6)
		for _, file := range files {
			data, err := os.ReadFile(file)
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(file, append(data, tail...), 0o600))
		}

		l = Open(state.At(stateDir), "s", "", now)
		defer l.Close()
		l.NoteAnswer("call", func() []Grant { return []Grant{{Kind: MaySend, Key: "b.example"}} })
		require.True(t, l.Has(MayFetch, "a.example"))
		require.Equal(t, Sighting{"a page", 1}, l.Sighted(Places, InText, "c.example"))
		require.Less(t, l.CallsLeft(Main, len(tail)+1), len(tail)+1)
		if outputs, err := l.Outputs(); err == nil {
			require.Equal(t, "done", outputs[0].Text)
		}
		l.Agents()
		if !l.Damaged() && !withSum {
			require.True(t, l.Agent(Main).Labels.HasAll(event.PrivateData))
		}
	})
}

func FuzzAnAgentIsReadAsItWasSaved(f *testing.F) {
	f.Add(`a","type":"b`, `x,"sum":1}`+"\n", uint8(3), 7)
	f.Fuzz(func(t *testing.T, id, text string, labels uint8, count int) {
		id, text, now := "a"+string([]rune(id)), "t"+string([]rune(text)), time.UnixMilli(1e12)
		a := &Agent{ID: id, Type: text, Status: Running, Started: now, Call: text, Ancestors: []string{Main, text}, Lineage: []string{id}, Retries: count}
		a.Gain(event.Labels(labels%8), Cause{What: text, Time: now, Inherited: labels > 127})
		stateDir := t.TempDir()
		l := Open(state.At(stateDir), "s", "", now)
		l.Save(a, &Agent{ID: id + "x", Type: id})
		l.Close()
		for _, read := range []func(*Ledger) *Agent{func(l *Ledger) *Agent { return l.Agent(id) }, func(l *Ledger) *Agent { return l.Agents()[0] }} {
			l := Open(state.At(stateDir).ReadOnly(), "s", "", now)
			require.False(t, l.Damaged())
			require.Equal(t, a, read(l))
			l.Close()
		}
	})
}
