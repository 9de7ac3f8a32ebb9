package hookfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/textfile"
)

const maxFileSize = 8 << 20

// A Plan is an edit of one settings file that has been worked out but not made.
type Plan struct {
	Target Target
	// Changes is empty if the file is already as it should be.
	Changes []Change
	// Warnings are what a person should know about the result.
	Warnings []string
	// Notes are advice, where nothing is wrong.
	Notes []string

	client        Client
	exists        bool
	before, after string
}

// Install plans to register the guard for every event that it handles, and to repair stale entries.
func (c Client) Install(s Setup) (*Plan, error) {
	target, err := c.Locate(s)
	if err != nil {
		return nil, err
	}
	launch := Launch{Host: c.Name, Require: s.Require}
	if s.Scope != Project {
		if err := checkBinary(s.Binary); err != nil {
			return nil, err
		}
		launch.Binary = s.Binary
	}
	p, err := c.plan(target, func(d *document) []Change {
		changes := register(d, c.Hooks(launch, s), c.Flat)
		if c.Versioned && d.root.Get("version").Kind == jsontree.Missing {
			d.add(d.root, "version", []byte("1"))
			changes = append(changes, Change{Action: actionAdd, Event: "version", Entry: "1"})
		}
		if c.TakesStatusLine(s.Scope) {
			changes = append(changes, setStatusLine(d, s.Binary, s.StatusLine)...)
		}
		return changes
	})
	if err != nil {
		return nil, err
	}
	planned := Survey{Setup: s, Target: target, Text: p.after}
	for _, problem := range c.problems(planned, c.wiring(planned)) {
		p.Warnings = append(p.Warnings, problem.Text+"; "+problem.Fix)
	}
	if c.TakesStatusLine(s.Scope) && s.StatusLine != DropLine {
		p.Notes = statusAdvice(c.Load(p.after).Get(statusKey), s.Binary)
	}
	return p, nil
}

// Uninstall plans to remove the guard's entries and its status line.
func (c Client) Uninstall(s Setup) (*Plan, error) {
	target, err := c.Locate(s)
	if err != nil {
		return nil, err
	}
	return c.plan(target, func(d *document) []Change { return append(unregister(d), dropStatusLine(d)...) })
}

func (c Client) plan(target Target, edit func(*document) []Change) (*Plan, error) {
	p := &Plan{Target: target, client: c}
	var err error
	if p.before, p.exists, err = read(target.Path); err != nil {
		return nil, err
	}
	text, isCurrent := c.Script.hooksIn(p.before)
	if !p.exists {
		text = c.Seed
	} else if !isCurrent && !c.Script.Starts(p.before) && strings.Trim(text, blanks) != "" {
		return nil, fmt.Errorf("%s was left alone, since agent-guard has not written it; move it away and run this again", target.Path)
	}
	d, err := c.editable(text)
	if err == nil {
		p.Changes = edit(d)
		err = d.err
	}
	if err != nil {
		return nil, fmt.Errorf("%s was left alone: %w; mend it and run this again", target.Path, err)
	}
	p.after = d.text
	if strings.HasPrefix(text, byteOrderMark) {
		p.after = byteOrderMark + p.after
	}
	if p.exists && !isCurrent && p.Changes == nil {
		p.Changes = []Change{{Action: actionRepair, Event: "the plugin's code"}}
	}
	if p.after != c.Seed {
		p.after = c.Script.around(p.after)
	}
	for _, e := range Entries(d.root) {
		if e.Wrapped {
			p.Warnings = append(p.Warnings, fmt.Sprintf(
				"hooks.%s[%d].hooks[%d] starts agent-guard as part of a longer command, so it was left as it is", e.Event, e.Group, e.Index))
		}
	}
	return p, nil
}

func (c Client) editable(text string) (*document, error) {
	text, marked := strings.CutPrefix(text, byteOrderMark)
	switch {
	case marked && !c.TakesMark:
		return nil, fmt.Errorf("it starts with a byte order mark, for which %s ignores it", c.Title)
	case !bytes.Equal(textfile.UTF8([]byte(text)), []byte(text)):
		return nil, errors.New("it is not saved as plain UTF-8")
	case strings.Trim(text, blanks) == "": // a blank file has no settings to lose
		text = "{}\n"
	}
	d, err := parseDocument(text, c.TakesComments)
	switch {
	case err != nil && c.TakesComments:
		return nil, fmt.Errorf("%w (%s takes JSON with comments, but without trailing commas)", err, c.Title)
	case err != nil:
		return nil, fmt.Errorf("%w (%s takes strict JSON, without comments or trailing commas)", err, c.Title)
	}
	if faults := c.shapeFaults(d.root); len(faults) > 0 {
		return nil, errors.New(faults[0])
	}
	return d, nil
}

func read(path string) (text string, exists bool, err error) {
	data, err := disk.ReadFile(path, maxFileSize)
	if !errors.Is(err, fs.ErrNotExist) {
		return string(data), err == nil, err
	}
	if target, err := os.Readlink(path); err == nil {
		return "", false, fmt.Errorf("%s is a link to %s, which does not exist; create that file or remove the link", path, target)
	}
	return "", false, nil
}

// Loosens reports whether the plan alters or removes an entry that starts the guard today.
func (p *Plan) Loosens() bool { return len(p.Changes) > 0 && p.client.Unhooks(p.before, p.after) }

// Apply makes the edit in one step.
func (p *Plan) Apply() error {
	if len(p.Changes) == 0 {
		return nil
	}
	path := p.Target.Path
	// The client writes these files too, and a person may have taken minutes to confirm.
	now, exists, err := read(path)
	if err != nil {
		return err
	}
	if now != p.before || exists != p.exists {
		return fmt.Errorf("%s changed in the meantime and was left alone; run this again", path)
	}
	if info, statErr := os.Lstat(path); p.after == p.client.Seed && statErr == nil && info.Mode().IsRegular() {
		err = os.Remove(path)
	} else {
		err = p.write()
	}
	switch {
	case errors.Is(err, fs.ErrPermission) && p.Target.Scope == Managed:
		return fmt.Errorf("cannot change %s: %w; managed settings need root, so run this with sudo", path, err)
	case err != nil:
		return fmt.Errorf("cannot change %s: %w", path, err)
	}
	return nil
}

func (p *Plan) write() error {
	path, mode := p.Target.Path, fs.FileMode(0o644)
	switch p.Target.Scope {
	case User:
		mode = 0o600 // the file tends to collect keys, in its env block
	case Managed:
		if err := makeOpenFolder(filepath.Dir(path)); err != nil {
			return err
		}
	default:
	}
	old, statErr := os.Stat(path)
	if err := disk.Replace(path, []byte(p.after), mode); err != nil {
		return err
	}
	if statErr == nil {
		keepOwner(path, old)
	}
	return nil
}

// makeOpenFolder makes a folder that every user's client can enter, whatever root's umask.
func makeOpenFolder(folder string) error {
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := makeOpenFolder(filepath.Dir(folder)); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	return os.Chmod(folder, 0o755)
}

// keepOwner matters under sudo, which would otherwise leave a user's private file to root.
func keepOwner(path string, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = os.Chown(path, int(stat.Uid), int(stat.Gid)) // others may not give a file away, and can still read this one
	}
}
