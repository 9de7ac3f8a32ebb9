package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"unsafe"
)

// ReadFile returns the content of a regular file of at most limit bytes.
func ReadFile(path string, limit int64) ([]byte, error) {
	f, err := openWithin(path, limit)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.ReadRange(0, f.size)
}

func openWithin(path string, limit int64) (*File, error) {
	f, err := Open(path)
	if err == nil && f.size > limit {
		f.Close()
		return nil, f.fault("read", fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, limit))
	}
	return f, err
}

// IsAbsent reports whether err says that there is no such file.
func IsAbsent(err error) bool {
	return IsMissing(err) || errors.Is(err, syscall.ENOTDIR)
}

// IsMissing is IsAbsent, but false where a file stands in a folder's place.
func IsMissing(err error) bool { return isErrno(err, syscall.ENOENT) || errors.Is(err, fs.ErrNotExist) }

// isErrno is a quick way to the usual answer. In a new process, the first errors.Is that fails costs several page faults.
func isErrno(err error, errno syscall.Errno) bool {
	if onPath, ok := err.(*fs.PathError); ok { //nolint:errorlint // see above
		err = onPath.Err
	}
	return err == errno //nolint:errorlint // see above
}

// Replace gives path new content in one step, so that an interruption leaves the old file whole.
// It writes through a symlink and keeps an existing file's mode. Missing folders are as private as mode.
func Replace(path string, data []byte, mode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return &fs.PathError{Op: "write", Path: path, Err: ErrNotRegular}
		}
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700|mode|mode&0o044>>2); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // the first error is the one to report
	}
	return err
}

// WriteFile gives a private file new content in place. Unlike Replace, it needs no room for a draft and waits for no disk.
func WriteFile(path string, data []byte) error {
	f, err := open(path, syscall.O_WRONLY|syscall.O_CREAT|syscall.O_TRUNC)
	if err != nil {
		return err
	}
	defer f.Close()
	return f.Append(data)
}

// AsString turns bytes that will never be changed again into a string without copying them.
// In a new process, each page of a copy costs a page fault.
func AsString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// IsLink reports whether path is a symlink. One that leads nowhere is a fault, where a missing file may be none.
func IsLink(path string) bool {
	var stat syscall.Stat_t
	return syscall.Lstat(path, &stat) == nil && stat.Mode&syscall.S_IFMT == syscall.S_IFLNK
}

// ReadAll reads a stream of at most limit bytes. Of a longer one it returns the start, with ErrTooLarge.
func ReadAll(stream io.Reader, limit int) ([]byte, error) {
	// Memory that is reserved but not touched costs nothing, so few large steps are cheaper than many small ones.
	data := make([]byte, 0, 4<<10)
	for {
		n, err := stream.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		switch {
		case len(data) > limit:
			return data[:min(len(data), 64<<10)], ErrTooLarge
		case errors.Is(err, io.EOF):
			return data, nil
		case err != nil:
			return data, err
		case len(data) == cap(data) && len(data) < 1<<20:
			data = append(make([]byte, 0, min(64*len(data), limit+1)), data...)
		case len(data) == cap(data):
			data = append(make([]byte, 0, limit+1), data...)
		}
	}
}
