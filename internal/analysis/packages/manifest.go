package packages

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/jsontree"
)

// IsManifest reports whether a file says where a package manager gets code.
func IsManifest(file string) bool {
	switch name := strings.ToLower(path.Base(file)); name {
	case "package.json", "pyproject.toml", "pipfile", "setup.py", "setup.cfg", "environment.yml", "pip.conf", "cargo.toml", "gemfile",
		"mix.exs", "pubspec.yaml", "pnpm-workspace.yaml", ".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml", "uv.toml",
		".pre-commit-config.yaml":
		return true
	default:
		return strings.Contains(path.Base(path.Dir(file))+"/"+name, "requirements") && (path.Ext(name) == ".txt" || path.Ext(name) == ".in")
	}
}

// Added returns the sources that a manifest gains. The new text may be only a part of it.
func Added(before, after string) []event.Source {
	old := dependenciesIn(before)
	return slices.DeleteFunc(dependenciesIn(after), func(source event.Source) bool { return slices.Contains(old, source) })
}

// dependenciesIn leaves out a manifest's other links, such as its home page.
func dependenciesIn(text string) (sources []event.Source) {
	add := func(spec string, bare bool) {
		if source, ok := SourceOf(spec, bare); ok {
			sources = append(sources, source)
		}
	}
	if document, err := jsontree.Parse([]byte(text)); err == nil && document.Kind == jsontree.Object {
		for _, section := range slices.Concat(document.Children, document.Get("pnpm").Children) {
			if contains.Any(section.Key, "ependencies", "overrides", "resolutions") && section.Kind == jsontree.Object &&
				section.Key != "patchedDependencies" {
				section.EachString(func(spec jsontree.Value) { add(spec.Text, true) })
			}
		}
		return sources
	}
	key := ""
	for _, token := range tokensOf(text) {
		introduced := slices.Contains([]string{"git", "github", "repo", "@", "-f"}, key) || namesIndex(key)
		location, _, _ := strings.Cut(token, "#")
		if introduced || namesIndex(token) || contains.Any(token, "git+", "github:", "gitlab:", "bitbucket:") || isArchive(location) {
			add(token, key == "github")
		}
		key = token
	}
	return sources
}

func namesIndex(key string) bool {
	key, _, _ = strings.Cut(strings.ToLower(key), "=")
	return !strings.Contains(key, "/") && contains.Any(key, "registry", "index-url", "find-links")
}
