package git

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/places"
)

const maxIncludeDepth = 10

// Sources are the variables by which git finds the settings outside a repository.
type Sources struct{ Home, XDGConfig, Global, System, NoSystem string }

// SourcesIn reads them from an environment.
func SourcesIn(getenv func(string) string) Sources {
	return Sources{
		Home: getenv("HOME"), XDGConfig: getenv("XDG_CONFIG_HOME"),
		Global: getenv("GIT_CONFIG_GLOBAL"), System: getenv("GIT_CONFIG_SYSTEM"), NoSystem: getenv("GIT_CONFIG_NOSYSTEM"),
	}
}

func (s Sources) environment() []string {
	return slices.DeleteFunc([]string{
		"HOME=" + s.Home, "XDG_CONFIG_HOME=" + s.XDGConfig,
		"GIT_CONFIG_GLOBAL=" + s.Global, "GIT_CONFIG_SYSTEM=" + s.System, "GIT_CONFIG_NOSYSTEM=" + s.NoSystem,
	}, func(pair string) bool { return strings.HasSuffix(pair, "=") })
}

func (s Sources) folder() string { return cmp.Or(s.XDGConfig, s.Home+"/.config") + "/git" }

// Files lists the system's and the user's files, in git's order.
func (s Sources) Files() (files []string) {
	if !IsTrue(s.NoSystem) {
		files = append(files, cmp.Or(s.System, "/etc/gitconfig"))
	}
	switch {
	case s.Global != "":
		return append(files, s.Global)
	case s.Home != "":
		return append(files, s.folder()+"/config", s.Home+"/.gitconfig")
	}
	return files
}

// ExcludesFile returns the file with the user's own ignore rules. A relative one starts at the top of the work tree.
func (s Sources) ExcludesFile(config Config) string {
	if values := config.All("core.excludesfile"); values != nil {
		return s.Path("", values[len(values)-1])
	}
	return s.folder() + "/ignore"
}

// Path returns the file that a setting's value names, where a relative one starts at folder.
func (s Sources) Path(folder, value string) string {
	return places.Resolve(value, s.Home, folder)
}

// Config reads the settings on this machine's disk, and asks git where the files leave a doubt.
func (s Sources) Config(repo *Repo) (Config, error) {
	if config, sure := s.Read(Disk{}, repo); sure {
		return config, nil
	}
	return s.Ask(repo)
}

// Ask has git list the settings for a repository, or for none. That runs nothing and writes nothing.
func (s Sources) Ask(repo *Repo) (Config, error) {
	c := Command{Dir: "/", Env: s.environment(), Args: []string{"config", "--list", "--show-origin", "--null"}}
	if repo != nil && repo.Dir != "" {
		c.Dir, c.Env = cmp.Or(repo.Root, repo.Dir), append(c.Env, "GIT_DIR="+repo.Dir, "GIT_COMMON_DIR="+repo.Common)
	}
	listed, err := c.output(16 * maxFileSize)
	if err != nil {
		return nil, err
	}
	var config Config
	for fields := strings.Split(listed, "\x00"); len(fields) > 1; fields = fields[2:] {
		key, value, valued := strings.Cut(fields[1], "\n")
		if !valued {
			value = "true"
		}
		config = append(config, Setting{Key: key, Value: value, File: s.Path(c.Dir, strings.TrimPrefix(fields[0], "file:"))})
	}
	return config, nil
}

// Read reads the settings without git, those of repo last unless it is nil. It takes every conditional include to
// apply, and is not sure if one of those sets something of weight, or if a file cannot be read.
func (s Sources) Read(files Files, repo *Repo) (config Config, sure bool) {
	r := reading{Sources: s, files: files}
	for _, file := range s.Files() {
		r.read(file, false)
	}
	if repo != nil && repo.Common != "" {
		r.read(repo.Common+"/config", false)
		if IsTrue(r.config.Get("extensions.worktreeconfig")) {
			r.read(repo.Dir+"/config.worktree", false)
		}
	}
	return r.config, !r.unsure
}

// ReadFile reads one file of settings, with all that it may include.
func (s Sources) ReadFile(files Files, path string) Config {
	r := reading{Sources: s, files: files}
	r.read(path, false)
	return r.config
}

type reading struct {
	Sources
	files  Files
	config Config
	unsure bool
}

// read takes the files that have led to this one, and does not follow a circle of them.
func (r *reading) read(path string, conditional bool, within ...string) {
	if len(within) > maxIncludeDepth || slices.Contains(within, path) || path == os.DevNull {
		return
	}
	text, err := r.files.ReadFile(path, maxFileSize)
	r.unsure = r.unsure || err != nil && !disk.IsAbsent(err)
	for key, value := range settingsIn(text) {
		setting := Setting{Key: NormalKey(key), Value: value, File: path}
		r.config = append(r.config, setting)
		r.unsure = r.unsure || conditional && !isIdentity(setting.Key)
		if included := r.Included(setting); included != "" {
			r.read(included, conditional || setting.Key != "include.path", append(within, path)...)
		}
	}
}

// Included returns the file that a setting includes, if it does.
func (s Sources) Included(setting Setting) string {
	if !IsInclude(setting.Key) || setting.Value == "" {
		return ""
	}
	return s.Path(filepath.Dir(setting.File), setting.Value)
}

// isIdentity lists what conditional includes usually hold. The guard reads none of it.
func isIdentity(key string) bool {
	section, _, _ := splitKey(key)
	return key == "core.sshcommand" ||
		slices.Contains([]string{"user", "author", "committer", "gpg", "commit", "tag", "credential", "github", "sendemail"}, section)
}
