package git

import (
	"slices"
	"strconv"
	"strings"
)

// A Setting is one line of git's configuration, such as remote.origin.url.
type Setting struct{ Key, Value, File string }

// Config holds settings in the order that git reads them: a later one wins.
type Config []Setting

// GivenIn returns the numbered settings of an environment.
func GivenIn(getenv func(string) string) (config Config) {
	count, _ := strconv.Atoi(getenv("GIT_CONFIG_COUNT")) // git itself rejects a bad count, and a missing key
	for i := 0; i < count && getenv("GIT_CONFIG_KEY_"+strconv.Itoa(i)) != ""; i++ {
		config.Set(getenv("GIT_CONFIG_KEY_"+strconv.Itoa(i)), getenv("GIT_CONFIG_VALUE_"+strconv.Itoa(i)))
	}
	return config
}

// NormalKey lowers the case of a key's section and name. A subsection keeps its own.
func NormalKey(key string) string {
	first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.')
	if first < 0 {
		return strings.ToLower(key)
	}
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}

func splitKey(key string) (section, subsection, name string) {
	section, name, _ = strings.Cut(key, ".")
	if last := strings.LastIndexByte(name, '.'); last >= 0 {
		return section, name[:last], name[last+1:]
	}
	return section, "", name
}

// IsInclude reports whether a key in normal form names a file of further settings.
func IsInclude(key string) bool {
	section, _, name := splitKey(key)
	return key == "include.path" || section == "includeif" && name == "path"
}

// IsTrue reads a value as git reads a boolean.
func IsTrue(value string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(value))
}

// Set adds a setting.
func (c *Config) Set(key, value string) { *c = append(*c, Setting{Key: NormalKey(key), Value: value}) }

// Get returns the value that wins, for a key in normal form.
func (c Config) Get(key string) string {
	for i := len(c) - 1; i >= 0; i-- {
		if c[i].Key == key {
			return c[i].Value
		}
	}
	return ""
}

// All returns each value of a key in normal form.
func (c Config) All(key string) []string {
	var values []string
	for _, s := range c {
		if s.Key == key {
			values = append(values, s.Value)
		}
	}
	return values
}

// RemoteURLs returns where git would connect for a remote's name or a URL, after insteadOf rewriting.
// It returns nil for a name that is not configured.
func (c Config) RemoteURLs(remote string, push bool) []string {
	urls := c.All("remote." + remote + ".url")
	if urls == nil && (strings.ContainsAny(remote, ":/") || c.rewrite(remote, "insteadof") != "" ||
		push && c.rewrite(remote, "pushinsteadof") != "") {
		urls = []string{remote}
	}
	if push {
		if pushURLs := c.All("remote." + remote + ".pushurl"); pushURLs != nil {
			urls = pushURLs
		} else if rewritten := c.rewrittenForPush(urls); rewritten != nil {
			return rewritten
		}
	}
	for i, url := range urls {
		if rewritten := c.rewrite(url, "insteadof"); rewritten != "" {
			urls[i] = rewritten
		}
	}
	return urls
}

func (c Config) rewrittenForPush(urls []string) (pushURLs []string) {
	for _, url := range urls {
		if rewritten := c.rewrite(url, "pushinsteadof"); rewritten != "" {
			pushURLs = append(pushURLs, rewritten)
		}
	}
	return pushURLs
}

// Remotes returns every URL of every remote, as written and as rewritten.
func (c Config) Remotes() []string {
	var urls []string
	for _, s := range c {
		if section, remote, name := splitKey(s.Key); section == "remote" && (name == "url" || name == "pushurl") {
			urls = slices.Concat(urls, []string{s.Value}, c.RemoteURLs(remote, false), c.RemoteURLs(remote, true))
		}
	}
	return slices.Compact(urls)
}

// rewrite applies the longest prefix among the settings of a name, the first of equals. It returns nothing if none fits.
func (c Config) rewrite(url, by string) string {
	result, longest := "", -1
	for _, s := range c {
		section, base, name := splitKey(s.Key)
		if section == "url" && name == by && len(s.Value) > longest && strings.HasPrefix(url, s.Value) {
			result, longest = base+url[len(s.Value):], len(s.Value)
		}
	}
	return result
}

// PushTarget returns the name at a remote to which git pushes a local branch when the command gives none.
func (c Config) PushTarget(remote, branch string) string {
	ref := "refs/heads/" + strings.TrimPrefix(branch, "refs/heads/")
	for _, refspec := range c.All("remote." + remote + ".push") {
		from, to, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		before, after, wild := strings.Cut(from, "*")
		middle, starts := strings.CutPrefix(ref, before)
		middle, ends := strings.CutSuffix(middle, after)
		if to != "" && (from == ref || wild && starts && ends) {
			return strings.Replace(to, "*", middle, 1)
		}
	}
	upstream := c.Get("branch." + strings.TrimPrefix(branch, "refs/heads/") + ".merge")
	if mode := c.Get("push.default"); upstream != "" && (mode == "upstream" || mode == "tracking") {
		return upstream
	}
	return branch
}
