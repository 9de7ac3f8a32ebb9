package gemini

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// maxFolders bounds the search for a misnamed file. Gemini's own ends at 50, but skips what git ignores.
const maxFolders = 5000

// file reads a path as Gemini does. It drops a leading @ unless something has that name, and decodes the rest like a URL.
func (t tool) file(name string) string {
	name = strings.ReplaceAll(name, "\x00", "")
	first, _, _ := strings.Cut(name, "/")
	if strings.HasPrefix(name, "@") && len(name) > 1 && !t.exists(name) && (first == "@" || !t.exists(first)) {
		name = strings.TrimLeft(name[1:], `/\`)
	}
	name = strings.TrimPrefix(name, "file://")
	if decoded, err := url.PathUnescape(name); err == nil {
		return decoded
	}
	return name
}

func (t tool) exists(name string) bool {
	_, err := os.Stat(filepath.Join(t.cwd, name))
	return err == nil
}

// guesses lists the files that replace may take a relative name for: if there is no such file, Gemini edits one in
// the project whose path ends that way.
func (t tool) guesses(name string) []string {
	if filepath.IsAbs(name) || t.exists(name) {
		return nil
	}
	var found []string
	folders := []string{t.cwd}
	for i := 0; i < len(folders) && i < maxFolders; i++ {
		entries, _ := os.ReadDir(folders[i]) // what the guard cannot list, Gemini cannot either
		for _, entry := range entries {
			path := filepath.Join(folders[i], entry.Name())
			if entry.IsDir() && entry.Name() != "node_modules" {
				folders = append(folders, path)
			} else if entry.Name() == filepath.Base(name) && strings.HasSuffix(path, name) {
				found = append(found, path)
			}
		}
	}
	return found
}
