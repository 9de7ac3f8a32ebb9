package rules

import (
	"path/filepath"
	"slices"

	"agent-guard/internal/state"
)

// Standing says how far the project's layer counts.
type Standing uint8

// A project that has no policy is Trusted.
const (
	Withheld Standing = iota // nobody has accepted it, so what it allows is ignored
	Unneeded                 // nobody has accepted it, and it allows nothing
	Loosened                 // it allows more than the version that a person accepted
	Trusted                  // a person has accepted it, or a version that allows no less
)

// AwaitsTrust reports whether the project's layer would allow more if a person accepted it.
func (s Standing) AwaitsTrust() bool { return s == Withheld || s == Loosened }

// Standing is that of the project's layer.
func (p *Policy) Standing() Standing { return p.standing }

// Changes lists how the project's layer differs from the version that was trusted last.
func (p *Policy) Changes() []Change { return p.changes }

// ProjectPlace names the project's layer: its one file, or else its folder.
func (p *Policy) ProjectPlace() string {
	if len(p.project) == 1 {
		return p.project[0].file
	}
	return p.projectFolder
}

// ProjectFiles gives the SHA-256 of the project's layer, and that of each of its files by its path.
func (p *Policy) ProjectFiles() (digest string, files map[string]string) {
	files = map[string]string{}
	for _, one := range p.project {
		files[one.file] = one.digest
	}
	return layerDigest(p.projectFolder, p.project), files
}

// layerDigest is the main file's own, if that is all. Otherwise it is that of the lines which sha256sum prints for the files.
func layerDigest(folder string, files []*compiled) string {
	if len(files) == 1 && filepath.Dir(files[0].file) == folder {
		return files[0].digest
	}
	listing := ""
	for _, one := range files {
		listing += one.digest + "  " + within(folder, one.file) + "\n"
	}
	return digestOf([]byte(listing))
}

func within(folder, path string) string {
	name, _ := filepath.Rel(folder, path) // both are absolute, or neither is
	return name
}

func (p *Policy) addProject(sources Sources, main File, found []source) (fault *Fault) {
	p.projectFolder = filepath.Dir(main.Path)
	isTrusted := func(files []*compiled) bool {
		return sources.Trusted != nil && sources.Trusted(layerDigest(p.projectFolder, files))
	}
	var onDisk, former []*compiled
	for _, file := range found {
		onDisk = append(onDisk, &compiled{digest: file.digest, file: file.Path})
	}
	accepted := isTrusted(onDisk)
	if !accepted && sources.LastTrusted != nil {
		former = lastTrusted(sources, main, isTrusted) // before compiling, which replaces the cache
	}
	if found == nil && former == nil {
		return nil
	}
	below := p.with()
	if p.project, fault = p.add(sources.State, found); fault != nil {
		return fault
	}
	if !slices.EqualFunc(onDisk, p.project, func(a, b *compiled) bool { return a.digest == b.digest }) {
		accepted = isTrusted(p.project) // a last good version stands in
	}
	switch {
	case accepted:
	case former != nil:
		p.holdTo(below, former)
	default:
		p.standing = Unneeded
		for _, l := range p.layers[len(below.layers):] {
			if l.trusted = l.isPreset; !l.trusted && l.loosens() {
				p.standing = Withheld
			}
		}
	}
	return nil
}

// lastTrusted returns the files of the version that a person accepted last, or nil.
func lastTrusted(sources Sources, main File, isTrusted func([]*compiled) bool) []*compiled {
	store, name := sources.LastTrusted()
	folder := filepath.Dir(main.Path)
	data, _ := store.Read(name, 16*maxPolicySize) // what cannot be read vouches for nothing
	if files := unpackFiles(data, folder); files != nil && isTrusted(files) {
		return files
	}
	// Trust that an earlier release recorded has only a digest, but the cache may still have the content.
	cached := readCache(store, main.Path)
	if cached == nil {
		return nil
	}
	cached.file = main.Path
	if !isTrusted([]*compiled{cached}) {
		return nil
	}
	_ = sources.State.Replace(name, packFiles([]*compiled{cached}, folder)) // without it, trust is only asked for again
	return []*compiled{cached}
}

// KeepAsTrusted stores the project's layer, for [Sources.LastTrusted].
func (p *Policy) KeepAsTrusted(store state.Folder, name state.Name) error {
	return store.Replace(name, packFiles(p.project, p.projectFolder))
}

// packFiles names each file from its folder, since all work trees of a repository share the result.
func packFiles(files []*compiled, folder string) []byte {
	var packed []string
	for _, one := range files {
		packed = append(packed, string(one.pack(within(folder, one.file))))
	}
	var writer codec
	writer.texts(&packed)
	return writer.out
}

func unpackFiles(data []byte, folder string) (files []*compiled) {
	var packed []string
	(&codec{reading: true, in: string(data)}).texts(&packed)
	for _, text := range packed {
		one := unpackCache([]byte(text))
		if one == nil {
			return nil
		}
		one.file = filepath.Join(folder, one.file)
		files = append(files, one)
	}
	return files
}
