package programs

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/git"
)

// A gitCall is a git command after its global options.
type gitCall struct {
	*call
	verb flow.Value
	rest []flow.Value
	// given holds the settings from the command line and the environment.
	given git.Config
	view  effects.GitView
}

const maxAliasDepth = 10

func gitCommand(c *call) {
	global := c.parse(plain("-C=", "-c=", "--git-dir=", "--work-tree=", "--namespace=", "--config-env=", "--exec-path=?",
		"-h,--help", "-v,--version").untilOperand())
	for _, dir := range global.values("-C") {
		c.chdir(dir)
	}
	exported := func(name string) string {
		if !c.shell.Exports(name) { // scripts use these names for variables of their own
			return ""
		}
		return c.shell.Assigned(name).Text
	}
	workTree := orElse(global.value("--work-tree"), exported("GIT_WORK_TREE"))
	if dir := orElse(global.value("--git-dir"), exported("GIT_DIR")); strings.HasSuffix(dir.Text, "/.git") &&
		workTree.Text == "" {
		c.chdir(flow.Literal(strings.TrimSuffix(dir.Text, ".git")))
	} else if dir.Text != "" {
		c.Site.GitDir = c.Site.Abs(dir.Text)
	}
	c.chdir(workTree)
	g := &gitCall{call: c, verb: at(global.operands, 0), rest: from(global.operands, 1)}
	g.readGivenSettings(global)
	for depth := 0; ; depth++ {
		if isGitVerb(g.verb.Text) {
			break
		}
		alias := g.config().Get("alias." + strings.ToLower(g.verb.Text))
		if alias != "" && depth == maxAliasDepth {
			c.rec.Exceeded(maxAliasDepth, "git aliases that stand for one another")
			break
		}
		if command, inShell := strings.CutPrefix(alias, "!"); inShell {
			c.interpret(flow.Literal(command+` "$@"`), g.rest...)
			return
		}
		words := splitQuoted(flow.Literal(alias))
		if len(words) == 0 {
			break
		}
		if isOption(words[0].Text) {
			c.start(slices.Concat(c.Argv[:1], words, g.rest))
			return
		}
		g.verb, g.rest = words[0], slices.Concat(words[1:], g.rest)
	}
	g.verb.Text = strings.ToLower(g.verb.Text) // on a file system that ignores case, git finds the verb all the same
	if global.has("--help", "--version") || indexOf(g.rest[:min(1, len(g.rest))], "-h", "--help") == 0 {
		g.options()
		c.imply("--help")
		return
	}
	g.dispatch()
}

// isGitVerb lists the common verbs, which no alias can replace, so that they need no settings read.
func isGitVerb(word string) bool {
	return word == "" || among(word, "status", "diff", "log", "show", "add", "commit", "push", "pull", "fetch", "checkout",
		"switch", "restore", "reset", "branch", "stash", "rebase", "merge", "rev-parse", "ls-files", "ls-tree", "tag",
		"remote", "config", "clean", "worktree", "init", "clone", "rm", "mv", "grep", "blame", "cherry-pick", "cat-file",
		"rev-list", "merge-base")
}

func (g *gitCall) config() git.Config {
	return append(slices.Clip(g.rec.GitConfigAt(g.Site, g.view)), g.given...)
}

func (g *gitCall) readGivenSettings(global *arguments) {
	getenv := func(name string) string { return g.shell.Getenv(name).Text }
	g.view.Sources, g.given = git.SourcesIn(getenv), git.GivenIn(getenv)
	for _, file := range []*string{&g.view.Sources.Global, &g.view.Sources.System} {
		if *file != "" {
			*file = g.Site.Abs(*file)
		}
	}
	for _, setting := range append(splitQuoted(g.shell.Getenv("GIT_CONFIG_PARAMETERS")), global.values("-c")...) {
		key, value, _ := strings.Cut(setting.Text, "=")
		g.given.Set(key, value)
	}
	for _, setting := range global.values("--config-env") {
		key, variable, _ := strings.Cut(setting.Text, "=")
		g.given.Set(key, g.shell.Getenv(variable).Text)
	}
	for _, setting := range g.given {
		if git.IsInclude(setting.Key) {
			g.given = append(g.given, g.rec.GitConfigIn(g.Site, g.view.Sources, setting.Value)...)
		}
	}
	chosen := slices.Clip(g.given)
	for _, variable := range []string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"} {
		if file := g.shell.Assigned(variable); file.Text != "" {
			chosen = append(chosen, g.rec.GitConfigIn(g.Site, g.view.Sources, file.Text)...)
		}
	}
	for _, setting := range chosen {
		if runsCommand(setting.Key) && !strings.HasPrefix(setting.Key, "alias.") {
			g.runHelper(flow.Literal(strings.TrimPrefix(setting.Value, "!")))
		}
	}
	for _, variable := range []string{
		"GIT_SSH_COMMAND", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_PAGER", "GIT_EXTERNAL_DIFF", "GIT_ASKPASS", "EDITOR", "PAGER",
	} {
		if command := g.shell.Assigned(variable); command.Text != "" {
			g.runHelper(command)
		}
	}
}

func (g *gitCall) runHelper(command flow.Value) {
	helper := *g.call
	helper.Stdin = flow.Value{}
	helper.interpret(command)
}

// runsCommand reports whether git gives a setting's value to a shell.
func runsCommand(key string) bool {
	name := key[strings.LastIndexByte(key, '.')+1:]
	return strings.HasPrefix(key, "alias.") || strings.HasPrefix(key, "pager.") ||
		among(name, "sshcommand", "editor", "pager", "fsmonitor", "askpass", "external", "helper", "textconv", "clean",
			"smudge", "process", "cmd", "command", "driver", "program", "gitproxy")
}

// options parses the verb's own options, and shows them to the rules in full.
func (g *gitCall) options(table ...string) *arguments {
	a := gnu(table...).parse(g.rest)
	g.describe([]flow.Value{g.verb}, a)
	skipsHooks := g.given.Get("core.hookspath") != "" || g.shell.Assigned("HUSKY").Text == "0" ||
		g.shell.Assigned("LEFTHOOK").Text == "0" ||
		strings.Contains(g.shell.Assigned("SKIP").Text, "agent-guard")
	if skipsHooks {
		g.imply("--no-verify")
	}
	return a
}

func (g *gitCall) dispatch() {
	switch g.verb.Text {
	case "checkout":
		g.checkout()
	case "switch":
		g.switchTo(g.options("-f,--force", "--discard-changes", "-c,--create=", "-C,--force-create=", "--orphan=",
			"--detach", "--recurse-submodules=?"), "--create", "--force-create", "--orphan")
	case "restore":
		g.restore()
	case "push":
		g.push()
	case "clone", "fetch", "pull", "ls-remote":
		g.download()
	case "remote", "submodule":
		g.remote()
	case "config":
		g.configure()
	case "add", "stage", "update-index":
		g.add()
	case "commit":
		g.commit()
	case "show", "diff", "log", "blame", "cat-file", "grep":
		g.show()
	case "archive", "bundle":
		g.pack()
	case "rev-parse":
		g.revParse()
	case "rm", "mv", "apply", "am", "init", "worktree":
		g.changeTree()
	case "rebase", "bisect", "filter-branch", "difftool":
		g.runOption()
	default:
		g.other(g.options(gitOptions(g.verb.Text)...))
	}
}

func (g *gitCall) other(a *arguments) {
	switch g.verb.Text {
	case "clean":
		if g.config().Get("clean.requireforce") == "false" && !a.has("--interactive") {
			g.imply("--force")
		}
	case "branch":
		if a.has("--set-upstream-to") {
			g.rec.SetGitConfig(g.Site, "push.autosetupremote", "true")
		}
		if !a.has("--delete", "-D") {
			g.buildOn(from(a.operands, 1))
		}
		if a.has("--show-current") {
			g.printBranch()
			return
		}
	case "symbolic-ref":
		if a.has("--short") && len(a.operands) == 1 && a.operand(0) == "HEAD" {
			g.printBranch()
			return
		}
	case "tag", "notes":
		g.buildOn(from(a.operands, 1))
		g.run.Facts, g.run.Data = g.run.Facts.With(event.Commits), flow.Texts(a.values("--message"))
	case "merge", "cherry-pick":
		g.buildOn(a.operands)
	}
	g.changeWorkTree(a)
	g.printUnknown()
}

// gitOptions covers the verbs that matter only to the rules.
func gitOptions(verb string) []string {
	switch verb {
	case "reset":
		return []string{"--hard", "--merge", "--keep", "--soft", "--mixed", "--pathspec-from-file=", "--recurse-submodules=?"}
	case "clean":
		return []string{"-f,--force", "-n,--dry-run", "-e,--exclude=", "-i,--interactive"}
	case "checkout-index", "read-tree":
		return []string{"-f,--force", "--reset", "--prefix="}
	case "stash", "tag", "merge", "notes", "revert", "cherry-pick", "am":
		return []string{"-m,--message=", "-F,--file=", "--no-verify", "--no-verify-signatures", "-u,--include-untracked", "-a,--all"}
	case "reflog", "gc", "prune", "update-ref":
		return []string{"-n,--dry-run", "--expire=", "--expire-unreachable=", "--prune=?"}
	case "branch":
		return []string{"-d,--delete", "-f,--force", "-u,--set-upstream-to="}
	}
	return nil
}
