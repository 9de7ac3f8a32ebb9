package effects

import (
	"errors"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/textfile"
)

const (
	// MaxCopied caps the files beneath a folder that is copied, packed or sent.
	MaxCopied = 200_000
	// maxSampled is how far the guard looks beneath a folder for names when nothing built in depends on seeing all.
	maxSampled = 5_000
)

// Reach says how far below a folder a read goes.
type Reach struct {
	// Search means that matching lines are picked from all files. In the project that is everyday work.
	Search bool
	// Tree means that every file is taken, but for the names that Skip matches.
	Tree bool
	Skip []string
	// Keep matches names that are taken in spite of Skip.
	Keep []string
}

// Read records that the files a word names are read, and returns their content as far as it is known.
func (r *Recorder) Read(site Site, word flow.Value, reach Reach) flow.Value {
	var contents []flow.Value
	if crowd, others := r.crowdOf(site, word); crowd.beneath != nil {
		e := r.pathEffect(site, event.Read, crowd)
		e.Beneath, e.Facts = crowd.beneath, e.Facts.Without(event.Vital)
		r.markState(e, true)
		contents = append(contents, flow.Unknown(flow.Source(e)))
		for _, other := range others {
			contents = append(contents, r.Read(site, word.With(other), reach))
		}
		return flow.Concat(contents, "")
	}
	for _, t := range r.targets(site, word, true) {
		if t.path == "/dev/null" {
			contents = append(contents, flow.Value{})
		} else {
			contents = append(contents, r.readTarget(site, t, reach))
		}
	}
	if contents == nil {
		return flow.Unknown()
	}
	return flow.Concat(contents, "")
}

func (r *Recorder) readTarget(site Site, t target, reach Reach) flow.Value {
	if places.Within(t.path, "/proc") && path.Base(t.path) == "environ" {
		listing := r.Environment(site)
		if !places.Within(t.path, "/proc/self") { // another process's may hold anything
			listing.From.Only().Facts.Add(event.HasSecret)
		}
		return listing
	}
	d := r.draftOf(t)
	// A file that the call has just spelt out holds nothing that the agent does not know.
	if d != nil && (d.pipe || d.kind == world.File && len(d.earlier) == 0 && d.value().Known() && d.value().Text != "") {
		return d.value()
	}
	e := r.pathEffect(site, event.Read, t)
	from := flow.Source(e)
	folder := t.remote || r.kind(t.path) != world.File
	r.markState(e, reach.Tree || reach.Search || t.only != "")
	switch {
	case t.only != "" && !matchesAll(t.only):
		if ending := path.Ext(t.only); !places.Within(t.path, r.state) && ending != "" && !nameMatches(ending, ".jsonl") {
			e.Facts.Remove(event.SavedCopies) // nothing among them bears such a name
		}
		r.narrowToName(e, t)
	case reach.Tree && folder:
		e.Facts.Add(event.Recursive)
		for _, pattern := range reach.Skip { // it may name a file as the command names its folder
			if named := path.Clean(site.Abs(pattern)); strings.Contains(pattern, "/") && places.Within(named, t.path) {
				reach.Skip = append(slices.Clip(reach.Skip), named)
			}
		}
		r.lookBeneath(e, reach)
		return flow.Unknown(from, r.draftedBeneath(t.path))
	case t.only != "" || reach.Search && folder:
		if !e.Facts.Has(event.InProject) || t.path != e.Roots[len(e.Roots)-1] && t.path != e.Roots[0] {
			e.Facts.Add(event.Recursive)
		}
	case d != nil:
		content := d.value()
		if d.replaces {
			r.result.Gone[e] = []string{e.Path}
		}
		content.From = flow.Join(content.From, from)
		return content
	case !t.remote:
		return flow.Value{Text: flow.Hole, From: flow.Join(from, r.inherited(t.path)), File: t.path}
	}
	return flow.Unknown(from)
}

// ReadLines records that a later command takes some of the lines that a read has yielded, which may flow elsewhere whole.
func (r *Recorder) ReadLines(site Site, read *event.Effect, filter event.LineFilter) *flow.Node {
	narrower := event.Effect{Kind: event.Read, Facts: read.Facts.Without(event.Shown, event.Copied), Object: read.Object}
	narrower.Lines = append(slices.Clip(read.Lines), filter)
	return flow.Source(r.Add(site, narrower))
}

// narrowToName makes an effect on a folder one on the files beneath it that a find picks by name.
func (r *Recorder) narrowToName(e *event.Effect, t target) {
	e.Path = path.Join(t.path, t.only)
	e.Aliases = []string{path.Join(t.path, strings.ReplaceAll(t.only, "*", ""))}
	if t.remote {
		return
	}
	if e.Kind == event.Read {
		r.Finally(func([]*event.Effect) { r.listIfSent(e, t) })
	}
	if !e.Facts.Has(event.InProject) || e.Kind == event.Write {
		e.Beneath, _ = r.picked(t, maxSampled)
	}
}

func (r *Recorder) picked(t target, limit int) (names []string, whole bool) {
	names, whole = r.walk(t.path, limit, nil)
	return slices.DeleteFunc(names, func(name string) bool { return !nameMatches(t.only, path.Base(name)) }), whole
}

// listIfSent names all that a find picks, which only the scan of what is sent needs.
func (r *Recorder) listIfSent(read *event.Effect, t target) {
	if !read.Facts.Has(event.Sent) {
		return
	}
	var whole bool
	if read.Beneath, whole = r.picked(t, MaxCopied); !whole {
		r.Exceeded(MaxCopied, "files beneath a folder that is copied")
	}
}

func (r *Recorder) lookBeneath(e *event.Effect, reach Reach) {
	if e.Facts.HasAny(event.Remote, event.Vital) {
		return
	}
	skip := reach.Skip
	if reach.Keep != nil {
		skip = nil // what is kept may lie in a folder that is skipped
	}
	var whole bool
	if e.Beneath, whole = r.walk(e.Path, MaxCopied, skip); !whole {
		r.Exceeded(MaxCopied, "files beneath a folder that is copied")
	}
	if reach.Keep != nil {
		e.Beneath = slices.DeleteFunc(e.Beneath, func(name string) bool {
			return excluded(name, e.Path, reach.Skip) && !excluded(name, e.Path, reach.Keep)
		})
	}
	r.result.Gone[e] = r.removed // their names still count, since the delete may fail
}

// Content returns a value with its text filled in, if it is a file's and that can be read.
func (r *Recorder) Content(v flow.Value) flow.Value {
	if v.Filtered {
		return v
	}
	return r.follow(v)
}

// Code is like Content, for text that is about to be run. A filter is then taken to have changed nothing.
func (r *Recorder) Code(v flow.Value) flow.Value {
	if isForeignDescriptor(v.File) {
		r.Undetermined(Site{}, "a script comes from a descriptor that the command has not opened")
		return flow.Unknown(v.From)
	}
	const fed = "a script that is a named pipe or a device, which may yield anything"
	if v = r.follow(v); v.File != "" && v.Text == flow.Hole && v.File != "/dev/null" && !r.limits[fed] &&
		r.World.Lstat(v.File) == world.Special {
		r.limits[fed] = true
		r.Opaque(Site{}, fed, event.Unparsable)
	}
	return v
}

func (r *Recorder) follow(v flow.Value) flow.Value {
	if v.File == "" || v.Known() {
		return v
	}
	text, ok := r.followed[v.File]
	if !ok {
		if len(r.followed) == MaxFollowed {
			r.Exceeded(MaxFollowed, "files to follow")
			return v
		}
		text = r.load(v.File)
		r.followed[v.File] = text
	}
	v.Text = text
	return v
}

func (r *Recorder) load(file string) string {
	// The start tells a compiled program, which is often large, from a script that is too large to judge.
	first, _, _ := strings.Cut(r.World.Head(file), "\n")
	wide := strings.Contains(first, "\x00")
	if wide && strings.Contains(textfile.String(first), "\x00") {
		return flow.Hole
	}
	text, err := r.World.ReadFile(file, MaxScriptSize)
	if errors.Is(err, disk.ErrTooLarge) {
		r.Exceeded(MaxScriptSize, "bytes in a script")
	}
	if err != nil {
		return flow.Hole
	}
	if !wide && !utf8.ValidString(first) { // a shell runs what follows, even if this looks like the mark of UTF-16
		return text
	}
	return textfile.String(text)
}

// IsFile reports whether a name would be a regular file by now.
func (r *Recorder) IsFile(site Site, name string) bool { return r.Kind(site, name) == world.File }

// Peek returns what a file would hold by now, or nothing, without recording a read.
func (r *Recorder) Peek(site Site, name string) string {
	file := r.Resolve(site, name)
	if d := r.drafts[file]; d != nil {
		return d.value().Text
	}
	return r.contentOnDisk(file)
}
