package git

import (
	"encoding/binary"
	"strings"
)

// maxIndexSize is where asking git becomes the cheaper way.
const maxIndexSize = 1 << 20

// Tracks reports whether the index is known to have each of some files, named from the top of the work tree.
// It knows only the usual format, and says no of any other, so a no means that git must be asked.
func (r *Repo) Tracks(files Files, names []string) bool {
	const (
		header, fixed      = 12, 62 // an entry has its file's status, its hash and two bytes of flags before its name
		extended, nameMask = 1 << 14, 1<<12 - 1
	)
	index, err := files.ReadFile(r.Dir+"/index", maxIndexSize)
	if err != nil || len(index) < header || index[:8] != "DIRC\x00\x00\x00\x02" && index[:8] != "DIRC\x00\x00\x00\x03" {
		return false
	}
	missing := map[string]bool{}
	for _, name := range names {
		missing[name] = true
	}
	rest := index[header:]
	for count := binary.BigEndian.Uint32([]byte(index[8:header])); count > 0 && len(missing) > 0 && len(rest) > fixed+2; count-- {
		flags, start := binary.BigEndian.Uint16([]byte(rest[fixed-2:fixed])), fixed
		if flags&extended != 0 {
			start += 2
		}
		length := strings.IndexByte(rest[start:], 0)
		if length <= 0 || length != int(flags&nameMask) {
			return false
		}
		delete(missing, rest[start:start+length])
		rest = rest[min(len(rest), (start+length+8)&^7):]
	}
	return len(missing) == 0
}
