package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/text/address"
)

// Settings of our own, which git would not accept, for what the call checks out and builds on before it pushes.
const (
	switchedBranch = "switched branch"
	mergedRevision = "merged revision"
)

// buildOn notes revisions whose commits a later push in the call may send.
func (g *gitCall) buildOn(revisions []flow.Value) {
	for _, revision := range revisions {
		if revision.Known() && revision.Text != "" && !isOption(revision.Text) {
			g.rec.SetGitConfig(g.Site, mergedRevision, revision.Text)
		}
	}
}

func (g *gitCall) push() {
	g.view.Exact = true // git is started for a push anyway
	a := g.options("-f,--force", "--force-with-lease=?", "--force-if-includes", "-d,--delete", "--mirror", "--prune",
		"-n,--dry-run", "--no-verify", "-o,--push-option=", "--repo=", "--receive-pack,--exec=", "--all,--branches", "--tags",
		"--follow-tags", "-u,--set-upstream", "--recurse-submodules=", "--no-recurse-submodules")
	remote := at(a.operands, 0)
	if remote.Text == "" {
		remote = orElse(a.value("--repo"), g.defaultRemote(true).Text)
	}
	config, refspecs := g.config(), flow.Texts(from(a.operands, 1))
	revisions := config.All(mergedRevision)
	switch mirrors := git.IsTrue(config.Get("remote." + remote.Text + ".mirror")); {
	case a.has("--mirror") || mirrors && len(refspecs) == 0:
		g.imply("--mirror")
		refspecs = []string{"refs/*"}
	case a.has("--branches"):
		refspecs = []string{"refs/heads/*"}
	case len(refspecs) == 0 && !a.has("--tags"):
		refspecs = g.defaultRefspecs(remote.Text)
	}
	for _, refspec := range refspecs {
		if revision := g.pushRefspec(remote.Text, refspec); revision != "" {
			revisions = append(revisions, revision)
		}
	}
	g.noteRevisions(revisions...)
	if len(a.operands) == 0 && !a.has("--branches", "--mirror") && g.refusesBarePush() {
		g.run.Facts.Remove(event.DefaultBranch)
	}
	if a.has("--set-upstream") {
		g.rec.SetGitConfig(g.Site, "push.autosetupremote", "true")
	}
	if a.has("--tags") {
		revisions = append(revisions, "--tags")
	}
	g.reach(remote, !a.has("--dry-run"))
	g.landOn(remote)
	if !a.has("--dry-run", "--delete") && revisions != nil {
		g.rec.Push(g.Site, revisions, !a.has("--no-recurse-submodules") && pushesSubmodules(a.value("--recurse-submodules").Text, config))
	}
}

// noteRevisions names the branches on which the command acts, since its words need not.
func (g *gitCall) noteRevisions(revisions ...string) {
	if repo := g.rec.Repo(g.Site); repo != nil {
		g.run.WorkTree = repo.Root
	}
	for _, revision := range revisions {
		if revision == "HEAD" || revision == "@" {
			revision = cmp.Or(g.branch(), "HEAD")
		}
		g.run.Revisions = append(g.run.Revisions, flow.Display(revision))
	}
}

// landOn gives a push its target, which is an app if the remote deploys what it is given.
func (g *gitCall) landOn(remote flow.Value) {
	if !isRemoteFile(remote) {
		g.findings.Give("remote", remote)
	}
	for _, url := range g.config().RemoteURLs(remote.Text, true) {
		if app := deployedApp(url); app != "" {
			g.findings.Give("app", flow.Literal(app))
			g.run.Facts.Add(event.Deploys)
		}
	}
	g.command("git push", g.Site).Land(nil)
}

// deployedApp returns the name of the app behind a remote of Heroku, Dokku and the like, or else nothing.
func deployedApp(url string) string {
	a, _ := address.ParseRemote(url)
	if strings.Contains(url, "dokku@") || address.Within(a.Host, []string{
		"heroku.com", "scm.azurewebsites.net", "scalingo.com", "git.wpengine.com", "clever-cloud.com", "gigalixir.com",
	}) {
		return strings.TrimSuffix(path.Base(a.Path), ".git")
	}
	return ""
}

// pushesSubmodules lets the last of git's two settings decide, where no option does.
func pushesSubmodules(option string, config git.Config) bool {
	for _, setting := range slices.Backward(config) {
		if among(setting.Key, "push.recursesubmodules", "submodule.recurse") {
			option = cmp.Or(option, setting.Value)
		}
	}
	return git.IsTrue(option) && option != "check"
}

// defaultRefspecs are those that git uses when the command has none.
func (g *gitCall) defaultRefspecs(remote string) []string {
	config := g.config()
	if refspecs := config.All("remote." + remote + ".push"); refspecs != nil {
		return refspecs
	}
	if config.Get("push.default") == "matching" {
		return []string{":"}
	}
	return []string{cmp.Or(g.branch(), "HEAD")}
}

// refusesBarePush reports whether "git push" alone would stop for want of an upstream branch.
func (g *gitCall) refusesBarePush() bool {
	config := g.config()
	return among(config.Get("push.default"), "", "simple", "upstream", "nothing") && !git.IsTrue(config.Get("push.autosetupremote")) &&
		config.Get("branch."+g.branch()+".merge") == "" && g.defaultRemote(true).Text == g.defaultRemote(false).Text &&
		config.Get("remote."+g.defaultRemote(true).Text+".push") == "" &&
		config.Get(switchedBranch) == "" // a checkout may set the upstream
}

// pushRefspec shows the rules what a refspec implies, and returns the local revision that it sends.
func (g *gitCall) pushRefspec(remote, refspec string) string {
	if strings.HasPrefix(refspec, "+") || strings.Contains(refspec, ":+") {
		g.imply("--force")
	}
	local, target, paired := strings.Cut(strings.ReplaceAll(refspec, "+", ""), ":")
	switch {
	case paired && local == "" && target == "": // every branch that the remote has too
		local, target = "refs/heads/*", "refs/heads/*"
	case local == "" && target != "":
		g.imply("--delete")
	case !paired && !among(local, "HEAD", "@"):
		target = g.config().PushTarget(remote, local)
	case !paired, among(target, "HEAD", "@"):
		target = g.branch()
	}
	if strings.Contains(target, "*") ||
		g.rec.IsDefaultBranch(g.Site, remote, strings.TrimPrefix(strings.TrimPrefix(target, "refs/"), "heads/")) {
		g.run.Facts.Add(event.DefaultBranch)
	}
	if among(local, "HEAD", "@") {
		local = cmp.Or(g.config().Get(switchedBranch), "HEAD")
	}
	switch {
	case strings.Contains(local, flow.Hole):
		return "--branches" // it may be any of them
	case strings.Contains(local, "*"):
		return "--glob=" + local
	case isOption(local):
		return "HEAD"
	}
	return local
}

// pack covers the verbs that put commits into a file. Sending that publishes them, as a push does.
func (g *gitCall) pack() {
	a := g.options("-o,--output=", "--format=", "--prefix=", "--remote=", "--all", "--branches")
	output, revisions := a.value("--output"), a.operands[:min(1, len(a.operands))]
	if g.verb.Text == "bundle" {
		if a.operand(0) != "create" {
			g.printUnknown()
			return
		}
		output, revisions = at(a.operands, 1), from(a.operands, 2)
	}
	var names []string
	for _, revision := range revisions {
		name, _, _ := strings.Cut(revision.Text, ":")
		_, last, isRange := strings.Cut(name, "..")
		if isRange {
			name = strings.TrimPrefix(last, ".")
		}
		names = append(names, cmp.Or(strings.TrimLeft(name, "-"), "HEAD"))
	}
	if a.has("--all", "--branches") {
		names = append(names, "--branches")
	}
	g.save(output, flow.Unknown())
	g.rec.Pack(g.Site, names)
}
