package contain

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/words"
)

// markTargets finds the environment of each target, and the changes that an earlier yes covers.
func (s *Session) markTargets(all []*event.Effect) {
	s.markEnvironments(all)
	for _, e := range all {
		if grant, ok := s.grantToChange(e); ok && s.has(grant) {
			e.Facts.Add(event.Approved)
		}
	}
}

func (s *Session) markEnvironments(all []*event.Effect) {
	s.Policy.MarkEnvironments(all, func(key string) bool { return key != "" && s.Ledger.Has(ledger.Made, ledger.Digest(key)) })
}

// grantToChange is what a yes to a change covers: that program and target. A delete has none, nor has a target that is computed.
func (s *Session) grantToChange(e *event.Effect) (ledger.Grant, bool) {
	if e.Target == nil || !e.Facts.Has(event.Changes) || e.Facts.HasAny(event.Deletes, event.DestroysData) {
		return ledger.Grant{}, false
	}
	program, place := e.Program, placeNamed(e.Target)
	if e.Kind != event.Run && e.By != nil {
		program = e.By.Program
	}
	if e.Facts.Has(event.Planned) {
		program += " with a plan"
	}
	return s.untilInjection(ledger.MayChange, ledger.Digest(program+"\n"+place)), !strings.Contains(place, "…")
}

func placeNamed(t *event.Target) string {
	place := strings.Join(t.Environments, " ")
	for _, name := range t.Place() {
		place += "\n" + name.Kind + " " + name.Text
	}
	return place
}

// targetsAskedAbout returns the grants for the targets that a question names.
func (s *Session) targetsAskedAbout(outcome event.Outcome) (grants []ledger.Grant) {
	for _, m := range outcome.Matches {
		if !m.Counts() || m.Effect.Target == nil {
			continue
		}
		for _, one := range m.All() {
			if grant, ok := s.grantToChange(one.Effect); ok && placeNamed(one.Effect.Target) == placeNamed(m.Effect.Target) {
				grants = append(grants, grant)
			}
		}
	}
	return grants
}

// targetsChanged returns those for a call that has run.
func (s *Session) targetsChanged(all []*event.Effect) (grants []ledger.Grant) {
	s.markEnvironments(all)
	for _, e := range all {
		if grant, ok := s.grantToChange(e); ok {
			grants = append(grants, grant)
		}
	}
	return grants
}

// noteMade remembers what a call has created. Not every host tells that a command has failed, so its words count too.
func (s *Session) noteMade(all []*event.Effect) {
	var keys, collections []string
	for _, e := range all {
		if e.Target == nil {
			continue
		}
		for _, name := range e.Target.Names {
			if name.Created && name.Ominous { // it counts whatever the result says
				s.Ledger.Add(ledger.Made, ledger.Digest(name.Key))
			} else if name.Created {
				keys = append(keys, name.Key)
			}
		}
		if e.Target.Collection != "" {
			collections = append(collections, e.Target.Collection)
		}
	}
	complains := func(field event.Field) bool {
		text := strings.ToLower(field.Text)
		return contains.Any(text, "exists", "error", "failed", "conflict", "already") || field.Key == "isError" && text == "true"
	}
	if len(keys)+len(collections) == 0 || s.Event.Kind != event.PostTool || slices.ContainsFunc(s.Event.Result, complains) {
		return
	}
	// With more than one request, it is not known which has yielded the result.
	if len(collections) == 1 && !slices.ContainsFunc(all, func(e *event.Effect) bool { return e.Kind == event.Fetch }) {
		for _, id := range idsIn(s.Event.Result) {
			keys = append(keys, strings.ToLower(collections[0]+"/"+id))
		}
	}
	for i, key := range keys {
		keys[i] = ledger.Digest(key)
	}
	s.Ledger.Add(ledger.Made, keys...)
}

// idsIn returns the names that a result gives to the thing itself, and not those of its parent or its owner.
func idsIn(result []event.Field) (ids []string) {
	isID := func(key string) bool {
		return slices.Contains([]string{"id", "uuid", "number", "key", "name", "full_name"}, strings.ToLower(key))
	}
	for _, field := range result {
		thing, err := jsontree.Parse([]byte(field.Text))
		if err != nil || thing.Kind != jsontree.Object {
			if strings.EqualFold(field.Key, "id") {
				return []string{field.Text}
			}
			ids = append(ids, idInProse(field.Text)...)
			continue
		}
		for _, wrapper := range thing.Children {
			if thing.Get("id").Text == "" && wrapper.Get("id").Text != "" {
				thing = wrapper
			}
		}
		for _, member := range thing.Children {
			if isID(member.Key) && member.Text != "" {
				ids = append(ids, member.Text)
			}
		}
	}
	return ids
}

// idInProse finds the first id of a sentence such as "Created the page (ID: 17)".
func idInProse(text string) []string {
	said := strings.Fields(text[:min(len(text), 400)])
	for i := 0; i+1 < len(said); i++ {
		if label := words.Of(said[i]); len(label) == 1 && label.Has("id") {
			return []string{strings.Trim(said[i+1], "\"'`().,")}
		}
	}
	return nil
}
