package scan

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"agent-guard/internal/sys/git"
)

// ignored returns the real paths under dir that git ignores. Git is asked rather than imitated: it alone knows that a
// file is tracked in spite of a pattern, and that is the file most likely to hold a secret.
func (s *Scanner) ignored(dir target, repo *git.Repo) map[string]bool {
	var listing bytes.Buffer
	read := func(out io.Reader) error {
		_, err := listing.ReadFrom(out)
		return err
	}
	var err error
	if repo == nil || runGit(repo, dir.real, nil, read, "check-ignore", "--quiet", ".") != nil {
		// An ignored folder that is named is scanned whole.
		err = runGit(cmp.Or(repo, &git.Repo{Root: dir.real}), dir.real, nil, read, "ls-files", "-z", "--others", "--ignored",
			"--exclude-standard", "--directory")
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
