package scan

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"agent-guard/internal/sys/git"
)

// maxWorkers bounds memory on a large machine: each worker holds a window.
const maxWorkers = 16

// A target is a file or folder by the name that it is shown by, and by its real, absolute one.
type target struct {
	shown, real string
	project     *project
}

type project struct {
	root     string
	baseline *Baseline
}

func (t target) child(name string) target {
	return target{filepath.Join(t.shown, name), filepath.Join(t.real, name), t.project}
}

// Paths scans files and folders in parallel. Within a folder it leaves out what git ignores, links and planted decoys;
// a path that is named is scanned regardless. A path that does not exist is an error before anything is read.
func (s *Scanner) Paths(paths []string) error {
	targets, err := s.targets(paths)
	if err != nil {
		return err
	}
	files := make(chan target, 256)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers) {
		workers.Go(func() {
			buffer := make([]byte, windowSize)
			for file := range files {
				if err := s.file(file, buffer); err != nil {
					s.fail(err)
				}
			}
		})
	}
	w := walker{Scanner: s, files: files, named: map[string]bool{}}
	for _, decoy := range s.Canaries.List() {
		w.decoys = append(w.decoys, decoy.Path)
	}
	targets = slices.DeleteFunc(targets, func(t target) bool {
		twice := w.named[t.real]
		w.named[t.real] = true
		return twice
	})
	for _, t := range targets {
		if info, err := os.Stat(t.real); err == nil && info.IsDir() {
			w.folder(t, nil, git.Find(git.Disk{}, t.real) != nil)
		} else {
			files <- t
		}
	}
	close(files)
	workers.Wait()
	return nil
}

func (s *Scanner) targets(paths []string) ([]target, error) {
	here, err := realPath(".")
	if err != nil {
		return nil, err
	}
	projects := map[string]*project{}
	var targets []target
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return nil, err
		}
		t := target{shown: filepath.Clean(path)}
		if t.real, err = realPath(path); err != nil {
			t.real = path // a pipe, as from <(command), leads nowhere
		}
		root := projectRoot(t.real, here)
		if projects[root] == nil {
			baseline, err := s.baselineAt(root)
			if err != nil {
				return nil, err
			}
			projects[root] = &project{root, baseline}
		}
		t.project = projects[root]
		targets = append(targets, t)
	}
	return targets, nil
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// projectRoot is the top of the work tree that holds path, or else fallback.
func projectRoot(path, fallback string) string {
	if repo := git.Find(git.Disk{}, path); repo != nil {
		return repo.Root
	}
	return fallback
}

func (s *Scanner) baselineAt(root string) (*Baseline, error) {
	if s.Baseline != nil {
		return s.Baseline, nil
	}
	return ProjectBaseline(root)
}

func (s *Scanner) file(t target, buffer []byte) error {
	// Without O_NONBLOCK, opening a FIFO that has no writer would wait for ever.
	f, err := os.OpenFile(t.shown, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	var content io.Reader = f
	switch {
	case info.Mode().IsRegular():
	case info.Mode().Type() != fs.ModeNamedPipe:
		s.skip(Special)
		return nil
	case !strings.HasPrefix(t.shown, "/dev/") && !strings.HasPrefix(t.shown, "/proc/"): // those of <(…) have had their writer
		pipe := bufio.NewReader(f)
		if _, err := pipe.Peek(1); err != nil {
			return fmt.Errorf("%s is a pipe that gave nothing; start its writer first, or send the text to standard input", t.shown)
		}
		content = pipe
	}
	key, err := filepath.Rel(t.project.root, t.real)
	if err != nil {
		key = t.shown
	}
	return s.read(source{path: t.shown, key: key, baseline: t.project.baseline}, content, buffer)
}

type walker struct {
	*Scanner
	files  chan<- target
	named  map[string]bool // real paths that have a turn of their own
	decoys []string
}

// folder walks dir. ignored is nil until git has been asked, which is where a work tree or a .gitignore is first met.
func (w *walker) folder(dir target, ignored map[string]bool, inRepo bool) {
	entries, err := os.ReadDir(dir.shown)
	if err != nil {
		w.fail(err) // the entries before the error are still there to scan
	}
	holds := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	inRepo = inRepo || holds(".git")
	if inRepo || ignored == nil && holds(".gitignore") {
		ignored = w.ignored(dir, git.Find(git.Disk{}, dir.real))
	}
	for _, entry := range entries {
		switch child := dir.child(entry.Name()); {
		case entry.Name() == ".git" || w.named[child.real]:
		case slices.Contains(w.decoys, child.real):
			w.skip(Planted)
		case ignored[child.real]:
			w.skip(Ignored)
		case entry.IsDir():
			w.folder(child, ignored, false)
		case entry.Type() == fs.ModeSymlink:
			w.skip(Link)
		case !entry.Type().IsRegular():
			w.skip(Special)
		default:
			w.files <- child
		}
	}
}
