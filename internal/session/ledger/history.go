package ledger

import (
	"os"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

const (
	// prunedSessions stands in for a session's id in the ledger of those that were removed.
	prunedSessions = "pruned-sessions"
	// maxPruned bounds the work of one event.
	maxPruned = 200
)

// Adopt makes this session go on from another, and reports whether that one's ledger is whole. What the user has
// granted there is not taken over.
func (l *Ledger) Adopt(origin string) bool {
	other := Open(l.store.ReadOnly(), origin, "", l.now)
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
		data, err := disk.ReadFile(other.path(string(store)), 4*maxSize)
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
func WasPruned(store state.Folder, session string, now time.Time) bool {
	pruned := Open(store.ReadOnly(), prunedSessions, "", now)
	defer pruned.Close()
	return pruned.Has(Pruned, state.Sessions.OfSession(session).Base()) || pruned.Err != nil
}

// Prune removes the ledgers that nothing has been added to for state.KeepFor, except that of the session in hand.
func Prune(store state.Folder, current string, now time.Time) error {
	entries, err := os.ReadDir(store.Path(state.Sessions))
	if err != nil {
		return store.Hidden(state.Sessions, err)
	}
	files := map[string][]state.Name{}
	kept := map[string]bool{AllSessions: true, prunedSessions: true, state.Sessions.OfSession(current).Base(): true}
	for _, entry := range entries {
		session, _, _ := strings.Cut(entry.Name(), ".")
		if kept[session] {
			continue
		}
		// Only a person lifts a lock.
		if info, err := entry.Info(); err != nil || now.Sub(info.ModTime()) < state.KeepFor ||
			strings.HasSuffix(entry.Name(), lockEnding) {
			kept[session] = true
		}
		files[session] = append(files[session], state.Sessions.File(entry.Name()))
	}
	var labelled []string
	var doomed []state.Name
	for session, names := range files {
		if !kept[session] && len(doomed) < maxPruned {
			old := Open(store.ReadOnly(), session, "", now)
			if main := old.Agent(Main); old.Damaged() || main != nil && (main.Labels != 0 || main.Untraced) {
				labelled = append(labelled, session)
			}
			old.Close()
			doomed = append(doomed, names...)
		}
	}
	if labelled != nil {
		pruned := Open(store, prunedSessions, "", now)
		defer pruned.Close()
		pruned.Add(Pruned, labelled...)
		if pruned.Err != nil {
			return pruned.Err
		}
	}
	for _, name := range doomed {
		if err := store.Forget(name); err != nil {
			return err
		}
	}
	return nil
}
