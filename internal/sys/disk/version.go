package disk

import (
	"bytes"
	"errors"
	"fmt"
)

// ErrNewer means that a stored file is in a format that this release does not know. Such a file is neither believed nor replaced.
var ErrNewer = errors.New("was written by a newer agent-guard; upgrade this one")

// Newer is ErrNewer for one file.
func Newer(path string) error { return fmt.Errorf("%s %w", path, ErrNewer) }

// CheckVersion returns ErrNewer if a line of JSON is of a version above known. Every release writes "v" first.
func CheckVersion(path string, lines []byte, known int) error {
	for line := range bytes.Lines(lines) {
		digits, versioned := bytes.CutPrefix(line, []byte(`{"v":`))
		for version := 0; versioned && len(digits) > 0 && '0' <= digits[0] && digits[0] <= '9'; digits = digits[1:] {
			version = 10*version + int(digits[0]-'0')
			if version > known {
				return Newer(path)
			}
		}
	}
	return nil
}

// ReadVersioned is ReadFile for JSON or JSON Lines that the guard has stored. Of a newer file it returns nothing.
func ReadVersioned(path string, limit int64, known int) ([]byte, error) {
	data, err := ReadFile(path, limit)
	if err == nil {
		err = CheckVersion(path, data, known)
	}
	if err != nil {
		return nil, err
	}
	return data, nil
}
