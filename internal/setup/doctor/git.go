package doctor

import (
	"cmp"
	"context"
	"io"
	"strings"

	"agent-guard/internal/sys/git"
)

// checkGit starts git as the hook does before a commit.
func (e *exam) checkGit() {
	ctx, cancel := context.WithTimeout(e.ctx, git.Timeout)
	defer cancel()
	repo := cmp.Or(git.Find(git.Disk{}, e.Dir), &git.Repo{Root: e.Dir})
	program, err := repo.Stream(ctx, git.Command{Dir: repo.Root, Args: []string{"diff", "--cached", "--name-only"}},
		func(out io.Reader) error {
			_, err := io.Copy(io.Discard, out)
			return err
		})
	if err != nil {
		e.add(Finding{
			Level: Warning, Rule: "git.fails", Path: repo.Root,
			Message: "commits and pushes cannot be scanned, so each one asks: " + err.Error(),
			Fix:     "mend the repository, or install a git that can read it; docs/analysis.md says where the guard looks for one",
		})
		return
	}
	e.add(Finding{
		Level: OK, Rule: "git.works", Path: program,
		Message: strings.TrimSpace("commits and pushes are read with " + program + " " + git.Version(program)),
	})
}
