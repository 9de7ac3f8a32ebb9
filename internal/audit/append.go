package audit

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/jsontree"
)

// An appender holds the log's lock. Its steps are ordered so that being killed between any two leaves a log that verifies.
type appender struct {
	store         state.Folder
	log, headFile *disk.File
	head          head
	// headLost means that there were entries and no head.
	headLost bool
	// torn means that the file ends in the middle of a line.
	torn bool
}

// Append adds an entry to the log in a state folder.
func Append(store state.Folder, entry Entry) error {
	line := entry.fields()
	a := appender{store: store}
	var headErr error
	if a.headFile, headErr = store.Lock(state.LogHead); headErr == nil {
		defer a.headFile.Close()
	} else if errors.Is(headErr, disk.ErrLockStuck) {
		return headErr
	}
	if err := a.openLog(); err != nil {
		return err
	}
	defer a.closeLog()
	if err := a.findEnd(); err != nil {
		return err
	}
	if headErr != nil { // the entry is still worth having
		if err := a.write(line); err != nil {
			return err
		}
		return headErr
	}
	if err := a.tidy(entry, len(line.Bytes())); err != nil {
		return err
	}
	if err := a.write(line); err != nil {
		return err
	}
	return a.saveHead()
}

func (a *appender) openLog() (err error) {
	a.log, err = a.store.Lock(state.Log)
	return err
}

func (a *appender) closeLog() {
	if a.log != nil {
		a.log.Close()
		a.log = nil
	}
}

func (a *appender) saveHead() error { return a.headFile.Overwrite(a.head.bytes()) }

// findEnd leaves in head.last the hash that the next entry chains to.
func (a *appender) findEnd() error {
	const endLength = int64(len(hashKey) + hashLength + len(lineEnd))
	tail, err := a.log.ReadRange(max(0, a.log.Size()-endLength), endLength)
	if err != nil {
		return err
	}
	a.torn = len(tail) > 0 && !bytes.HasSuffix(tail, []byte{'\n'})
	var found bool
	if a.headFile != nil {
		if a.head, found = readHead(a.headFile); !found {
			if err := checkHeadVersion(a.headFile, a.store); err != nil {
				return err
			}
		}
	}
	if !found {
		return a.newHead()
	}
	if string(tail) == hashKey+a.head.last+lineEnd {
		return nil
	}
	// Either a writer was killed before it moved the head, or the end was cut off. After a cut, chaining to the
	// head keeps the gap in the chain for good.
	var newest string
	for record, err := range recordsBackward(a.log) {
		if err != nil || record.Hash == a.head.last && newest == "" {
			return err
		}
		if newest == "" {
			newest = record.Hash
		}
		if record.Prev == a.head.last {
			a.head.last = newest
			break
		}
	}
	return nil
}

// newHead goes on from the newest entry, if there is one.
func (a *appender) newHead() error {
	a.head = head{last: noHash, start: noHash}
	newest, found := lastRecord(a.log)
	rotated := rotatedNumbers(a.store)
	for i := len(rotated) - 1; i >= 0 && !found; i-- {
		newest, found = lastRecordOf(a.store.Path(state.RotatedLog(rotated[i])))
	}
	if found {
		a.head.last, a.headLost = newest.Hash, true
	}
	if a.headLost || a.headFile == nil {
		return nil // the entry that tells of the loss comes first
	}
	return a.saveHead()
}

func (a *appender) write(line *jsontree.Writer) error {
	if a.headLost {
		line.Raw("head_lost", []byte("true"))
	}
	line.String("prev", a.head.last)
	open := line.Bytes()
	open = open[:len(open)-1]
	sum := sha256.Sum256(open)
	a.head.last = hex.EncodeToString(sum[:])
	whole := append(append(append(open, hashKey...), a.head.last...), lineEnd...)
	if a.torn {
		whole = append([]byte{'\n'}, whole...)
	}
	return a.log.Append(whole)
}

// Writable returns the error that Append would, as far as that can be told without writing.
func Writable(store state.Folder) error {
	if err := writable(store.Path(state.Log)); err != nil {
		return err
	}
	return writable(store.Path(state.LogHead))
}

func writable(file string) error {
	const mayWrite = 2
	for name := file; ; name = filepath.Dir(name) {
		info, err := os.Stat(name)
		switch {
		case errors.Is(err, fs.ErrNotExist) && name != filepath.Dir(name):
			continue
		case err != nil:
			return err
		case name == file && !info.Mode().IsRegular():
			err = disk.ErrNotRegular
		default:
			err = syscall.Access(name, mayWrite)
		}
		if err != nil {
			return &fs.PathError{Op: "open", Path: name, Err: err}
		}
		return nil
	}
}
