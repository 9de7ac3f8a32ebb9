package programs

import (
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/world"
)

// checkout tells whether files are named or a branch.
func (g *gitCall) checkout() {
	a := g.options("-f,--force", "-b=", "-B=", "--orphan=", "-2,--ours", "-3,--theirs", "-p,--patch", "-m,--merge",
		"--conflict=", "--pathspec-from-file=", "--track=?", "--recurse-submodules=?")
	paths := from(a.operands, 1)
	switch first := at(a.operands, 0); {
	case a.dashes >= 0:
		paths = a.operands[a.dashes:]
	case a.has("-b", "-B", "--orphan"):
		paths = nil
	case g.namesPath(first), len(a.operands) == 0, a.has("--patch") && !g.rec.IsRevision(g.Site, first.Text):
		paths = a.operands
	}
	if len(paths) > 0 || a.has("--pathspec-from-file", "--patch") {
		source := ""
		if len(paths) < len(a.operands) {
			source = a.operand(0)
		}
		g.overwrite(a, paths, source, source != "")
	} else {
		g.switchTo(a, "-b", "-B", "--orphan")
	}
}

// overwrite records that files get the content of the index, or of a commit. With staged, their staged changes go too.
func (g *gitCall) overwrite(a *arguments, paths []flow.Value, source string, staged bool) {
	g.run.Facts.Add(event.OverwritesPaths)
	g.guardTracked(paths)
	d := effects.Discard{Scope: effects.Unstaged, Paths: flow.Texts(paths), Target: source}
	if staged {
		d.Scope = effects.Tracked
	}
	g.discard(a, d)
}

// switchTo notes the branch that a later push in the call would send.
func (g *gitCall) switchTo(a *arguments, creating ...string) {
	if branch := orElse(a.value(creating...), a.operand(0)); branch.Text != "" {
		g.rec.SetGitConfig(g.Site, switchedBranch, branch.Text)
	}
	if a.has(creating...) {
		g.buildOn(a.operands)
	}
	if a.has("--force", "--discard-changes") {
		g.discard(a, effects.Discard{Scope: effects.Tracked, Target: a.operand(0)})
	} else if len(a.operands) > 0 || a.has("--orphan") {
		g.discard(a, effects.Discard{Scope: effects.InTheWay, Target: a.operand(0)})
	}
}

func (g *gitCall) namesPath(word flow.Value) bool {
	if strings.HasPrefix(word.Text, ".") || word.Text == ":/" || strings.HasSuffix(word.Text, "/") ||
		strings.Contains(word.Text, "*") {
		return true
	}
	return (g.isFile(word) || g.isFolder(word)) && !g.rec.IsRevision(g.Site, word.Text)
}

func (g *gitCall) restore() {
	a := g.options("-S,--staged", "-W,--worktree", "-s,--source=", "-2,--ours", "-3,--theirs", "--conflict=",
		"-U,--unified=", "--inter-hunk-context=", "--pathspec-from-file=", "--no-staged", "--recurse-submodules=?")
	if !a.has("--staged") || a.has("--worktree", "--no-staged") {
		g.overwrite(a, a.operands, a.value("--source").Text, a.has("--staged", "--source"))
	}
}

// guardTracked records git's replacing of the guard's own files. Its other changes to the work tree are not writes.
func (g *gitCall) guardTracked(paths []flow.Value) {
	for _, word := range paths {
		if strings.Contains(word.Text, ".agent-guard") {
			g.save(word, flow.Unknown())
		}
	}
}

func (g *gitCall) add() {
	a := g.options("-A,--all", "-u,--update", "-f,--force", "-n,--dry-run", "--chmod=", "--pathspec-from-file=")
	if a.has("--dry-run") {
		return
	}
	var paths []flow.Value
	for _, word := range a.operands {
		paths = append(paths, g.rec.Glob(g.Site, word)...)
	}
	if len(paths) == 0 && g.verb.Text != "update-index" {
		paths = []flow.Value{flow.Literal(":/")}
	}
	switch {
	case a.has("--force"):
		g.readAll(a.operands, effects.Reach{}).From.Mark(event.Copied)
		g.rec.Stage(g.Site, paths, effects.StageForced)
	case a.has("--update"):
		g.rec.Stage(g.Site, paths, effects.StageTracked)
	default:
		g.rec.Stage(g.Site, paths, effects.StageUnignored)
	}
}

func (g *gitCall) commit() {
	a := g.options("-m,--message=", "-F,--file=", "-a,--all", "-n,--no-verify", "-C,--reuse-message=",
		"-c,--reedit-message=", "--author=", "--date=", "--fixup=", "--squash=", "-t,--template=", "--trailer=",
		"-S,--gpg-sign=?", "-u,--untracked-files=?", "--cleanup=", "--dry-run", "--amend", "--no-edit", "-i,--include")
	if a.has("--dry-run") {
		return
	}
	message := flow.Concat(append(a.values("--message", "--trailer"), g.readAll(a.values("--file"), effects.Reach{})), "\n")
	message.From.Mark(event.Copied)
	g.run.Facts.Add(event.Commits)
	g.run.Data = []string{message.Text}
	switch {
	case a.has("--all"):
		g.rec.Stage(g.Site, []flow.Value{flow.Literal(":/")}, effects.StageTracked)
	case len(a.operands) > 0 && a.has("--include"):
		g.rec.Stage(g.Site, a.operands, effects.StageTracked)
	case len(a.operands) > 0:
		g.rec.Stage(g.Site, a.operands, effects.StageOnly)
	}
	g.rec.Commit(g.Site)
	g.rec.Unfollowed(g.Site) // its hooks may change any file
}

// show covers the verbs that print the content of files that they name.
func (g *gitCall) show() {
	a := g.options("-e=", "-S=", "-G=", "-n=?", "--grep=", "--author=", "--format=?", "--output=", "-p,-u,--patch",
		"--stat=?", "--name-only", "--name-status", "--quiet", "-l", "-c")
	operands := a.operands
	if g.verb.Text == "grep" && !a.has("-e") {
		operands = from(operands, 1)
	}
	var shown []*flow.Node
	if (g.verb.Text != "log" || a.has("--patch")) && !a.has("--stat", "--name-only", "--name-status", "--quiet", "-l") {
		for _, word := range operands {
			name := word.Text[strings.IndexByte(word.Text, ':')+1:]
			if strings.ContainsAny(name, "./_") && !strings.Contains(name, "..") && !strings.HasPrefix(word.Text, ":") ||
				strings.HasPrefix(name, "../") {
				shown = append(shown, g.read(word.With(name)).From)
			}
		}
		repo := g.rec.ProjectRepo()
		if shown == nil && repo != nil && strings.HasPrefix(g.Site.Dir+"/", repo.Root+"/") && repo.Root == g.rec.Project {
			shown = append(shown, g.rec.Read(g.Site, flow.Literal(repo.Root), effects.Reach{Search: true}).From)
		}
	}
	g.save(a.value("--output"), flow.Unknown(shown...))
}

func (g *gitCall) revParse() {
	a, repo := g.options(), g.rec.Repo(g.Site)
	switch {
	case repo == nil || len(a.options) != 1:
		g.printUnknown()
	case a.has("--show-toplevel"):
		g.printLine(flow.Literal(repo.Root))
	case a.has("--git-dir", "--absolute-git-dir"):
		g.printLine(flow.Literal(repo.Dir))
	case a.has("--git-common-dir"):
		g.printLine(flow.Literal(repo.Common))
	case a.has("--abbrev-ref") && a.operand(0) == "HEAD":
		g.printBranch()
	default:
		g.printUnknown()
	}
}

func (g *gitCall) changeTree() {
	a := g.options("-f,--force", "-n,--check,--stat,--dry-run", "--cached", "-b=", "-B=")
	switch verb := g.verb.Text; {
	case a.has("--dry-run", "--cached"):
	case verb == "rm":
		g.rec.Unfollowed(g.Site) // its operands are pathspecs
		for _, word := range a.operands {
			// Without --force, git refuses to remove what is not committed. A submodule needs no -r.
			g.rec.Delete(g.Site, word, a.has("--force") && (a.has("-r") || g.rec.Kind(g.Site, word.Text+"/.git") != world.Absent))
		}
	case verb == "mv":
		sources, destination := splitDestination(a)
		g.rec.Transfer(g.Site, effects.Transfer{Sources: sources, Destination: destination, Move: true})
	case verb == "am" && a.has("--abort", "--continue", "--skip", "--quit", "--show-current-patch"):
		g.changeWorkTree(a)
	case verb == "apply", verb == "am":
		g.rec.Unfollowed(g.Site) // it may delete and rename too
		g.applyDiff(g.rec.Content(g.input(a.operands)))
	case verb == "init":
		g.rec.Unfollowed(g.Site)
		g.rec.InitRepo(g.Site, orElse(at(a.operands, 0), ".").Text)
	case a.operand(0) == "add":
		g.rec.Unfollowed(g.Site)
		g.rec.AddWorktree(g.Site, a.operand(1))
	case a.operand(0) == "remove":
		g.rec.RemoveWorktree(g.Site, a.operand(1))
	}
}

// runOption covers the verbs that run a command for each commit.
func (g *gitCall) runOption() {
	a := g.options("-x,--extcmd,--exec=", "--tree-filter=", "--index-filter=", "--env-filter=", "--msg-filter=", "--onto=",
		"-X=", "-s=", "--no-verify")
	for _, command := range a.values("--exec", "--tree-filter", "--index-filter", "--env-filter", "--msg-filter") {
		g.runHelper(command)
	}
	if g.verb.Text == "bisect" && at(g.rest, 0).Text == "run" {
		g.start(g.rest[1:])
	}
	g.changeWorkTree(a)
	g.printUnknown()
}
