package scan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// ignored returns the real paths under dir that git ignores. Git is asked rather than imitated: it alone knows that a
// file is tracked in spite of a pattern, and that is the file most likely to hold a secret.
func (s *Scanner) ignored(dir target, inRepo bool) map[string]bool {
	var listing bytes.Buffer
	list := func(env ...string) error {
		listing.Reset()
		return runGit(dir.real, env, func(out io.Reader) error {
			_, err := listing.ReadFrom(out)
			return err
		}, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	}
	var err error
	if !inRepo {
		err = withEmptyRepository(func(gitDir string) error { return list("GIT_DIR="+gitDir, "GIT_WORK_TREE="+dir.real) })
	} else if runGit(dir.real, nil, discard, "check-ignore", "--quiet", ".") != nil { // an ignored folder that is named is scanned whole
		err = list()
	}
	paths := map[string]bool{}
	if err != nil {
		warning := s.Mask(fmt.Sprintf("ignore rules under %s were not applied, so all of it was scanned: %v", dir.shown, err))
		s.record(func(r *Report) { r.Warnings = append(r.Warnings, warning) })
		return paths
	}
	for name := range strings.SplitSeq(listing.String(), "\x00") {
		paths[filepath.Join(dir.real, name)] = true
	}
	return paths
}

func discard(out io.Reader) error {
	_, err := io.Copy(io.Discard, out)
	return err
}

// withEmptyRepository lends git the least that it takes for a repository, so that it reads .gitignore outside one.
func withEmptyRepository(use func(gitDir string) error) error {
	dir, err := os.MkdirTemp("", "agent-guard-scan-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := errors.Join(
		os.Mkdir(filepath.Join(dir, "objects"), 0o700),
		os.Mkdir(filepath.Join(dir, "refs"), 0o700),
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
	); err != nil {
		return err
	}
	return use(dir)
}
