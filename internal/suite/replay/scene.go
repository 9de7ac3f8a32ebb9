package replay

import (
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/world"
)

// unknownRemote is no repository's address, so only a call that names none goes there.
const unknownRemote = "https://github.com/-/-"

// unknownPart stands in an effect's words for what could not be worked out.
const unknownPart = "…"

// A scene is the disk on which a session is played. It knows what can no longer be seen of it.
type scene struct {
	world.World
	home string
	// hadRepository means that the host recorded a branch, and lost that the project's work tree is gone since.
	hadRepository, lost bool
}

// sceneOf puts a stand-in where the project's repository was. A removed worktree that lay within its repository needs none.
func (r *replay) sceneOf(c *host.Conversation) scene {
	s := scene{World: world.Real{}, home: r.Here.Places.Home, hadRepository: c.OnBranch}
	if s.lost = s.isLost(c.Project); s.lost && !s.isInRepository(c.Project) {
		r.remotes[c.Project] = slices.Compact(slices.Sorted(slices.Values(append(r.remotes[c.Project], remotesShown(c)...))))
		s.World = world.StandIn{Root: world.Resolve(s.World, c.Project), Remotes: append([]string{unknownRemote}, r.remotes[c.Project]...)}
	}
	return s
}

func (s scene) isLost(folder string) bool {
	return world.Real{}.Lstat(folder) == world.Absent || s.hadRepository && !s.isInRepository(folder)
}

func (s scene) isInRepository(folder string) bool {
	repo := git.Find(git.Disk{}, folder)
	return repo != nil && (repo.Root != s.home || folder == s.home)
}

// cannotJudge tells a question that is only asked because the work that a discard would take cannot be looked at.
func (s scene) cannotJudge(m event.Match, cwd string, all []*event.Effect) bool {
	return m.Rule == "git.discard" && !m.Excepted && !slices.ContainsFunc(m.All(), func(m event.Match) bool {
		folder := s.folderOf(m.Effect, cwd, all)
		return m.Effect.Facts.HasAny(event.Remote, event.LosesWork) || strings.Contains(folder, unknownPart) || !s.isLost(folder)
	})
}

// folderOf is the work tree that a git command is about.
func (s scene) folderOf(run *event.Effect, folder string, all []*event.Effect) string {
	enter := func(name string) {
		if !filepath.IsAbs(name) {
			name = filepath.Join(folder, name)
		}
		folder = name
	}
	for _, e := range all[:max(0, slices.Index(all, run))] {
		if e.Program == "cd" && len(e.Args) > 0 {
			enter(e.Args[len(e.Args)-1])
		}
	}
	if i := slices.Index(run.Args, "-C"); i >= 0 && i+1 < len(run.Args) {
		enter(run.Args[i+1])
	}
	if slices.Contains(run.Args, "worktree") && len(run.Operands) > 0 {
		enter(run.Operands[len(run.Operands)-1].Text)
	}
	return folder
}

// hides reports whether a verdict on an effect would have hung on the lost repository's content or remotes.
func (s scene) hides(e *event.Effect) bool {
	commits := e.Program == "git" && (slices.Contains(e.Args, "commit") || slices.Contains(e.Args, "push"))
	_, standsIn := s.World.(world.StandIn)
	return s.lost && commits || standsIn && e.Kind == event.Send && e.Host != "" && e.Facts.Has(event.Internal)
}
