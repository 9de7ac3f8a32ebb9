package contain

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/packages"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/rules"
)

// The caps on the search of a project for a source's name.
const (
	maxConsulted     = 200
	maxConsultedSize = 1 << 20
)

// projectNames reports whether the project has a source in the script that an effect stands in, or in a file near its top or
// near the command. A file that a stranger may have had a hand in does not count.
func (s *Session) projectNames(e *event.Effect, name string, isSame func(event.Source) bool) bool {
	if s.sighted(ledger.Visited, foreignBranch).Order > 0 {
		return false
	}
	return slices.ContainsFunc(s.filesNear(e), func(file string) bool {
		text, _ := s.Disk.ReadFile(file, maxConsultedSize) // what cannot be read names nothing
		if !strings.Contains(strings.ToLower(text), path.Base(name)) || s.isStrangersFile(file) {
			return false
		}
		if s.isMarked(ledger.Tainted, file) { // a dependency that the agent added has been asked about
			return packages.IsManifest(file) && slices.ContainsFunc(packages.Added("", text), isSame)
		}
		return slices.ContainsFunc(packages.SourcesIn(text), isSame)
	})
}

func (s *Session) filesNear(e *event.Effect) []string {
	files := []string{e.File}
	folders := []string{s.Event.Project, s.Event.Project + "/requirements", s.folderOf(rules.CommandOf(e))}
	for _, source := range e.Installs {
		if source.Host == "" {
			folders = append(folders, source.Path)
		}
	}
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		for _, entry := range s.Disk.ReadDir(folder) {
			if entry.Kind == world.File {
				files = append(files, path.Join(folder, entry.Name))
			}
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool { return !places.Within(file, s.Event.Project) })
	return files[:min(len(files), maxConsulted)]
}

func (s *Session) isStrangersFile(file string) bool {
	read := &event.Effect{
		Kind: event.Read, Facts: event.FactsOf(event.Shown, event.InProject), Object: event.Object{Path: file, Roots: []string{s.Event.Project}},
	}
	s.Policy.Classify(rules.Call{Effects: []*event.Effect{read}, Home: s.Home, Project: s.Event.Project, Now: s.Now})
	return read.Facts.Has(event.Untrusted) || s.wasDownloaded(read)
}
