package disk

import (
	"crypto/sha256"
	"encoding/binary"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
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

// Stamp names the present content of a large file without reading it. It is empty for a small one, and for one that has
// changed so lately that the next change could get the same time. No program can set the time of change that it holds.
func Stamp(path string) string {
	const coarsestClock = 2 * time.Second
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil || stat.Size < leastViewed || time.Since(time.Unix(stat.Ctim.Unix())) < coarsestClock {
		return ""
	}
	var stamp []byte
	for _, number := range []int64{int64(stat.Ino), stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()} {
		stamp = binary.AppendVarint(stamp, number)
	}
	return string(stamp)
}
