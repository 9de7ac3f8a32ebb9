package state

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"agent-guard/internal/sys/git"
)

const (
	// KeepFor is as long as Claude Code keeps a session that can be resumed, unless told otherwise.
	KeepFor = 30 * 24 * time.Hour
	// draftLasts is far longer than any write takes.
	draftLasts = 24 * time.Hour
	// maxSwept bounds the work that one folder costs the start of a session.
	maxSwept = 20_000
)

// A Scratch is a kind of temporary folder in which a verb works. Its value starts the folder's name.
type Scratch string

// The kinds.
const (
	DoctorScratch    Scratch = "agent-guard-doctor-"
	RehearsalScratch Scratch = "agent-guard-rehearsal-"
	SuiteScratch     Scratch = "agent-guard-suite-"
)

// Make returns a new folder. If its process is killed before removing it, a later PruneLeftovers does.
func (s Scratch) Make() (string, error) { return os.MkdirTemp("", string(s)) }

// Prune removes the files of a folder that have not changed since a time, and that doomed agrees to.
// Nothing may depend on its success.
func (f Folder) Prune(folder Name, before time.Time, doomed func(Name) bool) {
	for _, name := range older(f.Path(folder), before, func(string) bool { return true }) {
		if doomed(folder.File(name)) {
			_ = f.Remove(folder.File(name)) // it is tried again next time
		}
	}
}

// PruneLeftovers removes what a process that was killed left behind, here and in the system's temporary folder.
func (f Folder) PruneLeftovers(temporary string, now time.Time) {
	if !f.writable {
		return
	}
	for _, folder := range []Name{Top, Sessions, Inbox, SettingsDigests, PolicyCache} {
		for _, draft := range older(f.Path(folder), now.Add(-draftLasts), isDraft) {
			_ = f.Remove(folder.File(draft))
		}
	}
	// Other processes date these by the system's clock.
	for _, standIn := range older(f.root, time.Now().Add(-draftLasts), isScratch) {
		_ = os.RemoveAll(filepath.Join(f.root, standIn))
	}
	for _, name := range older(temporary, time.Now().Add(-KeepFor), isScratch) {
		if folder := filepath.Join(temporary, name); isPrivateFolder(folder) {
			_ = os.RemoveAll(folder)
		}
	}
}

// older lists what a folder holds that has such a name and has not changed since a time.
func older(folder string, than time.Time, named func(name string) bool) []string {
	if folder == "" {
		return nil
	}
	dir, err := os.Open(folder + "/.") // which no FIFO in its place can hold up
	if err != nil {
		return nil
	}
	defer func() { _ = dir.Close() }()
	names, _ := dir.Readdirnames(maxSwept)
	return slices.DeleteFunc(names, func(name string) bool {
		if !named(name) {
			return true
		}
		info, err := os.Lstat(filepath.Join(folder, name))
		return err != nil || !info.ModTime().Before(than)
	})
}

// isDraft knows the name under which disk.Replace writes.
func isDraft(name string) bool {
	stem := withoutSerial(name)
	return stem != name && strings.HasPrefix(stem, ".") && strings.HasSuffix(stem, ".")
}

func isScratch(name string) bool {
	stem := withoutSerial(name)
	kinds := []Scratch{DoctorScratch, RehearsalScratch, SuiteScratch, git.StandInPrefix}
	return stem != name && slices.Contains(kinds, Scratch(stem))
}

func withoutSerial(name string) string { return strings.TrimRight(name, "0123456789") }

// isPrivateFolder reports whether a folder is as os.MkdirTemp makes one for this user.
func isPrivateFolder(path string) bool {
	var stat syscall.Stat_t
	return syscall.Lstat(path, &stat) == nil && stat.Mode == syscall.S_IFDIR|0o700 && int(stat.Uid) == os.Getuid()
}
