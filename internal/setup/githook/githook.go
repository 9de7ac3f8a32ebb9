// Package githook puts the staged scan into a repository's pre-commit hook, and takes it out again.
//
// A shell script that is already there gets a marked block, and keeps its name: hook managers such as husky dispatch
// on it. Any other hook is moved aside, and run after the scan.
package githook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/text/printable"
)

const (
	blockStart = "# >>> agent-guard: `agent-guard uninstall --git` removes this block\n"
	blockEnd   = "# <<< agent-guard\n"
	keptSuffix = ".before-agent-guard"

	// ownStart and ownEnd surround the block in a hook that is all ours.
	ownStart = "#!/bin/sh\n"
	ownEnd   = `if [ -x "$0` + keptSuffix + `" ]; then exec "$0` + keptSuffix + `" "$@"; fi` + "\n"

	maxHookSize = 1 << 20
)

// A Plan is a change to the hook that has not been made yet.
type Plan struct {
	Path string `json:"path"`
	// Changes say what Apply does. There are none if all is as it should be.
	Changes  []string `json:"changes"`
	Warnings []string `json:"warnings"`
	// Loosens says that an installed scan would be replaced by another.
	Loosens bool `json:"-"`

	apply func() error
}

// Apply makes the change.
func (p *Plan) Apply() error {
	if p.apply == nil {
		return nil
	}
	return p.apply()
}

func (p *Plan) to(apply func() error, changes ...string) (*Plan, error) {
	p.apply, p.Changes = apply, changes
	return p, nil
}

// A hook is what stands at the hook's path now.
type hook struct {
	info fs.FileInfo // nil if nothing does
	// before, block and after make up a regular file. Without a block, it is all in before.
	before, block, after string
}

// Install plans to make the repository that holds dir run binary before each commit.
func Install(dir, binary string) (*Plan, error) {
	p, h, err := inspect(dir)
	if err != nil {
		return nil, err
	}
	write := func(text string) func() error {
		return func() error { return disk.Replace(p.Path, []byte(text), 0o755) }
	}
	scan, kept := block(binary), p.Path+keptSuffix
	shebang, script, _ := strings.Cut(h.before, "\n")
	switch {
	case h.info == nil:
		return p.to(write(ownStart+scan+ownEnd), "create the hook")
	case h.block != "" && h.info.Mode()&0o100 == 0:
		return nil, fmt.Errorf("the scan is in %s, but git skips a hook that is not executable; run: chmod +x %s", p.Path,
			printable.ShellWord(p.Path))
	case h.block == scan:
		return p, nil
	case h.block != "":
		p.Loosens = true
		return p.to(write(h.before+scan+h.after), "point the scan at "+binary)
	case h.info.Mode()&0o100 != 0 && isShell(shebang) && script != "":
		return p.to(write(shebang+"\n"+scan+script), "add the scan at the top of the existing hook")
	}
	if _, err := os.Lstat(kept); err == nil {
		return nil, fmt.Errorf("the existing hook would be kept as %s, which is taken; move that file away first", kept)
	}
	return p.to(func() error {
		if err := os.Rename(p.Path, kept); err != nil {
			return err
		}
		if err := write(ownStart + scan + ownEnd)(); err != nil {
			return errors.Join(err, os.Rename(kept, p.Path))
		}
		return nil
	}, "keep the existing hook as "+filepath.Base(kept)+", to run after the scan", "create the hook")
}

// Uninstall plans to leave the hook as Install found it, with any edits made since.
func Uninstall(dir string) (*Plan, error) {
	p, h, err := inspect(dir)
	if err != nil || h.block == "" {
		return p, err
	}
	if h.before != ownStart || h.after != ownEnd {
		return p.to(func() error { return disk.Replace(p.Path, []byte(h.before+h.after), 0o755) }, "take the scan out of the hook")
	}
	if _, err := os.Lstat(p.Path + keptSuffix); err == nil {
		return p.to(func() error { return os.Rename(p.Path+keptSuffix, p.Path) }, "restore the earlier hook")
	}
	return p.to(func() error { return os.Remove(p.Path) }, "delete the hook")
}

// block falls back on PATH, since a hooks folder may be shared with other machines. A missing binary stops the commit.
func block(binary string) string {
	return blockStart +
		"agent_guard=" + printable.ShellWord(binary) + "\n" +
		`[ -x "$agent_guard" ] || agent_guard=agent-guard` + "\n" +
		`"$agent_guard" scan --staged || exit` + "\n" +
		blockEnd
}

func isShell(shebang string) bool {
	line, ok := strings.CutPrefix(shebang, "#!")
	return ok && !strings.HasSuffix(line, "\r") && slices.ContainsFunc(strings.Fields(line), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ksh", "zsh"}, filepath.Base(word))
	})
}

func inspect(dir string) (*Plan, hook, error) {
	p, err := locate(dir)
	if err != nil {
		return nil, hook{}, err
	}
	info, err := os.Lstat(p.Path)
	switch {
	case disk.IsAbsent(err):
		return p, hook{}, nil
	case err != nil:
		return nil, hook{}, err
	case info.IsDir():
		return nil, hook{}, fmt.Errorf("%s is a folder, not a hook", p.Path)
	case !info.Mode().IsRegular() || info.Size() > maxHookSize:
		return p, hook{info: info}, nil
	}
	content, err := disk.ReadFile(p.Path, maxHookSize)
	if err != nil {
		return nil, hook{}, err
	}
	before, rest, marked := strings.Cut(string(content), blockStart)
	if !marked {
		return p, hook{info: info, before: before}, nil
	}
	inside, after, closed := strings.Cut(rest, blockEnd)
	if !closed {
		return nil, hook{}, fmt.Errorf("the guard's block in %s lacks its last line, %q; restore that or delete the block",
			p.Path, strings.TrimSpace(blockEnd))
	}
	return p, hook{info, before, blockStart + inside + blockEnd, after}, nil
}

// locate returns an empty plan for the hook that git would run.
func locate(dir string) (*Plan, error) {
	repo := git.Find(git.Disk{}, dir)
	if repo == nil {
		return nil, fmt.Errorf("%s is not in a git repository", dir)
	}
	sources := git.SourcesIn(os.Getenv)
	config, err := sources.Ask(repo)
	if err != nil {
		return nil, err
	}
	p := &Plan{Changes: []string{}, Warnings: []string{}}
	folder := filepath.Join(repo.Common, "hooks")
	if config.All("core.hookspath") != nil {
		set := config.Get("core.hookspath")
		folder = sources.Path(repo.Root, set)
		if info, err := os.Stat(folder); set == "" || err == nil && !info.IsDir() {
			return nil, fmt.Errorf("core.hooksPath is %q, which switches git's hooks off; unset it first", set)
		}
		p.Warnings = append(p.Warnings, "core.hooksPath is "+set+", so this also applies to whoever shares that folder")
	}
	p.Path = filepath.Join(folder, "pre-commit")
	return p, nil
}
