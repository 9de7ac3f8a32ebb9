package effects

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
)

// markState notes whether a read reaches the guard's records of all sessions. With deep, a folder above them counts.
func (r *Recorder) markState(e *event.Effect, deep bool) {
	if e.Facts.Has(event.Remote) || r.Places.State == "" {
		return
	}
	if r.state == "" {
		r.state, _ = r.resolve(r.Places.State, true)
	}
	name, folder := e.Path, r.state
	if e.Facts.Has(event.IgnoresCase) {
		name, folder = strings.ToLower(name), strings.ToLower(folder)
	}
	if places.Within(name, folder) || deep && places.Within(folder, name) && r.kindOnDisk(r.state) != world.Absent {
		e.Facts.Add(event.GuardState)
	}
	copies := folder + "/" + string(state.Undo)
	if places.Within(name, copies) || deep && places.Within(folder, name) && r.kindOnDisk(copies) != world.Absent {
		e.Facts.Add(event.SavedCopies)
	}
}

// Earlier reports whether one of the commands so far fits.
func (r *Recorder) Earlier(fits func(run *event.Effect) bool) bool {
	return !r.Step(len(r.result.Effects)) || slices.ContainsFunc(r.result.Effects, func(e *event.Effect) bool {
		return e.Kind == event.Run && fits(e)
	})
}
