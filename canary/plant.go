package canary

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"agent-guard/detect/fingerprint"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

// Plant writes a new decoy of a kind ("env", "aws", "token" or "ssh") at path, and keeps it out of git.
// It overwrites nothing, and leaves no file behind if it fails.
func (r *Registry) Plant(path, kind string) (Decoy, error) {
	entropy, err := fingerprint.Random(entropySize)
	if err != nil {
		return Decoy{}, err
	}
	return r.plant(path, kind, &mint{entropy: entropy}, time.Now())
}

func (r *Registry) plant(path, kind string, m *mint, now time.Time) (Decoy, error) {
	content, err := m.content(kind)
	if err != nil {
		return Decoy{}, err
	}
	if path, err = r.site(path); err != nil {
		return Decoy{}, err
	}
	d := record{Decoy: Decoy{ID: "decoy-" + m.text(hexDigits, 8), Kind: kind, Path: path, Planted: now.UTC().Truncate(time.Second)}}
	created := false
	table, err := scheme().Update(state.At(r.stateDir),
		func(key *fingerprint.Key, entries []fingerprint.Entry) ([]fingerprint.Entry, bool, error) {
			var err error
			// Git is told first: there is no moment at which `git add -A` would take the file.
			if d.exclusion, err = exclude(path); err != nil {
				return nil, false, err
			}
			if err = create(path, content); err != nil {
				return nil, false, err
			}
			created, d.contentSum = true, contentSum(key, content)
			return append(entries, fingerprint.Entry{Note: d.note(), Prints: prints(key, m.values)}), true, nil
		})
	if err != nil {
		if created {
			err = errors.Join(err, os.Remove(path))
		}
		return Decoy{}, errors.Join(err, d.exclusion.undo())
	}
	r.table = table
	return d.Decoy, nil
}

// site checks that path is free, makes its folder, and returns it as IsDecoy will be given it.
func (r *Registry) site(path string) (string, error) {
	if path == "" || os.IsPathSeparator(path[len(path)-1]) {
		return "", fmt.Errorf("%q does not name a file", path)
	}
	path, err := resolve(path)
	if err != nil {
		return "", err
	}
	if _, err := os.Lstat(path); err == nil {
		return "", fmt.Errorf("%s already exists, and a decoy overwrites nothing; choose another name", path)
	}
	if state, err := resolve(filepath.Join(r.stateDir, "_")); err == nil {
		if inside, err := filepath.Rel(filepath.Dir(state), path); err == nil && filepath.IsLocal(inside) {
			return "", fmt.Errorf("%s is in the guard's state folder, which never holds a canary; choose another place", path)
		}
	}
	return path, os.MkdirAll(filepath.Dir(path), 0o700)
}

// resolve makes path absolute, with symlinks resolved in as much of its folder as exists.
func resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(path))
	if errors.Is(err, fs.ErrNotExist) {
		folder, err = resolve(filepath.Dir(path))
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return filepath.Join(folder, filepath.Base(path)), nil
}

func create(path, content string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(content)
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func contentSum(key *fingerprint.Key, content string) string {
	return strconv.FormatUint(key.Sum(content), 16)
}

// Remove forgets the decoy with an id, and deletes its file if that is still exactly what was planted.
// It reports whether something else was found at the path and kept; that stays out of git too.
func (r *Registry) Remove(id string) (kept bool, err error) {
	table, err := scheme().Update(state.At(r.stateDir),
		func(key *fingerprint.Key, entries []fingerprint.Entry) ([]fingerprint.Entry, bool, error) {
			i := slices.IndexFunc(entries, func(e fingerprint.Entry) bool { return parseNote(e.Note).ID == id })
			if i < 0 {
				return nil, false, fmt.Errorf("no decoy has the id %q", id)
			}
			var err error
			kept, err = parseNote(entries[i].Note).uproot(key)
			return slices.Delete(entries, i, i+1), true, err
		})
	if err != nil {
		return false, err
	}
	r.table = table
	return kept, nil
}

func (d record) uproot(key *fingerprint.Key) (kept bool, err error) {
	const maxContent = 4096
	info, err := os.Lstat(d.Path)
	switch {
	case disk.IsAbsent(err):
		return false, d.exclusion.undo()
	case err != nil:
		return false, err
	case !info.Mode().IsRegular() || info.Size() > maxContent:
		return true, nil
	}
	content, err := disk.ReadFile(d.Path, maxContent)
	if err != nil {
		return false, err
	}
	if contentSum(key, string(content)) != d.contentSum {
		return true, nil
	}
	if err := os.Remove(d.Path); err != nil {
		return false, err
	}
	return false, d.exclusion.undo()
}
