// Package git reads a repository's layout and settings from its files, and starts git itself only in a way
// that lets no setting run anything, and that writes nothing into the repository.
package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-guard/internal/sys/disk"
)

// Timeout bounds Output, well inside the hook's own deadline.
const Timeout = 3 * time.Second

var (
	// ErrTooMuch means that git printed more, or took longer, than Output allows.
	ErrTooMuch = errors.New("git's answer was too large or too slow")
	// ErrNo is git's plain no, as to whether a file is ignored. It is no failure.
	ErrNo = errors.New("git says no")

	errNoGit = errors.New("git is not installed in a standard folder such as /usr/bin, or by Homebrew, MacPorts, Nix or conda")
)

// A Command is one question to git.
type Command struct {
	Dir       string
	Env, Args []string
	// Input is its standard input.
	Input string
}

// A Reader takes in what git prints.
type Reader func(io.Reader) error

// Output asks git about a repository, and returns at most limit bytes.
func (r *Repo) Output(limit int64, args ...string) (string, error) {
	return r.answer(limit, Command{Dir: r.Root, Args: args})
}

func (r *Repo) answer(limit int64, c Command) (string, error) {
	return limited(limit, func(ctx context.Context, read Reader) error {
		_, err := r.Stream(ctx, c, read)
		return err
	})
}

// output is for the commands that only read settings or find the repository. All others go through Repo.Stream.
func (c Command) output(limit int64) (string, error) {
	return limited(limit, func(ctx context.Context, read Reader) error {
		_, err := c.stream(ctx, read)
		return err
	})
}

func limited(limit int64, stream func(context.Context, Reader) error) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	var text []byte
	err := stream(ctx, func(out io.Reader) (err error) {
		if text, err = disk.ReadAll(out, int(limit)); errors.Is(err, disk.ErrTooLarge) {
			return ErrTooMuch
		}
		return err
	})
	if err != nil && ctx.Err() != nil {
		err = ErrTooMuch
	}
	return disk.AsString(text), err
}

// programs is a variable so that tests can try each git alone.
var programs = Programs

// stream returns the git that answered. One that fails without a word may be too old, so the next is tried.
func (c Command) stream(ctx context.Context, read Reader) (program string, err error) {
	var first error
	for program := range programs {
		answered, err := c.runWith(ctx, program, read)
		if answered || ctx.Err() != nil {
			return program, err
		}
		first = cmp.Or(first, err)
	}
	return "", cmp.Or(first, errNoGit)
}

func (c Command) runWith(ctx context.Context, program string, read Reader) (answered bool, err error) {
	cmd := exec.CommandContext(ctx, program, append([]string{"--no-pager"}, c.Args...)...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = c.Dir, &stderr
	cmd.Env = slices.Concat(c.Env, []string{
		"PATH=/usr/bin:/bin", "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1",
		"GIT_ALLOW_PROTOCOL=none", "GIT_NO_REPLACE_OBJECTS=1", "GIT_TRACE2=0", "GIT_TRACE2_EVENT=0", "GIT_TRACE2_PERF=0",
	})
	if c.Input != "" {
		cmd.Stdin = strings.NewReader(c.Input)
	}
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return false, err
	}
	out := bufio.NewReader(pipe)
	var readErr error
	if _, silent := out.Peek(1); silent == nil {
		answered, readErr = true, read(out)
		if readErr != nil {
			_ = cmd.Process.Kill() // it may have ended already
		}
	}
	switch err := cmd.Wait(); {
	case strings.Contains(stderr.String(), "repository extension"), strings.Contains(stderr.String(), "repo version"):
		// Some commands only warn of this, and go on as if there were no repository.
		return false, fmt.Errorf("%s is too old for this repository: %s", program, cause(stderr.String()))
	case err == nil, readErr != nil && !cmd.ProcessState.Exited():
		return true, readErr
	case cmd.ProcessState.ExitCode() == 1 && stderr.Len() == 0:
		return true, ErrNo
	default:
		return answered, fmt.Errorf("%s failed: %s", program, cmp.Or(cause(stderr.String()), err.Error()))
	}
}

// cause picks git's own reason from what it printed, on one line.
func cause(stderr string) string {
	const most = 200
	if _, fatal, ok := strings.Cut(stderr, "fatal: "); ok {
		stderr = fatal
	}
	first, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimPrefix(stderr, "warning: "), "\n\t", " "), "\n")
	return strings.ToValidUTF8(first[:min(len(first), most)], "")
}

// Locate has git find the repository that holds dir, which may be bare. env is what git tells its hooks.
func Locate(dir string, env []string) (*Repo, error) {
	listed, err := Command{Dir: dir, Env: append(SourcesIn(os.Getenv).environment(), env...), Args: []string{
		"rev-parse", "--absolute-git-dir", "--is-inside-work-tree", "--show-cdup",
	}}.output(maxFileSize)
	if err != nil {
		return nil, err
	}
	lines := append(strings.Split(listed, "\n"), "", "")
	root := ""
	if lines[1] == "true" {
		root, _ = filepath.EvalSymlinks(dir + "/" + lines[2]) // git has just been there
	}
	if repo := Open(Disk{}, lines[0], root); repo != nil {
		return repo, nil
	}
	return nil, fmt.Errorf("%s cannot be read", lines[0])
}
