package contain

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/mention"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/words"
)

// privacyOf says how private the data is that an effect yields, by its facts and by who wrote its file.
func (s *Session) privacyOf(e *event.Effect) (privacy ledger.Privacy, isPrivate bool) {
	switch {
	case e.Facts.Has(event.FromElsewhere), s.isMarked(ledger.Borrowed, e.Path):
		return ledger.Foreign, true
	case e.Facts.Has(event.Private) && !e.Broad, s.isMarked(ledger.Sensitive, e.Path):
		return ledger.Specific, true
	}
	return ledger.Broad, e.Facts.Has(event.Private) || s.isMarked(ledger.Derived, e.Path)
}

// markPrivateRepositories believes a result that says it comes from a private repository. One that says otherwise changes nothing.
func (s *Session) markPrivateRepositories(all []*event.Effect, result []event.Field) {
	sources := slices.DeleteFunc(slices.Clone(all), func(e *event.Effect) bool { return !asksService(e) })
	if len(sources) == 0 {
		return
	}
	var found mention.Repositories
	for _, field := range result {
		found.InField(field.Key, field.Text)
		found.InData(field.Text)
		if answer := strings.TrimSpace(field.Text); sources[0].Tool == "" && isAnswerOfPrivacy(answer, all) {
			found.InField("private", answer)
		}
	}
	for _, name := range slices.Compact(found.Private()) {
		for _, e := range sources {
			if name == "" && !describesRepository(e, all, result) {
				continue
			}
			cause := s.cause(e)
			cause.What, cause.Privacy = "a private repository in "+cause.What, ledger.Foreign
			if s.isTeams(e, name) {
				cause.Privacy = ledger.Teams
			}
			s.gain(s.Self, event.PrivateData, cause)
		}
	}
}

// asksService reports whether an effect shows the records of a server or of a code host, and not a page.
func asksService(e *event.Effect) bool {
	switch {
	case !e.Facts.Has(event.Shown):
		return false
	case e.Tool != "", e.Program == "glab":
		return true
	}
	isAPI := strings.HasPrefix(e.Host, "api.") || strings.HasPrefix(e.Resource, "/api/")
	return e.Host != "" && e.By != nil && e.By.Program == "gh" || isAPI && address.IsCodeHost(e.Host)
}

// isAnswerOfPrivacy reports whether a command has printed only that one field, as with "--jq .visibility".
func isAnswerOfPrivacy(answer string, all []*event.Effect) bool {
	return (answer == "true" || mention.IsPrivate(answer)) && slices.ContainsFunc(all, func(e *event.Effect) bool {
		return slices.ContainsFunc(e.Args, func(arg string) bool { return words.Of(arg).EndsIn("private", "visibility") })
	})
}

// describesRepository reports whether a record that names no repository is about one. A package.json is private too,
// and so may a channel or an event be.
func describesRepository(e *event.Effect, all []*event.Effect, result []event.Field) bool {
	showsJSON := slices.ContainsFunc(all, func(other *event.Effect) bool {
		return slices.ContainsFunc(other.Args, func(arg string) bool { return strings.Contains(arg, ".json") })
	})
	isRecord := func(field event.Field) bool {
		return strings.IndexAny(strings.TrimSpace(field.Text), "[{") == 0
	}
	switch {
	case showsJSON:
		return false
	case e.Tool != "":
		return words.Of(e.Tool).Has("repo", "repos", "repository", "repositories") ||
			len(e.To) == 1 && strings.Count(e.To[0], "/") == 1 && slices.ContainsFunc(result, isRecord)
	case e.By != nil && len(e.By.Args) > 0 && e.By.Args[0] == "repo":
		return slices.Contains(e.By.Options, "--json") // or it shows the README
	}
	return slices.ContainsFunc(result, func(field event.Field) bool {
		return isRecord(field) || isAnswerOfPrivacy(strings.TrimSpace(field.Text), all)
	})
}

// isTeams reports whether a repository in an effect's result is the project's own, or a colleague's fork of it.
// Without a name it is the one that the effect asks about.
func (s *Session) isTeams(e *event.Effect, name string) bool {
	subject := placeOf(e)
	if e.Host == "" {
		subject = strings.Join(e.To, " ")
	}
	// gh counts as asking about the folder's repository whenever it names no other.
	ranges := e.By != nil && len(e.By.Args) > 1 &&
		(e.By.Args[0] == "search" || e.By.Args[0] == "repo" && e.By.Args[1] != "view" || e.Resource == "/graphql")
	if e.Facts.Has(event.OwnRemote) && !ranges && (name == "" || path.Base(name) == path.Base(subject)) {
		return true
	}
	return name != "" && slices.ContainsFunc([]string{"github.com", "gitlab.com", strings.TrimPrefix(e.Host, "api.")}, func(host string) bool {
		return s.IsOwnRemote("https://" + host + "/" + name)
	})
}
