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

// trust is what a person has accepted of one project's policy.
type trust struct {
	store state.Folder
	// repository is what trust is keyed by, so that all its work trees share it. It may have several policies, in subfolders.
	repository, subfolder string
	// records are those of every repository.
	records []byte
}

func (l Location) readTrust() trust {
	t := l.trustIn(filepath.Dir(filepath.Dir(l.File)))
	t.records, _ = t.store.Read(state.Trust, 16<<20) // what cannot be read vouches for nothing
	return t
}

// trustIn names the trust in the policy of a folder, and reads no records.
func (l Location) trustIn(folder string) trust {
	t := trust{store: l.State(), repository: folder, subfolder: "."}
	if repo := git.Find(l.world, folder); repo != nil {
		t.repository = repo.Common
		t.subfolder, _ = filepath.Rel(repo.Root, folder) // it is beneath the root
	}
	if resolved, err := filepath.EvalSymlinks(t.repository); err == nil {
		t.repository = resolved
	}
	return t
}

func (t trust) covers(digest string) bool {
	for line := range bytes.Lines(t.records) {
		if !bytes.Contains(line, []byte(digest)) {
			continue
		}
		record, err := jsontree.Parse(line)
		if err == nil && record.Get("v").Text == strconv.Itoa(trustVersion) && record.Get("sha256").Text == digest &&
			record.Get("repository").Text == t.repository {
			return true
		}
	}
	return false
}

// lastCopy names the copy of the version that was trusted last.
func (t trust) lastCopy() (state.Folder, state.Name) {
	sum := sha256.Sum256([]byte(t.repository + "\x00" + t.subfolder))
	return t.store, state.LastTrusted.File(hex.EncodeToString(sum[:12]))
}

// Trust records that a person accepts the project's layer as a policy has it.
func (l Location) Trust(policy *rules.Policy) error {
	t := l.readTrust()
	digest, files := policy.ProjectFiles()
	if len(files) == 0 { // it leaves no record, which would also accept the next time that a policy goes
		store, name := t.lastCopy()
		return store.Remove(name)
	}
	// Loading keeps a last good version, in case a file is broken before the hook has read it.
	if _, err := rules.Load(l.Sources()); err != nil {
		return err
	}
	if err := policy.KeepAsTrusted(t.lastCopy()); err != nil || t.covers(digest) {
		return err
	}
	var line jsontree.Writer
	line.Int("v", trustVersion)
	line.String("repository", t.repository)
	line.String("sha256", digest)
	line.String("time", l.world.Now().UTC().Format(time.RFC3339))
	return t.store.AppendLines(state.Trust, append(line.Bytes(), '\n'))
}
