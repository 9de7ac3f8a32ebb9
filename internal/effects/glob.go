package effects

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"agent-guard/internal/flow"
	"agent-guard/internal/world"
)

// Glob expands a word as the shell would, with zsh's "**". A word that matches nothing comes back as it is.
func (r *Recorder) Glob(site Site, word flow.Value) []flow.Value {
	if word.Pattern == "" || !word.Known() || site.Machine != nil {
		return []flow.Value{word}
	}
	matches := []string{""}
	segments := strings.Split(word.Pattern, "/")
	for i, segment := range segments {
		last := i == len(segments)-1
		var next []string
		for _, prefix := range matches {
			next = r.globSegment(next, site, prefix, segment, last)
		}
		matches = next
	}
	var words []flow.Value
	for _, match := range matches {
		if match != "" && r.Kind(site, match) != world.Absent {
			words = append(words, word.With(match))
		}
	}
	if words == nil {
		return []flow.Value{word}
	}
	return words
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
func (r *Recorder) globSegment(matches []string, site Site, prefix, segment string, last bool) []string {
	separator := "/"
	if last {
		separator = ""
	}
	if literal, ok := unescaped(segment); ok {
		return append(matches, prefix+literal+separator)
	}
	deep := segment == "**" && !last
	if deep {
		matches = append(matches, prefix)
	}
	for _, entry := range r.list(r.Resolve(site, prefix+".")) {
		switch {
		case entry.Name[0] == '.' && !strings.HasPrefix(strings.TrimPrefix(segment, `\`), "."):
		case deep && entry.Kind == world.Folder && !isDependencyFolder(entry.Name):
			matches = r.globSegment(matches, site, prefix+entry.Name+"/", segment, last)
		case !deep && (last || entry.Kind != world.File) && nameMatches(segment, entry.Name):
			matches = append(matches, prefix+entry.Name+separator)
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
	entries := r.World.ReadDir(folder)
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
			found := path.Join(folders[0], entry.Name)
			if excluded(found[len(root):], skip) {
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

func excluded(relative string, patterns []string) bool {
	for _, pattern := range patterns {
		if pattern = strings.Trim(strings.TrimPrefix(pattern, "./"), "/"); nameMatches("**/"+pattern, strings.TrimPrefix(relative, "/")) {
			return true
		}
	}
	return false
}
