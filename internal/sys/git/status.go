package git

import (
	"cmp"
	"strings"
	"sync"
)

// MaxListing has room for a few million names.
const MaxListing = 256 << 20

// A Status says how a work tree stands to its last commit. Names start at the top of the work tree.
// A file that it does not name is ignored.
type Status struct {
	// Head is empty before the first commit.
	Head  string
	Files map[string]File
}

// A File is what git knows of one name. A repository that lies untracked in the work tree is one File.
type File struct {
	// Blob is the content that the index has. It is empty for an untracked file.
	Blob, Mode string
	// Staged means that the index differs from the last commit, and Modified that the work tree differs from the index.
	Staged, Modified bool
	// Unwatched means that git has been told not to look, so that it may be modified all the same.
	Unwatched bool
	Submodule bool
}

// Literal is the pathspec of one name, whatever characters it has.
func Literal(name string) string { return ":(literal)" + name }

// Status reports on what some pathspecs name, which start at folder. With none it reports on all of the work tree.
func (r *Repo) Status(folder string, pathspecs ...string) (*Status, error) {
	if len(pathspecs) == 0 {
		folder = r.Root
	}
	ask := func(question string) (string, error) {
		return r.answer(MaxListing, Command{Dir: folder, Args: append(strings.Fields(question), pathspecs...)})
	}
	var status Status
	var listErr error
	var listing sync.WaitGroup
	listing.Go(func() {
		var index string
		index, listErr = ask("ls-files -z -v --stage --full-name --")
		status.readIndex(index)
	})
	changes, err := ask("status --porcelain=v2 -z --branch --no-ahead-behind --no-renames --untracked-files=all --ignore-submodules=all --")
	listing.Wait()
	if err = cmp.Or(err, listErr); err != nil {
		return nil, err
	}
	status.readChanges(changes)
	return &status, nil
}

// readIndex takes entries such as "H 100644 BLOB 0\tname".
func (s *Status) readIndex(listing string) {
	s.Files = make(map[string]File, strings.Count(listing, "\x00"))
	for entry := range strings.SplitSeq(listing, "\x00") {
		if about, name, ok := strings.Cut(entry, "\t"); ok {
			tag, mode, blob := about[0], about[2:8], about[9:len(about)-2]
			s.Files[name] = File{Blob: blob, Mode: mode, Unwatched: tag == 'S' || tag >= 'a', Submodule: mode == "160000"}
		}
	}
}

func (s *Status) readChanges(listing string) {
	const fieldsOfChange, fieldsOfConflict = 9, 11
	for entry := range strings.SplitSeq(listing, "\x00") {
		switch kind, rest, _ := strings.Cut(entry, " "); kind {
		case "#":
			if id, ok := strings.CutPrefix(rest, "branch.oid "); ok && id != "(initial)" {
				s.Head = id
			}
		case "?":
			name := strings.TrimSuffix(rest, "/")
			s.Files[name] = File{Staged: s.Files[name].Staged, Modified: true}
		case "1":
			name := strings.SplitN(entry, " ", fieldsOfChange)[fieldsOfChange-1]
			file := s.Files[name]
			file.Staged, file.Modified = rest[0] != '.', rest[1] != '.'
			s.Files[name] = file
		case "u":
			name := strings.SplitN(entry, " ", fieldsOfConflict)[fieldsOfConflict-1]
			file := s.Files[name]
			file.Modified = true
			s.Files[name] = file
		}
	}
}
