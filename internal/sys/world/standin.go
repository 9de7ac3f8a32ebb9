package world

import (
	"errors"
	"strconv"
	"strings"

	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/places"
)

// StandIn is this machine with an empty repository where a real one used to be.
type StandIn struct {
	Real
	// Root is absolute, with symlinks resolved.
	Root string
	// Remotes are the URLs of its origin.
	Remotes []string
}

// ReadFile implements World.
func (s StandIn) ReadFile(path string, limit int64) (string, error) {
	switch path {
	case s.Root + "/.git/HEAD":
		return strings.Repeat("0", 40), nil // on no branch
	case s.Root + "/.git/config":
		config := "[remote \"origin\"]\n"
		for _, url := range s.Remotes {
			config += "url = " + strconv.Quote(url) + "\n"
		}
		return config, nil
	}
	return s.Real.ReadFile(path, limit)
}

// Lstat implements World.
func (s StandIn) Lstat(path string) Kind {
	kind := s.Real.Lstat(path)
	if kind == Absent && places.Within(s.Root, path) {
		return Folder
	}
	return kind
}

// Status implements World.
func (s StandIn) Status(repo *git.Repo, folder string, pathspecs ...string) (*git.Status, error) {
	if s.is(repo) {
		return &git.Status{}, nil
	}
	return s.Real.Status(repo, folder, pathspecs...)
}

// Ignored implements World. Nothing says any longer that git would have tracked a file.
func (s StandIn) Ignored(repo *git.Repo, path string) bool {
	return s.is(repo) || s.Real.Ignored(repo, path)
}

// Git implements World.
func (s StandIn) Git(repo *git.Repo, limit int64, args ...string) (string, error) {
	if s.is(repo) {
		return "", nil
	}
	return s.Real.Git(repo, limit, args...)
}

// GitConfig implements World.
func (s StandIn) GitConfig(sources git.Sources, repo *git.Repo) (git.Config, error) {
	if s.is(repo) {
		return nil, errors.ErrUnsupported
	}
	return s.Real.GitConfig(sources, repo)
}

func (s StandIn) is(repo *git.Repo) bool { return repo != nil && repo.Root == s.Root }
