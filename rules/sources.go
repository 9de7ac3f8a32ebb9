package rules

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

const (
	maxPolicySize = 4 << 20
	maxDropIns    = 256
)

// A source is one file of a layer, as it is on disk.
type source struct {
	File
	digest, stamp string
	readErr       error
	// cached is the version that was compiled last, if there is one.
	cached *compiled
}

// findFiles lists the layer's main file, if it exists, and then its drop-in files in the order of their names.
func findFiles(store state.Folder, main File) (found []source, fault *Fault) {
	dropIns, err := dropInsOf(main)
	if err != nil {
		return nil, &Fault{File: main.DropIns, Message: "cannot be read: " + withoutPath(err).Error()}
	}
	for _, path := range append([]string{main.Path}, dropIns...) {
		if disk.IsGone(path) {
			forgetCache(store, path)
		} else {
			found = append(found, examine(store, File{Scope: main.Scope, Path: path}))
		}
	}
	return found, nil
}

// examine reads a large file only if it may have changed.
func examine(store state.Folder, file File) source {
	s := source{File: file, stamp: disk.Stamp(file.Path), cached: readCache(store, file.Path)}
	if s.stamp != "" && s.cached != nil && s.cached.stamp == s.stamp {
		s.digest = s.cached.digest
		return s
	}
	sum, err := disk.Digest(file.Path, maxPolicySize)
	s.digest, s.readErr = hex.EncodeToString(sum), err
	return s
}

// dropInsOf passes over what editors and package managers leave beside a file, such as .a.toml.swp and a.toml.dpkg-old.
func dropInsOf(main File) (paths []string, err error) {
	if main.DropIns == "" || disk.IsGone(main.DropIns) {
		return nil, nil
	}
	entries, err := os.ReadDir(main.DropIns)
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && strings.EqualFold(filepath.Ext(name), ".toml") {
			paths = append(paths, filepath.Join(main.DropIns, name))
		}
	}
	if len(paths) > maxDropIns {
		return nil, fmt.Errorf("it has %d files, and the limit is %d", len(paths), maxDropIns)
	}
	return paths, err
}

func withoutPath(err error) error {
	if onPath := (*fs.PathError)(nil); errors.As(err, &onPath) {
		return onPath.Err
	}
	return err
}

// compile returns the file's good version, which with a fault is an earlier one or nil. later are the layer's files after it.
func (p *Policy) compile(store state.Folder, file source, later []source, basis string) (*compiled, *Fault) {
	cached := file.cached
	if file.readErr == nil && cached != nil && cached.digest == file.digest && cached.basis == basis {
		if cached.stamp != file.stamp && file.stamp != "" {
			cached.stamp = file.stamp
			_ = cached.write(store, file.Path) // without it the guard is only slower
		}
		return cached, nil
	}
	data, err := disk.ReadFile(file.Path, maxPolicySize)
	if err != nil {
		return cached, &Fault{File: file.Path, Message: "cannot be read: " + withoutPath(err).Error(), Untrusted: file.Scope == Project}
	}
	parsed, fault := parse(data, file.Scope, p)
	if fault != nil && len(later) > 0 {
		parsed, fault = parse(data, file.Scope, p.with(p.drafts(later)...))
	}
	if fault != nil {
		fault.File, fault.Untrusted = file.Path, file.Scope == Project && !fault.Upgrade
		return cached, fault
	}
	fresh := &compiled{layer: *parsed, digest: digestOf(data), basis: basis} // the file may have changed since it was hashed
	// Without it the guard is only slower, and the log reports the folder.
	_ = fresh.write(store, file.Path)
	return fresh, nil
}

// drafts reads files just for the rules, lists and environments that they declare, which any file of their layer may name.
func (p *Policy) drafts(files []source) []*loaded {
	drafted := &Policy{}
	for _, file := range files {
		data, _ := disk.ReadFile(file.Path, maxPolicySize) // each fault is reported when the file's own turn comes
		if draft, _ := parse(data, file.Scope, p); draft != nil {
			drafted.lay(&compiled{layer: *draft, file: file.Path}, file.Scope)
		}
	}
	return drafted.layers
}
