package stakes

import (
	"path"
	"slices"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/undo"
)

// A standing is what git makes of a file.
type standing uint8

const (
	unversioned standing = iota // there is no repository, or git cannot say
	ignored
	uncommitted
	committed
)

// maxGitQuestions is how many paths git is asked about one by one, before it is asked about the whole tree.
const maxGitQuestions = 4

// knowledge is what has been found out about one work tree.
type knowledge struct {
	questions int
	whole     *place
	index     *git.Index
	head      map[string]string
	doomed    *bool
}

func (s *Stakes) knowledgeOf(repo *git.Repo) *knowledge {
	if s.known[repo] == nil {
		s.known[repo] = &knowledge{}
	}
	return s.known[repo]
}

// repoAt returns the work tree that holds a folder, or nil. A home that is under git is not a project's work tree.
func (s *Stakes) repoAt(folder string) *git.Repo {
	repo, known := s.repos[folder]
	if known || folder == "/" || folder == "." {
		return repo
	}
	switch repo = git.At(s.World, folder); {
	case repo == nil:
		repo = s.repoAt(path.Dir(folder))
	case folder == world.Resolve(s.World, s.Home):
		repo = nil
	default:
		repo.Common = world.Resolve(s.World, repo.Common)
	}
	s.repos[folder] = repo
	return repo
}

// isDoomed reports whether the call deletes or moves the very folder from which git would give files back.
func (s *Stakes) isDoomed(repo *git.Repo) bool {
	known := s.knowledgeOf(repo)
	if known.doomed == nil {
		objects := repo.Common + "/objects"
		known.doomed = new(slices.ContainsFunc(s.lowered.Changes, func(c effects.Change) bool {
			return c.Deep && c.TakesAway() && undo.Path(objects).Within(undo.Path(c.Path)) && c.Picks(objects)
		}))
	}
	return *known.doomed
}

// A place is a work tree with what git has said of some part of it. Either may be nil.
type place struct {
	repo   *git.Repo
	status *git.Status
	// listed has each folder with a file that is not ignored, and says whether one of those is tracked.
	listed map[string]bool
}

// placeOf asks git about all that is at or beneath a path.
func (s *Stakes) placeOf(name string) place {
	repo := s.repoAt(path.Dir(name))
	if repo == nil {
		return place{}
	}
	known := s.knowledgeOf(repo)
	if known.questions++; known.whole != nil || known.questions > maxGitQuestions {
		return s.wholeOf(repo)
	}
	return s.ask(repo, repo.Root, git.Literal(name[len(repo.Root)+1:]))
}

func (s *Stakes) wholeOf(repo *git.Repo) place {
	known := s.knowledgeOf(repo)
	if known.whole == nil {
		known.whole = new(s.ask(repo, repo.Root))
	}
	return *known.whole
}

func (s *Stakes) ask(repo *git.Repo, folder string, pathspecs ...string) place {
	at := place{repo: repo, listed: map[string]bool{}}
	status, err := s.World.Status(repo, folder, pathspecs...)
	if err != nil {
		return at // every file is then taken for an only copy, and for the person's
	}
	at.status = status
	for name, file := range status.Files {
		for folder := undo.Path(name).Parent(); folder != ""; folder = folder.Parent() {
			tracks, seen := at.listed[string(folder)]
			if tracks || seen && file.Blob == "" {
				break
			}
			at.listed[string(folder)] = file.Blob != ""
		}
	}
	return at
}

// enter returns the place inside a folder, which is another if it is the top of a work tree.
func (s *Stakes) enter(folder string, entries []world.Entry, at place) place {
	if hasEntry(entries, ".git") {
		if repo := s.repoAt(folder); repo != nil && repo != at.repo && repo.Root == folder {
			return s.wholeOf(repo)
		}
	}
	return at
}

func hasEntry(entries []world.Entry, name string) bool {
	return slices.ContainsFunc(entries, func(e world.Entry) bool { return e.Name == name })
}

func (p place) relative(name string) string { return name[min(len(name), len(p.repo.Root)+1):] }

func (p place) file(name string) git.File { return p.status.Files[p.relative(name)] }

func (p place) holdsTracked(folder string) bool {
	return p.status != nil && p.listed[p.relative(folder)]
}

// isAllIgnored reports whether git lists nothing at or beneath a folder.
func (p place) isAllIgnored(folder string) bool {
	if p.status == nil || folder == p.repo.Root {
		return false
	}
	_, holds := p.listed[p.relative(folder)]
	_, is := p.status.Files[p.relative(folder)]
	return !holds && !is
}

func (p place) standingOf(s *survey, name string) standing {
	if p.status == nil {
		return unversioned
	}
	switch file, listed := p.status.Files[p.relative(name)]; {
	case !listed:
		return ignored
	case file.Staged, file.Modified, file.Unwatched && !world.HasBlob(s.World, name, file.Blob):
		return uncommitted
	}
	return committed
}

// committedAs returns the blob of a commit that has exactly a file's content, or nothing, and whether git tracks the file.
func (s *Stakes) committedAs(repo *git.Repo, name string, stat world.Stat) (blob string, tracked bool) {
	const maxCompared = 64 << 20
	if repo == nil {
		return "", false
	}
	known, relative := s.knowledgeOf(repo), name[len(repo.Root)+1:]
	if known.index == nil {
		known.index = new(repo.ReadIndex(s.World))
	}
	isAs := func(blob string) bool {
		return blob != "" && stat.Kind == world.File && stat.Size <= maxCompared && world.HasBlob(s.World, name, blob)
	}
	indexed, readable := known.index.Blob(relative)
	switch {
	case readable && !isAs(indexed):
		return "", indexed != ""
	case readable && known.index.IsCommitted():
		return indexed, true
	}
	if blob = s.inHead(repo, relative); isAs(blob) {
		return blob, true
	}
	return "", blob != "" || indexed != ""
}

func (s *Stakes) inHead(repo *git.Repo, name string) string {
	known := s.knowledgeOf(repo)
	if known.head != nil {
		return known.head[name]
	}
	names, found := []string{name}, map[string]string{}
	if known.questions++; known.questions > maxGitQuestions {
		names, known.head = nil, found
	}
	blobs, _ := repo.Tree(s.World, "HEAD", names...) // what git cannot vouch for is copied
	for _, blob := range blobs {
		found[blob.Name] = blob.ID
	}
	return found[name]
}
