// Package hookfile reads and edits the JSON files in which coding agents keep their hooks: where the files are, which
// entries are the guard's, how to add and remove those without touching another byte, and why they might not run.
// A [Client] describes what differs between the agents.
package hookfile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"agent-guard/internal/text/jsontree"
)

// A Client describes one coding agent's settings.
type Client struct {
	// Name is the value of --host, and the client's program. Title is for people.
	Name, Title string

	// Folder is the settings folder's name in home. Variable moves it, or with VariableIsHome the home that holds it.
	Folder, Variable string
	VariableIsHome   bool
	// InConfigHome means that the user's folder is in ~/.config, has the client's name, and moves with that.
	InConfigHome bool
	// UserFile is relative to that folder, and ProjectFile to the project's root.
	UserFile, ProjectFile string
	// ManagedFile is absolute. ManagedMacFile takes its place on macOS, if it is set. A client may have neither.
	ManagedFile, ManagedMacFile string
	// ProjectSkills is the folder of a project's skills, unless that is "skills" in Folder.
	// ManagedSkills is relative to the managed file's folder, and empty if it is not known.
	ProjectSkills, ManagedSkills string
	// Agents is the folder, in Folder, of the files that declare subagents. It is empty if those are not known.
	Agents string
	// BuiltinAgents are the types that it has without a file, with spaces between them.
	BuiltinAgents string

	// ServersFile returns the file that lists the MCP servers of a user or a project, if the guard's can be among them.
	ServersFile func(Setup) string

	// Seed starts a file that install creates. It lets uninstall tell that file from a user's empty one.
	Seed                     string
	TakesComments, TakesMark bool
	// Script is set if the files are the guard's own plugin.
	Script Script
	// Flat means that an event lists hooks, and not groups of hooks.
	Flat bool
	// Versioned means that the client ignores a file without "version": 1.
	Versioned bool
	// Untested means that the adapter follows the client's documentation, and that no test runs the client.
	Untested bool
	// HasStatusBar means that the client shows what the command under "statusLine" prints.
	HasStatusBar bool
	// Hooks returns an entry for each event that the guard handles. The one before a call comes first.
	Hooks func(Launch, Setup) []Hook
	// Obstacles says why the client would not run entries that are as they should be.
	Obstacles func(Survey) []Problem
	// Checkup is what doctor needs besides.
	Checkup func() Checkup

	// Owns reports whether a clean absolute path is a hook file, settings file or trust record, of any scope or project.
	// It ignores case and does not touch the disk.
	Owns func(path string, env Env) bool
	// Unhooks reports whether changing such a file's content switches the guard off or weakens it. An absent file is empty.
	Unhooks func(before, after string) bool
	// Keys says which changes of such a file loosen nothing.
	Keys Keys
	// Digest is set for a client that tells of changes to its settings, and lets the guard refuse them.
	Digest func(text string) Digest
}

// Env is a user's environment.
type Env struct {
	Home   string
	Getenv func(string) string
}

// A Scope says whom a settings file applies to.
type Scope string

// The scopes.
const (
	User    Scope = "user"
	Project Scope = "project"
	Managed Scope = "managed"
)

// A Setup says which of a client's files the guard is wired into, and how.
type Setup struct {
	Env
	Scope Scope
	// Dir is the working directory, from which the project is found.
	Dir string
	// Binary is the guard's absolute path. A project's file does not name it, but finds each teammate's own.
	Binary string
	// Require makes a project's file block tool calls for a teammate who lacks the binary.
	Require bool
	// StatusLine is what install does about the guard's line in the client's status bar.
	StatusLine LineChoice
	// Started is the folder in which a running client was started, if the question is about one.
	Started string
	// Hurried forbids starting the client to learn its version. Only the finding of stale entries depends on that.
	Hurried bool
}

// A Target is one settings file.
type Target struct {
	Scope Scope
	Path  string
}

// Config is the user's settings folder. It is relative if the variable that moves it is.
func (c Client) Config(env Env) string {
	moved := env.Getenv(c.Variable)
	switch {
	case c.InConfigHome:
		return filepath.Join(cmp.Or(moved, filepath.Join(env.Home, ".config")), c.Name)
	case moved == "":
		return filepath.Join(env.Home, c.Folder)
	case c.VariableIsHome:
		return filepath.Join(moved, c.Folder)
	}
	return filepath.Clean(moved)
}

// IsConfig reports whether a folder is the user's settings folder, or has the name that one has in a home or project.
func (c Client) IsConfig(folder string, env Env) bool {
	config := c.Config(env)
	if !filepath.IsAbs(config) { // relative to a folder that is not known here
		return EqualsAny(filepath.Base(folder), c.Folder, filepath.Base(config))
	}
	return EqualsAny(filepath.Base(folder), c.Folder) || EqualsAny(folder, config)
}

// IsManaged reports whether a folder is that of the managed file, on any system. On macOS /etc is a link to /private/etc.
func (c Client) IsManaged(folder string) bool {
	linux := filepath.Dir(c.ManagedFile)
	return EqualsAny(folder, linux, "/private"+linux) || c.ManagedMacFile != "" && EqualsAny(folder, filepath.Dir(c.ManagedMacFile))
}

// Locate finds the file of a setup's scope.
func (c Client) Locate(s Setup) (Target, error) {
	if s.Scope == Managed {
		if c.ManagedFile == "" {
			return Target{}, errors.New(c.Title + " has no folder of plugins for every user; use --scope user or --scope project")
		}
		if runtime.GOOS == "darwin" && c.ManagedMacFile != "" {
			return Target{s.Scope, c.ManagedMacFile}, nil
		}
		return Target{s.Scope, c.ManagedFile}, nil
	}
	if !filepath.IsAbs(s.Home) {
		return Target{}, errors.New("HOME is not set to an absolute path, so " + c.Title + "'s settings cannot be found")
	}
	config := c.Config(s.Env)
	switch s.Scope {
	case User:
		if !filepath.IsAbs(config) {
			return Target{}, fmt.Errorf("%s is %q, which names a different folder wherever %s starts; make it absolute",
				c.Variable, s.Getenv(c.Variable), c.Title)
		}
		return Target{s.Scope, filepath.Join(config, c.UserFile)}, nil
	case Project:
		root := c.ProjectRoot(s)
		if sameFile(root, s.Home) || sameFile(filepath.Join(root, c.Folder), config) {
			return Target{}, fmt.Errorf("%s holds your user settings, not a project's; run this inside a project, or use --scope user", root)
		}
		return Target{s.Scope, filepath.Join(root, c.ProjectFile)}, nil
	default:
		return Target{}, fmt.Errorf("there is no scope %q; choose one of: user, project, managed", s.Scope)
	}
}

// Files are the settings files that a session in a project loads.
func (c Client) Files(env Env, project string) []string {
	shared := filepath.Join(project, c.ProjectFile)
	files := []string{shared, strings.TrimSuffix(shared, ".json") + ".local.json"}
	for _, scope := range []Scope{User, Managed} {
		if target, err := c.Locate(Setup{Env: env, Scope: scope}); err == nil {
			files = append(files, target.Path)
		}
	}
	return files
}

// ProjectRoot is the nearest folder with .git or the client's own folder, or else the working one. Home is no project.
func (c Client) ProjectRoot(s Setup) string {
	for folder := s.Dir; folder != filepath.Dir(folder) && !sameFile(folder, s.Home); folder = filepath.Dir(folder) {
		for _, mark := range []string{".git", c.Folder} {
			if _, err := os.Lstat(filepath.Join(folder, mark)); err == nil {
				return folder
			}
		}
	}
	return s.Dir
}

// Found reports whether the client seems to be on this machine: its program is on PATH, or it has a settings folder.
func (c Client) Found(env Env) bool {
	if c.program(env) != "" {
		return true
	}
	info, err := os.Stat(c.Config(env))
	return err == nil && info.IsDir()
}

// Load reads one of the client's hook files as the client does, to which one that does not parse says nothing.
func (c Client) Load(text string) jsontree.Value {
	text, _ = c.Script.hooksIn(text)
	switch {
	case !c.TakesMark && strings.HasPrefix(text, byteOrderMark):
		return jsontree.Value{}
	case c.TakesComments:
		return LoadCommented(text)
	}
	return Load(text)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// EqualsAny compares without regard to case, which macOS ignores in paths.
func EqualsAny(text string, candidates ...string) bool {
	for _, candidate := range candidates {
		if strings.EqualFold(text, candidate) {
			return true
		}
	}
	return false
}

// Within reports whether an existing folder is another or lies beneath it, by any of their names.
func Within(dir, folder string) bool {
	dir, err := filepath.EvalSymlinks(dir)
	for ; err == nil && !sameFile(dir, folder); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return false
		}
	}
	return err == nil
}
