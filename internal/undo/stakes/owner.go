package stakes

import (
	"slices"
	"time"

	"agent-guard/internal/sys/world"
	"agent-guard/internal/undo"
)

// history is what the session's saves and calls say of how each file came to be as it is.
type history struct {
	*Stakes
	others      []*undo.Call
	othersRead  bool
	checkpoints []*undo.Save
	// Each list has the oldest first.
	byPath     map[undo.Path][]sighting
	byIdentity map[undo.Identity][]sighting
}

// A sighting is a file as one save has it.
type sighting struct {
	*undo.File
	save *undo.Save
}

func (s *Stakes) owners() *history {
	if s.history != nil {
		return s.history
	}
	h := &history{Stakes: s, byPath: map[undo.Path][]sighting{}, byIdentity: map[undo.Identity][]sighting{}}
	s.history = h
	if s.Event.Session == "" {
		return h
	}
	saves, _ := s.Store.Saves(s.Event.Session) // what cannot be read makes nothing the session's own
	for _, save := range saves {
		if save.Occasion == undo.Checkpoint {
			h.checkpoints = append(h.checkpoints, save)
		} else if save.Occasion != undo.BeforeCall {
			continue
		}
		for _, file := range save.Files {
			h.byPath[file.Path] = append(h.byPath[file.Path], sighting{file, save})
			if file.Inode != 0 {
				h.byIdentity[file.Identity] = append(h.byIdentity[file.Identity], sighting{file, save})
			}
		}
	}
	return h
}

// isOwnFile reports whether all that is uncommitted in a file is the session's work. In doubt it is not.
func (h *history) isOwnFile(name string, stat world.Stat) bool {
	now := sighting{&undo.File{Path: undo.Path(name), Stamp: undo.StampOf(stat)}, &undo.Save{Time: time.Now()}}
	// Work that was put aside and has come back is still whose it was.
	for _, earlier := range h.byPath[now.Path] {
		if stat.Kind == world.File && earlier.Size == stat.Size && stat.Size > 0 && h.Store.IsCopyOf(earlier.File, name) {
			return h.isOwn(earlier)
		}
	}
	return h.isOwn(now)
}

// isOwnBlob is isOwnFile for content that git holds.
func (h *history) isOwnBlob(path undo.Path, blob string) bool {
	i := slices.IndexFunc(h.byPath[path], func(earlier sighting) bool { return h.Store.IsBlob(earlier.File, blob) })
	return i >= 0 && h.isOwn(h.byPath[path][i])
}

// isOwn follows a version back through the session's calls, to one that held nobody's work.
func (h *history) isOwn(version sighting) bool {
	for version.Kind != undo.Absent && version.Blob == "" {
		if first := h.firstSighting(version); first.save.Time.Before(version.save.Time) {
			version = first
			continue
		}
		call := h.writerOf(version)
		if call == nil {
			return false
		}
		before, known := h.before(version.Path, time.Unix(0, call.Start))
		if !known || h.othersMayHaveWritten(version, before.save.Time, call) {
			return false
		}
		version = before
	}
	return true
}

// firstSighting finds the same file, perhaps under another name, or else the same content under the same name.
func (h *history) firstSighting(version sighting) sighting {
	first := version
	if same := h.byIdentity[version.Identity]; len(same) > 0 {
		first = same[0]
	}
	for _, earlier := range h.byPath[version.Path] {
		if version.Copy != "" && version.Size > 0 && earlier.Copy == version.Copy && earlier.save.Time.Before(first.save.Time) {
			return earlier
		}
	}
	return first
}

// writerOf returns the call during which a version came to be, or nil.
func (h *history) writerOf(version sighting) *undo.Call {
	for _, call := range slices.Backward(h.calls()) {
		if call.Start < version.save.Time.UnixNano() && call.Spans(version.Changed) && !call.Returns &&
			(call.Programs || call.Names(version.Path)) && call.Left(version.Path, version.Stamp) {
			return call
		}
	}
	return nil
}

// before returns the last that was seen of a path by some time.
func (h *history) before(path undo.Path, moment time.Time) (last sighting, known bool) {
	consider := func(seen sighting) {
		if !seen.save.Time.After(moment) && (!known || seen.save.Time.After(last.save.Time)) {
			last, known = seen, true
		}
	}
	for _, seen := range h.byPath[path] {
		if seen.Kind == undo.Folder {
			seen.File = &undo.File{Kind: undo.Absent}
		}
		consider(seen)
	}
	for folder := path.Parent(); folder != ""; folder = folder.Parent() {
		for _, seen := range h.byPath[folder] {
			if seen.Kind != undo.Folder {
				consider(sighting{&undo.File{Kind: undo.Absent}, seen.save})
			}
		}
	}
	for _, save := range h.checkpoints {
		if h.vouchesFor(save, path) { // what it does not list was committed, or not there
			consider(sighting{&undo.File{Kind: undo.Absent}, save})
		}
	}
	return last, known
}

func (h *history) vouchesFor(checkpoint *undo.Save, path undo.Path) bool {
	if repo := h.repoAt(string(path.Parent())); checkpoint.Partial {
		return repo != nil && slices.ContainsFunc(checkpoint.Repos, func(r undo.Repo) bool { return string(r.Root) == repo.Root })
	}
	return slices.ContainsFunc(checkpoint.Repos, func(r undo.Repo) bool { return path.Within(r.Root) }) ||
		len(checkpoint.Repos) == 0 && path.Within(undo.Path(world.Resolve(h.World, string(checkpoint.Project))))
}

// othersMayHaveWritten reports whether another session has had a hand in a version since some time.
func (h *history) othersMayHaveWritten(version sighting, since time.Time, own *undo.Call) bool {
	if !h.othersRead {
		h.others, h.othersRead = h.Store.OthersCalls(h.Event.Session, time.Unix(0, h.calls()[0].Start)), true
	}
	return slices.ContainsFunc(h.others, func(other *undo.Call) bool {
		if other.Names(version.Path) {
			return other.Start <= own.End && (other.End >= since.UnixNano() || other.End == 0 && other.Start >= since.UnixNano())
		}
		overlaps := other.Start <= own.End && other.End >= since.UnixNano()
		return other.Programs && overlaps && !own.Names(version.Path) &&
			version.Path.Within(undo.Path(world.Resolve(h.World, string(other.Project))))
	})
}

// wasGivenUp reports whether a call has run although a file could not be saved before it, which means that a person said yes.
func (h *history) wasGivenUp(path undo.Path, occasion undo.Occasion) bool {
	return slices.ContainsFunc(h.byPath[path], func(seen sighting) bool {
		return seen.Unsaved && seen.save.Occasion == occasion &&
			slices.ContainsFunc(h.calls(), func(call *undo.Call) bool { return call.Key == seen.save.Call && call.End != 0 })
	})
}
