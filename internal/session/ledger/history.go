package ledger

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/sys/disk"
)

const (
	// KeepFor is as long as Claude Code keeps a session that can be resumed, unless told otherwise.
	KeepFor = 30 * 24 * time.Hour
	// prunedSessions stands in for a session's id in the ledger of those that were removed.
	prunedSessions = "pruned-sessions"
	// maxPruned bounds the work of one event.
	maxPruned = 200
)

// Adopt makes this session go on from another, and reports whether that one's ledger is whole. What the user has
// granted there is not taken over.
func (l *Ledger) Adopt(origin string) bool {
	other := Peek(l.state(), origin, l.now)
	defer other.Close()
	if main := other.Agent(Main); main == nil || main.Untraced || other.Damaged() {
		return false
	}
	for _, a := range other.Agents() {
		if own := l.Agent(a.ID); own != nil {
			own.Take(a, a.Labels, false)
			a = own
		}
		l.Save(a)
	}
	for _, store := range []Store{Places, Words, Files} {
		data, err := disk.ReadFile(other.sibling(string(store)), 4*maxSize)
		if err == nil {
			l.appendTo(string(store), data)
		} else if !disk.IsAbsent(err) {
			return false
		}
	}
	if lock, locked := other.SessionLock(); locked {
		l.Lock(lock.Decoy)
	}
	return other.Unread() == nil
}

// MarkUnchecked records that the guard failed on an event, which may have brought the agent anything.
func (l *Ledger) MarkUnchecked(ev event.Event) {
	a := l.Agent(ev.AgentID)
	if a == nil {
		a = l.Agent(Main)
	}
	if a == nil {
		a = &Agent{ID: Main, Type: Main, Status: Running, Started: l.now}
	}
	if a.Gain(event.UntrustedContent|event.PrivateData, Cause{What: "an event that the guard could not check", Time: l.now}) {
		l.Save(a)
	}
}

// WasPruned reports whether a session held labels when its ledger was removed. In doubt, it did.
func WasPruned(state, session string, now time.Time) bool {
	pruned := Peek(state, prunedSessions, now)
	defer pruned.Close()
	return pruned.Has(Pruned, filepath.Base(sessionPath(state, session))) || pruned.Err != nil
}

// Prune removes the ledgers that nothing has been added to for KeepFor, except that of the session in hand.
func Prune(state, current string, now time.Time) error {
	folder := filepath.Join(state, "sessions")
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	files := map[string][]string{}
	kept := map[string]bool{AllSessions: true, prunedSessions: true, filepath.Base(sessionPath(state, current)): true}
	for _, entry := range entries {
		session, _, _ := strings.Cut(entry.Name(), ".")
		if kept[session] {
			continue
		}
		// Only a person lifts a lock.
		if info, err := entry.Info(); err != nil || now.Sub(info.ModTime()) < KeepFor || strings.HasSuffix(entry.Name(), lockEnding) {
			kept[session] = true
		}
		files[session] = append(files[session], filepath.Join(folder, entry.Name()))
	}
	var labelled, doomed []string
	for session, names := range files {
		if !kept[session] && len(doomed) < maxPruned {
			old := Peek(state, session, now)
			if main := old.Agent(Main); old.Damaged() || main != nil && (main.Labels != 0 || main.Untraced) {
				labelled = append(labelled, session)
			}
			old.Close()
			doomed = append(doomed, names...)
		}
	}
	if labelled != nil {
		pruned := Open(state, prunedSessions, "", now)
		defer pruned.Close()
		pruned.Add(Pruned, labelled...)
		if pruned.Err != nil {
			return pruned.Err
		}
	}
	for _, name := range doomed {
		if err := os.Remove(name); err != nil && !disk.IsAbsent(err) {
			return err
		}
	}
	return nil
}
