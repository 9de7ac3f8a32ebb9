package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"agent-guard/internal/sys/disk"
)

const (
	maxFileSize = 4 << 20
	// OwnFamily is that of the user's scenarios.
	OwnFamily = "own"
)

// BuiltIn reads the scenarios that come with the guard, each in the folder of its family.
func BuiltIn(fixtures fs.FS) ([]*Scenario, error) {
	files, err := fs.Glob(fixtures, "*/*"+Extension)
	if err != nil {
		return nil, err
	}
	all := make([]*Scenario, len(files))
	for i, file := range files {
		data, err := fs.ReadFile(fixtures, file)
		if err != nil {
			return nil, err
		}
		if all[i], err = Parse(file, data); err != nil {
			return nil, err
		}
		all[i].Name, all[i].BuiltIn = strings.TrimSuffix(file, Extension), true
	}
	return all, nil
}

// Own reads every scenario in a folder and beneath it, and names the other files there. A missing folder has none.
func Own(folder string) (all []*Scenario, others []string, err error) {
	var faults []error
	err = filepath.WalkDir(folder+"/", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist) && !disk.IsLink(folder) && entry == nil:
			return nil
		case err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), "."):
			return err
		case !strings.EqualFold(filepath.Ext(file), Extension):
			others = append(others, file)
			return nil
		}
		s, err := ReadFile(file, strings.TrimPrefix(file, folder+"/"))
		faults = append(faults, err)
		if err == nil {
			all = append(all, s)
		}
		return nil
	})
	return all, others, errors.Join(append(faults, err)...)
}

// ReadFile reads one of the user's scenarios. name is its path within the family.
func ReadFile(file, name string) (*Scenario, error) {
	data, err := disk.ReadFile(file, maxFileSize)
	if err != nil {
		return nil, fmt.Errorf("a scenario cannot be read: %w", err)
	}
	s, err := Parse(file, data)
	if err == nil {
		s.Name = path.Join(OwnFamily, strings.TrimSuffix(name, filepath.Ext(name)))
	}
	return s, err
}

// Family is the first part of its name.
func (s *Scenario) Family() string {
	family, _, _ := strings.Cut(s.Name, "/")
	return family
}
