package git

import (
	"bufio"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// A Blob is a file as a commit has it.
type Blob struct {
	// Name starts at the top of the work tree.
	Name, ID string
	// Mode is one of git's three for a file.
	Mode string
}

// The modes.
const (
	PlainMode      = "100644"
	ExecutableMode = "100755"
	LinkMode       = "120000"
)

// HasID reports whether content is that of a blob.
func HasID(content *io.SectionReader, id string) bool {
	sum := sha1.New()
	if len(id) == 2*sha256.Size {
		sum = sha256.New()
	}
	_, _ = io.WriteString(sum, "blob "+strconv.FormatInt(content.Size(), 10)+"\x00") // a hash takes all
	_, err := io.CopyBuffer(sum, content, make([]byte, min(content.Size()+1, 64<<10)))
	return err == nil && hex.EncodeToString(sum.Sum(nil)) == id
}

// Tree lists the files of a commit: those with some names, or else all.
func (r *Repo) Tree(in Asker, commit string, names ...string) ([]Blob, error) {
	args := append([]string{"--literal-pathspecs", "ls-tree", "-r", "-z", "--full-tree", commit, "--"}, names...)
	listing, err := in.Git(r, MaxListing, args...)
	var blobs []Blob
	for entry := range strings.SplitSeq(listing, "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		if mode, id, isFile := strings.Cut(about, " blob "); isFile {
			blobs = append(blobs, Blob{Name: name, ID: id, Mode: mode})
		}
	}
	return blobs, err
}

// Differing lists the files that differ between two commits, as the second has them. One that it lacks has no ID.
// more is the rest of git diff-tree's arguments, whose pathspecs start at folder.
func (r *Repo) Differing(in Asker, folder, from, to string, more ...string) ([]Blob, error) {
	const modeField, idField = 1, 3
	args := append([]string{"-C", folder, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules", from, to}, more...)
	listing, err := in.Git(r, MaxListing, args...)
	var blobs []Blob
	for parts := strings.Split(listing, "\x00"); len(parts) > 2; parts = parts[2:] {
		fields := strings.Fields(parts[0])
		blob := Blob{Name: parts[1], ID: fields[idField], Mode: fields[modeField]}
		if strings.Trim(blob.ID, "0") == "" {
			blob.ID = ""
		}
		blobs = append(blobs, blob)
	}
	return blobs, err
}

// ReadBlobs hands over the content of each id in turn, or nil for one that git no longer has.
func (r *Repo) ReadBlobs(ctx context.Context, ids []string, use func(i int, content *io.LimitedReader)) error {
	ask := Command{Dir: r.Common, Args: []string{"cat-file", "--batch"}, Input: strings.Join(ids, "\n") + "\n"}
	objects := Repo{Dir: r.Dir, Common: r.Common} // the work tree may be gone
	_, err := objects.Stream(ctx, ask, func(out io.Reader) error {
		stream := bufio.NewReader(out)
		for i := range ids {
			header, err := stream.ReadString('\n')
			if err != nil {
				return err
			}
			content := &io.LimitedReader{R: stream}
			if _, err := fmt.Sscanf(header, "%s blob %d", new(string), &content.N); err != nil {
				use(i, nil)
				continue
			}
			use(i, content)
			if _, err := stream.Discard(int(content.N) + len("\n")); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

// A Conversion is what a checkout does to a blob.
type Conversion uint8

// The conversions.
const (
	Verbatim  Conversion = iota
	Converted            // git itself changes its line ends, encoding or $Id$
	Filtered             // a program such as Git LFS makes the file, and the guard starts none
)

// Conversions says of some files what a checkout does to them.
func (r *Repo) Conversions(names []string) (map[string]Conversion, error) {
	autoCRLF, _ := r.Output(maxFileSize, "config", "--type=bool", "core.autocrlf") // unset, or "input"
	listing, err := r.answer(MaxListing, Command{
		Dir: r.Root, Input: strings.Join(names, "\x00"),
		Args: strings.Fields("check-attr -z --stdin eol ident working-tree-encoding filter"),
	})
	found := map[string]Conversion{}
	for parts := strings.Split(listing, "\x00"); len(parts) > 3; parts = parts[3:] {
		name, attribute, value := parts[0], parts[1], parts[2]
		switch isSet := value != "unspecified" && value != "unset" && value != "lf"; {
		case isSet && attribute == "filter":
			found[name] = Filtered
		case isSet, autoCRLF == "true\n":
			found[name] = max(found[name], Converted)
		}
	}
	return found, err
}

// CheckedOut returns a blob as git converts it for the work tree.
func (r *Repo) CheckedOut(name, id string) (string, error) {
	return r.Output(MaxListing, "cat-file", "--filters", "--path="+name, id)
}
