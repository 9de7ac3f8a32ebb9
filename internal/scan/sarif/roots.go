package sarif

import (
	"os"
	"path/filepath"

	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/world"
)

// Roots names files as GitHub finds them: from the top of their repository, and without symlinks.
type Roots struct{ here string }

// NewRoots is for a command that runs in the working folder.
func NewRoots() Roots {
	here, _ := os.Getwd() // without it, only absolute paths are found
	return Roots{world.Resolve(world.Real{}, here)}
}

// Path returns a file's name in the repository of the working folder, or else in its own. It fails for one in neither.
func (r Roots) Path(file string) (string, bool) {
	if !filepath.IsAbs(file) {
		file = r.here + "/" + file
	}
	file = world.Resolve(world.Real{}, file)
	for _, folder := range []string{r.here, file} {
		repo := git.Find(git.Disk{}, folder)
		if repo == nil {
			continue
		}
		if path, err := filepath.Rel(repo.Root, file); err == nil && filepath.IsLocal(path) {
			return path, true
		}
	}
	return "", false
}
