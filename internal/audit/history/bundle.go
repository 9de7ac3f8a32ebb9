package history

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"agent-guard/internal/audit"
)

// A Part is one file of an incident bundle.
type Part struct {
	Name  string
	Write func(io.Writer) error
}

// WriteBundle makes a new, private folder with the parts and their checksums. If it fails, it leaves nothing.
func WriteBundle(folder string, parts []Part) (err error) {
	if err := os.Mkdir(folder, 0o700); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and a bundle is a new folder; choose another --output", folder)
	} else if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(folder) // the first error is the one to report
		}
	}()
	var sums strings.Builder
	for _, part := range parts {
		sum := sha256.New()
		if err := WriteFile(filepath.Join(folder, part.Name),
			func(w io.Writer) error { return part.Write(io.MultiWriter(w, sum)) }); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sum.Sum(nil), part.Name)
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), []byte(sums.String()), 0o600)
}

// WriteFile writes a private file, which has its name only once it is whole. It replaces nothing but a regular file.
func WriteFile(path string, write func(io.Writer) error) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file; leave out --output to print", path)
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	buffer := bufio.NewWriterSize(draft, 64<<10)
	if err = errors.Join(write(buffer), buffer.Flush(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // the first error is the one to report
	}
	return err
}

// WriteLines writes entries byte for byte, so that their hashes can be checked, and returns their number.
func WriteLines(w io.Writer, records iter.Seq2[audit.Record, error]) (int, error) {
	count := 0
	for r, err := range records {
		if err == nil {
			_, err = io.WriteString(w, r.Line+"\n")
		}
		if err != nil {
			return count, err
		}
		count++
	}
	return count, nil
}
