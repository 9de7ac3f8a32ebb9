package effects

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/packages"
	"agent-guard/internal/text/textfile"
)

// markPackageSettings notes what a write changes for a package manager: where it gets code, and its defences.
func (r *Recorder) markPackageSettings(e *event.Effect, written flow.Value) {
	isManifest, holdsDefences := packages.IsManifest(e.Path), hasDefences(e)
	if !isManifest && !holdsDefences || e.Facts.Has(event.Remote) {
		return
	}
	before, after := r.beforeAndAfter(e, written)
	before, text := textfile.String(before), textfile.String(after.Text)
	known := after.Known() && !after.Filtered
	var said string
	if !known {
		said = r.wordsOfCall()
		text += "\n" + strings.Join(e.Data, "\n") + "\n" + said
	}
	if isManifest {
		e.Installs = packages.Added(before, text)
	}
	if !holdsDefences {
		return
	}
	old, set := packages.InFile(before), packages.InFile(text)
	if known {
		set = set.Replacing(old)
	}
	MarkLowered(e, set.Lowered(old, r.World.Now()))
	if !known && !e.Facts.Has(event.Appends) && old.NamedIn(said) {
		e.Facts.Add(event.LowersDefence)
		e.Why = "The guard cannot tell how the edit changes these settings."
	}
}

// markLostDefences is for a file that is deleted, moved away or replaced by a link.
func (r *Recorder) markLostDefences(e *event.Effect) {
	if hasDefences(e) && !e.Facts.Has(event.Remote) {
		old := packages.InFile(textfile.String(r.contentOnDisk(e.Path)))
		MarkLowered(e, packages.Defences{}.Replacing(old).Lowered(old, r.World.Now()))
	}
}

// MarkLowered says that an effect weakens a package manager's defence, if one is named.
func MarkLowered(e *event.Effect, defence string) {
	if defence != "" {
		e.Facts.Add(event.LowersDefence)
		e.Why = "It weakens the setting " + defence + "."
	}
}

func hasDefences(e *event.Effect) bool {
	return packages.HoldsDefences(e.Path) || slices.ContainsFunc(e.Aliases, packages.HoldsDefences)
}

// wordsOfCall returns the arguments of all the call's commands, a line each, since one may work out what another writes.
func (r *Recorder) wordsOfCall() string {
	var words []string
	if r.Step(len(r.result.Effects)) {
		for _, e := range r.result.Effects {
			words = append(words, e.Args...)
		}
	}
	return strings.Join(words, "\n")
}
