package ledger

import (
	"cmp"
	"strings"

	"agent-guard/internal/sys/disk"
)

const (
	aliasEnding = ".alias"
	aliasHeader = "1 "
	maxAlias    = 1 << 16
)

// SessionOf returns the session that an id stands for, which is the id itself unless it has been made an [Alias].
func SessionOf(state, id string) string {
	data, _ := disk.ReadFile(sessionPath(state, id)+aliasEnding, maxAlias) // most ids have none
	return cmp.Or(strings.TrimPrefix(string(data), aliasHeader), id)
}

// CheckAlias notes an alias that cannot be read. This ledger is then a subagent's, without its session's lock and labels.
func (l *Ledger) CheckAlias() {
	_, err := disk.ReadFile(l.sibling(aliasEnding), maxAlias)
	l.failToRead(hidden(l.state(), l.sibling(aliasEnding), err))
}

// Alias makes a subagent's own id stand for its session.
func Alias(state, id, session string) error {
	if SessionOf(state, id) == session {
		return nil
	}
	return disk.Replace(sessionPath(state, id)+aliasEnding, []byte(aliasHeader+session), 0o600)
}
