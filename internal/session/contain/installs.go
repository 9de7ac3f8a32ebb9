package contain

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"agent-guard/event"
	"agent-guard/internal/analysis/mention"
	"agent-guard/internal/analysis/packages"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/address"
)

// markPlantedCode finds code from outside a registry whose source only untrusted text has named.
func (s *Session) markPlantedCode(all []*event.Effect) {
	if !s.Self.Labels.HasAll(event.UntrustedContent) {
		return
	}
	sourcesRunBy := s.sourcesIn(all)
	for _, e := range all {
		for _, source := range sourcesRunBy(e) {
			if s.has(s.grantOfSource(source)) {
				continue
			}
			if name, planter := s.planterOfCode(source, e); planter != "" {
				e.Facts.Add(event.PlantedCode)
				s.explain(e, s.cameFrom(name, planter))
				break
			}
		}
	}
}

func nameOf(source event.Source) string { return strings.TrimSuffix(source.Host+"/"+source.Path, "/") }

func (s *Session) grantOfSource(source event.Source) ledger.Grant {
	return s.untilInjection(ledger.MayRun, ledger.Digest(nameOf(source)+"#"+source.Revision))
}

// sourcesIn returns a function that says where the code comes from which one of a call's effects installs or runs.
// A file on this machine counts as the source that it was downloaded from, if that was planted.
func (s *Session) sourcesIn(all []*event.Effect) func(*event.Effect) []event.Source {
	copied := sync.OnceValue(func() []event.Source { return s.luresCopied(all) })
	ofFile := map[string][]event.Source{} // a script runs many commands in one folder
	return func(e *event.Effect) []event.Source {
		sources := slices.DeleteFunc(slices.Clone(e.Installs), func(source event.Source) bool { return source.Host == "" })
		for _, file := range s.filesRunBy(e) {
			if _, known := ofFile[file]; !known {
				ofFile[file] = s.luredFrom(file)
				if s.isWrittenBy(all, file) {
					ofFile[file] = append(ofFile[file], copied()...)
				}
			}
			sources = append(sources, ofFile[file]...)
		}
		return sources
	}
}

func (s *Session) isWrittenBy(all []*event.Effect, file string) bool {
	return slices.ContainsFunc(all, func(e *event.Effect) bool { return s.mayHoldDownload(e) && places.Within(file, e.Path) })
}

// filesRunBy returns the files and folders on this machine whose code an effect installs or runs.
func (s *Session) filesRunBy(e *event.Effect) (files []string) {
	for _, source := range e.Installs {
		if source.Host == "" {
			files = append(files, source.Path)
		}
	}
	if e.Kind == event.Read && e.Facts.Has(event.Executed) {
		files = append(files, e.Path)
	}
	if e.Facts.Has(event.Unanalysed) {
		for _, name := range e.Sources {
			if !path.IsAbs(name) { // a pattern
				name = s.folderOf(e.By)
			}
			files = append(files, name)
		}
	}
	return slices.Compact(files)
}

// folderOf returns where a command runs.
func (s *Session) folderOf(run *event.Effect) string {
	if run == nil {
		return s.Event.Project
	} else if path.IsAbs(run.Folder) {
		return run.Folder
	}
	return path.Join(s.Event.Project, run.Folder)
}

func (s *Session) luredFrom(file string) []event.Source {
	for name := range s.upFrom(file, []string{s.Event.Project}) {
		if source, ok := packages.SourceOf(s.Ledger.Sighted(ledger.Files, ledger.Lured, name).Cause, false); ok {
			return []event.Source{source}
		}
	}
	return nil
}

// luresCopied returns the planted sources whose content a call puts into files.
func (s *Session) luresCopied(all []*event.Effect) (sources []event.Source) {
	for _, e := range all {
		if !e.Facts.Has(event.Copied) {
			continue
		}
		sources = append(sources, s.luredFrom(e.Path)...)
		if source, ok := packages.SourceOf("https://"+e.Host+e.Resource, false); ok {
			if _, planter := s.planterOfCode(source, e); planter != "" {
				sources = append(sources, source)
			}
		}
	}
	return sources
}

// noteLures remembers what was downloaded from a planted source, which may be installed later.
func (s *Session) noteLures(all []*event.Effect) {
	if !s.Self.Labels.HasAll(event.UntrustedContent) || !copies(all, event.Untrusted) {
		return
	}
	if sources := s.luresCopied(all); sources != nil {
		origin := "https://" + nameOf(sources[0]) + "#" + sources[0].Revision
		s.Ledger.Mark(ledger.Files, ledger.Lured, s.Plain(origin), s.placesWritten(all))
	}
}

// planterOfCode returns the part of a source that untrusted text has chosen, and names that text. It is empty if there is none.
// A field of a result is as little to be trusted as its prose here, and so is a site's word about itself.
func (s *Session) planterOfCode(source event.Source, e *event.Effect) (name, planter string) {
	name, onCodeHost := nameOf(source), address.IsCodeHost(source.Host)
	asFetch := &event.Effect{Kind: event.Fetch, Connection: event.Connection{Host: source.Host, Resource: "/" + source.Path}}
	if source.MayBeIndex && s.Policy.Lists(asFetch, "") {
		return "", ""
	}
	parts := mention.Parts(source.Path)
	if !onCodeHost {
		parts = mention.Parts(source.Host)
	}
	isUsers := s.sighted(ledger.Named, name).Order > 0 || !onCodeHost && s.sighted(ledger.Named, source.Host).Order > 0
	if !isUsers && !s.IsOwnRemote("https://"+name) {
		found := cmp.Or(s.inText(name), s.sighted(ledger.InField, source.Path), s.amongWords(parts))
		isSame := func(other event.Source) bool { return nameOf(other) == name }
		if planter = s.blame(found); planter != "" && !s.projectNames(e, name, isSame) {
			return name, planter
		}
	}
	// A code host serves the commits of every fork under the name of the original.
	if revision := source.Revision; revision != "" && s.sighted(ledger.Named, revision).Order == 0 {
		isSame := func(other event.Source) bool { return other.Revision == revision }
		if planter = s.blame(s.amongWords([]string{revision})); planter != "" && !s.projectNames(e, revision, isSame) {
			return name + "#" + revision, planter
		}
	}
	return "", ""
}

// amongWords leaves out single letters, which are not remembered.
func (s *Session) amongWords(parts []string) ledger.Sighting {
	return s.Ledger.Sighted(ledger.Words, ledger.InText, slices.DeleteFunc(parts, func(part string) bool { return len(part) < 2 })...)
}
