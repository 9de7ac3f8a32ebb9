package audit

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/wildcard"
)

// A Filter chooses entries. All that is set must hold; of a list, any one item.
type Filter struct {
	// From is the first position to read, and Before the first not to.
	From, Before Position
	// Since is inclusive and Until exclusive.
	Since, Until time.Time
	// Host is a name as after --host.
	Host string
	// Project is a folder. The projects beneath it match too.
	Project string
	// Session and AgentID match exactly, so they can confine a reader. The main thread is [MainAgent].
	Session, AgentID string
	// SessionPrefix and Agent are for what a person types. Agent is a type, the beginning of an id, or [MainAgent].
	SessionPrefix, Agent string
	// Rules are ids, families such as "git", or patterns with *. A rule that an exception lifted matches too.
	Rules []string
	// Verdicts also match the one that observe mode held back.
	Verdicts []event.Verdict
	// Events are kinds, or a host's names for them, in any case.
	Events []string
	// Call and Inbox match exactly.
	Call, Inbox string
	// IDPrefix is the beginning of the hash.
	IDPrefix string
}

// Match reports whether the filter chooses an entry, wherever that stands.
func (f *Filter) Match(r *Record) bool {
	switch {
	case !f.Since.IsZero() && r.Time.Before(f.Since),
		!f.Until.IsZero() && !r.Time.Before(f.Until),
		f.Project != "" && !within(r.Project, strings.TrimSuffix(f.Project, "/"), '/'),
		f.Host != "" && r.Host != f.Host,
		f.Session != "" && r.Session != f.Session,
		f.Call != "" && r.Call != f.Call,
		f.Inbox != "" && r.Inbox != f.Inbox,
		f.AgentID != "" && r.AgentID() != f.AgentID,
		f.Agent != "" && r.AgentType != f.Agent && r.AgentID() != f.Agent && !strings.HasPrefix(r.Agent, f.Agent),
		!strings.HasPrefix(r.Session, f.SessionPrefix),
		!strings.HasPrefix(r.Hash, f.IDPrefix):
		return false
	}
	return anyOf(f.Verdicts, func(v event.Verdict) bool { return v == r.Verdict || v == r.WouldBe }) &&
		anyOf(f.Events, func(name string) bool {
			return strings.EqualFold(name, r.Event) || strings.EqualFold(name, string(r.Kind))
		}) &&
		anyOf(f.Rules, func(pattern string) bool {
			matches := func(rule string) bool { return within(rule, pattern, '.') || wildcard.Match(pattern, rule) }
			return slices.ContainsFunc(r.Rules, matches) || slices.ContainsFunc(r.Excepted, matches)
		})
}

func anyOf[T any](wanted []T, holds func(T) bool) bool {
	return len(wanted) == 0 || slices.ContainsFunc(wanted, holds)
}

func within(name, parent string, separator byte) bool {
	rest, found := strings.CutPrefix(name, parent)
	return found && (rest == "" || rest[0] == separator)
}

// A sieve rules out most lines without parsing them. A line must hold one text of each of its sets.
type sieve struct {
	texts        [][][]byte
	since, until string
}

func (f *Filter) sieve() sieve {
	var s sieve
	need := func(texts ...string) {
		var set [][]byte
		for _, text := range texts {
			quoted := jsontree.AppendString(nil, text)
			set = append(set, quoted[1:len(quoted)-1])
		}
		if len(texts) > 0 && !slices.Contains(texts, "") {
			s.texts = append(s.texts, set)
		}
	}
	for _, text := range []string{
		f.IDPrefix, f.Host, f.Call, f.Inbox, f.Session, f.SessionPrefix, strings.TrimSuffix(f.Project, "/"),
	} {
		need(text)
	}
	for _, agent := range []string{f.Agent, f.AgentID} {
		if agent != MainAgent {
			need(agent)
		}
	}
	var verdicts, rules []string
	for _, verdict := range f.Verdicts {
		verdicts = append(verdicts, verdict.String())
	}
	for _, pattern := range f.Rules {
		rules = append(rules, pattern[:strings.IndexAny(pattern+"*", `*?[{\`)])
	}
	need(verdicts...)
	need(rules...)
	if !f.Since.IsZero() {
		s.since = f.Since.UTC().Format(timeLayout)
	}
	if !f.Until.IsZero() && f.Until.Year() < 9999 {
		s.until = f.Until.UTC().Format(timeLayout)
	}
	return s
}

func (s *sieve) passes(line []byte) bool {
	const opening = `{"v":1,"time":"`
	if rest, found := bytes.CutPrefix(line, []byte(opening)); found && len(rest) > len(timeLayout) && rest[len(timeLayout)-1] == 'Z' {
		if moment := rest[:len(timeLayout)]; string(moment) < s.since || s.until != "" && string(moment) > s.until {
			return false
		}
	}
	for _, set := range s.texts {
		if !slices.ContainsFunc(set, func(text []byte) bool { return bytes.Contains(line, text) }) {
			return false
		}
	}
	return true
}
