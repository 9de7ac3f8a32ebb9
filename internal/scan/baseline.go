package scan

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/textfile"
)

const (
	// AllowComment accepts what is found on the line in which it stands.
	AllowComment = "agent-guard:allow"
	// BaselinePath is where a project keeps its baseline, from its root.
	BaselinePath = places.ProjectFolder + "/baseline.jsonl"

	fingerprintVersion = "v1:"
	maxBaselineSize    = 64 << 20
)

// A Baseline is a set of findings that a project has accepted. A nil one is empty.
type Baseline struct{ known map[string]bool }

// ProjectBaseline reads the default baseline of the project at root. It returns nil if there is none.
func ProjectBaseline(root string) (*Baseline, error) {
	baseline, err := ReadBaseline(filepath.Join(root, BaselinePath))
	if disk.IsAbsent(err) {
		return nil, nil
	}
	return baseline, err
}

// ReadBaseline reads what `scan --format json` printed, also after a formatter has indented it or made it an array.
func ReadBaseline(path string) (*Baseline, error) {
	data, err := disk.ReadFile(path, maxBaselineSize)
	if err != nil {
		return nil, fmt.Errorf("baseline: %w", err)
	}
	text := string(textfile.UTF8(data))
	baseline := &Baseline{known: map[string]bool{}}
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		rest := strings.TrimLeft(text[decoder.InputOffset():], " \t\r\n")
		entries := make([]baselineEntry, 1)
		if strings.HasPrefix(rest, "[") {
			err = decoder.Decode(&entries)
		} else {
			err = decoder.Decode(&entries[0])
		}
		if errors.Is(err, io.EOF) {
			return baseline, nil
		}
		if err != nil {
			// The decoder's own message quotes the input, and the wrong file may have been named.
			err = errors.New("not a finding in JSON; a baseline is what `agent-guard scan --format json` prints")
		} else {
			err = baseline.accept(entries)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, 1+strings.Count(text[:len(text)-len(rest)], "\n"), err)
		}
	}
}

// A baselineEntry is the part of a Finding that counts. The rest is there for whoever reviews the file.
type baselineEntry struct{ Kind, Fingerprint string }

func (b *Baseline) accept(entries []baselineEntry) error {
	for _, entry := range entries {
		switch {
		case strings.HasPrefix(entry.Fingerprint, fingerprintVersion):
			b.known[entry.Fingerprint] = true
		case strings.HasPrefix(entry.Fingerprint, "v") && strings.Contains(entry.Fingerprint, ":"):
			return errors.New("this fingerprint is in a newer format; upgrade agent-guard")
		case entry.Kind != event.Canary.String():
			return errors.New("this entry has no fingerprint of agent-guard's; a baseline is what `agent-guard scan --format json` prints")
		}
	}
	return nil
}

// Filter returns the findings in text that neither an allow comment nor the baseline accepts. path names text's file
// from the project's root. Canaries always remain: there is no honest reason to commit one.
func (b *Baseline) Filter(path, text string, found []event.Finding) []event.Finding {
	return b.withoutKnown(path, text, withoutAllowed(text, found))
}

func (b *Baseline) withoutKnown(path, text string, found []event.Finding) []event.Finding {
	if b == nil {
		return found
	}
	return slices.DeleteFunc(slices.Clone(found), func(f event.Finding) bool { return b.known[fingerprint(path, text, f)] })
}

// fingerprint leaves out the line number and white space, so it survives moves, indentation and CRLF, and the rule,
// so it survives better detectors. Another value in the file, or the same in another file, is new.
func fingerprint(path, text string, f event.Finding) string {
	if f.Kind == event.Canary {
		return ""
	}
	sum := sha256.Sum256([]byte(path + "\x00" + strings.Join(strings.Fields(text[f.Start:f.End]), "")))
	return fingerprintVersion + hex.EncodeToString(sum[:8])
}

// withoutAllowed drops the findings that touch a line with an allow comment.
func withoutAllowed(text string, found []event.Finding) []event.Finding {
	if len(found) == 0 {
		return found
	}
	type line struct{ start, end int }
	var allowed []line
	for at := 0; ; {
		i := strings.Index(text[at:], AllowComment)
		if i < 0 {
			break
		}
		i += at
		l := line{strings.LastIndexAny(text[:i], "\r\n") + 1, len(text)}
		if n := strings.IndexAny(text[i:], "\r\n"); n >= 0 {
			l.end = i + n
		}
		allowed, at = append(allowed, l), l.end
	}
	return slices.DeleteFunc(slices.Clone(found), func(f event.Finding) bool {
		i := sort.Search(len(allowed), func(i int) bool { return allowed[i].end > f.Start })
		return f.Kind != event.Canary && i < len(allowed) && allowed[i].start < f.End
	})
}
