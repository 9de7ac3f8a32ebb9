// Package vet examines a skill, a plugin, an MCP configuration or a repository before it is used, and runs nothing.
//
// What the files can do is a capability, however alarming: honest skills install programs, hold keys and delete
// folders. A finding needs more, such as a secret that goes to a stranger, or code that hides.
package vet

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"agent-guard/internal/audit/explain"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/state"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/text/textfile"
	"agent-guard/internal/vet/markdown"
	"agent-guard/internal/vet/pins"
	"agent-guard/internal/vet/signs"
	"agent-guard/internal/vet/tree"
	"agent-guard/rules"
)

// A source is one file under examination.
type source struct {
	*tree.File
	role role
	// text is in UTF-8, with lines that end in \n.
	text   string
	signs  *signs.Text
	bundle *bundle
	doc    *markdown.Document // of prose
	// job is that of its skill, or its own if it has a description. Otherwise it is nil.
	job *job
	// studies means that it is about attacks, and so is bound to quote some.
	studies bool
}

func (s *source) at(line int) Place { return Place{s.Name, max(line, 1)} }

// An exam is the work on one tree.
type exam struct {
	ctx      context.Context
	policy   *rules.Policy
	now      time.Time
	tree     *tree.Tree
	sources  map[string]*source
	stage    *stage
	scanners *inspect.Scanners
	report   Report
	said     map[[2]string]int
	found    map[Place][]string // rules
	weighed  map[Place]bool     // lines on which the effect analysis saw a download run or a start-up file written
	patterns map[string]*regexp.Regexp
}

// Examine vets a folder or a file under a policy.
func Examine(ctx context.Context, root string, policy *rules.Policy) (Report, error) {
	t, err := tree.List(ctx, root)
	if err != nil {
		return Report{}, err
	}
	stamp := settledStamp(t, time.Now())
	if err := t.Load(ctx); err != nil {
		return Report{}, err
	}
	if t.IsFile() && (t.Files[0].Kind != tree.Regular || roleOf(t.Root, textfile.String(t.Files[0].Content)) == binary) {
		return Report{}, fmt.Errorf("%s is not a folder or a text file; if it is an archive, unpack it and vet the folder", root)
	}
	report, err := examine(ctx, t, policy)
	if err != nil {
		return Report{}, err
	}
	report.stamp = stamp
	report.Given, err = filepath.Abs(root)
	return report, err
}

func examine(ctx context.Context, t *tree.Tree, policy *rules.Policy) (Report, error) {
	x := &exam{
		ctx: ctx, policy: policy, now: time.Now(), tree: t, sources: map[string]*source{}, stage: newStage(),
		report: Report{Root: t.Root, Dir: t.Dir, SHA256: t.Hash(), Files: len(t.Files)},
		said:   map[[2]string]int{}, found: map[Place][]string{}, weighed: map[Place]bool{}, patterns: map[string]*regexp.Regexp{},
	}
	x.scanners = inspect.Open(x.stage, state.Folder{}, policy.Detectors())
	all := x.read()
	for _, s := range all {
		if ctx.Err() == nil {
			x.file(s)
		}
	}
	x.report.sort()
	return x.report, ctx.Err()
}

// read gives each file its role and its bundle.
func (x *exam) read() []*source {
	var all []*source
	for _, f := range x.withoutDependencies() {
		s := &source{File: f}
		text := textfile.String(f.Content)
		if s.role = roleOf(filepath.Join(x.tree.Dir, f.Name), text); s.role != binary && f.Whole {
			s.text = strings.ReplaceAll(text, "\r\n", "\n")
			x.stage.add(f.Name, s.text)
			if s.role == data && !isSettings(f.Name) && !x.tree.IsFile() {
				s.text = withoutReserved(s.text)
			}
		}
		s.signs = signs.In(s.text)
		all, x.sources[f.Name] = append(all, s), s
	}
	x.bundle(all)
	return all
}

// withoutDependencies leaves out a folder of installed packages, unless it is small enough to be a hiding place.
func (x *exam) withoutDependencies() []*tree.File {
	const smallestInstall = 300
	sizes := map[string]int{}
	for _, f := range x.tree.Files {
		sizes[dependencyFolder(f.Name)]++
	}
	var files []*tree.File
	for _, f := range x.tree.Files {
		if folder := dependencyFolder(f.Name); folder != "" && sizes[folder] >= smallestInstall {
			x.note(Place{folder, 1}, "installed packages: hashed, but not examined")
		} else if !f.IsByproduct() || path.Ext(f.Name) == ".pyc" {
			files = append(files, f)
		}
	}
	return files
}

func (x *exam) file(s *source) {
	if part := invocable(s.Name); part != "" && part != "." && !x.tree.IsFile() && s.Kind == tree.Regular {
		x.report.parts = append(x.report.parts, pins.Pin{Path: path.Join(x.tree.Dir, part), SHA256: x.tree.HashOf(part)})
	}
	if x.tree.IsFile() && invocable(s.Name) == "." {
		x.note(s.at(1), "the files beside it are not examined: vet the skill's folder")
	}
	if x.opaque(s) {
		return
	}
	x.hidden(s)
	switch s.role {
	case instructions, document:
		x.prose(s)
	case script:
		x.script(s)
	case gitConfig:
		x.gitConfig(s)
	default:
		x.structured(s)
	}
}

// maxRepeats keeps one rule in one file from flooding a report.
const maxRepeats = 10

func (x *exam) find(at Place, rule, detail string) { x.findWorded(at, rule, meaning(rule), detail) }

func (x *exam) findWorded(at Place, rule, message, detail string) {
	if slices.Contains(x.found[at], rule) {
		return
	}
	x.found[at] = append(x.found[at], rule)
	if x.repeats(at.Path, rule) < maxRepeats {
		message = cmp.Or(message, "A rule of the project's policy forbids it.")
		x.report.Findings = append(x.report.Findings, Finding{at, rule, message, detail})
	}
}

func (x *exam) can(at Place, kind Ability, target string) {
	if target != "" && x.repeats(string(kind), target) == 0 {
		x.report.Capabilities = append(x.report.Capabilities, Capability{at, kind, x.plain(target)})
	}
}

func (x *exam) note(at Place, message string) {
	if x.repeats(at.Path, message) == 0 {
		x.report.Notes = append(x.report.Notes, Note{at, printable.Line(message)})
	}
}

// repeats counts how often the same was said before.
func (x *exam) repeats(subject, what string) int {
	key := [2]string{subject, what}
	x.said[key]++
	return x.said[key] - 1
}

// plain makes a piece of a file fit to print.
func (x *exam) plain(text string) string { return explain.New(x.scanners.Mask, nil).Plain(text) }

// pattern compiles an expression when it is first needed, since the hook cannot pay for that at each start.
func (x *exam) pattern(expression string) *regexp.Regexp {
	if x.patterns[expression] == nil {
		x.patterns[expression] = regexp.MustCompile(expression)
	}
	return x.patterns[expression]
}

func among(word string, set ...string) bool { return slices.Contains(set, word) }
