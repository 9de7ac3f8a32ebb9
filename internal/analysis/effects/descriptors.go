package effects

import (
	"path"
	"strconv"
	"strings"

	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/places"
)

// Descriptors are what a command has open.
type Descriptors interface {
	// Behind returns the file that a descriptor is open on or, if there is none, what can be read from it.
	Behind(number int) (file string, content flow.Value)
}

// AnyDescriptor stands for a descriptor whose number is computed.
const AnyDescriptor = -1

// DescriptorNumber reads a descriptor's number.
func DescriptorNumber(text string) (int, bool) {
	if text == flow.Hole {
		return AnyDescriptor, true
	}
	number, err := strconv.ParseUint(text, 10, 31)
	return int(number), err == nil
}

// Descriptor returns the command's own descriptor that a name such as /dev/fd/3 stands for.
func (s Site) Descriptor(name string) (int, bool) {
	number, beneath, ok := cutDescriptor(path.Clean(s.Abs(name)))
	return number, ok && beneath == ""
}

// cutDescriptor also returns the rest of the path, since a descriptor may be open on a folder.
func cutDescriptor(abs string) (number int, beneath string, ok bool) {
	switch abs {
	case "/dev/stdin":
		return 0, "", true
	case "/dev/stdout":
		return 1, "", true
	case "/dev/stderr":
		return 2, "", true
	}
	owner, rest, found := strings.Cut(abs, "/fd/")
	owner, _, _ = strings.Cut(owner, "/task/")
	// A process id that is not known is most likely $$.
	if !found || owner != "/dev" && owner != "/proc/self" && owner != "/proc/thread-self" && owner != "/proc/"+flow.Hole {
		return 0, "", false
	}
	text, _, _ := strings.Cut(rest, "/")
	number, ok = DescriptorNumber(text)
	return number, rest[len(text):], ok
}

// behindDescriptor returns the name of what a path reaches through one of the command's descriptors, or nothing.
func (r *Recorder) behindDescriptor(site Site, abs string, followLast bool) (name string, isPipe bool) {
	number, beneath, ok := cutDescriptor(abs)
	if !ok || site.Descriptors == nil || beneath == "" && !followLast {
		return "", false
	}
	switch file, content := site.Descriptors.Behind(number); {
	case file != "":
		return file + beneath, false
	case content.Text != "" && beneath == "":
		return r.Pipe(content), true
	}
	return "", false
}

// isForeignDescriptor reports whether a resolved path is still a descriptor, and so none that the call has opened.
func isForeignDescriptor(file string) bool {
	return path.Base(path.Dir(file)) == "fd" && (places.Within(file, "/dev") || places.Within(file, "/proc"))
}
