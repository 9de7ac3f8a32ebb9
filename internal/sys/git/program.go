package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/sys/places"
)

// Programs returns the gits of this machine, in the order in which they are tried.
func Programs(yield func(string) bool) {
	home := os.Getenv("HOME")
	var seen []os.FileInfo
	offer := func(folder string) bool {
		info, err := os.Stat(folder + "/git")
		if err != nil || !info.Mode().IsRegular() ||
			slices.ContainsFunc(seen, func(old os.FileInfo) bool { return os.SameFile(old, info) }) {
			return true
		}
		seen = append(seen, info)
		return yield(folder + "/git")
	}
	// On macOS /usr/bin/git may only offer to install git, so the package managers come first.
	for _, folder := range []string{
		"/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin", "/run/current-system/sw/bin", "/usr/bin", "/bin",
		"/nix/var/nix/profiles/default/bin", "/etc/profiles/per-user/" + filepath.Base(home) + "/bin",
		"/home/linuxbrew/.linuxbrew/bin", "/opt/conda/bin", "~/.nix-profile/bin", "~/.local/state/nix/profile/bin",
		"~/miniforge3/bin", "~/miniconda3/bin", "~/anaconda3/bin", "~/mambaforge/bin", "~/micromamba/bin", "~/.pixi/envs/git/bin",
	} {
		if !offer(places.Expand(folder, home)) {
			return
		}
	}
	for _, folder := range append(filepath.SplitList(os.Getenv("PATH")), os.Getenv("CONDA_PREFIX")+"/bin") {
		if isInstalledEnvironment(folder, home) && !offer(folder) {
			return
		}
	}
}

// isInstalledEnvironment reports whether Nix or conda made a folder of programs. A project can set PATH, so one in a
// repository does not count.
func isInstalledEnvironment(folder, home string) bool {
	resolved, err := filepath.EvalSymlinks(folder)
	if err != nil || !filepath.IsAbs(folder) {
		return false
	}
	if strings.HasPrefix(resolved, "/nix/store/") {
		return true
	}
	if _, err := os.Stat(filepath.Dir(resolved) + "/conda-meta/history"); err != nil {
		return false
	}
	repo := Find(Disk{}, resolved)
	return repo == nil || repo.Root == home
}

// Version returns the number of a git's release, or nothing.
func Version(program string) string {
	said, _ := limited(maxFileSize, func(ctx context.Context, read Reader) error { // no answer is no version
		_, err := Command{Dir: "/", Args: []string{"version"}}.runWith(ctx, program, read)
		return err
	})
	return strings.TrimSpace(strings.TrimPrefix(said, "git version"))
}
