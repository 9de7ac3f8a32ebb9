package guard

import (
	"cmp"
	"slices"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/audit/explain"
)

// maxHosts is how many hosts of each kind are logged for one call.
const maxHosts = 20

// changedTargets has production first, so that the limit drops the others.
func changedTargets(writer explain.Writer, all []*event.Effect) (targets []string) {
	for _, production := range [...]bool{true, false} {
		for _, e := range all {
			if e.Facts.Has(event.Changes) && e.Target.In(event.Production) == production {
				targets = withName(targets, maxListed, writer.Target, e.Target)
			}
		}
	}
	return targets
}

func reachOf(writer explain.Writer, all []*event.Effect) (reach audit.Reach) {
	// Those that are changed come first here too, so that a reader can tell them from those that are only read.
	for _, changes := range [...]bool{true, false} {
		for _, e := range all {
			if e.Target.In(event.Production) && e.Facts.Has(event.Changes) == changes {
				reach.Production = withName(reach.Production, maxListed, writer.Target, e.Target)
			}
		}
	}
	for _, e := range all {
		switch {
		case e.Facts.Has(event.Loopback):
		case e.Kind == event.Fetch:
			reach.Fetched = withName(reach.Fetched, maxHosts, writer.Host, cmp.Or(e.Host, "…"))
		case e.Kind == event.Send && e.Host == "" && e.Receiver != "":
			reach.Services = withName(reach.Services, maxHosts, writer.Plain, e.Receiver)
		case e.Kind == event.Send:
			reach.Sent = withName(reach.Sent, maxHosts, writer.Host, cmp.Or(e.Host, "…"))
		}
	}
	return reach
}

// withName adds a thing's name to a list that lacks it. A full list costs no masking.
func withName[T any](names []string, most int, nameOf func(T) string, thing T) []string {
	if len(names) == most {
		return names
	}
	if name := nameOf(thing); name != "" && !slices.Contains(names, name) {
		return append(names, name)
	}
	return names
}
