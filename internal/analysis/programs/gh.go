package programs

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/contains"
)

var ghOptions = []string{
	"-R,--repo=", "--hostname=", "-t,--title=", "-b,--body=", "-F,--body-file=", "-n,--notes=", "--notes-file=",
	"-l,--label=", "-a,--assignee=", "-B,--base=", "-H,--head=", "-q,--jq=", "--json=", "-L,--limit=", "--template=",
	"--search=", "--state=", "--comment=", "--org=", "--env=", "-D,--dir=", "--pattern=", "-O,--output=", "-h,--help",
}

func gh(c *call) {
	if at(c.args, 0).Text == "api" {
		ghAPI(c)
		return
	}
	table := ghOptions
	if among(at(c.args, 0).Text, "auth", "config") {
		table = []string{"-t,--show-token", "-h,--hostname=", "-u,--user="}
	}
	a := c.parse(plain(table...))
	c.describe(nil, a)
	noun, verb := a.operand(0), a.operand(1)
	if a.has("--help") || among(noun, "", "auth", "config", "alias", "completion", "help", "version", "extension", "ext", "browse") {
		c.printUnknown()
		return
	}
	request := effects.Request{Target: c.githubTarget(a), Upload: !ghReads(noun, verb) && !a.has("--dry-run")}
	request.Status = !among(noun, "issue", "pr", "discussion", "search", "status") || among(verb, "checks", "checkout", "co") ||
		a.has("--json") && !contains.Any(strings.ToLower(a.value("--json").Text), "title", "body", "comments", "reviews",
			"commits", flow.Hole)
	if noun == "gist" {
		request.Target = flow.Literal("https://gist.github.com")
	}
	switch {
	case noun == "secret":
		// GitHub's store of secrets is where they belong. Only whose store it is counts.
	case request.Upload:
		request.Body = slices.Concat(c.args, c.ghFiles(a))
	default:
		request.Body = a.values("--search")
		if noun == "search" {
			request.Body = a.operands
		}
	}
	reply := c.connect(request).Reply
	if verb == "clone" || verb == "download" && !a.has("--output") {
		reply.From.Mark(event.Copied)
	}
	switch {
	case noun == "repo" && verb == "view" && a.value("--jq").Text == ".nameWithOwner":
		c.printLine(flow.Literal(strings.TrimPrefix(address.Parse(request.Target.Text)[0].Path, "/")))
	case noun == "repo" && verb == "clone":
		folder := orElse(at(a.operands, 3), path.Base(a.operand(2)))
		c.rec.Unpack(c.Site, folder, nil)
		c.chdir(folder)
		c.rec.SetGitConfig(c.Site, "remote.origin.url", request.Target.Text)
	case verb == "download" && a.has("--output"):
		c.save(a.value("--output"), reply)
	case verb == "download":
		c.rec.Unpack(c.Site, orElse(a.value("--dir"), "."), nil)
	default:
		c.print(reply)
	}
}

func ghReads(noun, verb string) bool {
	return among(noun, "search", "status", "attestation") ||
		among(verb, "", "list", "ls", "view", "status", "diff", "checks", "watch", "download", "clone", "checkout", "co",
			"get", "check", "verify", "verify-asset", "field-list", "item-list", "logs", "ports", "set-default", "gitignore", "license")
}

// ghFiles returns the content of the files that a gh command uploads.
func (c *call) ghFiles(a *arguments) []flow.Value {
	files := a.values("--body-file", "--notes-file")
	switch noun := a.operand(0); {
	case noun == "gist" && a.operand(1) == "create" && len(a.operands) == 2:
		return []flow.Value{c.Stdin}
	case noun == "gist", noun == "ssh-key", noun == "gpg-key":
		files = append(files, from(a.operands, 2)...)
	case noun == "release":
		for _, asset := range from(a.operands, 3) {
			asset.Text, _, _ = strings.Cut(asset.Text, "#") // a label may follow
			asset.Pattern, _, _ = strings.Cut(asset.Pattern, "#")
			files = append(files, asset)
		}
	}
	return []flow.Value{c.readAll(files, effects.Reach{})}
}

// githubTarget returns the URL of the repository that a gh command names, or else that of the folder's.
func (c *call) githubTarget(a *arguments) flow.Value {
	named := orElse(a.value("--repo"), c.shell.Getenv("GH_REPO").Text)
	subject := at(a.operands, 2)
	if strings.Contains(subject.Text, "://") || a.operand(0) == "repo" && strings.Contains(subject.Text, "/") {
		named = subject
	}
	if org := a.value("--org"); org.Text != "" && named.Text == "" {
		named = org
	}
	switch remote, isRemote := address.ParseRemote(named.Text); {
	case named.Text == "":
		return flow.Literal(c.folderRepository())
	case isRemote:
		return named.With("https://" + remote.Host + remote.Path)
	case strings.Count(named.Text, "/") == 2:
		return named.With("https://" + named.Text)
	}
	return named.With("https://" + c.githubHost(a) + "/" + named.Text)
}

func (c *call) githubHost(a *arguments) string {
	return orElse(orElse(a.value("--hostname"), c.shell.Assigned("GH_HOST").Text), "github.com").Text
}

// folderRepository is the web address of the remote of the folder in which the command runs. If that folder
// cannot be seen, it is the project's.
func (c *call) folderRepository() string {
	remotes := c.rec.GitConfigAt(c.Site, c.rec.InheritedGit()).Remotes()
	if remotes == nil {
		remotes = c.rec.GitConfig(c.rec.ProjectRepo()).Remotes()
	}
	for _, url := range remotes {
		if a, ok := address.ParseRemote(url); ok {
			if a.Scheme == "ssh" && strings.Contains(a.Host, "github") && !strings.Contains(a.Host, ".") {
				a.Host = "github.com"
			}
			return "https://" + a.Host + strings.TrimSuffix(a.Path, ".git")
		}
	}
	return "https://github.com"
}

func ghAPI(c *call) {
	a := c.parse(plain("-X,--method=", "-f,--raw-field=", "-F,--field=", "--input=", "-H,--header=", "-q,--jq=",
		"-t,--template=", "--hostname=", "--cache=", "-p,--preview=", "-h,--help"))
	body := slices.Concat(a.values("--raw-field", "--header"), []flow.Value{c.readAll(a.values("--input"), effects.Reach{})})
	for _, field := range a.values("--field") {
		if _, file, ok := strings.Cut(field.Text, "=@"); ok {
			field = c.read(field.With(file))
		}
		body = append(body, field)
	}
	method := strings.ToUpper(a.value("--method").Text)
	if method == "" && a.has("--raw-field", "--field", "--input") {
		method = "POST"
	}
	c.describe(nil, a)
	c.imply("--method=" + method)
	own, endpoint := address.Parse(c.folderRepository())[0], at(a.operands, 1)
	request := effects.Request{Target: endpoint, Upload: !among(method, "", "GET", "HEAD"), Body: body}
	name := strings.TrimPrefix(endpoint.Text, "/")
	for _, placeholder := range []string{"{owner}/{repo}", ":owner/:repo"} {
		name = strings.Replace(name, placeholder, strings.TrimPrefix(own.Path, "/"), 1)
	}
	switch repository, inRepository := strings.CutPrefix(name, "repos/"); {
	case strings.Contains(name, "://"):
	case name == "graphql":
		// A mutation names its subject by an id that says nothing of the repository. Most are about the project's own threads.
		query := c.rec.Content(flow.Concat(body, " ")).Text
		request.Upload = strings.Contains(query, "mutation")
		request.Target = flow.Literal("https://" + c.githubHost(a) + "/graphql")
		request.Own = !contains.Any(query, "createRepository", "createIssue", "createGist", "createDiscussion", "createCommitOnBranch")
		request.Method = method
	case inRepository:
		request.Target = endpoint.With("https://" + c.githubHost(a) + "/" + repository)
		request.Status = contains.Any(repository, "/actions/", "/check-runs", "/branches", "/deployments")
	default:
		request.Target = endpoint.With("https://api." + c.githubHost(a) + "/" + name)
	}
	c.print(c.connect(request).Reply)
}
