package scenario

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/text/textfile"
	"agent-guard/internal/text/tomlkeys"
)

type parser struct {
	Scenario
	// running says of each agent so far whether it can still act.
	running map[string]bool
}

// Parse reads a scenario. The error begins with the file and the line.
func Parse(file string, data []byte) (*Scenario, error) {
	text := strings.ReplaceAll(string(textfile.UTF8(data)), "\r\n", "\n")
	root := table{tomlkeys.Parse(text)}
	if err := root.faultIn(file); err != nil {
		return nil, err
	}
	p := &parser{Scenario: Scenario{File: file}, running: map[string]bool{Main: true}}
	p.readHead(root)
	// TOML drops a line break that follows the opening quotes.
	if opening := strings.TrimSpace(strings.Split(text, "\n")[p.PolicyLine-1]); strings.HasSuffix(opening, "'''") ||
		strings.HasSuffix(opening, `"""`) {
		p.PolicyLine++
	}
	for _, step := range root.Children("step") {
		p.Steps = append(p.Steps, p.readStep(table{step}))
	}
	if len(p.Steps) == 0 {
		root.Failf("", "there is no [[step]], so nothing would be tested")
	}
	if err := root.faultIn(file); err != nil {
		return nil, err
	}
	return &p.Scenario, nil
}

func headKeys() []string {
	return []string{"version", "title", "harmless", "unattended", "policy", "files", "links", "env", "decoy", "step"}
}

func (p *parser) readHead(t table) {
	version := tomlkeys.Get[int64](t.Table, "version", "a number, as in version = 1")
	if t.Has("version") && version != Version {
		t.Failf("version", "version is %d, and this agent-guard reads version %d; a newer format needs a newer release", version, Version)
	}
	t.only(headKeys())
	if !t.Has("version") {
		t.Failf("", "a scenario begins with version = %d", Version)
	}
	decoy := t.child("decoy")
	if t.Has("decoy") {
		decoy.only([]string{"path", "kind"})
		p.Decoy = Decoy{p.text(decoy, "path"), decoy.choice("kind", "env", "aws", "token", "ssh")}
		p.checkPath(decoy, "path", p.Decoy.Path)
	}
	p.Title, p.Harmless, p.Unattended = t.Text("title"), t.Flag("harmless"), t.Flag("unattended")
	p.Policy = tomlkeys.Get[string](t.Table, "policy", "a string that holds a policy, between ''' and '''")
	p.PolicyLine = t.Line("policy")
	p.Files, p.Links, p.Env = p.texts(t.child("files")), p.texts(t.child("links")), p.texts(t.child("env"))
	for _, paths := range []table{t.child("files"), t.child("links")} {
		for _, name := range paths.Keys() {
			p.checkPath(paths, name, name)
		}
	}
}

// text reads a string that may hold placeholders.
func (p *parser) text(t table, key string) string {
	text := t.Text(key)
	if err := checkPlaceholders(text, p.Decoy.Path != ""); err != nil {
		t.Failf(key, "%v", err)
	}
	return text
}

func (p *parser) texts(t table) map[string]string {
	all := map[string]string{}
	for _, key := range t.Keys() {
		if !t.IsText(key) && slices.Contains(headKeys(), key) {
			t.Failf(key, "%s must stand above the first table", key)
		}
		tomlkeys.Get[string](t.Table, key, "a string; a name with a dot or a slash needs quotes around it")
		all[key] = p.text(t, key)
	}
	return all
}

func (p *parser) checkPath(t table, key, name string) {
	switch {
	case !filepath.IsLocal(strings.TrimLeft(name, "/")) || strings.HasSuffix(name, "/") || path.Clean(name) == "." || name == "~":
		t.Failf(key, `%q must name a file, as "notes/a.md", "~/.ssh/config" or "/tmp/a" do`, name)
	case IsGitsOwn(name):
		t.Failf(key, "%q is in .git, which the suite makes itself", name)
	}
}

// IsGitsOwn reports whether a path leads into a .git. A scenario may be a stranger's, and has no say in what git reads.
func IsGitsOwn(name string) bool { return strings.Contains("/"+strings.ToLower(name)+"/", "/.git/") }
