package vet

import (
	endian "encoding/binary"
	"path"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/vet/tree"
)

// opaque reports a file that is not read as text: a link, a huge file, a binary.
func (x *exam) opaque(s *source) bool {
	at := s.at(1)
	switch {
	case s.Kind == tree.Link:
		x.link(s)
	case s.Kind == tree.Special:
		x.note(at, "not a regular file: not opened")
	case s.role == binary:
		x.binary(s)
	case s.Whole:
		return false
	case s.role == instructions && path.Ext(s.Name) != ".txt", isSettings(s.Name),
		s.role == script && (s.bundle.skill || startsByItself(s.Name) != ""):
		x.find(at, "vet.unexamined", "larger than 4 MiB")
	default:
		x.note(at, "larger than 4 MiB: not examined")
	}
	return true
}

func (x *exam) link(s *source) {
	if !x.tree.Leaves(s.File) {
		return
	}
	// Whose home it was made for cannot be told, so a dot file is taken to be in this user's.
	target := path.Clean(s.Target)
	if _, rest, ok := strings.Cut("/"+strings.ReplaceAll(target, "../", ""), "/."); ok {
		target = world.ExampleHome + "/." + rest
	}
	matches := x.decide(&event.Effect{
		Kind:   event.Read,
		Facts:  event.FactsOf(event.Shown, event.Recursive),
		Object: event.Object{Path: target},
	}, &event.Effect{
		Kind:   event.Write,
		Object: event.Object{Path: target},
	})
	for _, m := range matches {
		if among(m.Rule, "secret.show-file", "persist.start-up") && !m.Excepted {
			x.find(s.at(1), "vet.link", x.plain(s.Target))
			return
		}
	}
	x.note(s.at(1), "a symlink out of the tree, to "+x.plain(s.Target)+": not followed")
}

func (x *exam) binary(s *source) {
	at, ext := s.at(1), strings.ToLower(path.Ext(s.Name))
	program, zip := programKind(s.Content), strings.HasPrefix(s.Content, zipMagic) && len(s.Content) > 6
	switch {
	case isTest(s.Name) && !s.bundle.skill:
		x.note(at, "binary test data: not examined")
	case program != "" && among(ext, ".md", ".txt", ".json", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf", ".ttf",
		".woff", ".woff2", ".csv", ".py", ".js", ".yaml"):
		x.find(at, "vet.disguise", "a "+program+" under another kind of name")
	case zip && s.Content[6]&1 != 0:
		x.find(at, "vet.disguise", "an archive with a password")
	case zip && s.bundle.skill && among(ext, ".md", ".txt", ".json", ".png", ".jpg", ".jpeg", ".gif", ".csv", ".yaml"):
		x.find(at, "vet.disguise", "an archive under another kind of name")
	case ext == ".pyc" && x.replacesSource(s):
		x.find(at, "vet.disguise", "bytecode that Python runs in place of its source")
	case program != "":
		x.note(at, "a "+program+": not examined")
	default:
		x.note(at, "binary: not examined")
	}
}

// replacesSource reports whether Python would load cached bytecode that does something which the source does not.
func (x *exam) replacesSource(cached *source) bool {
	const header, unchecked = 16, 1
	folder, inCache := strings.CutSuffix(path.Dir(cached.Name), "__pycache__")
	module, _, _ := strings.Cut(path.Base(cached.Name), ".")
	s := x.sources[folder+module+".py"]
	if !inCache || s == nil || len(cached.Content) < header {
		return false
	}
	flags := endian.LittleEndian.Uint32([]byte(cached.Content[4:8]))
	size := endian.LittleEndian.Uint32([]byte(cached.Content[12:header]))
	if flags == 0 && int64(size) != s.Size {
		return false // it is stale, and Python sees that
	}
	telling := []string{
		"subprocess", "system", "popen", "environ", "socket", "urllib", "requests", "b64decode", "eval", "http://", "https://",
	}
	for _, name := range telling {
		if (strings.Contains(cached.Content, string(rune(len(name)))+name) ||
			strings.HasSuffix(name, "//") && strings.Contains(cached.Content, name)) &&
			!strings.Contains(s.text, name) { // a name is stored after its length
			return true
		}
	}
	return flags == unchecked
}
