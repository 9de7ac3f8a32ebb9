// Package sandboxrules works out what an operating-system sandbox must hold to stand behind a policy, and what of the policy
// it cannot. A host's adapter spells the result in the host's own settings.
package sandboxrules

import (
	"slices"
	"strings"

	"agent-guard/internal/text/wildcard"
	"agent-guard/rules"
)

// Rules have paths that start with "~/" or "/", with "./" in the project, or with "**/" at any depth of it.
// A path covers all beneath it. Only those that are about reading may have wildcards.
type Rules struct {
	// Unreadable is closed to the shell and to the host's own tools. Readable opens parts of it again.
	Unreadable, Readable []string
	// Sealed is changed by people alone. Unwritable is closed to the shell, so that a change takes a tool that the hook sees into.
	Sealed, Unwritable []string
	// Allowed and Denied are hosts, each perhaps after "*.". A lone "*" allows all.
	Allowed, Denied []string
	// FixedHosts means that no higher layer may add to Allowed, and NoExit that no command may leave the sandbox.
	FixedHosts, NoExit bool
	// Gaps say what the policy asks for and the sandbox cannot give.
	Gaps []Gap
}

// A Gap is one kind of thing that only the hook holds.
type Gap struct {
	Kind, Text string
	// Patterns are the policy's entries that it is about, if it is about some.
	Patterns []string
}

// A Site is what Derive knows beside the policy.
type Site struct {
	// Guard has the guard's own files and folders, and Hosts the hosts' files that start it or instruct an agent.
	Guard, Hosts []string
	// Copies is the folder of the saved copies.
	Copies []string
	// Moved says where a folder that the policy knows by its usual path, such as ~/.claude, also is.
	Moved map[string]string
}

func (s Site) alsoMoved(paths []string) []string {
	for _, path := range slices.Clone(paths) {
		for usual, moved := range s.Moved {
			if rest, ok := strings.CutPrefix(path, usual+"/"); ok {
				paths = append(paths, moved+"/"+rest)
			}
		}
	}
	return paths
}

type builder struct {
	Rules
	items []rules.Item
	// reads has one for each layer's part of a list, and for each rule.
	reads []part
}

// Derive takes the items of the layers that count.
func Derive(items []rules.Item, site Site) Rules {
	b := &builder{items: items, Rules: Rules{Sealed: site.Guard, Unwritable: slices.Clone(site.Hosts)}}
	b.reads = append(b.reads, part{in: site.Copies})
	for _, path := range site.Guard {
		if strings.ContainsAny(path, wildcards) {
			b.gap("own-files", "it would take a character in these paths for a wildcard, and may not protect them", path)
		}
	}
	for _, item := range items {
		if item.Ignored == "" {
			b.take(item)
		}
	}
	b.closeReads()
	b.Unreadable, b.Unwritable = site.alsoMoved(b.Unreadable), site.alsoMoved(b.Unwritable)
	b.Unreadable, b.Sealed, b.Unwritable = outermost(b.Unreadable), outermost(b.Sealed), outermost(b.Unwritable)
	b.Readable, b.Allowed, b.Denied = outermost(b.Readable), distinct(b.Allowed), distinct(b.Denied)
	if slices.Contains(b.Allowed, "*") {
		b.Allowed = []string{"*"}
		b.gap("any-host", "the policy lets any host be reached, so the sandbox does too")
	} else {
		b.gap("send", "it cannot tell fetching from sending, so a program can send data to any listed host")
		b.gap("grants", "it knows only listed hosts: not the project's remotes, the hosts of ~/.ssh/config, or one that you name or say yes to")
	}
	return b.Rules
}

func (b *builder) take(item rules.Item) {
	switch item.Kind {
	case "fetch", "send":
		if excluded, ok := strings.CutPrefix(item.Name, "!"); ok {
			b.gap("excluded-host", "it cannot take a host out of a wider entry, so a program may still reach these", excluded)
			return
		}
		// A built-in manual that shares its host with an API would open that too.
		if item.Layer != rules.Builtin.String() || !strings.Contains(item.Name, "/") {
			b.allow(item.Name)
		}
	case "list":
		b.takeList(item)
	case "rule":
		b.takeRule(item)
	case "except":
		b.takeException(item)
	case "agent":
		b.gap("agents", "it is the same for every agent, so only the hook holds one to its manifest")
	case "setting":
		if item.Name == "egress.unlisted" && item.Value == "allow" {
			b.Allowed = append(b.Allowed, "*")
		} else if item.Name == "mode" && item.Value == "observe" {
			b.gap("observe", "it has no observe mode, and stops what it is set to stop")
		}
	}
}

func (b *builder) takeList(item rules.Item) {
	patterns := item.Conditions["patterns"]
	switch item.Name {
	case "credential-stores":
		if item.Layer == rules.Builtin.String() {
			patterns = withBrowsers(patterns)
		}
		b.reads = append(b.reads, partOf(patterns))
	case "credentials":
		b.reads = append(b.reads, partOf(outsideProjects(patterns)))
		b.gap("project-credentials",
			"a project's own credentials, such as .env, stay readable, since programs must load them; to close one, add it to lists.credential-stores")
	case "memory":
		b.closeWrites(partOf(patterns))
	}
}

// takeRule finds the denials that hold whatever the command, since a sandbox knows no other.
func (b *builder) takeRule(item rules.Item) {
	b.FixedHosts = b.FixedHosts || item.Name == "egress.fetch" && item.Locked
	excepted := !item.Locked && slices.ContainsFunc(b.items, func(x rules.Item) bool {
		return x.Kind == "except" && x.Ignored == "" && wildcard.Match(x.Name, item.Name)
	})
	if only := item.Conditions; item.Value == "deny" && len(only) == 1 && !excepted {
		switch {
		case only["read"] != nil:
			b.reads = append(b.reads, b.partsOf(only["read"])...)
			return
		case only["write"] != nil || only["change"] != nil:
			for _, p := range b.partsOf(slices.Concat(only["write"], only["change"])) {
				b.closeWrites(p)
			}
			return
		case only["host"] != nil:
			for _, p := range b.partsOf(only["host"]) {
				b.deny(p, item.Layer == rules.Builtin.String())
			}
			return
		case slices.Equal(only["when"], []string{"unsandboxed"}):
			b.NoExit = true
			return
		}
	}
	if item.Layer != rules.Builtin.String() {
		b.gap("rules", "it cannot ask, or go by the command or an exception, so only the hook holds these rules", item.Name)
	}
}

// takeException finds the hosts that are excepted for good. Settings cannot expire.
func (b *builder) takeException(item rules.Item) {
	hosts := item.Conditions["host"]
	isEgress := wildcard.Match(item.Name, "egress.fetch") || wildcard.Match(item.Name, "egress.send")
	if isEgress && item.Expires == "" && hosts != nil && len(item.Conditions) == 1 {
		for _, p := range b.partsOf(hosts) {
			for _, host := range p.in {
				b.allow(host)
			}
		}
	} else if isEgress || wildcard.Match(item.Name, "secret.show-file") || wildcard.Match(item.Name, "memory.write") {
		b.gap("exceptions", "these exceptions do not open it", item.Name+" at "+item.Origin)
	}
}

func (b *builder) gap(kind, text string, patterns ...string) {
	i := slices.IndexFunc(b.Gaps, func(g Gap) bool { return g.Kind == kind })
	if i < 0 {
		i, b.Gaps = len(b.Gaps), append(b.Gaps, Gap{Kind: kind, Text: text})
	}
	b.Gaps[i].Patterns = distinct(append(b.Gaps[i].Patterns, patterns...))
}

func (b *builder) allow(pattern string) {
	for _, one := range alternatives(pattern) {
		host, _, scoped := strings.Cut(one, "/")
		if host != "*" && !isDomain(host) {
			b.gap("hosts-closed", "it takes only a name or *.name, so these listed hosts cannot be reached", one)
			continue
		}
		b.Allowed = append(b.Allowed, host)
		if scoped {
			b.gap("host-paths", "it cannot see a path, so the whole host is open for these", one)
		}
	}
}

func (b *builder) deny(p part, builtin bool) {
	for _, host := range p.in {
		if isDomain(host) && len(p.out) == 0 {
			b.Denied = append(b.Denied, host)
		} else if !builtin {
			b.gap("hosts-open", "it can refuse only a whole name or *.name, and not these", host)
		}
	}
}

func isDomain(host string) bool {
	name := strings.TrimPrefix(host, "*.")
	return name != "" && !strings.ContainsAny(name, wildcards+":/")
}

func distinct(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(texts, func(text string) bool {
		again := seen[text]
		seen[text] = true
		return again
	})
}
