package disk

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// Lock holds an exclusive lock, until Close, on a file that was opened for reading.
func (f *File) Lock() error {
	if err := f.lock(); err != nil {
		return err
	}
	return f.measure()
}

// ReadAt is that of [io.ReaderAt].
func (f *File) ReadAt(data []byte, offset int64) (done int, err error) {
	for done < len(data) {
		n, err := uninterrupted(func() (int, error) { return syscall.Pread(f.fd, data[done:], offset+int64(done)) })
		if err != nil {
			return done, f.fault("read", err)
		}
		if n == 0 {
			return done, io.EOF
		}
		done += n
	}
	return done, nil
}

// Overwrite gives a locked file new content in place, after which it cannot be appended to.
// Up to a disk sector is written whole, even if the process is killed.
func (f *File) Overwrite(data []byte) error {
	if f.dropsWrites {
		return nil
	}
	if err := stopAppending(f.fd); err != nil {
		return f.fault("write", err)
	}
	n, err := uninterrupted(func() (int, error) { return syscall.Pwrite(f.fd, data, 0) })
	switch {
	case err == nil && n < len(data):
		err = io.ErrShortWrite
	case err == nil && f.size > int64(n):
		err = syscall.Ftruncate(f.fd, int64(n))
	}
	if err != nil {
		return f.fault("write", err)
	}
	f.size = int64(n)
	return nil
}

// stopAppending is needed because Linux ignores a write's offset on a file that was opened to append.
func stopAppending(fd int) error {
	_, err := unix.FcntlInt(uintptr(fd), unix.F_SETFL, unix.O_NONBLOCK)
	return err
}
