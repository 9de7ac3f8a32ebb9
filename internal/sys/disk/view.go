package disk

import (
	"crypto/sha256"
	"sync/atomic"
	"syscall"
)

const (
	// leastViewed is the size from which mapping a file is cheaper than copying it into fresh pages.
	leastViewed = 16 << 10
	// mostViews is enough for a hook. A view is never unmapped, so a process that lives longer goes on with copies.
	mostViews = 8
)

var views atomic.Int32

// View is ReadFile for a file of the guard's own, which only grows or is replaced whole. The bytes must not be changed.
func View(path string, limit int64) ([]byte, error) {
	f, err := openWithin(path, limit)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if f.size >= leastViewed && views.Load() < mostViews && views.Add(1) <= mostViews {
		if data, err := syscall.Mmap(f.fd, 0, int(f.size), syscall.PROT_READ, syscall.MAP_SHARED); err == nil {
			return data, nil
		}
	}
	return f.ReadRange(0, f.size)
}

// Digest returns the SHA-256 of a regular file of at most limit bytes, without holding all of it.
func Digest(path string, limit int64) ([]byte, error) {
	f, err := openWithin(path, limit)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	sum, buffer := sha256.New(), make([]byte, min(f.size, 8<<10))
	for at := int64(0); at < f.size; {
		n, err := uninterrupted(func() (int, error) { return syscall.Pread(f.fd, buffer, at) })
		if err != nil {
			return nil, f.fault("read", err)
		} else if n == 0 {
			break
		}
		sum.Write(buffer[:n])
		at += int64(n)
	}
	return sum.Sum(nil), nil
}
