package sandboxrules

import (
	"slices"
	"strings"

	"agent-guard/internal/text/wildcard"
)

const (
	wildcards = `*?[{\`
	anywhere  = "**/"
)

// A part is patterns without braces. Those that are out, the policy's "!", take only from those beside them.
type part struct{ in, out []string }

func partOf(patterns []string) part {
	var p part
	for _, pattern := range patterns {
		if rest, negated := strings.CutPrefix(pattern, "!"); negated {
			p.out = append(p.out, alternatives(rest)...)
		} else {
			p.in = append(p.in, alternatives(pattern)...)
		}
	}
	return p
}

// partsOf reads a condition, which may name lists.
func (b *builder) partsOf(patterns []string) []part {
	isList := func(pattern string) bool { return strings.HasPrefix(pattern, "list:") }
	own := partOf(slices.DeleteFunc(slices.Clone(patterns), isList))
	parts := []part{own}
	for _, item := range b.items {
		if item.Kind == "list" && slices.Contains(patterns, "list:"+item.Name) {
			p := partOf(item.Conditions["patterns"])
			parts = append(parts, part{p.in, append(p.out, own.out...)})
		}
	}
	return parts
}

// alternatives spells out braces, which a sandbox takes for letters.
func alternatives(pattern string) []string { return distinct(wildcard.Alternatives(pattern)) }

// placed gives a policy's pattern one of a sandbox's four beginnings.
func placed(pattern string) string {
	switch {
	case pattern == "**", pattern[0] == '~', pattern[0] == '/', strings.HasPrefix(pattern, "./"), strings.HasPrefix(pattern, anywhere):
	case strings.Contains(pattern, "/"):
		pattern = "./" + pattern
	default: // a bare name counts at any depth
		pattern = anywhere + pattern
	}
	return strings.TrimSuffix(pattern, "/**")
}

// isWhole reports whether a placed pattern is a whole project, home or machine, where no command could run any more.
func isWhole(pattern string) bool { return strings.Trim(pattern, "~./*") == "" }

// IsFixed reports whether a path is the same in every project.
func IsFixed(pattern string) bool {
	return strings.HasPrefix(pattern, "~") || strings.HasPrefix(pattern, "/")
}

// withBrowsers replaces the built-in names that count anywhere, which are a browser's files, with the folders that have
// them. To search for them would slow every command, and would close a project's own src/cookies.
func withBrowsers(patterns []string) []string {
	return append(slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return strings.HasPrefix(pattern, anywhere) }),
		"~/.config/{google-chrome,chromium,microsoft-edge,BraveSoftware}", "~/.mozilla/firefox", "~/snap/{firefox,chromium}",
		"~/Library/Application Support/{Google/Chrome,Chromium,Microsoft Edge,BraveSoftware,Firefox}", "~/Library/Cookies")
}

// outsideProjects keeps the credentials that have a place of their own, and those that programs look for in home, such as .netrc.
func outsideProjects(patterns []string) []string {
	var kept []string
	for _, pattern := range patterns {
		for _, one := range alternatives(pattern) {
			if name, ok := strings.CutPrefix(one, anywhere+"."); ok && !strings.ContainsAny(name, wildcards) {
				kept = append(kept, "~/."+name)
			} else if IsFixed(strings.TrimPrefix(one, "!")) {
				kept = append(kept, one)
			}
		}
	}
	return kept
}

// closeReads opens a path again only if no other part closes it: a project's "!" must not open the user's keys.
func (b *builder) closeReads() {
	for i, p := range b.reads {
		for _, pattern := range p.in {
			if path := placed(pattern); isWhole(path) || strings.ContainsAny(path, `{\`) {
				b.gap("reads", "it cannot close these to reading", pattern)
			} else {
				b.Unreadable = append(b.Unreadable, path)
			}
		}
		for _, pattern := range p.out {
			path := placed(pattern)
			meets := func(other part) bool {
				return slices.ContainsFunc(other.in, func(in string) bool { return mayOverlap(placed(in), path) })
			}
			switch {
			case !meets(p):
			case IsFixed(path) && !slices.ContainsFunc(b.reads[:i], meets) && !slices.ContainsFunc(b.reads[i+1:], meets):
				b.Readable = append(b.Readable, path)
			default:
				b.gap("reads-closed", "it cannot open these again inside what is closed", pattern)
			}
		}
	}
}

// mayOverlap compares two placed patterns as far as their first wildcards.
func mayOverlap(a, b string) bool {
	start := func(pattern string) string {
		if i := strings.IndexAny(pattern, wildcards); i >= 0 {
			return pattern[:i]
		}
		return pattern + "/"
	}
	if IsFixed(a) != IsFixed(b) && !strings.HasPrefix(b, anywhere) {
		return false
	}
	a, b = start(a), start(b)
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// closeWrites takes only exact paths: on Linux a wildcard here is accepted and does nothing.
func (b *builder) closeWrites(p part) {
	for _, pattern := range p.in {
		path := placed(pattern)
		if name, deep := strings.CutPrefix(path, anywhere); deep && !strings.ContainsAny(name, wildcards) {
			if slices.ContainsFunc(p.in, func(other string) bool { return strings.HasPrefix(other, pattern+"/") }) {
				continue // the folder itself is meant; to close all of .claude would close the worktrees in it
			}
			path = "./" + name
			b.gap("depth", "it protects a name such as CLAUDE.md where the session starts, and not in the folders below, nor the files that it imports")
		}
		hasHole := slices.ContainsFunc(p.out, func(out string) bool { return mayOverlap(path, placed(out)) })
		if isBeneath(path, b.Unwritable) {
			continue
		}
		if isWhole(path) || hasHole || strings.ContainsAny(path, wildcards) {
			b.gap("writes", "it takes no wildcard or ! for writing, so these are closed only where they lie outside the project", pattern)
		} else {
			b.Unwritable = append(b.Unwritable, path)
		}
	}
}

// outermost drops the paths that another covers.
func outermost(paths []string) []string {
	all := distinct(slices.Clone(paths))
	return slices.DeleteFunc(slices.Clone(all), func(path string) bool { return isBeneath(path, all) })
}

func isBeneath(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(above string) bool { return strings.HasPrefix(path, above+"/") })
}
