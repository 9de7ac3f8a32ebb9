package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"agent-guard/internal/disk"
	"agent-guard/internal/textfile"
)

const (
	maxFileSize = 8 << 20
	// seed starts a file that install creates. It lets uninstall tell that file from a user's empty one.
	seed = "{\n  \"$schema\": \"https://json.schemastore.org/claude-code-settings.json\"\n}\n"
)

// A Plan is an edit of one settings file that has been worked out but not made.
type Plan struct {
	Target   Target
	Changes  []Change
	Warnings []string

	exists        bool
	before, after string
}

// Install plans to register binary, which is an absolute path. A project's entries do not name it:
// they look for each teammate's own, and with require block tool calls when there is none.
func Install(target Target, binary string, require bool) (*Plan, error) {
	w := wiring{require: require}
	if target.Scope != Project {
		if err := checkBinary(binary); err != nil {
			return nil, err
		}
		w.binary = binary
	}
	p, err := plan(target, func(d *document) []Change { return register(d, w) })
	if err != nil {
		return nil, err
	}
	p.Warnings = append(p.Warnings, installWarnings(target, load(p.after), binary, require)...)
	return p, nil
}

// Uninstall plans to remove the guard's entries.
func Uninstall(target Target) (*Plan, error) { return plan(target, unregister) }

func plan(target Target, edit func(*document) []Change) (*Plan, error) {
	p := &Plan{Target: target}
	var err error
	if p.before, p.exists, err = read(target.Path); err != nil {
		return nil, err
	}
	text, marked := strings.CutPrefix(p.before, byteOrderMark)
	if !p.exists {
		text = seed
	}
	d, err := editable(text)
	if err == nil {
		p.Changes = edit(d)
		err = d.err
	}
	if err != nil {
		return nil, fmt.Errorf("%s was left alone: %w; mend it and run this again", target.Path, err)
	}
	if p.after = d.text; marked {
		p.after = byteOrderMark + p.after
	}
	for _, e := range guardEntries(d.root) {
		if e.role == wrapper {
			p.Warnings = append(p.Warnings, fmt.Sprintf(
				"hooks.%s[%d].hooks[%d] starts agent-guard as part of a longer command, so it was left as it is", e.eventName, e.group, e.index))
		}
	}
	return p, nil
}

func editable(text string) (*document, error) {
	if !bytes.Equal(textfile.UTF8([]byte(text)), []byte(text)) {
		return nil, errors.New("it is not saved as plain UTF-8")
	}
	if strings.Trim(text, blanks) == "" { // the client takes a blank file for one with no settings
		text = "{}\n"
	}
	d, err := parseDocument(text)
	if err != nil {
		return nil, fmt.Errorf("%w (Claude Code takes strict JSON, without comments or trailing commas)", err)
	}
	if faults := shapeFaults(d.root); len(faults) > 0 {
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
func (p *Plan) Loosens() bool { return len(p.Changes) > 0 && Unhooks(p.before, p.after) }

// Apply makes the edit in one step.
func (p *Plan) Apply() error {
	if len(p.Changes) == 0 {
		return nil
	}
	path := p.Target.Path
	// Claude Code writes these files too, and a person may have taken minutes to confirm.
	now, exists, err := read(path)
	if err != nil {
		return err
	}
	if now != p.before || exists != p.exists {
		return fmt.Errorf("%s changed in the meantime and was left alone; run this again", path)
	}
	if info, statErr := os.Lstat(path); p.after == seed && statErr == nil && info.Mode().IsRegular() {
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
		// Every user's client must be able to enter the folder, whatever root's umask.
		if folder := filepath.Dir(path); os.Mkdir(folder, 0o755) == nil {
			if err := os.Chmod(folder, 0o755); err != nil {
				return err
			}
		}
	case Project:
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

// keepOwner matters under sudo, which would otherwise leave a user's private file to root.
func keepOwner(path string, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = os.Chown(path, int(stat.Uid), int(stat.Gid)) // others may not give a file away, and can still read this one
	}
}
