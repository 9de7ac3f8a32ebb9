package git

import (
	"compress/zlib"
	"encoding/binary"
	"encoding/hex"
	"io"
	"slices"
	"strconv"
	"strings"
)

// maxIndexSize is where asking git becomes the cheaper way.
const maxIndexSize = 1 << 20

// An Index answers without a start of git. It knows only the usual format, so a no means that git must be asked.
type Index struct {
	names []string
	// hashes has the blob of each name, in binary.
	hashes []string
	// tree is the hash that git has noted for all of it, unless it has changed since.
	tree string
}

// ReadIndex returns an empty Index for one that it cannot read.
func (r *Repo) ReadIndex(files Files) Index {
	const (
		header, fixed      = 12, 62 // an entry has its file's status, its hash and two bytes of flags before its name
		extended, nameMask = 1 << 14, 1<<12 - 1
		hashSize           = 20
	)
	data, err := files.ReadFile(r.Dir+"/index", maxIndexSize)
	if err != nil || len(data) < header || data[:8] != "DIRC\x00\x00\x00\x02" && data[:8] != "DIRC\x00\x00\x00\x03" {
		return Index{}
	}
	var index Index
	rest := data[header:]
	for range binary.BigEndian.Uint32([]byte(data[8:header])) {
		if len(rest) <= fixed+2 {
			return Index{}
		}
		flags, start := binary.BigEndian.Uint16([]byte(rest[fixed-2:fixed])), fixed
		if flags&extended != 0 {
			start += 2
		}
		length := strings.IndexByte(rest[start:], 0)
		if length <= 0 || length != int(flags&nameMask) {
			return Index{}
		}
		index.names, index.hashes = append(index.names, rest[start:start+length]), append(index.hashes, rest[fixed-2-hashSize:fixed-2])
		rest = rest[min(len(rest), (start+length+8)&^7):]
	}
	// The cache of trees comes first, and starts with the top: no name, the number of its files, that of its folders, its hash.
	if len(rest) > 8 && rest[:4] == "TREE" {
		if counts, hash, _ := strings.Cut(rest[8:], "\n"); strings.HasPrefix(counts,
			"\x00"+strconv.Itoa(len(index.names))+" ") && len(hash) >= hashSize {
			index.tree = hex.EncodeToString([]byte(hash[:hashSize]))
		}
	}
	return index
}

// Tracks reports whether it has each of some files, named from the top of the work tree.
func (i Index) Tracks(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		_, found := slices.BinarySearch(i.names, name)
		return !found
	})
}

// Blob returns the id that it has for a file, or nothing. known is false if it could not be read.
func (i Index) Blob(name string) (id string, known bool) {
	if at, found := slices.BinarySearch(i.names, name); found {
		return hex.EncodeToString([]byte(i.hashes[at])), true
	}
	return "", i.names != nil
}

// IsCommitted reports whether git has made a commit of all that it holds. Staging a file drops the note that says so.
func (i Index) IsCommitted() bool { return i.tree != "" }

// NothingStaged reports whether an index is the same as the last commit. It reads no pack, and a recent commit is in none.
func (r *Repo) NothingStaged(files Files, index Index) bool {
	branch, attached := strings.CutPrefix(r.head, onBranch)
	if index.tree == "" || !attached {
		return false
	}
	ref, _ := files.ReadFile(r.Common+"/refs/heads/"+branch, maxFileSize) // what is missing fails the next test
	id := strings.TrimSpace(ref)
	if _, err := hex.DecodeString(id); err != nil || len(id) != len(index.tree) {
		return false
	}
	packed, _ := files.ReadFile(r.Common+"/objects/"+id[:2]+"/"+id[2:], maxFileSize)
	commit, err := zlib.NewReader(strings.NewReader(packed))
	if err != nil {
		return false
	}
	start, _ := io.ReadAll(io.LimitReader(commit, 64))
	kind, body, _ := strings.Cut(string(start), "\x00")
	return strings.HasPrefix(kind, "commit ") && strings.HasPrefix(body, "tree "+index.tree+"\n")
}
