package effects

import (
	"path"
	"slices"
	"strings"

	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/textfile"
)

// An sshBlock is a Host line of ssh's configuration, with the HostName beneath it.
type sshBlock struct {
	patterns []string
	hostName string
}

func (b sshBlock) covers(host string) bool {
	excludes := func(pattern string) bool { return pattern[0] == '!' && nameMatches(pattern[1:], host) }
	return !slices.ContainsFunc(b.patterns, excludes) &&
		slices.ContainsFunc(b.patterns, func(pattern string) bool { return nameMatches(pattern, host) })
}

func (r *Recorder) usersSSHConfig() []sshBlock {
	if !r.sshRead {
		r.sshRead, r.ssh = true, r.readSSHConfig(nil, r.Places.Home+"/.ssh/config", 0)
	}
	return r.ssh
}

// KnowsSSHHost reports whether the user's ssh configuration names a host. A bare "Host *" names none.
func (r *Recorder) KnowsSSHHost(host string) bool {
	known := false
	for _, block := range r.usersSSHConfig() {
		for _, pattern := range append(slices.Clip(block.patterns), block.hostName) {
			if negated, ok := strings.CutPrefix(pattern, "!"); ok && nameMatches(negated, host) {
				return false
			}
			known = known || strings.Trim(pattern, "*.?") != "" && nameMatches(pattern, host)
		}
	}
	return known
}

// SSHHostName returns the host for which an alias stands in a configuration, which is the user's if file is empty.
func (r *Recorder) SSHHostName(site Site, file, alias string) string {
	blocks := r.usersSSHConfig()
	if file != "" {
		blocks = r.readSSHConfig(nil, r.Resolve(site, file), 0)
	}
	for _, block := range blocks {
		if block.hostName != "" && block.covers(alias) {
			return strings.ReplaceAll(block.hostName, "%h", alias)
		}
	}
	return alias
}

// SSHAliases lists the hosts that the user's configuration spells out.
func (r *Recorder) SSHAliases() (aliases []string) {
	for _, block := range r.usersSSHConfig() {
		aliases = append(aliases, block.patterns...)
	}
	return slices.DeleteFunc(aliases, func(alias string) bool { return strings.ContainsAny(alias, "*?!") })
}

func (r *Recorder) readSSHConfig(blocks []sshBlock, file string, depth int) []sshBlock {
	const maxIncludes = 4
	for line := range strings.Lines(textfile.String(r.contentOnDisk(file))) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(" \t\r\n=\"", c) })
		if len(words) < 2 {
			continue
		}
		switch keyword := strings.ToLower(words[0]); {
		case keyword == "host":
			blocks = append(blocks, sshBlock{patterns: strings.Fields(strings.ToLower(strings.Join(words[1:], " ")))})
		case keyword == "match", keyword == "hostname" && blocks == nil:
			blocks = append(blocks, sshBlock{})
		case keyword == "include" && depth < maxIncludes:
			for _, word := range words[1:] {
				word, site := places.Expand(word, r.Places.Home), Site{Dir: r.Places.Home + "/.ssh"}
				for _, included := range r.Glob(site, flow.Value{Text: word, Pattern: word}) {
					blocks = r.readSSHConfig(blocks, path.Clean(site.Abs(included.Text)), depth+1)
				}
			}
		}
		if last := len(blocks) - 1; strings.EqualFold(words[0], "hostname") && blocks[last].hostName == "" {
			blocks[last].hostName = strings.ToLower(words[1])
		}
	}
	return blocks
}
