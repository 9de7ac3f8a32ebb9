package programs

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
)

// discard records what the command throws away, given what the call's earlier commands have done to the repository.
func (g *gitCall) discard(a *arguments, d effects.Discard) {
	if a.has("--dry-run") {
		return
	}
	if a.has("--pathspec-from-file", "--stdin") {
		d.Paths, d.Unsure = nil, true
	}
	if d.Target == "-" {
		d.Target = "@{-1}"
	}
	d.Nested = a.has("--recurse-submodules") || d.Scope != effects.InTheWay && g.config().Get("submodule.recurse") == "true"
	if d.Scope == effects.Tracked && g.follows("add", "stage", "update-index") {
		d.AlsoUntracked = true
	}
	if d.Scope == effects.Unstaged && g.follows("reset", "restore") {
		d.Scope = effects.Tracked // what is staged now may no longer be
	}
	if d.Scope != effects.Stashes && g.follows("stash pop", "stash apply", "stash branch") {
		d.Unsure = true
	}
	g.rec.Discard(g.Site, d)
}

// follows reports whether an earlier command of the call is git with one of some beginnings.
func (g *gitCall) follows(beginnings ...string) bool {
	return g.rec.Earlier(func(run *event.Effect) bool {
		if run == g.run || run.Program != "git" {
			return false
		}
		words := ""
		for _, operand := range run.Operands[:min(2, len(run.Operands))] {
			words += operand.Text + " "
		}
		return slices.ContainsFunc(beginnings, func(beginning string) bool { return strings.HasPrefix(words, beginning+" ") })
	})
}

// changeWorkTree covers the verbs without a handler of their own.
func (g *gitCall) changeWorkTree(a *arguments) {
	switch verb := g.verb.Text; {
	case verb == "reset" && a.has("--hard", "--merge"), verb == "read-tree" && a.has("--reset") && a.has("-u"):
		g.discard(a, effects.Discard{Scope: effects.Tracked, Target: a.operand(0)})
		if a.operand(0) != "" { // it drops commits too
			g.noteRevisions("HEAD")
		}
	case verb == "checkout-index" && a.has("--force"):
		g.discard(a, effects.Discard{Scope: effects.Unstaged, Paths: flow.Texts(a.operands), Unsure: a.has("--prefix")})
	case verb == "clean":
		g.clean(a)
	case verb == "stash":
		g.stash(a)
	case among(verb, "merge", "rebase", "cherry-pick", "revert", "am") && a.has("--abort", "--skip"):
		g.discard(a, effects.Discard{Scope: effects.Tracked})
	case verb == "merge", verb == "reset" && a.has("--keep"):
		g.discard(a, effects.Discard{Scope: effects.InTheWay, Target: a.operand(0)})
	case !among(verb, "", "status", "branch", "tag", "notes", "rev-list", "ls-files", "ls-tree", "merge-base", "symbolic-ref", "reflog",
		"describe", "shortlog", "show-ref", "for-each-ref", "check-ignore", "diff-tree", "name-rev", "version", "help", "reset"):
		g.rec.Unfollowed(g.Site)
	}
}

func (g *gitCall) clean(a *arguments) {
	d := effects.Discard{Scope: effects.Untracked, Paths: flow.Texts(a.operands)}
	for _, o := range a.options {
		switch {
		case among(o.name, "-d", "-x", "-X"):
			d.Options = append(d.Options, o.name)
		case o.name == "--exclude" && o.value.Known():
			d.Options = append(d.Options, "--exclude="+o.value.Text)
		}
	}
	// Only "-f -f" takes repositories too. The parser folds "-ff" into one.
	if len(a.values("--force")) > 1 || slices.ContainsFunc(g.rest, func(word flow.Value) bool {
		return !strings.HasPrefix(word.Text, "--") && isOption(word.Text) && strings.Count(word.Text, "f") > 1
	}) {
		d.Options = append(d.Options, "-ff")
	}
	if g.rec.HasChanged(".gitignore") && !a.has("-X") {
		d.Options = append(d.Options, "-x")
	}
	if g.follows("reset", "restore", "rm") { // files that are staged now may be untracked by then
		g.discard(a, effects.Discard{Scope: effects.Unadded, Paths: d.Paths})
	}
	g.discard(a, d)
}

func (g *gitCall) stash(a *arguments) {
	switch verb := a.operand(0); verb {
	case "list", "show", "create", "store":
	case "pop", "apply", "branch":
		g.rec.Unfollowed(g.Site)
		g.rec.BringBack()
	case "drop", "clear":
		d := effects.Discard{Scope: effects.Stashes}
		switch {
		case g.rec.HasShelved(): // what is uncommitted now will be among them
			g.discard(a, effects.Discard{Scope: effects.Tracked, AlsoUntracked: true})
			if g.rec.Earlier(func(run *event.Effect) bool { return run.Program == "git" && run != g.run && isStashOfAll(run) }) {
				g.discard(a, effects.Discard{Scope: effects.Untracked, Options: []string{"-d", "-x"}})
			}
		case g.follows("stash pop", "stash drop", "stash branch", "stash store"): // their numbers will have moved
		case verb == "drop":
			d.Target = orElse(at(a.operands, 1), "0").Text
		}
		g.discard(a, d)
	default:
		g.discard(a, effects.Discard{Scope: effects.Shelved, AlsoUntracked: a.has("--include-untracked", "--all")})
	}
}

// isStashOfAll knows the stash that takes ignored files too.
func isStashOfAll(run *event.Effect) bool {
	return len(run.Operands) > 0 && run.Operands[0].Text == "stash" && slices.Contains(run.Options, "--all")
}
