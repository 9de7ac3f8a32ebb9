package effects

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
)

// Glob expands a word as the shell would, with zsh's "**". A word that matches nothing comes back as it is.
func (r *Recorder) Glob(site Site, word flow.Value) []flow.Value {
	if word.Pattern == "" || !word.Known() || site.Machine != nil {
		return []flow.Value{word}
	}
	matches := r.matches(site, word.Pattern)
	var words []flow.Value
	for _, match := range matches {
		words = append(words, word.With(match.name))
	}
	if words == nil {
		return []flow.Value{word}
	}
	return words
}

// A match is a name that a glob gives.
type match struct {
	name string
	// file is its real path, if its folder lists it as a regular file.
	file string
}

func (r *Recorder) matches(site Site, pattern string) []match {
	matches := []match{{}}
	segments := strings.Split(pattern, "/")
	for i, segment := range segments {
		var next []match
		for _, prefix := range matches {
			next = r.globSegment(next, site, prefix.name, segment, i == len(segments)-1)
		}
		matches = next
	}
	return slices.DeleteFunc(matches, func(m match) bool {
		return m.file == "" && (m.name == "" || r.Kind(site, m.name) == world.Absent)
	})
}

// maxApart is how many files a glob may name for each to have an effect of its own.
const maxApart = 2_000

// crowdOf takes the many plain files that a glob names for one target, the folder in which the glob starts.
// others are its remaining matches, such as folders and links.
func (r *Recorder) crowdOf(site Site, word flow.Value) (crowd target, others []string) {
	if word.Pattern == "" || !word.Known() || site.Machine != nil || strings.Contains(word.Text, flow.AnyDepth) {
		return target{}, nil
	}
	matches := r.matches(site, word.Pattern)
	if len(matches) <= maxApart {
		return target{}, nil
	}
	start := matches[0].name
	for _, m := range matches {
		for !strings.HasSuffix("/"+start, "/") || !strings.HasPrefix(m.name, start) {
			start = start[:len(start)-1]
		}
	}
	crowd, _ = r.locate(site, start+".", true)
	for _, m := range matches {
		if rest, inside := strings.CutPrefix(m.file, crowd.path+"/"); inside && rest == m.name[len(start):] && r.drafts[m.file] == nil {
			crowd.beneath = append(crowd.beneath, m.file)
		} else {
			others = append(others, m.name)
		}
	}
	return crowd, others
}

// Files is like Glob, and also spells out the files that a find picks by name.
func (r *Recorder) Files(site Site, word flow.Value) []flow.Value {
	if !strings.Contains(word.Text, flow.AnyDepth) || site.Machine != nil {
		return r.Glob(site, word)
	}
	var files []flow.Value
	for _, t := range r.targets(site, word, true) {
		beneath, _ := r.walk(t.path, maxSampled, nil)
		for _, name := range beneath {
			if nameMatches(t.only, path.Base(name)) && r.kind(name) == world.File {
				files = append(files, word.With(name))
			}
		}
	}
	return files
}

// globSegment appends what one segment matches in the folder prefix, which is empty or ends in a slash.
func (r *Recorder) globSegment(matches []match, site Site, prefix, segment string, last bool) []match {
	separator := "/"
	if last {
		separator = ""
	}
	if literal, ok := unescaped(segment); ok {
		return append(matches, match{name: prefix + literal + separator})
	}
	deep := segment == "**" && !last
	if deep {
		matches = append(matches, match{name: prefix})
	}
	folder := r.Resolve(site, prefix+".")
	for _, entry := range r.list(folder) {
		switch {
		case entry.Name[0] == '.' && !strings.HasPrefix(strings.TrimPrefix(segment, `\`), "."):
		case deep && entry.Kind == world.Folder && !isDependencyFolder(entry.Name):
			matches = r.globSegment(matches, site, prefix+entry.Name+"/", segment, last)
		case !deep && (last || entry.Kind != world.File) && nameMatches(segment, entry.Name):
			found := match{name: prefix + entry.Name + separator}
			if entry.Kind == world.File {
				found.file = strings.TrimSuffix(folder, "/") + "/" + entry.Name
			}
			matches = append(matches, found)
		}
	}
	return matches
}

// unescaped returns the one name that a pattern without wildcards matches.
func unescaped(pattern string) (string, bool) {
	var name strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '*' || c == '?' || c == '[':
			return "", false
		case c == '\\' && i+1 < len(pattern):
			i++
		}
		name.WriteByte(pattern[i])
	}
	return name.String(), true
}

func nameMatches(pattern, name string) bool {
	// The matcher lacks classes such as [[:alpha:]]. Any character is a safe stand-in.
	for {
		before, rest, ok := strings.Cut(pattern, "[[:")
		_, after, closed := strings.Cut(rest, ":]]")
		if !ok || !closed {
			return doublestar.MatchUnvalidated(pattern, name)
		}
		pattern = before + "?" + after
	}
}

func (r *Recorder) list(folder string) []world.Entry {
	if !r.Step(1) || r.kindOnDisk(folder) != world.Folder {
		return nil
	}
	entries, listed := r.folders[folder]
	if listed {
		r.Step(len(entries) / 4)
		return entries
	}
	entries = r.World.ReadDir(folder)
	r.folders[folder] = entries
	r.Step(len(entries))
	return entries
}

// isDependencyFolder names folders that hold thousands of files which are not the user's.
func isDependencyFolder(name string) bool {
	switch name {
	case "node_modules", ".git", "site-packages", "__pycache__", ".cache":
		return true
	}
	return false
}

// walk lists up to limit paths beneath root, the nearest first, leaving out names that skip matches.
func (r *Recorder) walk(root string, limit int, skip []string) (paths []string, whole bool) {
	for folders := []string{root}; len(folders) > 0; folders = folders[1:] {
		for _, entry := range r.list(folders[0]) {
			found := strings.TrimSuffix(folders[0], "/") + "/" + entry.Name
			if excluded(found, root, skip) {
				continue
			}
			if len(paths) == limit {
				return paths, false
			}
			paths = append(paths, found)
			if entry.Kind == world.Folder && !isDependencyFolder(entry.Name) {
				folders = append(folders, found)
			}
		}
	}
	return paths, true
}

// excluded reports whether a pattern fits the end of a name beneath root, or all of it.
func excluded(name, root string, patterns []string) bool {
	relative := name[len(root):]
	for _, pattern := range patterns {
		if places.Within(pattern, root) && nameMatches(pattern, name) {
			return true
		}
		if pattern = strings.Trim(strings.TrimPrefix(pattern, "./"), "/"); nameMatches("**/"+pattern, strings.TrimPrefix(relative, "/")) {
			return true
		}
	}
	return false
}
