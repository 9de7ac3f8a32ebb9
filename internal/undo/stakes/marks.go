package stakes

import (
	"slices"
	"strings"

	"agent-guard/internal/sys/world"
	"agent-guard/internal/undo"
)

// isDisposable reports whether all of a folder can be made again.
func (s *Stakes) isDisposable(folder string, entries []world.Entry, at place, roots []string) bool {
	return at.isAllIgnored(folder) && !strings.Contains(folder, "/.git/") && s.lists.IsBuildOutput(folder, roots) ||
		(hasEntry(entries, cacheTag) || hasEntry(entries, virtualEnvironmentFile)) && !at.holdsTracked(folder) && s.isMarked(folder, roots)
}

// The files by which tools say that a folder is theirs to remake.
const (
	cacheTag               = "CACHEDIR.TAG"
	cacheSignature         = "Signature: 8a477f597d28d172789f06886806bc55"
	virtualEnvironmentFile = "pyvenv.cfg"
)

// isMarked takes no mark that the session has written itself, or it could have any folder go unsaved.
func (s *Stakes) isMarked(folder string, roots []string) bool {
	marked, known := s.marked[folder]
	if known {
		return marked
	}
	mark := folder + "/" + virtualEnvironmentFile
	if strings.HasPrefix(s.World.Head(folder+"/"+cacheTag), cacheSignature) {
		mark = folder + "/" + cacheTag
	}
	marked = s.World.Lstat(mark) == world.File && !slices.Contains(roots, folder) && folder != s.Home &&
		s.World.Lstat(folder+"/.git") == world.Absent && !s.wasNamed(undo.Path(mark))
	s.marked[folder] = marked
	return marked
}

// wasNamed reports whether one of the session's calls has changed a path by its name.
func (s *Stakes) wasNamed(path undo.Path) bool {
	return slices.ContainsFunc(s.calls(), func(call *undo.Call) bool { return slices.Contains(call.Paths, path) })
}

func (s *Stakes) isBeneathMark(name string, roots []string) bool {
	for folder := undo.Path(name).Parent(); folder != "" && !slices.Contains(roots, string(folder)); folder = folder.Parent() {
		if s.isMarked(string(folder), roots) {
			return true
		}
	}
	return false
}

// isPlaceholder knows the empty, read-only files with which a sandbox holds names while a command runs. They are nobody's work.
func isPlaceholder(stat world.Stat) bool {
	return stat.Kind == world.File && stat.Size == 0 && stat.Mode&0o222 == 0
}
