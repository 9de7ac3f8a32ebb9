package effects

import (
	"path"
	"strings"

	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
)

// A draft is a file as the call would have left it so far. Nothing is ever written for real.
type draft struct {
	kind  world.Kind
	parts []flow.Value
	link  string
	// earlier holds what the call wrote there before. One branch may have written one, and one the other.
	earlier []flow.Value
	// replaces means that nothing is left of what the disk has under its name.
	replaces bool
	// pipe means that this is no file, but a process substitution.
	pipe bool
	// fifo is the origin of all that is ever written to a named pipe.
	fifo *flow.Node
	// origin is the folder that was copied or moved here.
	origin string
	moved  bool
}

func (d *draft) value() flow.Value {
	if len(d.parts) > 1 {
		d.parts = []flow.Value{flow.Concat(d.parts, "")}
	}
	return flow.Concat(d.parts, "")
}

func (r *Recorder) draftOf(t target) *draft {
	if t.remote {
		return nil
	}
	return r.drafts[t.path]
}

// redraft opens a file's draft for writing.
func (r *Recorder) redraft(name string, appends, conditional bool) *draft {
	old := r.drafts[name]
	d := &draft{kind: world.File}
	switch {
	case old != nil && (appends || old.kind == world.Folder):
		return old
	case old != nil && len(old.parts) > 0:
		d.earlier = append(old.earlier, old.value()) //nolint:gocritic // the old draft is dropped
	case r.kindOnDisk(name) == world.Folder:
		d.kind = world.Folder
	case appends && r.kindOnDisk(name) == world.File:
		d.parts = []flow.Value{{Text: flow.Hole, File: name}}
	case conditional && r.World.Lstat(name) == world.File: // whatever a test has led us to assume
		d.earlier = []flow.Value{{Text: flow.Hole, File: name}}
	}
	d.replaces = !appends && (!conditional || r.IsRemoved(name))
	r.drafts[name] = d
	return d
}

// Versions returns each content that a script may have by now, the latest first.
func (r *Recorder) Versions(site Site, word flow.Value) []flow.Value {
	var earlier []flow.Value
	if t, ok := r.locate(site, word.Text, true); ok {
		if d := r.draftOf(t); d != nil {
			for i, part := range d.parts {
				d.parts[i] = r.Content(part)
			}
			if r.Step(len(d.earlier)) {
				earlier = d.earlier
			}
		}
	}
	versions := append([]flow.Value{r.Read(site, word, Reach{})}, earlier...)
	for i := range versions {
		versions[i] = r.Code(versions[i])
	}
	return versions
}

// Pipe returns the name of a file that yields content, and that keeps what is written to it.
func (r *Recorder) Pipe(content flow.Value) string {
	name := "/dev/fd/63." + r.Serial() // no descriptor that the call opens can have this name
	r.drafts[name] = &draft{kind: world.File, pipe: true, parts: []flow.Value{content}}
	return name
}

// MakeFIFO notes a named pipe.
func (r *Recorder) MakeFIFO(site Site, word flow.Value) {
	r.Touch(site, word)
	if site.Machine == nil {
		late := flow.Late()
		r.drafts[r.Resolve(site, word.Text)] = &draft{kind: world.File, pipe: true, fifo: late, parts: []flow.Value{flow.Unknown(late)}}
	}
}

// Drain returns what has gone into a Pipe.
func (r *Recorder) Drain(name string) flow.Value { return r.drafts[name].value() }

// inherited returns what the call has put into the folders above a file that is not on disk.
func (r *Recorder) inherited(name string) *flow.Node {
	if len(r.drafts) == 0 || r.kindOnDisk(name) != world.Absent || len(name) > maxPathLength {
		return nil
	}
	var from *flow.Node
	for folder := path.Dir(name); len(folder) > 1; folder = path.Dir(folder) {
		if d := r.drafts[folder]; d != nil {
			from = flow.Join(from, d.value().From)
		}
	}
	return from
}

// draftedBeneath returns the origins of all that the call has put at or beneath a folder.
func (r *Recorder) draftedBeneath(folder string) *flow.Node {
	var from *flow.Node
	if r.Step(len(r.drafts) / 16) {
		for name, d := range r.drafts {
			if places.Within(name, folder) {
				from = flow.Join(from, d.value().From)
			}
		}
	}
	return from
}

// writtenBeneath returns the known text of the files that the call has written beneath any of folders.
func (r *Recorder) writtenBeneath(folders []string) map[string]string {
	written := map[string]string{}
	if !r.Step(len(r.drafts) * len(folders) / 16) {
		return written
	}
	for name, d := range r.drafts {
		for _, folder := range folders {
			if d.kind == world.File && places.Within(name, folder) {
				written[name] = strings.ReplaceAll(r.Content(d.value()).Text, flow.Hole, " ")
			}
		}
	}
	return written
}

// Original returns the file that a name stands for, through links and through copies that the call has made.
func (r *Recorder) Original(site Site, name string) string {
	file := r.Resolve(site, name)
	if d := r.drafts[file]; d != nil && d.value().File != "" && !d.value().Filtered {
		return d.value().File
	}
	return file
}

// Drafted reports whether the call has written a file.
func (r *Recorder) Drafted(file string) bool { return r.drafts[file] != nil }

// AssumeAbsent takes a file not to exist until the returned function is called.
func (r *Recorder) AssumeAbsent(site Site, name string) (forget func()) {
	t, ok := r.locate(site, name, true)
	if !ok || t.remote || name == "" {
		return func() {}
	}
	kind := r.kindOnDisk(t.path)
	r.kinds[t.path] = world.Absent
	return func() { r.kinds[t.path] = kind }
}
