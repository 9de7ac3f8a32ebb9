package rules

import (
	"errors"
	"slices"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/text/tomlkeys"
	"agent-guard/internal/text/wildcard"
)

type exception struct {
	conditions
	confines
	rule   string
	reason string
	// expires is in Unix seconds, and 0 for never.
	expires int
	line    int
}

// confines are the conditions that only an exception has. They hold it to what a person has seen.
type confines struct {
	project []string
	paths   []string
	target  []string
	exactly []string
}

func (c *confines) each() [4]condition {
	return [...]condition{{"project", &c.project}, {"paths", &c.paths}, {"target", &c.target}, {"exactly", &c.exactly}}
}

func (p *parser) readConfines(t table, c *confines) {
	asWritten := func(text string) (string, error) { return text, nil }
	c.project, c.paths = normalised(t, "project", placePattern), normalised(t, "paths", placePattern)
	c.target, c.exactly = normalised(t, "target", asWritten), normalised(t, "exactly", asWritten)
	for _, one := range c.each() {
		if t.Has(one.key) && len(*one.patterns) == 0 {
			t.Fail(one.key, one.key+" lists nothing to match, so it can never hold")
		}
	}
}

// placePattern takes no relative path, which would mean something else in each project.
func placePattern(pattern string) (string, error) {
	pattern, err := pathPattern(pattern)
	if err == nil && pattern[0] != '/' && pattern[0] != '~' {
		err = errors.New("it must start with / or ~/")
	}
	return pattern, err
}

// NamesProjects reports whether a decision needs to know the call's Repository.
func (p *Policy) NamesProjects() bool {
	return slices.ContainsFunc(p.layers, func(l *loaded) bool {
		return slices.ContainsFunc(l.exceptions, func(x exception) bool { return len(x.project) > 0 })
	})
}

func (d *decision) isWithin(c *confines, e *event.Effect) bool {
	// A folder's exception must not reach the projects beneath it, which in the home folder are all.
	isProject := func(pattern string) bool {
		return d.isAt(pattern, d.Repository) && (strings.Contains(pattern, "**") || !d.isAt(pattern, parentOf(d.Repository)))
	}
	isOutside := func(path string) bool {
		return !slices.ContainsFunc(c.paths, func(pattern string) bool { return d.isAt(pattern, path) })
	}
	// With a name more or a name less, it may be another place.
	isTarget := func() bool {
		return slices.Equal(slices.Sorted(slices.Values(c.target)), slices.Sorted(slices.Values(TargetNames(e))))
	}
	return (len(c.project) == 0 || slices.ContainsFunc(c.project, isProject)) &&
		(len(c.paths) == 0 || len(e.Discards) > 0 && !slices.ContainsFunc(e.Discards, isOutside)) &&
		(len(c.target) == 0 || isTarget()) &&
		(len(c.exactly) == 0 || slices.Contains(c.exactly, CommandLine(e)))
}

// isAt reports whether a path is at or beneath what a pattern names.
func (d *decision) isAt(pattern, path string) bool {
	var plain event.Effect
	matches := func(pattern string) bool { return d.pathMatches(pattern, spellingOf(path, &plain), &plain) }
	return path != "" && (matches(pattern) || matches(pattern+"/**"))
}

func parentOf(path string) string { return path[:max(0, strings.LastIndexByte(path, '/'))] }

// TargetNames are what the condition "target" must list: the names of where an effect lands, without the single things there.
func TargetNames(e *event.Effect) (names []string) {
	for _, name := range e.Target.Place() {
		if !slices.Contains(names, name.Text) {
			names = append(names, name.Text)
		}
	}
	return names
}

// CommandOf returns the command or the tool's call that has an effect, or nil.
func CommandOf(e *event.Effect) *event.Effect {
	for e != nil && e.Kind != event.Run && e.Args == nil {
		e = e.By
	}
	return e
}

// CommandLine is what the condition "exactly" must list: that command in one spelling.
func CommandLine(e *event.Effect) string {
	if e = CommandOf(e); e == nil {
		return ""
	}
	var words []string
	all := append([]string{e.Program}, e.Args...)
	if e.Folder != "" { // the same words may mean another repository or stack there
		all = append([]string{"cd", e.Folder, "&&"}, all...)
	}
	for i, arg := range all {
		if arg == "" && i > 0 || strings.ContainsAny(arg, " \t\n'\"<") {
			arg = printable.ShellWord(arg)
		}
		words = append(words, arg)
	}
	if input := strings.ReplaceAll(e.Input, wildcard.Hole, "…"); input != "" {
		words = append(words, "<<<", printable.ShellWord(strings.Join(strings.Fields(input), " ")))
	}
	for _, branch := range e.Revisions {
		if !slices.Contains(e.Args, branch) && !slices.Contains(e.Args, "+"+branch) {
			words = append(words, "#", branch)
		}
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

func (p *parser) readException(t table) {
	x := exception{line: t.Line("")}
	t.only(x.keys("rule", "reason", "expires", "project", "paths", "target", "exactly")...)
	x.rule, x.reason = t.Text("rule"), t.Text("reason")
	x.expires = int(tomlkeys.Get[expiry](t.Table, "expires", "a date such as 2027-03-01"))
	p.readConditions(t, &x.conditions)
	p.readConfines(t, &x.confines)
	if x.rule == "" {
		t.Fail("rule", `the exception names no rule; add one, as in rule = "git.discard"`)
	}
	named := p.rulesNamed(t, "rule", x.rule)
	if len(named) > 0 && !slices.ContainsFunc(named, x.canMeet) {
		t.Failf("command", "this exception can never match: rule %s is not about %q", x.rule, x.command[0])
	}
	for _, one := range x.subjects() {
		// Of a user's rule about a command, it is not known what the command touches.
		fits := func(r *rule) bool {
			return r.canBeNarrowedBy(one.key) || !strings.HasPrefix(p.ids[r.id].place, Builtin.String()) && r.subject() == ""
		}
		if len(*one.patterns) > 0 && len(named) > 0 && !slices.ContainsFunc(named, fits) {
			t.Failf(one.key, "this exception can never match: what rule %s stops has no %s; narrow it by command or args_any",
				x.rule, one.key)
		}
	}
	p.exceptions = append(p.exceptions, x)
}

// An expiry is a moment in Unix seconds. One without a zone is in UTC, so that it means the same to a whole team.
type expiry int64

// UnmarshalTOML implements toml.Unmarshaler.
func (e *expiry) UnmarshalTOML(value any) error {
	moment, ok := value.(time.Time)
	if text, quoted := value.(string); quoted {
		parsed, err := time.Parse(time.DateOnly, text)
		if err != nil {
			parsed, err = time.Parse(time.RFC3339, text)
		}
		moment, ok = parsed, err == nil
	}
	if !ok || moment.Year() < 1971 {
		return errors.New("not a date")
	}
	if strings.HasSuffix(moment.Location().String(), "-local") {
		moment = time.Date(moment.Year(), moment.Month(), moment.Day(), moment.Hour(), moment.Minute(), moment.Second(), 0, time.UTC)
	}
	*e = expiry(moment.Unix())
	return nil
}

func (d *decision) isExcepted(r *rule, e *event.Effect) bool {
	d.narrow = true
	defer func() { d.narrow = false }()
	for _, l := range d.layers {
		for i := range l.exceptions {
			x := &l.exceptions[i]
			if !l.trusted || !wildcard.Match(x.rule, r.id) || x.expired(d.Now) || !d.usesTool(&x.conditions) ||
				!compileFacts(x.when).pass(e.Facts) {
				continue
			}
			if _, ok := d.meets(&x.conditions, e); ok && d.isWithin(&x.confines, e) {
				return true
			}
		}
	}
	return false
}

func (x *exception) expired(now time.Time) bool {
	return x.expires != 0 && now.Unix() >= int64(x.expires)
}

// PathPattern returns the pattern that names a path, or with a start that is not known any path that ends so.
func PathPattern(name string) string {
	pattern := strings.ReplaceAll(wildcard.Escape(name), `\*`, "[*]") // a policy takes the other spelling for a Windows path
	if strings.HasPrefix(name, "…") {
		return "**/" + pattern
	}
	return pattern
}
