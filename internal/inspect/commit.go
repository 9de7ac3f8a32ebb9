package inspect

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/effects"
	"agent-guard/internal/git"
	"agent-guard/internal/scan"
)

// maxDiff bounds what is read from git for one commit or push.
const maxDiff = 128 << 20

type commitScan struct {
	*Scanners
	effects.Commit
	baseline *scan.Baseline
}

// commit gives the git command the findings in what it would record or publish. If git cannot show that, it returns an effect that says so.
func (s *Scanners) commit(commit effects.Commit) *event.Effect {
	baseline, _ := scan.ProjectBaseline(commit.Repo.Root) // one that cannot be read accepts nothing
	c := commitScan{Scanners: s, Commit: commit, baseline: baseline}
	c.By.Facts |= event.Commits
	var err error
	switch {
	case c.Pushed != nil:
		err = c.unpublished()
	case c.Files != nil:
		err = c.files(c.Files)
	default:
		err = errors.Join(c.changes(), c.newFiles(c.Added, "--exclude-standard"), c.newFiles(c.Forced))
	}
	c.written()
	fault := &event.Effect{Kind: event.Opaque, By: c.By, File: c.By.File, Line: c.By.Line, Note: "git could not show what would be committed or pushed"}
	switch {
	case err == nil, errors.Is(err, errors.ErrUnsupported):
		return nil
	case errors.Is(err, git.ErrTooMuch):
		fault.Facts, fault.Note = event.OverLimit, "a commit or push that is too large to scan in time"
	}
	return fault
}

func (c commitScan) unpublished() error {
	revisions := slices.Clone(c.Pushed)
	for i, revision := range revisions {
		// A branch that is not there yet is made earlier in the same call.
		if revision[0] != '-' && !strings.ContainsAny(revision, "~^") && !strings.HasPrefix(revision, "refs/") && !c.Repo.HasRef(c.world, revision) &&
			strings.Trim(revision, "0123456789abcdef") != "" {
			revisions[i] = "HEAD"
		}
	}
	return c.diff(c.isExcluded, slices.Concat([]string{"log", "--ignore-missing"}, scan.LogFlags(), revisions, []string{"--not", "--remotes", "--"}))
}

// changes scans the index, and the work tree in its place for the paths that are staged first.
func (c commitScan) changes() error {
	restaged := slices.Concat(c.Tracked, c.Added, c.Forced)
	if len(restaged) > 0 && c.diff(c.isExcluded, slices.Concat([]string{"diff"}, scan.DiffFlags(), []string{"HEAD", "--"}, restaged)) != nil {
		// Before the first commit there is no HEAD.
		if err := c.diff(c.isExcluded, slices.Concat([]string{"diff"}, scan.DiffFlags(), []string{"--"}, restaged)); err != nil {
			return err
		}
		restaged = nil
	}
	if c.Only || slices.Contains(restaged, c.Repo.Root) && c.Excluded == nil {
		return nil
	}
	replaced := func(file string) bool { return isWithinAny(file, restaged) && !c.isExcluded(file) }
	return c.diff(replaced, slices.Concat([]string{"diff", "--cached"}, scan.DiffFlags()))
}

func (c commitScan) isExcluded(file string) bool { return isWithinAny(file, c.Excluded) }

func isWithinAny(file string, paths []string) bool {
	return slices.ContainsFunc(paths, func(name string) bool { return strings.HasPrefix(file+"/", name+"/") })
}

func (c commitScan) diff(skip func(file string) bool, args []string) error {
	text, err := c.world.Git(c.Repo, maxDiff, args...)
	return errors.Join(err, scan.Added(strings.NewReader(text), func(run scan.Run) {
		if !skip(c.Repo.Root + "/" + run.Path) {
			c.text(run.Path, run.Line, run.Text)
		}
	}))
}

func (c commitScan) newFiles(paths []string, options ...string) error {
	if len(paths) == 0 {
		return nil
	}
	names, err := c.world.Git(c.Repo, maxDiff, slices.Concat([]string{"ls-files", "--others", "-z"}, options, []string{"--"}, paths)...)
	var files []string
	for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == 0 }) {
		files = append(files, c.Repo.Root+"/"+name)
	}
	return errors.Join(err, c.files(files))
}

func (c commitScan) files(files []string) error {
	budget := maxDiff
	for _, file := range files {
		if c.isExcluded(file) || c.world.Readlink(file) != "" {
			continue
		}
		text := c.content(file)
		if budget -= len(text); budget < 0 {
			return git.ErrTooMuch
		}
		if !strings.Contains(text, "\x00") {
			c.text(strings.TrimPrefix(file, c.Repo.Root+"/"), 1, text)
		}
	}
	return nil
}

func (c commitScan) written() {
	for _, file := range slices.Sorted(maps.Keys(c.Written)) {
		name := strings.TrimPrefix(file, c.Repo.Root+"/")
		if len(c.find(name, c.Written[file])) > 0 && !c.isExcluded(file) && (isWithinAny(file, c.Forced) || !c.world.Ignored(c.Repo, file)) {
			c.text(name, 1, c.Written[file])
		}
	}
}

func (c commitScan) find(name, text string) []event.Finding {
	return c.baseline.Filter(name, text, slices.Concat(c.findCanaries(text), c.secrets.Find(text), c.findSeen(text)))
}

func (c commitScan) text(name string, line int, text string) {
	found := c.find(name, text)
	for i := range found[:min(len(found), maxFindings)] {
		found[i].Path, found[i].Line = name, line+strings.Count(text[:found[i].Start], "\n")
	}
	note(c.By, found)
}
