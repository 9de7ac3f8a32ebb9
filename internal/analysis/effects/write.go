package effects

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/world"
)

// An Output is a set of files that are open for writing. What is written to it is known to later reads.
type Output struct {
	recorder *Recorder
	effects  []*event.Effect
	drafts   []*draft
	written  []flow.Value
	// added, if set, is the part of what was written that is new.
	added []string
}

// Create records that the files a word names are written, and returns them as an Output.
func (r *Recorder) Create(site Site, word flow.Value, facts ...event.Fact) *Output {
	o := &Output{recorder: r}
	for _, t := range r.targets(site, word, true) {
		if t.path == "/dev/null" {
			continue
		}
		d := r.draftOf(t)
		if d != nil && d.pipe {
			o.drafts = append(o.drafts, d)
			continue
		}
		e := r.pathEffect(site, event.Write, t, facts...)
		if t.only != "" {
			r.narrowToName(e, t)
		} else if !t.remote {
			mayFail := r.namesOtherSystem(site.Abs(word.Text)) || slices.ContainsFunc(t.aliases, r.namesOtherSystem)
			o.drafts = append(o.drafts, r.redraft(t.path, e.Facts.Has(event.Appends), site.Conditional || mayFail))
		}
		r.markGuarded(e, false)
		r.markGitsOwn(e)
		if e.Facts.Has(event.Appends) {
			r.changeContent(t, e, Amends)
		} else {
			r.changeContent(t, e, Replaces)
		}
		o.effects = append(o.effects, e)
	}
	r.outputs = append(r.outputs, o)
	return o
}

// Write adds to the files.
func (o *Output) Write(v flow.Value) {
	if len(o.effects) > 0 {
		v.From.Mark(event.Copied)
	}
	o.written = append(o.written, v)
	for _, d := range o.drafts {
		if d.fifo != nil {
			d.fifo.Add(v.From)
		}
		d.parts = append(d.parts, v)
	}
}

// Edit records a change within files. after is the whole new content as far as it is known, and added its new text.
func (r *Recorder) Edit(site Site, word flow.Value, after flow.Value, added ...string) []*event.Effect {
	site.Conditional = site.Conditional || !after.Known() // most of the old content stays
	o := r.Create(site, word)
	o.added = append([]string{}, added...)
	o.Write(after)
	return o.effects
}

// Touch records a change that leaves a file's content as it is, or makes an empty one.
func (r *Recorder) Touch(site Site, word flow.Value) { r.Create(site, word, event.Appends) }

func (o *Output) finish() {
	r := o.recorder
	content := flow.Concat(o.written, "")
	for _, e := range o.effects {
		e.Data = o.added
		if o.added == nil && content.Text != "" && content.Text != flow.Hole {
			e.Data = []string{content.Text}
		}
		if !e.Facts.Has(event.Appends) {
			r.result.Rewrites[e] = content
		}
		r.markPackageSettings(e, content)
		switch {
		case r.isHostSettings(e):
			e.Facts.Add(event.HostSettings)
			before, after := r.beforeAndAfter(e, content)
			if r.unhooks(before, after, o.added) {
				e.Facts.Add(event.Unhooks)
			}
			e.Stakes = r.stakesInSettings(e, before, after)
		case isEditorSettings(e):
			if before, after := r.beforeAndAfter(e, content); r.makesEditorRun(before, after, o.added) {
				e.Facts.Add(event.RunsUnasked)
			}
		}
	}
}

func (r *Recorder) beforeAndAfter(e *event.Effect, written flow.Value) (before string, after flow.Value) {
	before, after = r.contentOnDisk(e.Path), r.Content(written)
	if e.Facts.Has(event.Appends) {
		after.Text = before + after.Text
	}
	return before, after
}

// unhooks judges new settings by their content if that is known, and otherwise by what the edit is aimed at.
func (r *Recorder) unhooks(before string, after flow.Value, edit []string) bool {
	if after.Known() {
		return r.Settings.Unhooks(before, after.Text)
	}
	return r.namesOffSwitch() || strings.Contains(strings.Join(edit, " "), "agent-guard") && r.Settings.Unhooks(before, "")
}

// stakesInSettings are the file, and each loosening in it.
func (r *Recorder) stakesInSettings(e *event.Effect, before string, after flow.Value) []event.Stake {
	stakes := []event.Stake{{What: "settings " + e.Path}}
	names := append([]string{e.Path}, e.Aliases...)
	loosenings, known := r.Settings.Loosenings(names[slices.IndexFunc(names, r.Settings.Owns)], before, after.Text)
	if !known || !after.Known() || after.Filtered {
		return append(stakes, event.Stake{})
	}
	for _, loosening := range loosenings {
		stakes = append(stakes, event.Stake{What: e.Path + "\n" + loosening.What, Lapses: loosening.Lapses})
	}
	return stakes
}

// namesOffSwitch looks at the words of all the call's commands, since one may work out what another writes.
func (r *Recorder) namesOffSwitch() bool {
	return r.Step(len(r.result.Effects)) && slices.ContainsFunc(r.result.Effects, func(e *event.Effect) bool {
		return r.Settings.NamesOffSwitch(strings.Join(slices.Concat(e.Args, e.Data), " "))
	})
}

func (r *Recorder) isHostSettings(e *event.Effect) bool {
	if e.Facts.Has(event.Remote) {
		return false
	}
	for _, alias := range e.Aliases {
		if r.Settings.Owns(alias) {
			return true
		}
	}
	return r.Settings.Owns(e.Path)
}

func (r *Recorder) contentOnDisk(name string) string {
	text, _ := r.World.ReadFile(name, MaxScriptSize) // one that cannot be read holds no hooks either
	return text
}

// Chmod records a change of permissions or owner. facts may hold Recursive and OpensUp.
func (r *Recorder) Chmod(site Site, word flow.Value, facts ...event.Fact) {
	for _, t := range r.targets(site, word, true) {
		if t.only != "" && !matchesAll(t.only) {
			t.path, t.sweep = path.Join(t.path, t.only), ""
		} else if t.only != "" {
			facts = append(facts, event.Recursive)
		}
		e := r.pathEffect(site, event.Write, t, facts...)
		e.Facts.Add(event.Permissions)
		r.change(t, Change{Effect: e, Manner: Amends, Deep: e.Facts.Has(event.Recursive)})
		r.markGuarded(e, e.Facts.Has(event.Recursive))
		if r.isHostSettings(e) || r.hookFilesIn(e) != nil {
			e.Facts.Add(event.HostSettings)
		}
	}
}

// hookFilesIn returns the files in a folder by which a host starts the guard.
func (r *Recorder) hookFilesIn(e *event.Effect) (files []string) {
	if !e.Facts.Has(event.Exists) { // on this machine
		return nil
	}
	for _, name := range [...]string{
		"/settings.json", "/hooks.json", "/agent-guard.json", "/hooks/agent-guard.json", "/agent-guard.js", "/plugins/agent-guard.js",
	} {
		if file := e.Path + name; r.Settings.Owns(file) && strings.Contains(r.contentOnDisk(file), "agent-guard") {
			files = append(files, file)
		}
	}
	return files
}

// MakeFolder notes a new folder, and the folders above it, for later commands. content is what gets put in it.
func (r *Recorder) MakeFolder(site Site, name string, content *flow.Node) {
	t, ok := r.locate(site, name, true)
	if !ok || t.remote || strings.HasPrefix(t.path, flow.Hole) || len(t.path) > maxPathLength {
		return
	}
	for folder := t.path; r.kind(folder) == world.Absent && folder != "/"; folder = path.Dir(folder) {
		r.drafts[folder] = &draft{kind: world.Folder}
	}
	if content != nil {
		if r.drafts[t.path] == nil {
			r.drafts[t.path] = &draft{kind: world.Folder}
		}
		d := r.drafts[t.path]
		d.parts = append(d.parts, flow.Unknown(content))
	}
}

// Unpack records that files whose names are not known are written into a folder.
func (r *Recorder) Unpack(site Site, folder flow.Value, content *flow.Node) {
	for _, t := range r.targets(site, folder, true) {
		e := r.pathEffect(site, event.Write, t, event.Appends)
		r.markGuarded(e, false)
		r.change(t, Change{Effect: e, Manner: Amends})
		if e.Facts.Has(event.InProject) {
			r.Unfollowed(site)
		}
	}
	content.Mark(event.Copied)
	r.MakeFolder(site, folder.Text, content)
}

// Link records a new name for an existing file. A hard link shares the content just as a symlink does.
func (r *Recorder) Link(site Site, existing string, name flow.Value, symbolic bool) {
	if !symbolic {
		// Later calls cannot tell that the new name is the same file, so it is judged now.
		r.Read(site, flow.Literal(existing), Reach{}).From.Mark(event.Copied)
		r.Touch(site, flow.Literal(existing))
		existing = r.Resolve(site, existing)
	}
	for _, t := range r.targets(site, name, false) {
		e := r.pathEffect(site, event.Write, t)
		r.markGuarded(e, false)
		r.markRemoval(e)
		r.change(t, Change{Effect: e, Manner: Replaces})
		if isEditorSettings(e) {
			linked := flow.Literal(r.Peek(Site{Dir: path.Dir(t.path)}, existing))
			if linked.Text == "" || r.makesEditorRun("", linked, nil) { // an empty one could be filled under its other name
				e.Facts.Add(event.RunsUnasked)
			}
		}
		if !t.remote {
			r.drafts[t.path] = &draft{kind: world.Link, link: existing}
		}
	}
}
