// Package transcript reads the files in which Claude Code keeps its sessions, and gives back the payloads that a hook
// would have been sent. The format is not documented, so what is not understood is passed over and counted.
package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-guard/internal/host"
)

const (
	ending      = ".jsonl"
	agentPrefix = "agent-"
	agentFolder = "subagents"
)

// A session is a main thread's file with those of its subagents. Either may be missing.
type session struct {
	// Main is where the main thread's file is, or would be.
	Main     string
	Modified time.Time
	files    []string
}

// Find lists the sessions in files and beneath folders, the one that was written longest ago first.
// A main thread's file brings its subagents along.
func Find(paths []string) ([]host.PastSession, error) {
	sessions := map[string]*session{}
	for _, path := range paths {
		root, err := filepath.Abs(path)
		if err == nil {
			root, err = filepath.EvalSymlinks(root)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("cannot read transcripts: %s does not exist", path)
		} else if err == nil {
			err = collect(sessions, root)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read transcripts: %w", err)
		}
	}
	var found []host.PastSession
	for _, s := range sessions {
		found = append(found, host.PastSession{Path: s.Main, Modified: s.Modified, Read: s.read})
	}
	slices.SortFunc(found, func(a, b host.PastSession) int {
		return cmp.Or(a.Modified.Compare(b.Modified), strings.Compare(a.Path, b.Path))
	})
	return found, nil
}

func collect(sessions map[string]*session, root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path != root && !strings.HasSuffix(path, ending) {
			return err
		}
		info, err := os.Stat(path)
		if err == nil && !info.Mode().IsRegular() {
			err = fmt.Errorf("%s is not a regular file", path)
		}
		main := mainOf(path)
		if err != nil || main == "" {
			return err
		}
		s := cmp.Or(sessions[main], &session{Main: main})
		sessions[main] = s
		if info.ModTime().After(s.Modified) {
			s.Modified = info.ModTime()
		}
		if !slices.Contains(s.files, path) {
			s.files = append(s.files, path)
		}
		agents := filepath.Join(strings.TrimSuffix(path, ending), agentFolder)
		if _, err := os.Stat(agents); err == nil && path == root {
			return collect(sessions, agents)
		}
		return nil
	})
}

// mainOf is the main thread's file of a file's session. It is empty for the other records that lie among subagents' files.
func mainOf(path string) string {
	isAgent := strings.HasPrefix(filepath.Base(path), agentPrefix)
	at := strings.LastIndex(path, "/"+agentFolder+"/")
	switch {
	case at >= 0 && isAgent:
		return path[:at] + ending
	case at >= 0:
		return ""
	case isAgent: // earlier releases kept it beside the main thread's
		for _, line := range linesOf(path) {
			if session := line.Get("sessionId").Text; session != "" {
				return filepath.Join(filepath.Dir(path), filepath.Base(session)+ending)
			}
		}
	}
	return path
}
