package guard

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"agent-guard/internal/host/settingsdigest"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/git"
	"agent-guard/rules"
	"agent-guard/tools/claude"
)

// draftLasts is far longer than any write takes.
const draftLasts = 24 * time.Hour

// pruneLeftovers removes what is kept for projects that have gone, and what a process that was killed left behind.
// Nothing depends on its success.
func (g *guard) pruneLeftovers(now time.Time) {
	if g.state != g.places.State { // a rehearsal's state is removed whole
		return
	}
	rules.PruneCache(g.state, now.Add(-ledger.KeepFor))
	settingsdigest.Prune(g.state, settingsdigest.Files(claude.Client(), g.hostEnv(), g.event.Project), now.Add(-ledger.KeepFor))
	for _, folder := range []string{".", "sessions", "inbox", "settings", "policy-cache"} {
		for _, draft := range disk.Older(filepath.Join(g.state, folder), now.Add(-draftLasts), isDraft) {
			_ = os.Remove(draft)
		}
	}
	// Other processes date these by the system's clock.
	for _, standIn := range disk.Older(g.state, time.Now().Add(-draftLasts), isScratch) {
		_ = os.RemoveAll(standIn)
	}
	for _, folder := range disk.Older(cmp.Or(g.world.Getenv("TMPDIR"), "/tmp"), time.Now().Add(-ledger.KeepFor), isScratch) {
		if isPrivateFolder(folder) {
			_ = os.RemoveAll(folder)
		}
	}
}

// isDraft knows the name under which disk.Replace writes.
func isDraft(name string) bool {
	stem := withoutSerial(name)
	return stem != name && strings.HasPrefix(stem, ".") && strings.HasSuffix(stem, ".")
}

// isScratch knows the names of the folders in which verbs work.
func isScratch(name string) bool {
	stem := withoutSerial(name)
	return stem != name && slices.Contains([]string{"agent-guard-doctor-", "agent-guard-rehearsal-", git.StandInPrefix, "agent-guard-suite-"}, stem)
}

func withoutSerial(name string) string { return strings.TrimRight(name, "0123456789") }

// isPrivateFolder reports whether a folder is as os.MkdirTemp makes one for this user.
func isPrivateFolder(path string) bool {
	var stat syscall.Stat_t
	return syscall.Lstat(path, &stat) == nil && stat.Mode == syscall.S_IFDIR|0o700 && int(stat.Uid) == os.Getuid()
}
