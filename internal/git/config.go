package git

import (
	"path/filepath"
	"slices"
	"strings"
)

const maxIncludeDepth = 10

// A Setting is one line of git's configuration, such as remote.origin.url.
type Setting struct{ Key, Value string }

// Config holds settings in the order that git reads them: a later one wins.
type Config []Setting

// ReadConfig reads the user's settings, unless home is empty, and then those of repo, unless it is nil.
// Every conditional include is taken to apply.
func ReadConfig(files Files, home string, repo *Repo) Config {
	var config Config
	if home != "" {
		config.read(files, home, home+"/.config/git/config")
		config.read(files, home, home+"/.gitconfig")
	}
	if repo != nil {
		config.read(files, home, repo.Common+"/config")
	}
	return config
}

// read takes the files that have led to this one, and does not follow a circle of them.
func (c *Config) read(files Files, home, path string, within ...string) {
	if len(within) > maxIncludeDepth || slices.Contains(within, path) {
		return
	}
	text, _ := files.ReadFile(path, maxFileSize) // one that cannot be read sets nothing
	for key, value := range settingsIn(text) {
		c.Set(key, value)
		if key = NormalKey(key); strings.HasPrefix(key, "include") && strings.HasSuffix(key, ".path") && value != "" {
			c.read(files, home, includedPath(home, path, value), append(within, path)...)
		}
	}
}

func includedPath(home, includer, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(includer), path)
}

// NormalKey lowers the case of a key's section and name. A subsection keeps its own.
func NormalKey(key string) string {
	first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.')
	if first < 0 {
		return strings.ToLower(key)
	}
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}

// Set adds a setting.
func (c *Config) Set(key, value string) { *c = append(*c, Setting{NormalKey(key), value}) }

// Get returns the value that wins, for a key in normal form.
func (c Config) Get(key string) string {
	for i := len(c) - 1; i >= 0; i-- {
		if c[i].Key == key {
			return c[i].Value
		}
	}
	return ""
}

// RemoteURLs returns where git would connect for a remote's name or a URL, after insteadOf rewriting.
// It returns nil for a name that is not configured.
func (c Config) RemoteURLs(remote string, push bool) []string {
	urls := c.all("remote." + remote + ".url")
	if pushURLs := c.all("remote." + remote + ".pushurl"); push && pushURLs != nil {
		urls = pushURLs
	}
	if urls == nil && strings.ContainsAny(remote, ":/") {
		urls = []string{remote}
	}
	for i, url := range urls {
		urls[i] = c.rewritten(url, push)
	}
	return urls
}

// Remotes returns every URL of every remote, as written and as rewritten.
func (c Config) Remotes() []string {
	var urls []string
	for _, s := range c {
		if strings.HasPrefix(s.Key, "remote.") && (strings.HasSuffix(s.Key, ".url") || strings.HasSuffix(s.Key, ".pushurl")) {
			urls = append(urls, s.Value, c.rewritten(s.Value, true))
		}
	}
	return urls
}

func (c Config) all(key string) []string {
	var values []string
	for _, s := range c {
		if s.Key == key {
			values = append(values, s.Value)
		}
	}
	return values
}

func (c Config) rewritten(url string, push bool) string {
	result, longest := url, 0
	for _, s := range c {
		base, ok := strings.CutSuffix(s.Key, ".insteadof")
		if !ok && push {
			base, ok = strings.CutSuffix(s.Key, ".pushinsteadof")
		}
		if ok && len(s.Value) >= longest && strings.HasPrefix(url, s.Value) {
			result, longest = strings.TrimPrefix(base, "url.")+url[len(s.Value):], len(s.Value)
		}
	}
	return result
}
