// Package disk is careful file access for a process that lives a millisecond: it never blocks on a FIFO or a
// device, and it goes to the system directly because os.File would first set up the runtime's poller.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// LockWait is how long a lock that another process holds is waited for.
const LockWait = 2 * time.Second

// Why a file was refused.
var (
	ErrNotRegular = errors.New("not a regular file")
	ErrTooLarge   = errors.New("too large")
	ErrLockStuck  = errors.New("another process holds its lock")
)

// A File is an open regular file.
type File struct {
	fd   int
	path string
	size int64
	// shared means that others have some permission on it.
	shared bool
	// dropsWrites means that each change succeeds, and has no effect.
	dropsWrites bool
}

// Open opens a file for reading.
func Open(path string) (*File, error) { return open(path, syscall.O_RDONLY) }

// OpenLocked opens a private file for reading and appending, making it and its folder if need be,
// and holds an exclusive lock on it until Close.
func OpenLocked(path string) (*File, error) {
	const flags = syscall.O_RDWR | syscall.O_APPEND | syscall.O_CREAT
	f, err := open(path, flags)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			f, err = open(path, flags)
		}
	}
	if err != nil {
		return nil, err
	}
	if err = f.lock(); err == nil {
		err = f.measure() // it may have grown during the wait
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	if f.shared { // a copy or a restore may have opened it up; if it is not ours to mend, it can still be used
		_ = errors.Join(syscall.Fchmod(f.fd, 0o600), syscall.Chmod(filepath.Dir(path), 0o700))
	}
	return f, nil
}

// DroppingWrites turns a file that is open for reading into one that ignores changes. Nil gives an empty one.
func DroppingWrites(f *File) *File {
	if f == nil {
		f = &File{fd: -1}
	}
	f.dropsWrites = true
	return f
}

func open(path string, flags int) (*File, error) {
	fd, err := uninterrupted(func() (int, error) {
		return syscall.Open(path, flags|syscall.O_CLOEXEC|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0o600)
	})
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	f := &File{fd: fd, path: path}
	if err := f.measure(); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *File) measure() error {
	var stat syscall.Stat_t
	if err := syscall.Fstat(f.fd, &stat); err != nil {
		return f.fault("stat", err)
	}
	if stat.Mode&syscall.S_IFMT != syscall.S_IFREG {
		return f.fault("open", ErrNotRegular)
	}
	f.size, f.shared = stat.Size, stat.Mode&0o077 != 0
	return nil
}

func (f *File) lock() error {
	var waited time.Duration
	for pause := 100 * time.Microsecond; waited < LockWait; pause = min(2*pause, 4*time.Millisecond) {
		err := syscall.Flock(f.fd, syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return nil
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) && !errors.Is(err, syscall.EINTR) {
			return f.fault("lock", err)
		}
		start := time.Now()
		time.Sleep(pause)
		waited += time.Since(start)
	}
	return f.fault("lock", ErrLockStuck)
}

// Size is the file's length.
func (f *File) Size() int64 { return f.size }

// ReadRange returns up to length bytes from offset.
func (f *File) ReadRange(offset, length int64) ([]byte, error) {
	data := make([]byte, max(0, min(length, f.size-offset)))
	for done := 0; done < len(data); {
		n, err := uninterrupted(func() (int, error) { return syscall.Pread(f.fd, data[done:], offset+int64(done)) })
		if err != nil {
			return nil, f.fault("read", err)
		}
		if n == 0 {
			return data[:done], nil
		}
		done += n
	}
	return data, nil
}

// Append adds data to the end of a locked file, whole or not at all.
func (f *File) Append(data []byte) error {
	if f.dropsWrites {
		return nil
	}
	for rest := data; len(rest) > 0; {
		n, err := uninterrupted(func() (int, error) { return syscall.Write(f.fd, rest) })
		if err != nil {
			_ = syscall.Ftruncate(f.fd, f.size) // if this fails too, readers skip the torn line
			return f.fault("write", err)
		}
		rest = rest[n:]
	}
	f.size += int64(len(data))
	return nil
}

// AppendLines is Append for lines, which it keeps apart from one that a crash tore.
func (f *File) AppendLines(lines []byte) error {
	last, err := f.ReadRange(max(f.size-1, 0), 1)
	if err != nil {
		return err
	}
	if len(last) == 1 && last[0] != '\n' {
		lines = append([]byte{'\n'}, lines...)
	}
	return f.Append(lines)
}

// Spoil leaves a file that lacks something visibly damaged: with a zero at its end, or else empty. Neither takes space.
func (f *File) Spoil() {
	if syscall.Ftruncate(f.fd, f.size+1) != nil {
		_ = syscall.Ftruncate(f.fd, 0) // nothing more can be done
	}
}

// Close releases the file and its lock.
func (f *File) Close() { _ = syscall.Close(f.fd) }

func (f *File) fault(op string, err error) error {
	return &fs.PathError{Op: op, Path: f.path, Err: err}
}

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !isErrno(err, syscall.EINTR) {
			return n, err
		}
	}
}
