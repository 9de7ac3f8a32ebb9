package effects

import (
	"path"
	"slices"
	"strings"

	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
)

// maxLinks is the kernel's own limit, past which opening the path fails.
const maxLinks = 40

// MaxNamed caps the matches of a glob that each need an effect. Plain files that are only read do not.
const MaxNamed = 10_000

// A target is one path that a word names.
type target struct {
	path    string
	aliases []string
	remote  bool
	// sweep is the folder whose whole content the word's glob names, as in "folder/*".
	sweep   string
	globbed bool
	// only is the name pattern of a find: the target is whatever bears such a name beneath path.
	only string
	// beneath lists the files, if path is only the folder that holds a crowd of them.
	beneath []string
}

// Abs joins a path to the site's folder, without looking at the disk. A path that starts with a hole stays as it is.
func (s Site) Abs(name string) string {
	if strings.HasPrefix(name, "/") || strings.HasPrefix(name, flow.Hole) {
		return name
	}
	if len(name) >= 2 && name[1] == ':' && (len(name) == 2 || name[2] == '/') {
		return "/" + name // a Windows drive
	}
	return s.Dir + "/" + name
}

// targets returns the paths that a word names, globs expanded. It has none on a disposable machine.
func (r *Recorder) targets(site Site, word flow.Value, followLast bool) []target {
	if word.Text == "" {
		return nil
	}
	word = r.withTemporaryFolder(word)
	if root, name, ok := strings.Cut(word.Text, "/"+flow.AnyDepth+"/"); ok {
		found := r.targets(site, flow.Literal(root+"/"), true)
		for i := range found {
			found[i].only, _, _ = strings.Cut(name, "/")
		}
		return found
	}
	var found []target
	matches := r.Glob(site, word)
	if len(matches) > MaxNamed {
		r.Exceeded(MaxNamed, "files that one pattern changes")
		matches = matches[:maxApart]
	}
	for _, match := range matches {
		t, ok := r.locate(site, match.Text, followLast)
		if !ok {
			continue
		}
		t.globbed = word.Pattern != ""
		if t.globbed {
			if folder := sweptFolder(word.Text); folder != "" {
				swept, _ := r.locate(site, folder, true)
				t.sweep = swept.path
			}
			if match.Pattern != "" {
				// Nothing matches now, but by the time that the command runs, ".env*" may well find ".env".
				t.aliases = append(t.aliases, strings.ReplaceAll(t.path, "*", ""))
			}
		}
		found = append(found, t)
	}
	return found
}

// withTemporaryFolder fills in a TMPDIR that the hook cannot see, as the host's sandbox sets one only for the shell.
// It does so only where an empty one would name nothing either.
func (r *Recorder) withTemporaryFolder(word flow.Value) flow.Value {
	rest, ok := strings.CutPrefix(word.Text, flow.Hole+"/")
	if source := word.From.Only(); !ok || source == nil || source.Variable != "TMPDIR" {
		return word
	}
	name, _, _ := strings.Cut(path.Clean(rest), "/")
	if slices.ContainsFunc(r.list("/"),
		func(entry world.Entry) bool { return nameMatches(strings.ReplaceAll(name, flow.Hole, "*"), entry.Name) }) ||
		strings.HasPrefix(name, ".") {
		return word
	}
	return word.With("/tmp/" + rest)
}

// sweptFolder returns "a/" for "a/*", "a/*/*" or "a/.*", and nothing for a glob that picks among the content.
func sweptFolder(glob string) string {
	folder := ""
	for rest := strings.TrimRight(glob, "/"); rest != ""; rest = strings.TrimRight(rest, "/") {
		var name string
		rest, name = path.Split(rest)
		if !matchesAll(name) {
			break
		}
		folder = rest + "./"
	}
	return folder
}

func matchesAll(name string) bool {
	return strings.Contains(name, "*") && (strings.Trim(name, "*?.") == "" || name == ".[!.]*" || name == ".[^.]*")
}

func (r *Recorder) locate(site Site, name string, followLast bool) (target, bool) {
	t, ok := r.locatePath(site, name, followLast)
	switch behind, isPipe := r.behindDescriptor(site, t.path, followLast); {
	case isPipe:
		return target{path: behind}, true
	case behind != "":
		return r.locatePath(site, behind, followLast)
	}
	return t, ok
}

func (r *Recorder) locatePath(site Site, name string, followLast bool) (target, bool) {
	abs := site.Abs(name)
	// A tilde that was quoted names a file called "~". Where there is none, what was meant is plain.
	if places.Within(name, "~") && r.kind(site.Abs("~")) == world.Absent {
		abs = r.Places.Home + name[1:]
	}
	if m := site.Machine; m != nil {
		abs = cleanKnown(abs)
		mounted := false
		for _, mount := range m.Mounts {
			if places.Within(abs, mount.Inside) {
				abs, mounted = path.Join(mount.Outside, strings.TrimPrefix(abs, mount.Inside)), true
				break
			}
		}
		if !mounted {
			return target{path: firstName(abs), remote: true}, !m.Disposable
		}
	}
	if strings.HasPrefix(abs, flow.Hole) {
		return target{path: abs}, true
	}
	var t target
	t.path, t.aliases = r.resolve(withoutProcDetour(abs, site.Dir), followLast)
	if short := withoutPrivate(t.path); short != t.path && !slices.Contains(t.aliases, short) {
		t.aliases = append(t.aliases, short)
	}
	if g := r.grounds(); g.home != r.Places.Home && places.Within(t.path, g.home) {
		t.aliases = append(t.aliases, r.Places.Home+t.path[len(g.home):])
	}
	return t, true
}

func cleanKnown(abs string) string {
	if strings.HasPrefix(abs, flow.Hole) {
		return abs
	}
	return path.Clean(abs)
}

// withoutProcDetour follows the links in /proc by their meaning, since the guard's own lead elsewhere.
func withoutProcDetour(abs, dir string) string {
	if parts := strings.SplitN(path.Clean(abs), "/", 5); len(parts) >= 4 && parts[1] == "proc" {
		rest := "/" + strings.Join(parts[4:], "")
		switch parts[3] {
		case "root":
			return rest
		case "cwd":
			return dir + rest
		}
	}
	return abs
}

// resolve walks a path as the kernel would, and also returns the names that it had on the way.
func (r *Recorder) resolve(abs string, followLast bool) (resolved string, aliases []string) {
	if !r.Step(strings.Count(abs, "/") / 8 * (1 + len(abs)/256)) {
		return path.Clean(abs), nil
	}
	links := 0
	for rest := abs; rest != ""; {
		name, after, more := strings.Cut(rest, "/")
		rest = after
		if name == "" || name == "." {
			continue
		}
		if name == ".." {
			resolved = resolved[:max(0, strings.LastIndexByte(resolved, '/'))]
			continue
		}
		if isRootName(resolved) {
			resolved = ""
		}
		next := resolved + "/" + name
		if isPrivateFolder(next) && r.kindOnDisk(next) == world.Absent {
			aliases, next = append(aliases, path.Clean(next+"/"+rest)), withoutPrivate(next)
		}
		if len(next) > maxPathLength {
			return path.Clean(next + "/" + rest), aliases
		}
		if (more || followLast) && links < maxLinks && !places.Within(next, "/proc") && !places.Within(next, "/dev/fd") && r.isLink(next) {
			links++
			aliases = append(aliases, path.Clean(next+"/"+rest))
			link := r.readlink(next)
			rest = link
			if more {
				rest += "/" + after
			}
			if strings.HasPrefix(link, "/") {
				resolved = ""
			}
			continue
		}
		resolved = next
	}
	if resolved == "" || isRootName(resolved) {
		resolved = "/"
	}
	return resolved, aliases
}

// isLink leaves out a link to the path's own second name, as /home is on macOS.
func (r *Recorder) isLink(abs string) bool {
	return r.kind(abs) == world.Link && (abs != "/home" || r.readlink(abs) != dataVolume+abs)
}

// maxPathLength is the kernel's limit. Nothing longer can be a link.
const maxPathLength = 4096

// Resolve returns the real path that a name has at site.
func (r *Recorder) Resolve(site Site, name string) string {
	t, _ := r.locate(site, name, true)
	return t.path
}

// HasDrafts reports whether the call has made any file so far.
func (r *Recorder) HasDrafts() bool { return len(r.drafts) > 0 }

// Kind says what would stand at a name by now, counting what the call has made so far.
func (r *Recorder) Kind(site Site, name string) world.Kind {
	t, ok := r.locate(site, name, true)
	if !ok || t.remote {
		return world.Absent
	}
	return r.kind(t.path)
}

func (r *Recorder) kind(abs string) world.Kind {
	if d := r.drafts[abs]; d != nil {
		return d.kind
	}
	return r.kindOnDisk(abs)
}

func (r *Recorder) kindOnDisk(abs string) world.Kind {
	kind, ok := r.kinds[abs]
	if !ok && !strings.Contains(abs, flow.Hole) {
		kind = r.World.Lstat(abs)
		r.kinds[abs] = kind
	}
	return kind
}

func (r *Recorder) readlink(abs string) string {
	if d := r.drafts[abs]; d != nil {
		return d.link
	}
	return r.World.Readlink(abs)
}

func withinAny(name string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return places.Within(name, folder) })
}
