package canary

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/git"
)

const maxExcludeSize = 16 << 20

// An exclusion is a line that was added to a repository's info/exclude. Unlike .gitignore, that file is never
// committed, so the decoy's name is not published. The zero value is no exclusion.
type exclusion struct{ file, line string }

// exclude makes git ignore path, if it lies in a work tree.
func exclude(path string) (exclusion, error) {
	repo := git.Find(git.Disk{}, filepath.Dir(path))
	if repo == nil {
		return exclusion{}, nil
	}
	relative, err := filepath.Rel(repo.Root, path)
	if err != nil {
		return exclusion{}, err
	}
	if strings.ContainsAny(relative, "\r\n") {
		return exclusion{}, fmt.Errorf("git cannot be told to ignore %q, which holds a line break; choose another name", relative)
	}
	if strings.HasPrefix(relative, ".git/") {
		return exclusion{}, nil
	}
	// Every work tree reads the file in the common folder.
	e := exclusion{filepath.Join(repo.Common, "info", "exclude"), "/" + escapePattern(relative)}
	before, err := disk.ReadFile(e.file, maxExcludeSize)
	if err != nil && !disk.IsAbsent(err) {
		return exclusion{}, err
	}
	if len(before) > 0 && before[len(before)-1] != '\n' {
		before = append(before, '\n')
	}
	if err := disk.Replace(e.file, append(before, e.line+"\n"...), 0o644); err != nil {
		return exclusion{}, err
	}
	if err := requireIgnored(repo, relative); err != nil {
		return exclusion{}, errors.Join(err, e.undo())
	}
	return e, nil
}

func escapePattern(path string) string {
	var pattern []byte
	for _, c := range []byte(path) {
		if strings.IndexByte(`\*?[ `, c) >= 0 {
			pattern = append(pattern, '\\')
		}
		pattern = append(pattern, c)
	}
	return string(pattern)
}

// requireIgnored asks git, because the index and any .gitignore outrank info/exclude.
func requireIgnored(repo *git.Repo, relative string) error {
	_, err := repo.Output(1<<16, "check-ignore", "--quiet", "--", "./"+relative)
	if errors.Is(err, git.ErrNo) {
		return fmt.Errorf("git would commit %s: it is tracked, or a ! line in a .gitignore includes it; choose another name", relative)
	}
	return err
}

// undo takes out one copy of the line. Another may belong to the user, or to a decoy in another work tree.
func (e exclusion) undo() error {
	if e.file == "" {
		return nil
	}
	content, err := disk.ReadFile(e.file, maxExcludeSize)
	if disk.IsAbsent(err) {
		return nil
	} else if err != nil {
		return err
	}
	lines := slices.Collect(strings.Lines(string(content)))
	for i, line := range slices.Backward(lines) {
		if strings.TrimRight(line, "\r\n") == e.line {
			return disk.Replace(e.file, []byte(strings.Join(slices.Delete(lines, i, i+1), "")), 0o644)
		}
	}
	return nil
}
