package undo

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/world"
)

// Find returns the save whose id starts with a text, or nil.
func Find(saves []*Save, prefix string) (*Save, error) {
	const shortest = 4
	var found *Save
	for _, save := range saves {
		switch {
		case len(prefix) < shortest || !strings.HasPrefix(save.ID, prefix) || save.Occasion == Restored:
		case found == nil:
			found = save
		case found.ID != save.ID:
			return nil, fmt.Errorf("more than one save starts with %s; give more of its id", prefix)
		}
	}
	return found, nil
}

// Here returns the saves of the project that a folder lies in. Outside any project it returns all.
func Here(saves []*Save, folder string) []*Save {
	top := topOf(folder)
	resolved := map[Path]bool{}
	here := slices.DeleteFunc(slices.Clone(saves), func(save *Save) bool {
		if _, known := resolved[save.Project]; !known {
			project := resolve(string(save.Project))
			resolved[save.Project] = save.Project != "" && (Path(folder).Within(project) || top != "" && topOf(string(project)) == top)
		}
		return !resolved[save.Project]
	})
	if len(here) == 0 && top == "" {
		return saves
	}
	return here
}

// Resolve gives a name the form in which saves have it: absolute, with the symlinks resolved in all but its last part.
func Resolve(folder, name string) Path {
	if !filepath.IsAbs(name) {
		name = folder + "/" + name
	}
	parent, base := filepath.Split(strings.TrimRight(name, "/"))
	return Path(filepath.Join(string(resolve(parent)), base))
}

func resolve(path string) Path { return Path(world.Resolve(machine, path)) }

// topOf returns the git folder of the repository that holds a folder, or nothing.
func topOf(folder string) Path {
	if repo := git.Find(machine, folder); repo != nil {
		return resolve(repo.Common)
	}
	return ""
}
