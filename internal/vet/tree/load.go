package tree

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"agent-guard/internal/sys/disk"
)

const (
	// MaxFile is the size past which a file is hashed, but only its start is kept.
	MaxFile = 4 << 20
	maxKept = 512 << 20
	// startSize is enough to tell a file's format.
	startSize = 1 << 10
)

// Load reads and hashes every file.
func (t *Tree) Load(ctx context.Context) error {
	var kept int64
	for _, f := range t.Files {
		if f.Size <= MaxFile {
			kept += f.Size
		} else {
			kept += startSize
		}
	}
	if kept > maxKept {
		return fmt.Errorf("%s holds more than %d MiB; vet its parts", t.Root, maxKept>>20)
	}
	for _, f := range t.Files {
		if f.Kind != Regular {
			continue
		}
		if err := f.load(ctx, filepath.Join(t.Dir, f.Name)); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) load(ctx context.Context, name string) error {
	file, err := disk.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	sum := sha256.New()
	f.Whole = file.Size() <= MaxFile
	for at := int64(0); at < file.Size() && ctx.Err() == nil; at += MaxFile {
		data, err := file.ReadRange(at, min(MaxFile, file.Size()-at))
		if err != nil {
			return err
		}
		sum.Write(data)
		if f.Whole {
			f.Content = disk.AsString(data)
		} else if at == 0 {
			f.Content = string(data[:min(startSize, len(data))])
		}
	}
	f.digest = hex.EncodeToString(sum.Sum(nil))
	return ctx.Err()
}

// Hash identifies the names and contents of a loaded tree, wherever it lies. A single file's is its plain SHA-256.
func (t *Tree) Hash() string {
	if t.IsFile() {
		return t.Files[0].digest
	}
	return t.HashOf(".")
}

// HashOf is the Hash that a file or folder in the tree would have on its own.
func (t *Tree) HashOf(part string) string {
	sum := sha256.New()
	fmt.Fprint(sum, "agent-guard tree 1\x00")
	for _, f := range t.Files {
		if f.Name == part {
			return f.digest
		}
		if name, inside := strings.CutPrefix(f.Name, part+"/"); (inside || part == ".") && !f.IsByproduct() {
			fmt.Fprintf(sum, "%d\x00%s\x00%s%s\x00", f.Kind, name, f.digest, f.Target)
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// IsByproduct reports whether merely using or browsing a folder leaves this file behind. Those are not hashed.
func (f *File) IsByproduct() bool {
	// After the magic number come the flags. Python writes 0 by itself, and then checks the source's time and size.
	if path.Base(path.Dir(f.Name)) == "__pycache__" && path.Ext(f.Name) == ".pyc" && len(f.Content) >= 8 {
		return f.Content[2:8] == "\r\n\x00\x00\x00\x00"
	}
	return path.Base(f.Name) == ".DS_Store" && strings.HasPrefix(f.Content, "\x00\x00\x00\x01Bud1")
}
