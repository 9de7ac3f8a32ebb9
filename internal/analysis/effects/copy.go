package effects

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
)

// A Transfer is one copy or move on a machine.
type Transfer struct {
	Sources     []flow.Value
	Destination flow.Value
	Reach       Reach
	Move        bool
	// Into says that the destination is a folder, and Onto that it is the new name. With neither, the disk decides.
	Into, Onto bool
	// Keep means that an existing file is left as it is.
	Keep bool
}

// Transfer records a copy or a move.
func (r *Recorder) Transfer(site Site, t Transfer) {
	into := !t.Onto && (t.Into || len(t.Sources) > 1 || strings.HasSuffix(t.Destination.Text, "/") ||
		r.Kind(site, t.Destination.Text) == world.Folder)
	for _, word := range t.Sources {
		for _, source := range r.Glob(site, word) {
			destination := t.Destination
			if into {
				destination = destination.With(destination.Text + "/" + path.Base(source.Text))
			}
			if !t.Keep || r.Kind(site, destination.Text) == world.Absent {
				r.transferOne(site, t, source, destination)
			}
		}
		if t.Move {
			r.moveAway(site, word, t.Destination)
		}
	}
}

func (r *Recorder) transferOne(site Site, t Transfer, source, destination flow.Value) {
	first := len(r.result.Effects)
	if t.Move {
		// Renaming a folder within the project copies nothing out of it.
		t.Reach.Tree = !r.staysInProject(site, source, destination)
	}
	content := r.Read(site, source, t.Reach)
	reads := r.result.Effects[first:]
	output := r.Create(site, destination)
	output.Write(content)
	if t.Move {
		r.markReplacedLink(site, destination.Text, output)
	}
	if r.Kind(site, source.Text) != world.Folder {
		return
	}
	origin := r.Resolve(site, source.Text)
	for _, d := range output.drafts {
		d.kind, d.origin, d.moved = world.Folder, origin, t.Move
	}
	for _, written := range output.effects {
		written.Facts.Add(event.Appends) // a folder is merged, not replaced
		for _, read := range reads {
			r.landBeneath(site, written, origin, read.Beneath)
		}
	}
}

// landBeneath gives each file of a copied folder its new name. One that replaces a file, or that is special, is a write of its own.
func (r *Recorder) landBeneath(site Site, written *event.Effect, origin string, beneath []string) {
	for _, name := range beneath {
		landed := path.Join(written.Path, strings.TrimPrefix(name, origin))
		if r.isSpecial(landed) || written.Facts.Has(event.Exists) && r.kindOnDisk(landed) == world.File {
			r.Create(site, flow.Literal(landed)).Write(flow.Value{Text: flow.Hole, File: name})
		} else {
			written.Beneath = append(written.Beneath, landed)
			r.changeBeneath(written, landed)
		}
	}
}

// changeBeneath notes a file that lands in a folder which is there already.
func (r *Recorder) changeBeneath(written *event.Effect, landed string) {
	if written.Facts.Has(event.Exists) {
		r.change(target{path: landed}, Change{Effect: written, Manner: Replaces})
	}
}

func (r *Recorder) isSpecial(file string) bool {
	return slices.ContainsFunc(r.guardPaths(), func(own string) bool { return places.Within(file, own) }) || r.Settings.Owns(file) ||
		isEditorFile(file) || r.steersGit(file)
}

func (r *Recorder) staysInProject(site Site, source, destination flow.Value) bool {
	return site.Machine == nil && r.roots(r.Resolve(site, source.Text)) != nil && r.roots(r.Resolve(site, destination.Text)) != nil
}

func (r *Recorder) moveAway(site Site, word, destination flow.Value) {
	if destination.Text == "/dev/null" {
		r.Delete(site, word, true)
		return
	}
	for _, t := range r.targets(site, word, false) {
		e := r.pathEffect(site, event.Delete, t, event.Moved)
		deep := t.remote || r.kind(t.path) != world.File
		if t.only != "" && !matchesAll(t.only) {
			e.Facts, deep = e.Facts.Without(event.Vital), false
			r.narrowToName(e, t)
		}
		if deep {
			e.Facts.Add(event.Recursive)
		}
		if deep && !e.Facts.HasAny(event.Remote, event.Vital) {
			e.Beneath, _ = r.walk(t.path, maxSampled, nil)
		}
		r.markGuarded(e, deep)
		r.markRemoval(e)
		r.markRepository(e, deep)
		moved := Change{Effect: e, Manner: Moves, Deep: deep}
		if to := r.Resolve(site, destination.Text); destination.Known() && (r.roots(to) != nil || !r.isScratch(to+"/x")) {
			moved.To = to
		}
		if r.kind(moved.To) == world.Folder && r.drafts[path.Join(moved.To, path.Base(t.path))] != nil {
			moved.To = path.Join(moved.To, path.Base(t.path))
		}
		r.change(t, moved)
	}
}
