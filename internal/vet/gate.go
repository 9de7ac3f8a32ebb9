package vet

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/vet/installed"
	"agent-guard/internal/vet/pins"
	"agent-guard/internal/vet/tree"
	"agent-guard/rules"
)

// A Gate checks installed skills and slash commands for the hook.
type Gate struct {
	Places installed.Places
	State  state.Folder
	Policy *rules.Policy
	// Budget is the time after which a check gives up, and says so.
	Budget time.Duration
}

// Invoked checks the skill or command of a name, which may be plain, plugin:name or nested. It returns nothing for one
// that is built in, not found, clean or pinned.
func (g Gate) Invoked(name string) Concerns {
	return g.check(func(p installed.Places) []installed.Skill { return p.Named(name) })
}

// Installed checks all skills and commands. What it has no time for, a later call takes up.
func (g Gate) Installed() Concerns { return g.check(installed.Places.All) }

// A round is one check. Its worker may outlive the budget, so all that it shares is behind the lock.
type round struct {
	Gate
	sync.Mutex
	// open holds a concern for each skill until it is cleared, so that running out of time passes nothing.
	open  map[string]Concern
	fresh map[string]verdict

	// Only the worker uses these. paths holds the names by which each skill is reached.
	pinned pins.Set
	paths  map[string][]string
}

func (g Gate) check(find func(installed.Places) []installed.Skill) Concerns {
	ctx, cancel := context.WithTimeout(context.Background(), g.Budget)
	defer cancel()
	r := &round{Gate: g, open: map[string]Concern{"": {Kind: Unchecked}}, fresh: map[string]verdict{}}
	go func() {
		defer cancel()
		defer func() { _ = recover() }() // whatever is still open is reported as unchecked
		r.work(ctx, find(g.Places))
	}()
	<-ctx.Done()
	r.Lock()
	defer r.Unlock()
	if len(r.fresh) > 0 {
		_ = remember(g.State, r.fresh) // without a cache, the work is done again
	}
	return slices.SortedFunc(maps.Values(r.open), func(a, b Concern) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Path, b.Path))
	})
}

func (r *round) update(change func()) {
	r.Lock()
	defer r.Unlock()
	change()
}

func (r *round) work(ctx context.Context, skills []installed.Skill) {
	r.paths = map[string][]string{}
	for _, skill := range skills {
		if root, err := tree.Resolve(skill.Path); err == nil { // the host cannot load a link that leads nowhere
			r.paths[root] = append(r.paths[root], root, skill.Path)
		}
	}
	roots := slices.Sorted(maps.Keys(r.paths))
	r.update(func() {
		delete(r.open, "")
		for _, root := range roots {
			r.open[root] = Concern{Kind: Unchecked, Path: root}
		}
	})
	if roots == nil {
		return
	}
	var err error
	if r.pinned, err = pins.Read(r.State); err != nil {
		r.update(func() { r.open[""] = Concern{Kind: PinsUnreadable} })
	}
	known, judge := readCache(r.State).Skills, judgeOf(r.Policy)
	var stale []*tree.Tree
	for _, root := range roots {
		t, err := tree.List(ctx, root)
		switch v := known[root]; {
		case err != nil:
			r.fail(ctx, root)
		case v.Stamp == t.Stamp && (v.Judge == judge || r.status(root, v) != pins.Unpinned):
			r.settle(root, v)
		default:
			stale = append(stale, t)
		}
	}
	// The smallest go first, so that one huge skill cannot keep the others from being checked.
	slices.SortStableFunc(stale, func(a, b *tree.Tree) int { return cmp.Compare(a.Size, b.Size) })
	for _, t := range stale {
		if v, err := r.examine(ctx, t, judge); err != nil {
			r.fail(ctx, t.Root)
		} else {
			r.update(func() { r.fresh[t.Root] = v })
			r.settle(t.Root, v)
		}
		t.Files = nil
	}
}

func (r *round) examine(ctx context.Context, t *tree.Tree, judge string) (v verdict, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the examination failed")
		}
	}()
	v.Stamp = settledStamp(t, time.Now())
	if err := t.Load(ctx); err != nil {
		return v, err
	}
	v.SHA256 = t.Hash()
	if r.status(t.Root, v) != pins.Unpinned {
		return v, nil
	}
	report, err := examine(ctx, t, r.Policy)
	v.Judge, v.Findings = judge, len(report.Findings)
	if v.Findings > 0 {
		v.Rule, v.First = report.Findings[0].Rule, report.Findings[0].Place
	}
	return v, err
}

func (r *round) fail(ctx context.Context, root string) {
	if ctx.Err() == nil {
		r.update(func() { r.open[root] = Concern{Kind: Unreadable, Path: root} })
	}
}

func (r *round) status(root string, v verdict) pins.Status {
	return r.pinned.Status(v.SHA256, r.paths[root]...)
}

func (r *round) settle(root string, v verdict) {
	status := r.status(root, v)
	r.update(func() {
		switch {
		case status == pins.Changed:
			r.open[root] = Concern{Kind: Changed, Path: root, SHA256: v.SHA256}
		case status == pins.Unpinned && v.Findings > 0:
			r.open[root] = Concern{Kind: HasFindings, Path: root, SHA256: v.SHA256, Findings: v.Findings, Rule: v.Rule, First: v.First}
		default:
			delete(r.open, root)
		}
	})
}
