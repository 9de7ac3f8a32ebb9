package programs

import (
	"path"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/text/address"
)

// reach records git's connection to a remote's name or a URL.
func (g *gitCall) reach(remote flow.Value, push bool) (reply *flow.Node) {
	config := g.config()
	urls := config.RemoteURLs(remote.Text, push)
	if !remote.Known() && urls == nil || strings.HasPrefix(remote.Text, flow.Hole) && !push {
		urls = []string{"ssh://" + remote.Text}
	}
	for _, url := range urls {
		if command, ok := strings.CutPrefix(url, "ext::"); ok {
			g.runHelper(flow.Literal(command))
			continue
		}
		a, isRemote := address.ParseRemote(url)
		if !isRemote {
			continue
		}
		if !strings.Contains(url, "://") {
			url = "ssh://" + a.Host + a.Path
		}
		request := effects.Request{
			Target: flow.Literal(url), Upload: push, Login: []flow.Value{flow.Unknown(remote.From)},
			Familiar: a.Scheme == "ssh" && !address.IsCodeHost(a.Host) && g.rec.KnowsSSHHost(a.Host),
		}
		if strings.HasPrefix(remote.Text, flow.Hole) {
			request.Target = remote.With(url) // where the address comes from tells whether it carries a file
		}
		reply = flow.Join(reply, g.connect(request).Reply.From)
		if proxy := g.given.Get("http.proxy"); proxy != "" {
			g.connect(effects.Request{Target: flow.Literal(proxy), Upload: push})
		}
		g.throughProxy(request, nil)
	}
	g.printUnknown()
	return reply
}

// defaultRemote is the one that git picks when none is named.
func (g *gitCall) defaultRemote(push bool) flow.Value {
	config, branch := g.config(), "branch."+g.branch()
	keys := []string{branch + ".remote"}
	if push {
		keys = []string{branch + ".pushremote", "remote.pushdefault", branch + ".remote"}
	}
	for _, key := range keys {
		if name := config.Get(key); name != "" {
			return flow.Literal(name)
		}
	}
	return flow.Literal("origin")
}

// branch is the one that is checked out, counting a switch earlier in the call.
func (g *gitCall) branch() string {
	if switched := g.rec.GitConfigSet(g.Site).Get(switchedBranch); switched != "" {
		return switched
	}
	return g.rec.Branch(g.Site)
}

func (g *gitCall) printBranch() {
	if branch := g.branch(); branch != "" {
		g.printLine(flow.Literal(branch))
	} else {
		g.printUnknown()
	}
}

func (g *gitCall) download() {
	a := g.options("-b,--branch=", "--depth=", "-o,--origin=", "-c,--config=", "--filter=", "--reference=", "-j,--jobs=",
		"--template=", "--separate-git-dir=", "--shallow-since=", "--deepen=", "-X,--strategy-option=", "--strategy=",
		"--upload-pack=", "--all", "--no-verify")
	if command := a.value("--upload-pack"); command.Text != "" {
		g.runHelper(command)
	}
	remote := at(a.operands, 0)
	if remote.Text == "" {
		remote = g.defaultRemote(false)
	}
	reply := g.reach(remote, false)
	if g.verb.Text == "pull" {
		g.rec.Unfollowed(g.Site)
	}
	if g.verb.Text == "clone" {
		folder := orElse(at(a.operands, 1), strings.TrimSuffix(path.Base(remote.Text), ".git"))
		g.rec.Unpack(g.Site, folder, nil)
		reply.Mark(event.Copied)
		g.chdir(folder)
		g.rec.SetGitConfig(g.Site, "remote.origin.url", remote.Text)
	}
}

func (g *gitCall) remote() {
	if foreach := indexOf(g.rest, "foreach"); foreach >= 0 {
		g.options()
		// The command is judged once, here, so a push in it must count for each submodule.
		g.rec.SetGitConfig(g.Site, "push.recurseSubmodules", "on-demand")
		g.rec.SetGitConfig(g.Site, "submodule.recurse", "true")
		g.runHelper(flow.Concat(plain().untilOperand().parse(g.rest[foreach+1:]).operands, " "))
		return
	}
	a := g.options("-t=", "-m=", "-b,--branch=", "--name=", "-f,--force")
	switch verb := a.operand(0); {
	case g.verb.Text == "submodule" && verb == "add":
		g.reach(at(a.operands, 1), false).Mark(event.Copied)
		g.rec.Unpack(g.Site, orElse(at(a.operands, 2), strings.TrimSuffix(path.Base(a.operand(1)), ".git")), nil)
	case g.verb.Text == "submodule" && verb == "deinit":
		g.discard(a, effects.Discard{Scope: effects.Submodules, Paths: flow.Texts(from(a.operands, 1)), AlsoUntracked: true})
	case g.verb.Text == "submodule" && verb == "update" && a.has("--force"):
		g.discard(a, effects.Discard{Scope: effects.Submodules, Paths: flow.Texts(from(a.operands, 1))})
	case g.verb.Text == "submodule" && verb == "update":
		g.rec.Unfollowed(g.Site)
	case g.verb.Text == "remote" && (verb == "add" || verb == "set-url"):
		g.set("remote."+a.operand(1)+".url", at(a.operands, 2))
	default:
		g.printUnknown()
	}
}

func (g *gitCall) configure() {
	a := g.options("-f,--file=", "--global", "--system", "--get", "--get-all", "--get-regexp", "-l,--list", "--unset",
		"--unset-all", "--type=", "--default=")
	words := a.operands
	if a.operand(0) == "set" {
		words = words[1:]
	}
	if a.has("--get", "--get-all", "--get-regexp", "--list", "--unset", "--unset-all") ||
		among(a.operand(0), "get", "list", "unset") || len(words) < 2 {
		g.printUnknown()
		return
	}
	g.set(words[0].Text, words[1])
}

// set records a lasting setting, and whether it sends pushes somewhere new or is a command that git will later run.
func (g *gitCall) set(key string, value flow.Value) {
	g.rec.NoteStored(g.run, value)
	key = git.NormalKey(key)
	name := key[strings.LastIndexByte(key, '.')+1:]
	_, isRemote := address.ParseRemote(value.Text)
	switch {
	case strings.HasPrefix(key, "remote.") && among(name, "url", "pushurl") && (isRemote || !value.Known()) &&
		!g.rec.IsOwnRemote(value.Text),
		among(name, "insteadof", "pushinsteadof", "proxy"):
		g.run.Facts.Add(event.NewRemote)
	case strings.HasPrefix(key, "alias."):
		if command, inShell := strings.CutPrefix(value.Text, "!"); inShell {
			g.runHelper(value.With(command))
		}
	case among(key, "core.editor", "core.pager", "sequence.editor"):
		g.runHelper(value)
	case runsCommand(key) && !among(value.Text, "true", "false", "cache", "osxkeychain"),
		among(key, "core.hookspath", "init.templatedir"), git.IsInclude(key):
		g.run.Facts.Add(event.RunsCommand)
	}
	g.rec.SetGitConfig(g.Site, key, value.Text)
}
