package scan

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/unpack"
)

// Staged scans the lines that the index adds, in the repository that holds dir. paths, if any, narrow it.
func (s *Scanner) Staged(dir string, paths []string) error {
	return s.diff(dir, slices.Concat([]string{"diff", "--cached"}, DiffFlags(), []string{"--"}, paths))
}

// Range scans the message and the added lines of each commit in a range such as A..B, oldest first. A secret that a
// later commit takes out is still found, since it is still in the history.
func (s *Scanner) Range(dir, commits string, paths []string) error {
	if commits == "" || commits[0] == '-' {
		return fmt.Errorf("%q is not a range of commits such as origin/main..HEAD", commits)
	}
	return s.diff(dir, slices.Concat([]string{"log", "--reverse", "--full-history"}, LogFlags(), []string{commits, "--"}, paths))
}

func (s *Scanner) diff(dir string, args []string) error {
	env := hookEnvironment()
	repo, err := git.Locate(dir, env)
	if err != nil {
		return err
	}
	baseline, err := s.baselineAt(cmp.Or(os.Getenv("GIT_WORK_TREE"), repo.Root, dir))
	if err != nil {
		return err
	}
	var last Run
	return runGit(repo, dir, append(slices.Clip(env), "GIT_LITERAL_PATHSPECS=1"), func(out io.Reader) error {
		return Added(out, func(run Run) {
			sameFile := run.Path == last.Path && run.Commit == last.Commit
			last = run
			if !sameFile && run.Path != MessagePath {
				s.files.Add(1)
			}
			from := source{path: run.Path, key: run.Path, commit: run.Commit, baseline: baseline, committed: true}
			switch {
			case run.NeedsBlob() && sameFile:
			case run.NeedsBlob():
				var blob strings.Builder
				if err := runGit(repo, dir, env, func(out io.Reader) error {
					_, err := io.Copy(&blob, io.LimitReader(out, unpack.MaxBytes+1))
					return err
				}, "cat-file", "blob", run.Blob); err != nil && blob.Len() <= unpack.MaxBytes {
					s.fail(err)
				}
				s.binary(from, blob.String())
			case run.Binary:
				s.binary(from, run.Text)
			default:
				s.bytes.Add(int64(len(run.Text)))
				s.add(from, position{run.Line, 1, "\n"}, run.Text, s.find(run.Text))
			}
		})
	}, args...)
}

// binary scans a file that is no text, or all that is packed in it.
func (s *Scanner) binary(from source, content string) {
	if s.buffer == nil {
		s.buffer = NewBuffer()
	}
	archive := from.path
	err := new(unpack.Budget).Walk(archive, unpack.InMemory(content), func(member string, content io.Reader) error {
		from.path, from.key = member, member
		return s.read(from, content, s.buffer)
	})
	if err != nil {
		warning := s.Mask(fmt.Sprintf("%s was not scanned in full: %v", archive, err))
		s.record(func(r *Report) { r.Warnings = append(r.Warnings, warning) })
	}
}

// hookEnvironment is what git tells its hooks about where things are. `git commit -a` and `git commit PATH` commit a
// temporary index, and a push is received into a temporary object store. None of these can make git run anything.
func hookEnvironment() (env []string) {
	for _, name := range []string{
		"GIT_INDEX_FILE", "GIT_DIR", "GIT_WORK_TREE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
	} {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// runGit streams git's output, with no limit on size or time: a history can be long.
func runGit(repo *git.Repo, dir string, env []string, read git.Reader, args ...string) error {
	_, err := repo.Stream(context.Background(), git.Command{Dir: dir, Env: env, Args: args}, read)
	return err
}
