package ledger

import (
	"cmp"
	"strings"

	"agent-guard/internal/state"
)

const (
	aliasEnding = ".alias"
	aliasHeader = "1 "
	maxAlias    = 1 << 16
)

// SessionOf returns the session that an id stands for, which is the id itself unless it has been made an [Alias].
func SessionOf(store state.Folder, id string) string {
	data, _ := store.Read(state.Sessions.OfSession(id)+aliasEnding, maxAlias) // most ids have none
	return cmp.Or(strings.TrimPrefix(string(data), aliasHeader), id)
}

// CheckAlias notes an alias that cannot be read. This ledger is then a subagent's, without its session's lock and labels.
func (l *Ledger) CheckAlias() {
	_, err := l.store.Read(l.name(aliasEnding), maxAlias)
	l.failToRead(l.store.Hidden(l.name(aliasEnding), err))
}

// Alias makes a subagent's own id stand for its session.
func Alias(store state.Folder, id, session string) error {
	if SessionOf(store, id) == session {
		return nil
	}
	return store.Replace(state.Sessions.OfSession(id)+aliasEnding, []byte(aliasHeader+session))
}
