package policyfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strconv"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/text/jsontree"
	"agent-guard/rules"
)

const trustVersion = 1

// folder is the one whose policy the project has.
func (l Location) folder() string { return filepath.Dir(filepath.Dir(l.File)) }

// repository is what trust is keyed by. All work trees of a repository share it.
func (l Location) repository() string {
	key := l.folder()
	if repo := git.Find(l.world, key); repo != nil {
		key = repo.Common
	}
	if resolved, err := filepath.EvalSymlinks(key); err == nil {
		return resolved
	}
	return key
}

func (l Location) trusts(digest string) bool {
	data, _ := l.State().Read(state.Trust, 16<<20) // what cannot be read vouches for nothing
	for line := range bytes.Lines(data) {
		if !bytes.Contains(line, []byte(digest)) {
			continue
		}
		record, err := jsontree.Parse(line)
		if err == nil && record.Get("v").Text == strconv.Itoa(trustVersion) && record.Get("sha256").Text == digest &&
			record.Get("repository").Text == l.repository() {
			return true
		}
	}
	return false
}

// lastTrusted names the copy of the version that was trusted last. A repository may have several policies, in subfolders.
func (l Location) lastTrusted() (state.Folder, state.Name) {
	subfolder := "."
	if repo := git.Find(l.world, l.folder()); repo != nil {
		subfolder, _ = filepath.Rel(repo.Root, l.folder()) // it is beneath the root
	}
	sum := sha256.Sum256([]byte(l.repository() + "\x00" + subfolder))
	return l.State(), state.LastTrusted.File(hex.EncodeToString(sum[:12]))
}

// Trust records that a person accepts the project's layer as a policy has it.
func (l Location) Trust(policy *rules.Policy) error {
	digest, _ := policy.ProjectFiles()
	if err := policy.KeepAsTrusted(l.lastTrusted()); err != nil || l.trusts(digest) {
		return err
	}
	var line jsontree.Writer
	line.Int("v", trustVersion)
	line.String("repository", l.repository())
	line.String("sha256", digest)
	line.String("time", l.world.Now().UTC().Format(time.RFC3339))
	return l.State().AppendLines(state.Trust, append(line.Bytes(), '\n'))
}
