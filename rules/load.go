package rules

import (
	"iter"
	"slices"
	"strconv"

	"agent-guard/detect"
	"agent-guard/internal/state"
)

// Scope says whose layer a file is.
type Scope uint8

// The layers, from the bottom.
const (
	Builtin Scope = iota
	System
	User
	Project
)

func (s Scope) String() string { return [...]string{"built-in", "system", "user", "project"}[s] }

// A File is a layer's place. It need not exist.
type File struct {
	Scope Scope
	Path  string
	// DropIns is the folder of the layer's further files, if it may have some.
	DropIns string
}

// Sources say what to load, and how.
type Sources struct {
	// Files are in order, from the bottom.
	Files []File
	// State holds the cache. With the zero value, every file is read afresh and none has a last good version.
	State state.Folder
	// Trusted reports whether a person has accepted the project's layer with this SHA-256. Nil accepts none.
	Trusted func(digest string) bool
	// LastTrusted says where the version that was accepted last is kept. With nil, any change ends trust.
	LastTrusted func() (state.Folder, state.Name)
}

// A Policy is the layers together.
type Policy struct {
	layers []*loaded
	// Stale holds a fault for each file whose last good version stands in for it.
	Stale []*Fault
	// project holds the files of the project's layer, whole.
	project       []*compiled
	projectFolder string
	// standing is how far they are trusted, and changes how they differ from the version that was.
	standing Standing
	changes  []Change
}

type loaded struct {
	*layer
	File
	digest   string
	trusted  bool
	isPreset bool
	// isPart marks a share of a file that has been set apart, since it is trusted differently.
	isPart bool
	// isFormer marks what has left a file since it was trusted.
	isFormer bool
}

func (l *loaded) place(line int) string {
	switch {
	case l.isPreset:
		return l.Path
	case l.isFormer:
		return l.Path + " as last trusted"
	case l.Scope == Builtin:
		return "built-in denylist.toml:" + strconv.Itoa(line)
	}
	return l.Path + ":" + strconv.Itoa(line)
}

// Load reads the layers. The error is a [*Fault] of a file that has no good version.
func Load(sources Sources) (*Policy, error) {
	p := &Policy{layers: []*loaded{{layer: &builtin, digest: builtinDigest, trusted: true}}, standing: Trusted}
	for _, file := range sources.Files {
		found, fault := findFiles(sources.State, file)
		switch {
		case fault != nil:
		case file.Scope == Project:
			fault = p.addProject(sources, file, found)
		case found != nil:
			_, fault = p.add(sources.State, found)
		}
		if fault != nil {
			return nil, fault
		}
	}
	return p, nil
}

// add lays the files of one layer on the policy, as trusted ones, and returns their good versions.
func (p *Policy) add(store state.Folder, files []source) (good []*compiled, fault *Fault) {
	basis := Release
	for _, below := range p.layers {
		basis += below.digest
	}
	for _, file := range files {
		basis += file.digest
	}
	for i, file := range files {
		version, fault := p.compile(store, file, files[i+1:], basis)
		if fault != nil && version == nil {
			return nil, fault
		} else if fault != nil {
			p.Stale = append(p.Stale, fault)
		}
		version.file, good = file.Path, append(good, version)
		p.lay(version, file.Scope)
	}
	return good, nil
}

func (p *Policy) lay(version *compiled, scope Scope) {
	file := File{Scope: scope, Path: version.file}
	if chosen := p.chosenBy(&version.layer, file); chosen != nil {
		p.layers = append(p.layers, chosen)
	}
	p.layers = append(p.layers, &loaded{layer: &version.layer, File: file, digest: version.digest, trusted: true})
}

// with returns a policy that has further layers on top.
func (p *Policy) with(more ...*loaded) *Policy { return &Policy{layers: slices.Concat(p.layers, more)} }

// Files lists those that the policy has been read from.
func (p *Policy) Files() (paths []string) {
	for _, l := range p.layers {
		if l.Scope != Builtin && !l.isPreset && !l.isPart {
			paths = append(paths, l.Path)
		}
	}
	return paths
}

func (p *Policy) everyRule() iter.Seq2[*loaded, *rule] {
	return func(yield func(*loaded, *rule) bool) {
		for _, l := range p.layers {
			for i := range l.rules {
				if !yield(l, l.rules[i].unpacked()) {
					return
				}
			}
		}
	}
}

func (p *Policy) lists() []list {
	var all []list
	for _, l := range p.layers {
		all = append(all, l.lists...)
	}
	return all
}

// Detectors returns the secret detectors that the layers add. An untrusted one cannot name hosts that its secrets may go to.
func (p *Policy) Detectors() []detect.Detector {
	var all []detect.Detector
	for _, l := range p.layers {
		for _, d := range l.detectors {
			if !l.trusted {
				d.Hosts = nil
			}
			all = append(all, d)
		}
	}
	return all
}
