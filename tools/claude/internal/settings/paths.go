// Package settings reads and edits Claude Code's settings files: where they are, which hook entries are the
// guard's, how to add and remove those without touching another byte, and which edits switch the guard off.
package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// A Scope says whom a settings file applies to.
type Scope string

// The scopes.
const (
	User    Scope = "user"
	Project Scope = "project"
	Managed Scope = "managed"
)

const (
	configVariable = "CLAUDE_CONFIG_DIR"
	folderName     = ".claude"
	fileName       = "settings.json"
	managedName    = "managed-settings.json"
	managedLinux   = "/etc/claude-code"
	managedMac     = "/Library/Application Support/ClaudeCode"
)

// A Target is one settings file.
type Target struct {
	Scope Scope
	Path  string
	// Home is the user's home folder. The managed scope has none.
	Home string
}

// Locate finds a scope's file for someone who works in the folder dir.
func Locate(scope Scope, dir string, getenv func(string) string) (Target, error) {
	if scope == Managed {
		folder := managedLinux
		if runtime.GOOS == "darwin" {
			folder = managedMac
		}
		return Target{Scope: scope, Path: filepath.Join(folder, managedName)}, nil
	}
	home, config := getenv("HOME"), getenv(configVariable)
	if !filepath.IsAbs(home) {
		return Target{}, errors.New("HOME is not set to an absolute path, so Claude Code's settings cannot be found")
	}
	home = filepath.Clean(home)
	if config == "" {
		config = filepath.Join(home, folderName)
	}
	switch scope {
	case User:
		if !filepath.IsAbs(config) {
			return Target{}, fmt.Errorf("%s is %q, which names a different folder wherever Claude Code starts; make it absolute", configVariable, config)
		}
		return Target{Scope: scope, Path: filepath.Join(config, fileName), Home: home}, nil
	case Project:
		root := projectRoot(dir, home)
		if sameFile(root, home) || sameFile(filepath.Join(root, folderName), config) {
			return Target{}, fmt.Errorf("%s holds your user settings, not a project's; run this inside a project, or use --scope user", root)
		}
		return Target{Scope: scope, Path: filepath.Join(root, folderName, fileName), Home: home}, nil
	default:
		return Target{}, fmt.Errorf("there is no scope %q; choose one of: user, project, managed", scope)
	}
}

// projectRoot is the nearest folder with .git or .claude, or else dir. Home has both, and is no project.
func projectRoot(dir, home string) string {
	for folder := dir; folder != filepath.Dir(folder) && !sameFile(folder, home); folder = filepath.Dir(folder) {
		for _, mark := range []string{".git", folderName} {
			if _, err := os.Lstat(filepath.Join(folder, mark)); err == nil {
				return folder
			}
		}
	}
	return dir
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Files recognises settings files by their paths alone.
type Files struct{ home, config string }

// NewFiles knows the files of the user whose home folder and environment are given.
func NewFiles(home string, getenv func(string) string) Files {
	files := Files{home: filepath.Clean(home), config: filepath.Join(home, folderName)}
	if config := getenv(configVariable); config != "" {
		files.config = filepath.Clean(config)
	}
	return files
}

// Has reports whether an absolute path is a settings file of any scope or project.
// Case is ignored, as macOS ignores it.
func (f Files) Has(path string) bool {
	path = filepath.Clean(path)
	if !strings.EqualFold(filepath.Ext(path), ".json") {
		return false
	}
	folder, name := filepath.Dir(path), filepath.Base(path)
	switch {
	case equalsAny(name, fileName, "settings.local.json") && (equalsAny(filepath.Base(folder), folderName) || f.isConfig(folder)):
		return true
	case equalsAny(name, ".claude.json") && (equalsAny(folder, f.home) || f.isConfig(folder)):
		return true
	case equalsAny(filepath.Base(folder), "managed-settings.d"):
		return isManaged(filepath.Dir(folder))
	}
	return equalsAny(name, managedName) && isManaged(folder)
}

func (f Files) isConfig(folder string) bool {
	if filepath.IsAbs(f.config) {
		return equalsAny(folder, f.config)
	}
	return equalsAny(filepath.Base(folder), filepath.Base(f.config)) // relative to a folder that is not known here
}

// On macOS /etc is a link to /private/etc.
func isManaged(folder string) bool {
	return equalsAny(folder, managedLinux, "/private"+managedLinux, managedMac)
}

func equalsAny(text string, candidates ...string) bool {
	for _, candidate := range candidates {
		if strings.EqualFold(text, candidate) {
			return true
		}
	}
	return false
}
