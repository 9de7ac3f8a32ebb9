package undo

import (
	"bytes"
	"slices"
	"strconv"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/world"
)

// isOver reports whether a call can no longer delete anything.
func (s Store) isOver(session, key string) bool {
	for _, call := range slices.Backward(s.Calls(session)) {
		if call.Key == key {
			return !call.Lasting && (call.End != 0 || call.Over != 0) || !s.isRunning(session, time.Now())
		}
	}
	return key == "" // a restore's; a call that is not there yet is about to begin
}

func (s Store) isRunning(session string, now time.Time) bool {
	path := s.State.Path(callsOf(session))
	stat, _ := machine.Stat(path)
	if stat.Kind != world.File || now.Sub(time.Unix(0, stat.Modified)) > idleLimit {
		return false
	}
	data, _ := s.State.Read(callsOf(session), maxCalls) // in doubt, it is
	last := data[bytes.LastIndexByte(bytes.TrimRight(data, "\n"), '\n')+1:]
	return !bytes.Contains(last, []byte(`,"ended":`))
}

// NewTurn notes that the person may have changed files since the session's last call.
func (s Store) NewTurn(session string) { s.endTurn(session, "turn") }

// EndSession notes that what the session has saved may now make way for others.
func (s Store) EndSession(session string) { s.endTurn(session, "ended") }

func (s Store) endTurn(session, why string) {
	if machine.Lstat(s.State.Path(callsOf(session))) != world.Absent {
		s.ForgetCheckpoints(session)
		line := lineAbout("")
		line.Int(why, time.Now().UnixNano())
		s.note(session, line)
	}
}

// ForgetCheckpoints makes the next program that cannot be followed take a new one.
func (s Store) ForgetCheckpoints(session string) {
	_ = s.State.Forget(state.Sessions.OfSession(session) + turnEnding) // the ledger reports a folder that cannot be changed
}

// WithoutCheckpoint returns those of some folders that no checkpoint of this turn covers.
func (s Store) WithoutCheckpoint(session string, folders ...string) (uncovered []string) {
	data, _ := s.State.Read(state.Sessions.OfSession(session)+turnEnding, maxCalls) // without it, another is taken
	for _, folder := range folders {
		if !bytes.Contains(data, turnLine(folder)) && !slices.Contains(uncovered, folder) {
			uncovered = append(uncovered, folder)
		}
	}
	return uncovered
}

// NoteCheckpoint says that one does.
func (s Store) NoteCheckpoint(session string, folders ...string) {
	var lines []byte
	for _, folder := range folders {
		lines = append(lines, turnLine(folder)...)
	}
	_ = s.State.AppendLines(state.Sessions.OfSession(session)+turnEnding, lines) // or another is taken
}

func turnLine(folder string) []byte {
	return append(strconv.AppendQuote([]byte("v"+strconv.Itoa(formatVersion)+" "), folder), '\n')
}
