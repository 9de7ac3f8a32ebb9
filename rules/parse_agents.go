package rules

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"agent-guard/internal/text/tomlkeys"
	"agent-guard/internal/text/wildcard"
	"agent-guard/rules/manifest"
)

func (p *parser) readServers(servers table) {
	for _, name := range servers.SortedKeys() {
		t := servers.child(name)
		t.only("internal", "private", "trusted", "reads", "changes")
		if !wildcard.Valid(name) || name == "" {
			servers.Failf(name, "%q is not a server's name", name)
		}
		p.servers = append(p.servers, server{
			name: strings.TrimPrefix(name, "mcp__"), internal: t.Flag("internal"), private: t.Flag("private"), trusted: t.Flag("trusted"),
			reads: normalised(t, "reads", namePattern), changes: normalised(t, "changes", namePattern),
		})
	}
}

func namePattern(pattern string) (string, error) {
	if !wildcard.Valid(pattern) {
		return "", errBadGlob
	}
	return pattern, nil
}

// toolPattern refuses the host's own form of a permission, which would never match.
func toolPattern(pattern string) (string, error) {
	if strings.ContainsAny(pattern, "(,") && !strings.Contains(pattern, "{") {
		return "", errors.New("each entry is one tool's name; what it may do goes under commands, read, write, fetch or send")
	}
	return namePattern(pattern)
}

func recipientPattern(pattern string) (string, error) {
	if _, inside, named := strings.Cut(pattern, "<"); named { // as a mail program copies it
		var closed bool
		if pattern, closed = strings.CutSuffix(inside, ">"); !closed || strings.Contains(pattern, "<") {
			return "", errors.New("it must be one address, such as bob@acme.example")
		}
	}
	if pattern = strings.TrimPrefix(strings.ToLower(pattern), "mailto:"); strings.Contains(pattern, "://") {
		return "", errors.New("it is a URL; write an address, a handle or a domain such as acme.example")
	}
	if strings.TrimLeft(pattern, "@#") == "" {
		return "", errors.New("it names nobody")
	}
	if strings.HasPrefix(pattern, "@") && strings.Contains(pattern, ".") {
		pattern = "*" + pattern
	}
	return namePattern(strings.TrimLeft(pattern, "@#"))
}

func (p *parser) readManifests(root table) {
	if root.Has("limits") {
		p.readManifest(root.child("limits"), manifest.Manifest{Inherit: true}, limitKeys())
	}
	keys := limitKeys()
	for c := range manifest.Capabilities {
		keys = append(keys, c.Key())
	}
	depths, agents := root.child("depth"), root.child("agent")
	for _, name := range depths.SortedKeys() {
		depth, err := strconv.Atoi(name)
		if err != nil || depth < 1 {
			depths.Failf(name, "[depth.%s] must name a depth from 1 on, as in [depth.2]", name)
		}
		p.readManifest(depths.child(name), manifest.Manifest{FromDepth: depth, Inherit: true}, append(keys, "unattended"))
	}
	for _, name := range agents.SortedKeys() {
		twin := slices.IndexFunc(p.manifests, func(m manifest.Manifest) bool {
			return m.Name != "" && manifest.Loose(m.Name) == manifest.Loose(name)
		})
		if twin >= 0 {
			agents.Failf(name, "this is the same agent as %s, since case, dashes and underscores do not count", p.manifests[twin].Table())
		} else if manifest.Loose(name) == "" || len(name) > 100 || strings.ContainsAny(name, "*?[{") {
			agents.Failf(name, "%q is not the name of a type of agent; [agent.default] is for those that are not listed", name)
		}
		p.readManifest(agents.child(name), manifest.Manifest{Name: name},
			append(keys, "inherit", "unattended", "output", "prompt", "variables"))
	}
}

func limitKeys() []string {
	var keys []string
	for l := range manifest.Limits {
		keys = append(keys, l.Key())
	}
	return keys
}

func (p *parser) readManifest(t table, m manifest.Manifest, keys []string) {
	t.only(keys...)
	m.Line, m.Inherit, m.Unattended = t.Line(""), m.Inherit || t.Flag("inherit"), t.Flag("unattended")
	m.Output, m.Prompt, m.Variables = strings.TrimSpace(t.Text("output")), t.Text("prompt"), strings.TrimSpace(t.Text("variables"))
	if t.Has("output") && (m.Output == "" || manifest.Loose(m.Name) == "main") {
		t.Fail("output", "output names the file of a JSON Schema for a subagent's reply")
	}
	for c := range manifest.Capabilities {
		if t.Has(c.Key()) {
			m.Lists[c], m.Declared = normalised(t, c.Key(), p.normaliserFor(c)), m.Declared|1<<c
		}
	}
	for l := range manifest.Limits {
		if t.Has(l.Key()) {
			m.Numbers[l] = readLimit(t, l) + 1
		}
	}
	p.manifests = append(p.manifests, m)
}

func (p *parser) normaliserFor(c manifest.Capability) normaliser {
	switch c {
	case manifest.Tools:
		return toolPattern
	case manifest.Inspect:
		return manifest.InspectEntry
	case manifest.Commands:
		return p.orList("command")
	case manifest.Read, manifest.Write:
		return p.orList("path")
	case manifest.Fetch, manifest.Send:
		return p.orList("host")
	default:
		return namePattern
	}
}

func readLimit(t table, l manifest.Limit) int {
	const leastMemory = 16 // a shell and a small program start with that
	switch l {
	case manifest.Runtime:
		return readRuntime(t, l)
	case manifest.Memory:
		return t.count(l.Key(), leastMemory)
	case manifest.CPU:
		return t.count(l.Key(), 1)
	default:
		return t.count(l.Key(), 0)
	}
}

func readRuntime(t table, l manifest.Limit) int {
	const form = `a length of time such as "90s", "10m" or "2h"`
	length, err := time.ParseDuration(strings.ReplaceAll(tomlkeys.Get[string](t.Table, l.Key(), form), " ", ""))
	if err != nil || length < time.Second {
		t.Fail(l.Key(), l.Key()+" must be "+form)
	}
	return int(length / time.Second)
}
