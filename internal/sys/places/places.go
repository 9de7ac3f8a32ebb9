// Package places says where the guard keeps its own files, and whether a path lies in a folder.
package places

import (
	"errors"
	"path/filepath"
	"strings"
)

const (
	// PolicyName is the policy's file name in every layer.
	PolicyName = "denylist.toml"
	// DropInFolder lies beside that file, and holds further files of the same layer.
	DropInFolder = "denylist.d"
	// ProjectFolder holds a project's policy.
	ProjectFolder = ".agent-guard"
)

// Places are absolute folders.
type Places struct {
	Home   string
	System string
	Config string
	State  string
}

// Find reads HOME and the XDG variables. It must read no other: a project can set most of the rest.
func Find(getenv func(string) string) (Places, error) {
	home := getenv("HOME")
	if !filepath.IsAbs(home) {
		return Places{}, errors.New("HOME is not set to an absolute path, so the user's policy cannot be found")
	}
	under := func(variable, fallback string) string {
		if base := Expand(getenv(variable), home); filepath.IsAbs(base) {
			return filepath.Join(base, "agent-guard")
		}
		return filepath.Join(home, fallback, "agent-guard")
	}
	return Places{
		Home:   filepath.Clean(home),
		System: "/etc/agent-guard",
		Config: under("XDG_CONFIG_HOME", ".config"),
		State:  under("XDG_STATE_HOME", ".local/state"),
	}, nil
}

// Expand puts the home in the place of a leading "~/", which a shell leaves alone in quotes and after "--flag=".
func Expand(path, home string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok && filepath.IsAbs(home) {
		return strings.TrimSuffix(home, "/") + "/" + rest
	}
	return path
}

// Resolve makes a path from a file absolute and clean. A relative one starts at folder.
func Resolve(path, home, folder string) string {
	path = Expand(path, home)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// Within reports whether name is folder or lies beneath it.
func Within(name, folder string) bool {
	rest, ok := strings.CutPrefix(name, folder)
	return ok && folder != "" && (rest == "" || rest[0] == '/' || folder == "/")
}
