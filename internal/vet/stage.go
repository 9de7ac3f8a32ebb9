package vet

import (
	"io/fs"
	"path"
	"strings"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/world"
)

// stageRoot is where the tree lies on the stage.
const stageRoot = world.ExampleProject

// A stage is an imagined machine that holds only the tree's text, so that the result is the same for everyone and
// the analysis cannot be led to read a real file.
type stage struct {
	*world.Imagined
	folders map[string][]world.Entry
}

func newStage() *stage {
	s := &stage{Imagined: &world.Imagined{Env: world.Example().Env, Files: map[string]string{}}, folders: map[string][]world.Entry{}}
	s.Env["TMPDIR"] = "/tmp"
	s.enter("/tmp/.keep", world.File)
	s.enter(stageRoot+"/.keep", world.File)
	return s
}

func (s *stage) add(name, text string) {
	s.Files[stageRoot+"/"+name] = text
	s.enter(stageRoot+"/"+name, world.File)
}

func (s *stage) enter(file string, kind world.Kind) {
	folder := path.Dir(file)
	if s.folders[folder] == nil && folder != "/" {
		s.enter(folder, world.Folder)
	}
	s.folders[folder] = append(s.folders[folder], world.Entry{Name: path.Base(file), Kind: kind})
}

// Lstat, ReadDir and ReadFile use the index, where an Imagined would search all its files.
func (s *stage) Lstat(file string) world.Kind {
	if _, ok := s.Files[file]; ok {
		return world.File
	} else if s.folders[file] != nil {
		return world.Folder
	}
	return world.Absent
}

func (s *stage) ReadDir(folder string) []world.Entry { return s.folders[folder] }

func (s *stage) ReadFile(file string, limit int64) (string, error) {
	text, ok := s.Files[file]
	if !ok {
		return "", fs.ErrNotExist
	} else if int64(len(text)) > limit {
		return "", disk.ErrTooLarge
	}
	return text, nil
}

// offStage spells the stage's paths as a reader would.
func offStage(text string) string {
	return strings.NewReplacer(stageRoot+"/", "", stageRoot, ".", world.ExampleHome, "~").Replace(text)
}
