package ledger

import (
	"cmp"
	"strings"

	"agent-guard/internal/disk"
)

const (
	aliasEnding = ".alias"
	aliasHeader = "1 "
)

// SessionOf returns the session that an id stands for, which is the id itself unless it has been made an [Alias].
func SessionOf(state, id string) string {
	data, _ := disk.ReadFile(sessionPath(state, id)+aliasEnding, 1<<16) // most ids have none
	return cmp.Or(strings.TrimPrefix(string(data), aliasHeader), id)
}

// Alias makes a subagent's own id stand for its session.
func Alias(state, id, session string) error {
	if SessionOf(state, id) == session {
		return nil
	}
	return disk.Replace(sessionPath(state, id)+aliasEnding, []byte(aliasHeader+session), 0o600)
}
