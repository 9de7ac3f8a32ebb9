package inspect

import (
	"path"
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/scan"
	"agent-guard/internal/sys/git"
)

// write looks at what is put into a file. whole is its new content, unless the write appends.
func (s *Scanners) write(e *event.Effect, whole flow.Value) {
	added, after := strings.Join(e.Data, "\n"), whole.Text
	if !s.IsDecoy(e.Path) {
		note(e, s.findCanaries(added))
	}
	if e.Facts.HasAny(event.Remote, event.UnknownTarget) && !e.Facts.Has(event.Temporary) && detect.CountMarkers(added) > 0 {
		e.Facts.Add(event.StoresMarker) // what the file holds now cannot be seen
	}
	if e.Facts.Has(event.Remote) {
		return
	}
	found := slices.Concat(s.secrets.Find(added), s.findSeen(added))
	marked, excused := detect.CountMarkers(added) > 0, strings.Contains(added, scan.AllowComment)
	if whole.File != "" && e.Facts.Has(event.Exists) { // a copy may carry markers too
		after = s.content(whole.File)
		marked = detect.CountMarkers(after) > 0
	}
	if len(found) == 0 && !marked && !excused {
		return
	}
	before := s.content(e.Path)
	if marked && s.erases(before, after) {
		e.Facts.Add(event.ErasesSecret)
	}
	found = s.standingIn(after, added, s.newIn(added, before, found))
	if excused {
		found = append(found, s.newlyExcused(before, after)...)
	}
	note(e, found)
	if len(found) > 0 && s.isCommittable(e) {
		e.Facts.Add(event.Committable)
	}
}

// newIn keeps the findings in added whose value is not in before.
func (s *Scanners) newIn(added, before string, found []event.Finding) []event.Finding {
	// Searching the file once for each of many findings would take quadratic time.
	if len(found) > maxFindings {
		old := map[string]bool{}
		for _, f := range slices.Concat(s.secrets.Find(before), s.findSeen(before)) {
			old[before[f.Start:f.End]] = true
		}
		found = slices.DeleteFunc(found, func(f event.Finding) bool { return old[added[f.Start:f.End]] })
	}
	searches := maxFindings * maxFindings
	return slices.DeleteFunc(found, func(f event.Finding) bool {
		searches--
		return searches >= 0 && strings.Contains(before, added[f.Start:f.End])
	})
}

// standingIn keeps the findings in a fragment that are secrets in the whole file too, whose other lines may show a key to be public.
func (s *Scanners) standingIn(whole, fragment string, found []event.Finding) []event.Finding {
	if len(found) > maxFindings || !slices.ContainsFunc(found, mayBePublic) {
		return found
	}
	there := s.secrets.Find(whole)
	return slices.DeleteFunc(found, func(f event.Finding) bool {
		value := fragment[f.Start:f.End]
		return mayBePublic(f) && strings.Contains(whole, strings.TrimSpace(fragment)) &&
			!slices.ContainsFunc(there, func(other event.Finding) bool { return strings.Contains(whole[other.Start:other.End], value) })
	})
}

func mayBePublic(f event.Finding) bool { return f.Rule == "google-api" || f.Rule == "generic" }

// erases reports whether new content with markers lacks something that would have been shown as one.
func (s *Scanners) erases(before, after string) bool {
	if flow.Literal(after).Known() && after != "" && detect.CountMarkers(after) <= detect.CountMarkers(before) {
		return false
	}
	hidden := slices.Concat(s.secrets.FindInResult(before), s.findSeen(before))
	if strings.Contains(after, withheldRule) {
		hidden = append(hidden, detect.Injection(before)...)
	}
	return slices.ContainsFunc(hidden, func(f event.Finding) bool {
		value := before[f.Start:f.End]
		return strings.Count(after, value) < strings.Count(before, value)
	})
}

// newlyExcused returns the secrets that an added allow comment would let through a commit. Only a person may add one.
func (s *Scanners) newlyExcused(before, after string) []event.Finding {
	var none *scan.Baseline
	reported := none.Filter("", before, s.secrets.Find(before))
	if flow.Literal(after).Known() {
		all := s.secrets.Find(after)
		excusedBefore, excusedAfter := len(s.secrets.Find(before))-len(reported), len(all)-len(none.Filter("", after, slices.Clone(all)))
		if excusedAfter <= excusedBefore {
			return nil
		}
	}
	return reported
}

func (s *Scanners) isCommittable(e *event.Effect) bool {
	if e.Facts.Has(event.UnknownTarget) || strings.Contains(e.Path, "/.git/") {
		return false
	}
	repo := git.Find(s.world, path.Dir(e.Path))
	return repo != nil && !s.world.Ignored(repo, e.Path)
}
