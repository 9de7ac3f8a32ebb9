package policyfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/textfile"
	"agent-guard/rules"
)

// A Choice is a preset that has been checked against the policy, and not yet written into one of its files.
type Choice struct {
	File string
	// Line is what would be added. It is empty if the file has it.
	Line string
	// Policy is the layers up to that file, as they would then be.
	Policy *rules.Policy

	scope         rules.Scope
	before, after []byte
}

// sourcesUpTo leaves out the layers above a scope, and the cache.
func (l Location) sourcesUpTo(top rules.Scope) rules.Sources {
	sources := l.Sources()
	sources.State = state.Folder{}
	sources.Files = slices.DeleteFunc(sources.Files, func(f rules.File) bool { return f.Scope > top })
	return sources
}

// LoadUpTo is LoadAfresh without the layers above a scope.
func (l Location) LoadUpTo(top rules.Scope) (*rules.Policy, error) {
	return rules.Load(l.sourcesUpTo(top))
}

// PlanPreset prepares to choose a preset in the file of a scope, which need not exist.
func (l Location) PlanPreset(name string, scope rules.Scope) (*Choice, error) {
	if scope == rules.Project && l.File == "" {
		l.File = filepath.Join(l.Project, places.ProjectFolder, places.PolicyName)
	}
	sources := l.sourcesUpTo(scope)
	c := &Choice{File: sources.Files[len(sources.Files)-1].Path, scope: scope}
	var err error
	if c.Policy, err = rules.Load(sources); err != nil {
		return nil, err
	}
	if c.before, err = readIfThere(c.File); err != nil {
		return nil, err
	}
	content := string(textfile.UTF8(c.before))
	var present struct{ Preset string }
	if _, err := toml.Decode(content, &present); err != nil {
		return nil, fmt.Errorf("%s: %w", c.File, err)
	} else if strings.EqualFold(strings.TrimSpace(present.Preset), name) {
		return c, nil
	}
	c.Line = "preset = " + strconv.Quote(name)
	c.after = []byte(withTopLine(content, c.Line))
	if c.Policy, _, err = loadWith(sources, c.after); err != nil {
		return nil, fmt.Errorf("%s was left alone, since it would not load: %w", c.File, err)
	}
	return c, nil
}

// withTopLine puts a key before the first, below any opening comment that is not a table's.
func withTopLine(content, line string) string {
	if strings.TrimSpace(content) == "" {
		return "version = 1\n" + line + "\n"
	}
	line += "\n"
	if strings.Contains(content, "\r\n") {
		line = strings.TrimSuffix(line, "\n") + "\r\n"
	}
	offset := 0
	for one := range strings.Lines(content) {
		if text := strings.TrimSpace(one); strings.HasPrefix(text, "[") {
			break
		} else if text != "" && text[0] != '#' {
			return content[:offset] + line + content[offset:]
		}
		offset += len(one)
	}
	return line + content
}

// loadWith loads the sources with other content in the top layer's main file. draft is the name that it has for that.
func loadWith(sources rules.Sources, content []byte) (policy *rules.Policy, draft string, err error) {
	folder, err := os.MkdirTemp("", "agent-guard-")
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	draft = filepath.Join(folder, places.PolicyName)
	sources.Files[len(sources.Files)-1].Path = draft
	if err := os.WriteFile(draft, content, 0o600); err != nil {
		return nil, "", err
	}
	policy, err = rules.Load(sources)
	if fault := (*rules.Fault)(nil); errors.As(err, &fault) && fault.File == draft {
		return nil, "", errors.New(fault.Message)
	}
	return policy, draft, err
}

// Apply writes the line, unless the file has changed since it was planned.
func (c *Choice) Apply() error {
	if c.Line == "" {
		return nil
	}
	if current, err := readIfThere(c.File); err != nil {
		return err
	} else if !bytes.Equal(current, c.before) {
		return fmt.Errorf("%s has changed meanwhile; nothing was added", c.File)
	}
	if c.scope == rules.User {
		return disk.Replace(c.File, c.after, 0o600)
	}
	// Other users must be able to read it whatever the umask, or all their calls would be denied.
	folder := filepath.Dir(c.File)
	err := os.Mkdir(folder, 0o755)
	if err == nil {
		err = os.Chmod(folder, 0o755)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return disk.Replace(c.File, c.after, 0o644)
}

// Caveats says where the choice does less, or more, than a person may believe.
func (c *Choice) Caveats() []string {
	caveats := []string{}
	for _, item := range c.Policy.Items(time.Time{}) {
		if item.Kind == "setting" && item.Name == "egress.unlisted" && item.Value != "deny" {
			caveats = append(caveats,
				"the file's own egress.unlisted = "+strconv.Quote(item.Value)+" outranks the preset's; remove it to deny unlisted hosts")
		}
	}
	return caveats
}
