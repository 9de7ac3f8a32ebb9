package effects

import (
	"slices"
	"strings"

	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
)

// macOS gives most paths a second name. They count on every system, so that a verdict does not depend on where it is given.

// dataVolume holds all that can be written. It is joined to the root by firmlinks, which do not show as links.
const dataVolume = "/System/Volumes/Data"

var (
	rootNames = [...]string{dataVolume, "/Volumes/Macintosh HD", "/Volumes/Macintosh HD - Data", "/.nofollow"}
	// On macOS /etc, /tmp and /var are links to these.
	privateFolders = [...]string{"/private/etc", "/private/tmp", "/private/var"}
)

func withinFolding(name, folder string) bool { return places.Within(respelled(name, folder), folder) }

func isRootName(name string) bool {
	return slices.ContainsFunc(rootNames[:], func(root string) bool { return strings.EqualFold(name, root) })
}

func isPrivateFolder(name string) bool {
	return slices.ContainsFunc(privateFolders[:], func(folder string) bool { return strings.EqualFold(name, folder) })
}

// withoutPrivate returns /etc/hosts for /private/etc/hosts.
func withoutPrivate(name string) string {
	for _, folder := range privateFolders {
		if withinFolding(name, folder) {
			return folder[len("/private"):] + name[len(folder):]
		}
	}
	return name
}

// firstName returns the usual name of a clean path, without looking at the disk.
func firstName(name string) string {
	for _, root := range rootNames {
		if withinFolding(name, root) {
			return firstName("/" + strings.TrimPrefix(name[len(root):], "/"))
		}
	}
	return withoutPrivate(name)
}

// IsFolder reports whether a folder is sure to be there. One that is named in the way of macOS is not, on another system.
func (r *Recorder) IsFolder(site Site, abs string) bool {
	return !r.namesOtherSystem(abs) && r.Kind(site, abs) == world.Folder
}

// namesOtherSystem reports whether a path is named in the way of macOS, on a system where that leads nowhere.
func (r *Recorder) namesOtherSystem(abs string) bool {
	leadsNowhere := func(start string) bool { return withinFolding(abs, start) && r.kindOnDisk(start) == world.Absent }
	return slices.ContainsFunc(rootNames[:], leadsNowhere) || slices.ContainsFunc(privateFolders[:], leadsNowhere)
}
