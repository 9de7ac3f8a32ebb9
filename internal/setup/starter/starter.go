// Package starter drafts a project's first policy file from what the project's own files name.
//
// The project may be a stranger's, and the draft will be committed. So it takes only names, leaves out any that holds a secret,
// and has a guess commented out unless the guess only tightens the policy.
package starter

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/printable"
	"agent-guard/rules"
)

// These keep the file short.
const (
	maxEntries = 10 // in one list
	maxName    = 200
)

// A Draft is what was found in a project.
type Draft struct {
	Production, Disposable, Servers, Fetch, Send []Entry
	// Notes tell a person what was left out, and why.
	Notes []string
}

// An Entry is a name for one of the policy's lists.
type Entry struct {
	Name string
	// Origin says where the name was seen.
	Origin string
	// Active entries are in force as written. The others are commented out.
	Active bool
}

// A survey looks through one project.
type survey struct {
	Draft
	rec *effects.Recorder
	// builtin says what needs no entry. The user's own policy would not do, since a teammate lacks it.
	builtin  *rules.Policy
	scanners *inspect.Scanners
}

// Survey drafts the policy of a project. It runs nothing from the project, and changes nothing.
func Survey(location policyfile.Location) (*Draft, error) {
	builtin, err := rules.Load(rules.Sources{})
	if err != nil {
		return nil, err
	}
	own, err := location.LoadUpTo(rules.User)
	if err != nil {
		return nil, err
	}
	s := &survey{
		rec:      effects.New(effects.Setting{World: world.Real{}, Places: location.Places, Project: location.Project}),
		builtin:  builtin,
		scanners: inspect.Open(world.Real{}, location.State().ReadOnly(), own.Detectors()),
	}
	s.findTargets()
	s.findServers()
	s.findHosts()
	return &s.Draft, nil
}

// add puts an entry on a list, unless it is there already or is not fit to be written down.
func (s *survey) add(list *[]Entry, entry Entry) {
	entry.Origin = printable.Clip(s.scanners.Mask(entry.Origin), maxName)
	switch {
	case slices.ContainsFunc(*list, func(other Entry) bool { return other.Name == entry.Name }):
	case len(entry.Name) > maxName || s.scanners.Mask(entry.Name) != entry.Name:
		s.note("A name was left out, since it is very long or looks like a secret (%s).", entry.Origin)
	case len(*list) == maxEntries:
		s.note("A list stops at %d entries, so some names were left out.", maxEntries)
	default:
		*list = append(*list, entry)
	}
}

func (s *survey) note(format string, args ...any) {
	if note := s.scanners.Mask(fmt.Sprintf(format, args...)); !slices.Contains(s.Notes, note) {
		s.Notes = append(s.Notes, note)
	}
}

// read returns nothing for a file that the project does not have.
func (s *survey) read(file string) string {
	text, err := s.rec.Consult(effects.Site{Dir: s.rec.Project}, file)
	if err != nil {
		s.note("%s was skipped, since it cannot be read: %v.", file, err)
	}
	return text
}

// ErrExists means that the project has a policy file already.
var ErrExists = errors.New("exists already")

// Write creates the project's policy file, and returns its path. It replaces nothing, and follows no link out of the project.
func (d *Draft) Write(location policyfile.Location) (string, error) {
	name := filepath.Join(places.ProjectFolder, places.PolicyName)
	path := filepath.Join(location.Project, name)
	// A new file in a subfolder would take the place of the one above it.
	if location.File != "" && (world.Real{}).Lstat(location.File) != world.Absent {
		return "", fmt.Errorf("%s %w", location.File, ErrExists)
	}
	if err := create(location.Project, name, d.Text()); err != nil {
		return "", fmt.Errorf("cannot write %s: %w", path, err)
	}
	return path, nil
}

func create(folder, name, text string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if err := root.Mkdir(filepath.Dir(name), 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = root.Remove(name) // half a policy would deny every call
	}
	return err
}
