package policyfile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/textfile"
	"agent-guard/rules"
)

// An Exception is an [[except]] table.
type Exception struct {
	Rule      string    `toml:"rule"`
	Command   string    `toml:"command,omitempty"`
	Read      string    `toml:"read,omitempty"`
	Write     string    `toml:"write,omitempty"`
	Delete    string    `toml:"delete,omitempty"`
	Variable  string    `toml:"variable,omitempty"`
	Host      string    `toml:"host,omitempty"`
	Recipient string    `toml:"recipient,omitempty"`
	Tool      string    `toml:"tool,omitempty"`
	Expires   time.Time `toml:"expires,omitempty"`
}

// An Addition is an exception that has been checked against the policy, and not yet written.
type Addition struct {
	File string
	// Text is what would be added.
	Text          string
	before, after []byte
}

// PlanExceptions prepares to add exceptions to the end of the user's policy.
func (l Location) PlanExceptions(exceptions []Exception) (a *Addition, err error) {
	var tables []string
	for _, x := range exceptions {
		table, err := toml.Marshal(x)
		if err != nil {
			return nil, err
		}
		tables = append(tables, "[[except]]\n"+string(table))
	}
	a = &Addition{File: l.UserFile(), Text: strings.Join(tables, "\n")}
	if a.before, err = readIfThere(a.File); err != nil {
		return nil, err
	}
	content, added := string(textfile.UTF8(a.before)), "\n"+a.Text
	if content == "" {
		content = "version = 1\n"
	} else if !strings.HasSuffix(content, "\n") {
		added = "\n" + added
	}
	if strings.Contains(content, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	a.after = []byte(content + added)
	return a, l.check(a.after, len(exceptions))
}

// check loads the policy with the user's file replaced, so that an exception that cannot count is never written.
func (l Location) check(content []byte, added int) error {
	folder, err := os.MkdirTemp("", "agent-guard-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if err := os.WriteFile(filepath.Join(folder, places.PolicyName), content, 0o600); err != nil {
		return err
	}
	l.Places.Config, l.File = folder, ""
	policy, err := l.LoadAfresh()
	var fault *rules.Fault
	if errors.As(err, &fault) {
		return errors.New(fault.Message)
	} else if err != nil {
		return err
	}
	items := slices.DeleteFunc(policy.Items(l.world.Now()), func(item rules.Item) bool { return item.Kind != "except" })
	for _, item := range items[len(items)-added:] {
		if item.Ignored != "" {
			return fmt.Errorf("the exception would not count: %s", item.Ignored)
		}
	}
	return nil
}

// Apply writes the exception, unless the file has changed since it was planned.
func (a *Addition) Apply() error {
	current, err := readIfThere(a.File)
	if err != nil {
		return err
	}
	if !bytes.Equal(current, a.before) {
		return fmt.Errorf("%s has changed meanwhile; nothing was added", a.File)
	}
	return disk.Replace(a.File, a.after, 0o600)
}

func readIfThere(file string) ([]byte, error) {
	data, err := disk.ReadFile(file, 64<<20)
	if disk.IsAbsent(err) {
		return nil, nil
	}
	return data, err
}
