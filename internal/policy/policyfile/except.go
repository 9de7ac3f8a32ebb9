package policyfile

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/textfile"
	"agent-guard/internal/text/tomlkeys"
	"agent-guard/rules"
)

// An Exception is an [[except]] table.
type Exception struct {
	Rule      string   `toml:"rule"`
	Command   string   `toml:"command,omitempty"`
	Exactly   string   `toml:"exactly,omitempty"`
	Paths     []string `toml:"paths,omitempty"`
	Read      string   `toml:"read,omitempty"`
	Write     string   `toml:"write,omitempty"`
	Delete    string   `toml:"delete,omitempty"`
	Variable  string   `toml:"variable,omitempty"`
	Host      string   `toml:"host,omitempty"`
	Recipient string   `toml:"recipient,omitempty"`
	Tool      string   `toml:"tool,omitempty"`
	Target    []string `toml:"target,omitempty"`
	// Project is empty for an exception that holds everywhere.
	Project string    `toml:"project,omitempty"`
	Expires time.Time `toml:"expires,omitempty"`
}

// A Change adds or removes exceptions. It has been checked against the policy, and not yet written.
type Change struct {
	File string
	// Text is their tables.
	Text          string
	before, after []byte
}

// PlanExceptions prepares to add exceptions to the end of the user's policy. One that is there already is not added again.
func (l Location) PlanExceptions(exceptions []Exception) (c *Change, err error) {
	c = &Change{File: l.UserFile()}
	if c.before, err = readIfThere(c.File); err != nil {
		return nil, err
	}
	content := cmp.Or(string(textfile.UTF8(c.before)), "version = 1\n")
	lineEnd := "\n"
	if strings.Contains(content, "\r\n") {
		lineEnd = "\r\n"
	}
	if !strings.HasSuffix(content, "\n") {
		content += lineEnd
	}
	var tables []string
	present, added := tomlkeys.Tables(content, "except"), 0
	for _, x := range exceptions {
		keys, err := toml.Marshal(x)
		if err != nil {
			return nil, err
		}
		tables = append(tables, "[[except]]\n"+string(keys))
		table := strings.ReplaceAll(tables[len(tables)-1], "\n", lineEnd)
		if !slices.ContainsFunc(present, func(at tomlkeys.Span) bool { return content[at.Start:at.End] == table }) {
			content, added = content+lineEnd+table, added+1
		}
	}
	c.Text, c.after = strings.Join(tables, "\n"), []byte(content)
	stored, err := l.exceptionsWith(c.after)
	if err != nil && tomlkeys.Parse(string(textfile.UTF8(c.before))).Has("except") && present == nil {
		return nil, fmt.Errorf("%s has its exceptions in a list, and not each under a line [[except]], so edit it by hand", c.File)
	} else if err != nil {
		return nil, err
	}
	for _, x := range stored[len(stored)-added:] {
		if x.Ignored != "" {
			return nil, fmt.Errorf("the exception would not count: %s", x.Ignored)
		}
	}
	return c, nil
}

// exceptionsWith lists those that the user's main file would have with other content, so that no change that breaks it is written.
func (l Location) exceptionsWith(content []byte) ([]Stored, error) {
	policy, draft, err := loadWith(l.sourcesUpTo(rules.User), content)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(l.exceptionsOf(policy), func(x Stored) bool { return !strings.HasPrefix(x.Origin, draft+":") }), nil
}

// Apply writes the change, unless the file has changed since it was planned.
func (c *Change) Apply() error {
	current, err := readIfThere(c.File)
	if err != nil {
		return err
	}
	if !bytes.Equal(current, c.before) {
		return fmt.Errorf("%s has changed meanwhile, and was left as it is", c.File)
	}
	return disk.Replace(c.File, c.after, 0o600)
}

func readIfThere(file string) ([]byte, error) {
	data, err := disk.ReadFile(file, 64<<20)
	if disk.IsAbsent(err) {
		return nil, nil
	}
	return data, err
}
