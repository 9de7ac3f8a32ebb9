package places

import (
	"os"
	"os/exec"
	"path/filepath"
)

// Binary returns the absolute path by which this program was started, with its links as they are.
// If that does not lead to this program, it is the path that the system reports.
func Binary() (string, error) {
	running, err := os.Executable()
	if err != nil || len(os.Args) == 0 || os.Args[0] == running {
		return running, err
	}
	started, err := exec.LookPath(os.Args[0])
	if err == nil {
		started, err = filepath.Abs(started)
	}
	if err == nil && SameFile(started, running) {
		return started, nil
	}
	return running, nil
}

// SameFile reports whether two paths lead to one file.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
