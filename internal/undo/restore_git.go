package undo

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/git"
)

// checkOut writes the files that git gives back.
func (r *restoring) checkOut(saved Repo, steps []*Step) {
	readFromGit(saved, steps, func(step *Step, content io.Reader) error {
		return r.write(step, func(draft string) error {
			if step.Kind == Link {
				target, err := io.ReadAll(content)
				return cmp.Or(err, os.Symlink(string(target), draft))
			}
			file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
			if err != nil {
				return err
			}
			_, err = io.Copy(file, content)
			return errors.Join(err, file.Close())
		})
	})
}

// readFromGit hands over the content of steps as a checkout would write it, and notes the faults.
func readFromGit(saved Repo, steps []*Step, use func(*Step, io.Reader) error) {
	ids, names := make([]string, len(steps)), make([]string, len(steps))
	for i, step := range steps {
		ids[i], names[i] = step.Blob, string(step.Path[len(saved.Root)+1:])
		step.Fault = errNoRepo
	}
	repo := saved.open()
	if repo == nil {
		return
	}
	conversions, _ := repo.Conversions(names) // without a work tree, it has no attributes
	err := repo.ReadBlobs(context.Background(), ids, func(i int, content *io.LimitedReader) {
		step := steps[i]
		switch conversion := conversions[names[i]]; {
		case content == nil:
			step.Fault = errors.New("git had it, and no longer does")
		case step.Kind == Link, !step.isOnlyInGit() && content.N == step.Size, conversion == git.Verbatim:
			step.Fault = use(step, whole{content})
		case conversion == git.Filtered:
			step.Fault = errors.New("a filter of git's, such as LFS, makes it; bring it back with git restore")
		default:
			text, err := repo.CheckedOut(names[i], step.Blob)
			if step.Fault = err; err == nil {
				step.Fault = use(step, strings.NewReader(text))
			}
		}
	})
	for _, step := range steps {
		if errors.Is(step.Fault, errNoRepo) && err != nil {
			step.Fault = err
		}
	}
}

// whole turns the early end of a blob into an error.
type whole struct{ *io.LimitedReader }

func (w whole) Read(p []byte) (int, error) {
	n, err := w.LimitedReader.Read(p)
	if errors.Is(err, io.EOF) && w.N > 0 {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// Content returns what a step would write, if that is at most limit bytes.
func (s Store) Content(step *Step, limit int64) (content []byte, err error) {
	repo := step.Save.repoOf(step.Path)
	switch {
	case step.Blob != "" && repo != nil:
		probe := *step
		readFromGit(*repo, []*Step{&probe}, func(_ *Step, blob io.Reader) (err error) {
			content, err = disk.ReadAll(blob, int(limit))
			return err
		})
		return content, probe.Fault
	case step.Kind == Regular:
		return disk.ReadFile(step.source(s), limit)
	}
	return []byte(step.Target), nil
}
