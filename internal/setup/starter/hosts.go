package starter

import (
	"regexp"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/address"
)

// sourceFiles say where a project gets its packages, images and submodules.
func sourceFiles() []string {
	return []string{
		".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml", "package.json",
		"pyproject.toml", "uv.toml", "pip.conf", "Pipfile", "requirements.txt",
		".cargo/config.toml", "Gemfile", "composer.json", "nuget.config", "NuGet.Config",
		"pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts",
		"Dockerfile", "compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml",
	}
}

// findHosts suggests the project's code host and its registries.
func (s *survey) findHosts() {
	if repo := s.rec.ProjectRepo(); repo != nil {
		for _, url := range s.rec.GitConfig(repo).Remotes() {
			s.suggestRemote(url)
		}
	}
	for _, match := range regexp.MustCompile(`(?m)^\s*url\s*=\s*(\S+)`).FindAllStringSubmatch(s.read(".gitmodules"), -1) {
		s.suggestFetch(match[1], "from .gitmodules")
	}
	sources := regexp.MustCompile(`(?m)(?:https?://|^FROM\s+(?:--\S+\s+)*|^\s*image:\s*["']?)([^\s"<>]*/[^\s"<>]*)|https?://([^\s"<>]+)`)
	namespaces := regexp.MustCompile(`(?:xmlns(?::\w+)?|schemaLocation)="[^"]*"`)
	for _, file := range sourceFiles() {
		for _, match := range sources.FindAllStringSubmatch(namespaces.ReplaceAllString(s.read(file), ""), -1) {
			source, _, _ := strings.Cut(match[1]+match[2], "@sha256:")
			s.suggestFetch("https://"+strings.TrimRight(source, "',)"), "from "+file)
		}
	}
}

// suggestRemote offers the repositories beside the project's own, which itself needs no entry.
func (s *survey) suggestRemote(url string) {
	s.suggestFetch(url, "from a git remote")
	remote, found := s.parse(url)
	owner, repository, _ := strings.Cut(strings.TrimPrefix(remote.Path, "/"), "/")
	if found && repository != "" && isPlain(strings.ToLower(owner)) {
		s.add(&s.Send, Entry{Name: remote.Host + "/" + owner, Origin: "all repositories of a git remote's owner"})
	}
}

func (s *survey) suggestFetch(url, origin string) {
	source, found := s.parse(url)
	if !found {
		return
	}
	fetch := &event.Effect{Kind: event.Fetch, Connection: event.Connection{Host: source.Host}}
	s.builtin.MarkUnlisted([]*event.Effect{fetch}, func(*event.Effect) bool { return false })
	if fetch.Facts.Has(event.Unlisted) {
		s.add(&s.Fetch, Entry{Name: source.Host, Origin: origin})
	}
}

// parse finds nothing unless a URL plainly names another machine.
func (s *survey) parse(url string) (a address.Address, found bool) {
	url = withoutLogin(url)
	a, found = address.ParseRemote(url)
	// A host name is put in lower case, in which a token would not be recognised.
	holdsSecret := !strings.Contains(strings.ToLower(s.scanners.Mask(url)), a.Host)
	return a, found && !holdsSecret && isPlain(a.Host) && strings.Contains(a.Host, ".") && !address.IsLoopback(a.Host)
}

// withoutLogin allows for a password that is not escaped. An "@" after a slash starts the scope of a package.
func withoutLogin(url string) string {
	scheme, rest, isURL := strings.Cut(url, "://")
	for at := len(rest) - 1; isURL && at > 0; at-- {
		if rest[at] == '@' && (rest[at-1] != '/' || hasPassword(rest[:at])) {
			return scheme + "://" + rest[at+1:]
		}
	}
	return url
}

func hasPassword(start string) bool {
	authority, _, _ := strings.Cut(start, "/")
	_, port, _ := strings.Cut(authority[strings.LastIndexByte(authority, '@')+1:], ":")
	return strings.Trim(port, "0123456789") != ""
}

// isPlain is false for a name that the policy would read as a pattern.
func isPlain(name string) bool {
	return name != "" && name[0] != '.' && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789._-") == ""
}
