package hookfile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/places"
)

// RunningBinary returns the path by which entries should start this program.
func RunningBinary(s Setup) (string, error) {
	started, err := places.Binary()
	if err != nil {
		return "", fmt.Errorf("cannot tell where this binary is: %w", err)
	}
	return StablePath(started, s), nil
}

// StablePath returns the name of a binary that is most likely to outlast an upgrade. A package manager keeps each release
// in a folder of its own, and moves a link.
func StablePath(started string, s Setup) string {
	file, err := filepath.EvalSymlinks(started)
	if err != nil {
		return started
	}
	var names []string
	if started != file {
		names = append(names, started)
	}
	for _, folder := range filepath.SplitList(s.Getenv("PATH")) {
		names = append(names, filepath.Join(folder, Program))
	}
	if versions(file, s.Home) > 0 {
		names = append(names, managersLinks(file, s.Env)...)
	}
	passing := passingFolders(s)
	names = slices.DeleteFunc(names, func(name string) bool {
		// A link must not be shorter-lived than the file itself.
		outlived := slices.ContainsFunc(passing, func(folder string) bool {
			return (strings.HasPrefix(name, folder+"/") || Within(filepath.Dir(name), folder)) && !Within(file, folder)
		})
		return !filepath.IsAbs(name) || filepath.Base(name) != Program || !places.SameFile(name, file) || outlived ||
			s.Scope == Managed && unfitForAll(name) != "" && unfitForAll(file) == ""
	})
	return slices.MinFunc(append(names, file), func(a, b string) int { return versions(a, s.Home) - versions(b, s.Home) })
}

// managersLinks are where package managers link to a file of one release, whether or not that is on PATH.
func managersLinks(file string, env Env) []string {
	var links []string
	for folder := filepath.Dir(file); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		parent, rest := filepath.Dir(folder), file[len(folder):]
		links = append(links,
			filepath.Join(parent, "latest", rest), filepath.Join(parent, "current", rest), // mise, asdf and others
			filepath.Join(parent, "bin", Program), filepath.Join(parent, "opt", Program, "bin", Program), // Homebrew and Stow
		)
	}
	state := cmp.Or(env.Getenv("XDG_STATE_HOME"), filepath.Join(env.Home, ".local/state"))
	for _, prefix := range []string{
		env.Home + "/.nix-profile", state + "/nix/profile", "/etc/profiles/per-user/" + env.Getenv("USER"),
		"/run/current-system/sw", "/nix/var/nix/profiles/default", "/usr/local", env.Home + "/.local",
	} {
		links = append(links, filepath.Join(prefix, "bin", Program))
	}
	return links
}

// passingFolders are emptied by a restart, or with a checkout.
func passingFolders(s Setup) []string {
	folders := []string{"/tmp", "/var/tmp", "/dev", "/proc", "/run/user"}
	if temporary := s.Getenv("TMPDIR"); filepath.IsAbs(temporary) {
		folders = append(folders, filepath.Clean(temporary))
	}
	if repo := git.Find(git.Disk{}, s.Dir); repo != nil && !Within(s.Home, repo.Root) {
		folders = append(folders, repo.Root)
	}
	return folders
}

// versions counts the folders in a path that belong to one release. What the home is called does not matter.
func versions(path, home string) int {
	release := regexp.MustCompile(`^(Cellar|.*-\d+-link|(.*[-_@])?v?\d+\.\d+.*)$`)
	names := strings.Split(strings.TrimPrefix(filepath.Dir(path), home+"/"), "/")
	count := 0
	for i, name := range names {
		inStore := i >= 2 && names[i-2] == "nix" && names[i-1] == "store"
		isInstall := i >= 2 && names[i-2] == "installs" && name != "latest" // mise and asdf
		if inStore || isInstall || release.MatchString(name) {
			count++
		}
	}
	return count
}

// IsVersioned reports whether a path names one release, and so ends with it.
func IsVersioned(binary, home string) bool { return versions(binary, home) > 0 }

// versionedProblem is for entries that work today, and would block every call after an upgrade.
func versionedProblem(w Wiring, s Setup) Problem {
	fix := w.reinstall()
	if IsVersioned(s.Binary, s.Home) {
		fix = "link to it from a folder on your PATH, keep that link up to date, and " + fix
	}
	text := w.Path + " starts " + w.Binary + ", which is the path of one release: once an upgrade removes it, " + withoutBinary(true)
	return Problem{Kind: Stale, Text: text, Fix: fix}
}
