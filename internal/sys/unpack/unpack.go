// Package unpack reads archives and compressed files as streams, and writes nothing.
package unpack

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"
)

// The limits on all that one Budget reads. Timeout is well inside the hook's own deadline.
const (
	MaxBytes = 256 << 20
	Timeout  = 2 * time.Second
	maxDepth = 6
)

// ErrTooMuch means that the Budget is spent.
var ErrTooMuch = errors.New("too much to read")

// Limits spells what ErrTooMuch has passed.
func Limits() string {
	return fmt.Sprintf("more than %d bytes, or %s, of files and archives", MaxBytes, Timeout)
}

// A Budget bounds the work on all the files of one call, so that an archive which unpacks without end does no harm.
type Budget struct {
	used  int64
	start time.Time
}

// Charge counts bytes.
func (b *Budget) Charge(size int64) error {
	if b.start.IsZero() {
		b.start = time.Now()
	}
	b.used += size
	if b.used > MaxBytes || time.Since(b.start) > Timeout {
		return ErrTooMuch
	}
	return nil
}

type metered struct {
	from   io.Reader
	budget *Budget
}

// Read ends quietly where the stream is damaged: no other program would get further.
func (m metered) Read(into []byte) (int, error) {
	n, err := m.from.Read(into)
	if spent := m.budget.Charge(int64(n)); spent != nil {
		return n, spent
	}
	if err != nil {
		err = io.EOF
	}
	return n, err
}

// headSize reaches the mark of a tar archive.
const headSize = 262

type format string

const (
	plain   format = ""
	zipped  format = "zip"
	tarred  format = "tar"
	gzipped format = "gzip"
	bzipped format = "bzip2"
)

func formatOf(head []byte) format {
	for _, known := range []struct {
		at   int
		mark string
		format
	}{
		{0, "PK\x03\x04", zipped}, {0, "\x1f\x8b\x08", gzipped}, {4, "1AY&SY", bzipped}, {257, "ustar", tarred},
		{0, "\xfd7zXZ\x00", "xz"}, {0, "\x28\xb5\x2f\xfd", "Zstandard"}, {0, "7z\xbc\xaf\x27\x1c", "7z"},
		{0, "Rar!\x1a\x07", "RAR"}, {0, "\x04\x22\x4d\x18", "LZ4"},
	} {
		if len(head) > known.at && bytes.HasPrefix(head[known.at:], []byte(known.mark)) {
			return known.format
		}
	}
	return plain
}

// HasArchiveName reports whether a file is named like one that only makes sense whole.
func HasArchiveName(name string) bool {
	endings := []string{
		".zip", ".jar", ".war", ".aar", ".apk", ".ipa", ".whl", ".egg", ".nupkg", ".vsix", ".docx", ".xlsx", ".pptx",
		".odt", ".ods", ".tar", ".gz", ".tgz", ".bz2", ".tbz2", ".xz", ".txz", ".zst", ".7z", ".rar", ".lz4",
	}
	return slices.Contains(endings, strings.ToLower(path.Ext(name)))
}

func sealed(name string, kind format) error {
	return fmt.Errorf("%s, in %s, cannot be opened", name, kind)
}

// decompressed returns nil for what is not compressed in a way that is known.
func (b *Budget) decompressed(kind format, stream io.Reader) io.Reader {
	switch kind {
	case gzipped:
		if inner, err := gzip.NewReader(stream); err == nil {
			return metered{inner, b}
		}
		return strings.NewReader("")
	case bzipped:
		return metered{bzip2.NewReader(stream), b}
	default:
		return nil
	}
}

// InMemory makes a file of a text.
func InMemory(text string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))
}

// A Visitor is given each plain file. A member is named by its archive, a slash and its own name.
type Visitor func(name string, content io.Reader) error

// Walk visits a file, or else all that is packed in it, at any depth. It goes on past what is sealed, and leaves
// out the members that are other projects' code, which is full of sample keys.
func (b *Budget) Walk(name string, file *io.SectionReader, visit Visitor) error {
	if err := b.Charge(file.Size()); err != nil {
		return err
	}
	w := walk{Budget: b, visit: func(member string, content io.Reader) error {
		if inside := member[len(name):]; strings.Contains(inside, "/node_modules/") || strings.Contains(inside, "/site-packages/") {
			return nil
		}
		return visit(member, content)
	}}
	if err := w.open(name, file, 0); err != nil {
		return err
	}
	if err := b.Charge(0); err != nil { // it may have passed for the end of a damaged stream
		return err
	}
	return w.sealed
}

type walk struct {
	*Budget
	visit  Visitor
	sealed error
}

func (w *walk) open(name string, content io.Reader, depth int) error {
	stream := bufio.NewReaderSize(content, 512)
	head, _ := stream.Peek(headSize) // a short file has a short head
	kind := formatOf(head)
	if kind == plain {
		return w.visit(name, stream)
	}
	switch inner := w.decompressed(kind, bufio.NewReader(stream)); {
	case depth == maxDepth:
		w.sealed = sealed(name, "too many layers")
	case inner != nil:
		return w.open(name, inner, depth+1)
	case kind == tarred:
		return w.tar(name, stream, depth)
	case kind == zipped:
		file, seekable := content.(*io.SectionReader)
		if !seekable {
			data, err := io.ReadAll(io.LimitReader(stream, MaxBytes/4))
			if err != nil || len(data) == MaxBytes/4 {
				return ErrTooMuch
			}
			file = io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
		}
		return w.zip(name, file, depth)
	default:
		w.sealed = sealed(name, kind)
	}
	return nil
}

// memberCost stands for the time that even an empty member takes.
const memberCost = 512

func (w *walk) tar(name string, stream io.Reader, depth int) error {
	for members := tar.NewReader(stream); ; {
		header, _ := members.Next()
		if header == nil {
			return nil
		}
		// A sparse member is larger than its archive.
		err := errors.Join(w.open(name+"/"+header.Name, metered{members, &Budget{start: w.start}}, depth+1), w.Charge(memberCost))
		if err != nil {
			return err
		}
	}
}

func (w *walk) zip(name string, file *io.SectionReader, depth int) error {
	archive, _ := zip.NewReader(file, file.Size()) // names that lead out of the folder are an error, and do not matter here
	if archive == nil {
		return w.visit(name, io.NewSectionReader(file, 0, file.Size()))
	}
	for _, member := range archive.File {
		content, err := member.Open()
		if err != nil || member.Flags&1 != 0 {
			w.sealed = sealed(name, "an encrypted or unusual zip")
			continue
		}
		if err := errors.Join(w.open(name+"/"+member.Name, metered{content, w.Budget}, depth+1), w.Charge(memberCost),
			content.Close()); err != nil {
			return err
		}
	}
	return nil
}

// Names visits the names of an archive's own members, until visit returns false.
func (b *Budget) Names(name string, file *io.SectionReader, visit func(member string) bool) error {
	head := make([]byte, headSize)
	n, _ := file.ReadAt(head, 0) // a short file has a short head
	kind := formatOf(head[:n])
	stream := b.decompressed(kind, bufio.NewReader(file))
	switch {
	case stream != nil:
	case kind == plain || kind == zipped: // an archive that unpacks itself starts with a program
		if archive, _ := zip.NewReader(file, file.Size()); archive != nil {
			for _, member := range archive.File {
				if !visit(member.Name) {
					break
				}
			}
			return nil
		}
		fallthrough
	case kind == tarred:
		stream = file
	default:
		return sealed(name, kind)
	}
	for members := tar.NewReader(stream); ; {
		if header, _ := members.Next(); header == nil || !visit(header.Name) {
			return b.Charge(0)
		}
	}
}
