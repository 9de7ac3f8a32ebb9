package git

import (
	"errors"
	"strings"
)

const onBranch = "ref: refs/heads/"

// An Asker is a file system in which git can also be started.
type Asker interface {
	Files
	Git(repo *Repo, limit int64, args ...string) (string, error)
}

// keepsRefsInFiles is false for a reftable, whose HEAD holds a name that no branch can have.
func (r *Repo) keepsRefsInFiles() bool { return r.head != onBranch+".invalid" }

// Branch returns the branch that is checked out, or nothing.
func (r *Repo) Branch(in Asker) (string, error) {
	target, err := r.follow(in, "HEAD")
	return strings.TrimPrefix(target, "refs/heads/"), err
}

// IsDefaultBranch reports whether remote's HEAD names branch. The usual names always count.
func (r *Repo) IsDefaultBranch(in Asker, remote, branch string) (bool, error) {
	if branch == "main" || branch == "master" || branch == "trunk" {
		return true, nil
	}
	target, err := r.follow(in, "refs/remotes/"+remote+"/HEAD")
	return target == "refs/remotes/"+remote+"/"+branch, err
}

// follow returns the ref that a symbolic one names, or nothing.
func (r *Repo) follow(in Asker, ref string) (string, error) {
	if r == nil {
		return "", nil
	}
	if !r.keepsRefsInFiles() {
		if strings.ContainsAny(ref, ": ") || strings.Contains(ref, "..") || strings.Contains(ref, "//") {
			return "", nil // a URL or a path is no remote's name
		}
		return plainAnswer(in.Git(r, maxFileSize, "symbolic-ref", "--quiet", ref))
	}
	text := r.head
	if ref != "HEAD" {
		text, _ = in.ReadFile(r.Common+"/"+ref, maxFileSize) // often there is none
	}
	if target, symbolic := strings.CutPrefix(strings.TrimSpace(text), "ref: "); symbolic {
		return target, nil
	}
	return "", nil
}

// Knows reports whether a name stands for a commit, as a branch, a tag or in any other way.
func (r *Repo) Knows(in Asker, name string) (bool, error) {
	if r == nil || strings.HasPrefix(name, "-") {
		return false, nil
	}
	if _, err := in.ReadFile(r.Common+"/refs/heads/"+name, maxFileSize); err == nil && !strings.Contains(name, "..") {
		return true, nil
	}
	id, err := r.Commit(in, name)
	return id != "", err
}

// Commit returns the id that a name stands for, or nothing.
func (r *Repo) Commit(in Asker, name string) (string, error) {
	if r == nil || strings.HasPrefix(name, "-") {
		return "", nil
	}
	return plainAnswer(in.Git(r, maxFileSize, "rev-parse", "--quiet", "--verify", name))
}

func plainAnswer(text string, err error) (string, error) {
	if errors.Is(err, ErrNo) {
		return "", nil
	}
	return strings.TrimSpace(text), err
}
