// Package packages knows how package managers name code from outside a registry, and which of their settings are defences.
package packages

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/address"
)

const gitHub = "github.com"

// hostOfShorthand knows the prefixes that stand for a code host, as in "github:owner/name".
func hostOfShorthand(prefix string) string {
	switch prefix {
	case "github", "gh", "ubi":
		return gitHub
	case "gitlab":
		return "gitlab.com"
	case "bitbucket":
		return "bitbucket.org"
	case "gist":
		return "gist.github.com"
	case "sourcehut":
		return "git.sr.ht"
	}
	return ""
}

// SourceOf reads one specifier, which may follow a package's or an option's name. With bare, "owner/name" is on GitHub.
// It reports false for a registry's package and for a local path.
func SourceOf(spec string, bare bool) (event.Source, bool) {
	spec = strings.ToLower(strings.TrimSpace(spec))
	before, after, hasColon := strings.Cut(spec, ":")
	prefix := before[strings.LastIndexAny(before, "@= ")+1:]
	switch {
	case strings.HasPrefix(after, "//"):
		return inURL(prefix, after)
	case hostOfShorthand(prefix) != "" && hasColon:
		return inRepository(hostOfShorthand(prefix), after)
	case hasColon && strings.Contains(before, "git@"):
		return inURL("ssh", "//"+prefix+"/"+after)
	}
	name := spec[strings.LastIndexByte(spec, '=')+1:]
	alias, aliased, _ := strings.Cut(strings.TrimPrefix(name, "@"), "@")
	if !strings.Contains(alias, "#") && strings.Contains(aliased, "/") {
		name = aliased
	}
	if owner, _, ok := strings.Cut(name, "/"); !bare || !ok || owner == "" || strings.ContainsAny(owner, ".@~:… ") || isArchive(name) {
		return event.Source{}, false
	}
	return inRepository(gitHub, name)
}

func inURL(scheme, rest string) (event.Source, bool) {
	rest, _, _ = strings.Cut(rest, " ")
	rest, fragment, _ := strings.Cut(rest, "#")
	// npm also takes a colon between the host and the owner.
	if host, owner, ok := strings.Cut(rest, ":"); ok && !strings.Contains(owner, "@") && strings.IndexAny(owner, "0123456789") != 0 {
		rest = host + "/" + owner
	}
	a := address.Parse("https:" + rest)[0]
	host, name := strings.TrimPrefix(a.Host, "www."), strings.Trim(a.Path, "/")
	switch {
	case host == "", strings.HasSuffix(scheme, "file"), address.IsLoopback(host):
		return event.Source{}, false
	case slices.Contains([]string{"codeload.github.com", "raw.githubusercontent.com", "raw.github.com"}, host):
		host = gitHub
	case host == "api.github.com", host == "cdn.jsdelivr.net" && strings.HasPrefix(name, "gh/"):
		_, name, _ = strings.Cut(name, "/")
		host = gitHub
	}
	if address.IsCodeHost(host) || host == "gist.githubusercontent.com" || strings.HasPrefix(scheme, "git") || scheme == "ssh" {
		return inRepository(host, name+"#"+fragment)
	}
	return event.Source{Host: host, Path: name, MayBeIndex: path.Ext(name) == ""}, true
}

// inRepository takes the owner, the name, and whatever follows them.
func inRepository(host, text string) (event.Source, bool) {
	isEnd := func(r rune) bool { return strings.ContainsRune("/#@?&=", r) }
	parts := strings.FieldsFunc(text, isEnd)
	if len(parts) == 0 {
		return event.Source{}, false
	}
	length := min(2, len(parts))
	source := event.Source{Host: host, Path: strings.TrimSuffix(strings.Join(parts[:length], "/"), ".git")}
	for i := length; i < len(parts); i++ {
		if part, _, _ := strings.Cut(parts[i], "."); IsCommit(part) || parts[i-1] == "pull" || parts[i-1] == "merge-requests" {
			source.Revision = cmp.Or(source.Revision, part)
		}
	}
	return source, true
}

// IsCommit reports whether a word has the shape of a commit's hash.
func IsCommit(word string) bool {
	return len(word) >= 7 && len(word) <= 64 && strings.Trim(word, "0123456789abcdef") == ""
}

func isArchive(name string) bool {
	return slices.Contains([]string{".tgz", ".gz", ".bz2", ".xz", ".tar", ".zip", ".whl", ".gem"}, path.Ext(name))
}

// SourcesIn returns all that a text names, such as a prompt or a README.
func SourcesIn(text string) (sources []event.Source) {
	for _, token := range tokensOf(text) {
		if source, ok := SourceOf(token, true); ok {
			sources = append(sources, source)
		}
	}
	return sources
}

func tokensOf(text string) []string {
	tokens := strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`<>()[]{},;|", r) })
	for i, token := range tokens {
		tokens[i] = strings.Trim(strings.TrimRight(token, ".!?"), ":=*")
	}
	return slices.DeleteFunc(tokens, func(token string) bool { return token == "" })
}
