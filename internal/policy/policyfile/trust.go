package policyfile

import (
	"bytes"
	"path/filepath"
	"strconv"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/text/jsontree"
)

const trustVersion = 1

// repository is what trust is keyed by. All work trees of a repository share it.
func (l Location) repository() string {
	key := filepath.Dir(filepath.Dir(l.File))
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

// Trust records that a person accepts the project's policy when it has this SHA-256.
func (l Location) Trust(digest string) error {
	if l.trusts(digest) {
		return nil
	}
	var line jsontree.Writer
	line.Int("v", trustVersion)
	line.String("repository", l.repository())
	line.String("sha256", digest)
	line.String("time", l.world.Now().UTC().Format(time.RFC3339))
	return l.State().AppendLines(state.Trust, append(line.Bytes(), '\n'))
}
