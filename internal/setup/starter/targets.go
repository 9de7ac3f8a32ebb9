package starter

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/targets"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/words"
)

// findTargets sorts the targets that doctor lists into those that are or may be production, and those that may be disposable.
func (s *survey) findTargets() {
	sightings := targets.Survey(s.rec, s.rec.Project)
	for _, seen := range sightings {
		s.builtin.MarkEnvironments([]*event.Effect{{Target: seen.Target}}, func(string) bool { return false })
	}
	var guesses []Entry
	for _, seen := range sightings {
		name, found := bestName(seen.Target)
		entry := Entry{Name: strings.ToLower(name.Text), Origin: name.Kind + ", from " + name.Origin}
		switch production := seen.Target.In(event.Production); {
		case seen.Fault != "":
			s.note("The targets of %s were skipped: %s.", seen.Tool, seen.Fault)
		case !found, seen.Target.In(event.Disposable):
		case s.scanners.Mask(name.Text) != name.Text: // which lower case could hide
			s.add(&guesses, Entry{Name: name.Text, Origin: entry.Origin})
		case s.isPersonal(name) && !seen.Current: // a person's other clusters and servers are not the project's business
		case production && !s.isPersonal(name) && isOnlyProduction(name, seen.Target, sightings):
			entry.Active = true
			s.add(&s.Production, entry)
		case seen.Target.Local && !production:
			s.add(&s.Disposable, entry)
		case !production && words.Of(name.Origin).Has("staging", "stage", "preview", "test", "qa"):
		default:
			guesses = append(guesses, entry)
		}
	}
	for _, guess := range guesses {
		s.add(&s.Production, guess)
	}
	// A local database often has the name of the real one.
	s.Disposable = slices.DeleteFunc(s.Disposable, func(entry Entry) bool {
		return slices.ContainsFunc(sightings, func(seen targets.Sighting) bool { return !seen.Target.Local && hasName(seen.Target, entry.Name) })
	})
}

// bestName picks the name that makes a target production or, failing that, its widest.
func bestName(target *event.Target) (event.TargetName, bool) {
	names := target.Place()
	if target.Decisive != nil {
		names = slices.Insert(names, 0, *target.Decisive)
	}
	if i := slices.IndexFunc(names, canBeDeclared); i >= 0 {
		return names[i], true
	}
	return event.TargetName{}, false
}

// canBeDeclared is false for a tool's default, for this machine, and for a name that the policy would read as something else.
func canBeDeclared(name event.TargetName) bool {
	beforePort, _, _ := strings.Cut(name.Text, ":")
	return name.Origin != "" && name.Text != "" && name.Text == strings.TrimSpace(name.Text) && name.Text[0] != '!' &&
		!strings.Contains(name.Text, flow.Display(flow.Hole)) && !strings.Contains(name.Text, "://") &&
		!strings.ContainsAny(name.Text, "$`") &&
		!address.IsLoopback(name.Text) && !address.IsLoopback(beforePort)
}

// isPersonal reports whether a name comes from the user's own settings or environment, and not from a file of the project.
func (s *survey) isPersonal(name event.TargetName) bool {
	file := name.Origin
	if strings.HasPrefix(file, "$") {
		_, file, _ = strings.Cut(file, " in ")
	}
	return file == "" || file[0] == '~' || file[0] == '/' || strings.HasPrefix(file, "../")
}

// isOnlyProduction reports whether declaring a name would leave all that is not production as it is.
// The name of a site would take in its previews, and a host such as "db" is a different one in each environment.
func isOnlyProduction(name event.TargetName, target *event.Target, all []targets.Sighting) bool {
	if target.Decisive == nil || *target.Decisive != name || target.Local || name.Kind == event.HostKind && !strings.Contains(name.Text, ".") {
		return false
	}
	return !slices.ContainsFunc(all, func(other targets.Sighting) bool {
		return !other.Target.In(event.Production) && hasName(other.Target, name.Text)
	})
}

func hasName(target *event.Target, text string) bool {
	return slices.ContainsFunc(target.Names, func(name event.TargetName) bool { return strings.EqualFold(name.Text, text) })
}
