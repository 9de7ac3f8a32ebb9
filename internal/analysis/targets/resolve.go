package targets

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/wildcard"
	"agent-guard/internal/text/words"
)

// The kinds of name that the code knows. A lookup of the kind "url" yields hosts, a port and a database.
const (
	urlKind      = "url"
	portKind     = "port"
	databaseKind = "database"
)

// maxNames bounds those of one kind. Past it the target is in doubt.
const maxNames = 32

// A value is the text of a name, which may have holes, with where it comes from.
type value struct {
	text, origin, hint string
	// secret means that it must not be shown as it is.
	secret bool
}

type name struct {
	event.TargetName
	hidden bool
}

// A resolver works through one command's row.
type resolver struct {
	Command
	tool  *tool
	names []name
	// engine is the kind of server that has the databases.
	engine string
	// unsure means that the command may land elsewhere than the names say. fault names a file that could not be read.
	unsure bool
	fault  string
	// ignoresFiles is set for what the shell expands, before the tool has loaded any.
	ignoresFiles bool
	// chosen stands in for what the lookups of its kinds would find.
	chosen map[string]value
}

func newResolver(c Command, t *tool) *resolver {
	r := &resolver{Command: c, tool: t, engine: cmp.Or(t.Engine, t.Programs[0]), unsure: c.Recorder.Unsettled}
	if folders := r.first(t.Folder, false); folders != nil {
		r.Site.Dir = path.Clean(r.Site.Abs(folders[0].text))
	}
	return r
}

func (r *resolver) resolve() *event.Target {
	for _, placeName := range r.tool.Places {
		for i := range placeNamed(placeName).Names {
			r.look(&placeNamed(placeName).Names[i])
		}
	}
	r.unsure = r.unsure || r.Databases.DeletesInOwn && r.Databases.Names != nil && r.found(databaseKind) == nil
	if r.Databases.Only {
		r.names = slices.DeleteFunc(r.names, func(n name) bool { return n.Kind == databaseKind })
	}
	for _, database := range r.Databases.Names {
		created := r.Databases.Creates && r.Site.Decisive
		r.add(&lookup{Kind: databaseKind, Level: "section"}, value{text: database, origin: "the statement"}, created)
	}
	slices.SortStableFunc(r.names, func(a, b name) int { return cmp.Compare(a.Level, b.Level) })
	r.giveKeys()
	target := &event.Target{Local: r.tool.Local && !r.unsure}
	wider := r.Databases.Wider || r.has(r.tool.Wider)
	for _, n := range r.names {
		if !n.hidden {
			n.Unsure, n.Scratch = n.Unsure || r.unsure || wider && n.Level > event.Place, r.isScratch(n)
			target.Names = append(target.Names, n.TargetName)
			target.Local = target.Local && (n.Level > event.Place || n.Kind == event.HostKind && address.IsLoopback(n.Text))
		}
	}
	return target
}

func (r *resolver) found(kind string) (texts []string) {
	for _, n := range r.names {
		if n.Kind == kind {
			texts = append(texts, n.Text)
		}
	}
	return texts
}

// look adds the names that a lookup finds, unless an earlier one has found that kind.
func (r *resolver) look(l *lookup) {
	if l.Only != nil && !r.has(l.Only) || r.found(l.Without) != nil || !l.Also && l.Sets == "" && r.found(l.Kind) != nil {
		return
	}
	values := r.first(l.From, l.Every)
	if chosen, ok := r.chosen[l.Kind]; ok {
		values = []value{chosen}
	}
	if len(values) > maxNames {
		values, r.unsure = values[:maxNames], true
	}
	for _, v := range values {
		if key, text, _ := strings.Cut(v.text, "="); l.Key != "" && !wildcard.Match(l.Key, strings.ToLower(key)) {
			continue
		} else if l.Key != "" {
			v.text = text
		}
		switch {
		case slices.Contains(l.Not, v.text), v.text == "":
		case l.Sets != "":
			r.switchTo(l.Sets, v)
		case l.Kind == urlKind:
			r.addAddress(l, v)
		default:
			r.add(l, v, len(values) == 1 && r.creates(l, v))
		}
	}
}

func (r *resolver) switchTo(key string, v value) {
	if !onlyPretends(r.Run) {
		to := effects.Switch{Text: v.text, Origin: "an earlier " + r.Run.Program, Unsure: !r.Site.Decisive}
		r.Recorder.Switched[r.switchKey(key)] = to
	}
}

// creates is true only where success shows that the thing is new, or its name that nobody would miss it.
func (r *resolver) creates(l *lookup, v value) bool {
	return r.Site.Decisive && r.has(l.Creates) && r.access(r.tool) == Changes &&
		(!l.Repeatable || words.Of(v.text).Has("test", "tests", "tmp", "temp", "scratch"))
}

func (r *resolver) add(l *lookup, v value, created bool) {
	if l.Kind == event.HostKind && strings.Contains(v.text, "://") {
		v.text, v.secret = append(parseAddress(v.text).hosts, "")[0], false
	}
	if v.secret {
		v.text = flow.Hole
	}
	login := v.text[:strings.LastIndexByte(v.text, '@')+1]
	if strings.ContainsAny(login, ":/") && !l.Hidden && !strings.HasPrefix(login, "arn:") {
		v.text = v.text[len(login):]
	}
	known := flow.Literal(v.text).Known()
	r.unsure = r.unsure || !known && l.level() == event.Place
	n := name{hidden: l.Hidden, TargetName: event.TargetName{
		Kind: l.Kind, Text: v.text, Origin: v.origin, Hint: v.hint, Level: l.level(), Created: created && known, Unsure: !known,
		Ominous: l.Ominous != nil,
	}}
	if n.Ominous {
		n.Created = r.has(l.Ominous)
	}
	if l.Kind == event.HostKind && known {
		if n.Text = hostIn(v.text); n.Text == "" {
			return
		}
	}
	if !l.Hidden {
		n.Text = flow.Display(n.Text)
	}
	r.names = append(r.names, n)
}

// hostIn is empty for a socket of this machine, unless its folder says where a proxy leads, as Cloud SQL's does.
func hostIn(text string) string {
	if _, instance, isProxy := strings.Cut(text, "/cloudsql/"); isProxy {
		return strings.ReplaceAll(instance, ":", ".")
	}
	if strings.HasPrefix(text, "/") {
		return ""
	}
	host, _, _ := strings.Cut(strings.TrimPrefix(text, "tcp:"), ",")
	return address.Parse(host)[0].Host
}

func (r *resolver) addAddress(l *lookup, v value) {
	if strings.Contains(v.text, "@") && !strings.Contains(v.text, "://") && !parseAddress(v.text).valid { // as in user/password@host/service
		v.text = r.engine + "://" + v.text
	}
	a := parseAddress(v.text)
	if !a.valid && !v.secret && l.Level == "section" && flow.Literal(v.text).Known() { // a client takes a database's name there too
		a.database = v.text
	} else if !a.valid {
		a.hosts = []string{flow.Hole}
	}
	r.engine = cmp.Or(a.engine, r.engine)
	created := r.Databases.Creates && r.Databases.Names == nil && r.Site.Decisive
	part := func(kind, level string, hidden bool, texts ...string) {
		if r.found(kind) != nil && !l.Also {
			return
		}
		for _, text := range slices.DeleteFunc(texts, func(text string) bool { return text == "" }) {
			piece := value{text: text, origin: v.origin, hint: v.hint}
			r.add(&lookup{Kind: kind, Level: level, Hidden: hidden}, piece, kind == databaseKind && created)
		}
	}
	part("service", "place", false, a.service)
	part(event.HostKind, "place", false, a.hosts...)
	part(portKind, "place", true, a.port)
	part(databaseKind, "section", false, a.database)
}

// giveKeys ties each name to those of other kinds before it. A database is the same whichever tool reaches it.
func (r *resolver) giveKeys() {
	for i := range r.names {
		n := &r.names[i]
		n.Key = r.engine
		for _, wider := range r.names[:i] {
			isUsual := wider.Kind == portKind && slices.Contains([]string{"5432", "3306", "27017"}, wider.Text) ||
				wider.Kind == event.HostKind && address.IsLoopback(wider.Text)
			if wider.Kind != n.Kind && !isUsual && (n.Kind != databaseKind || wider.Kind == event.HostKind || wider.Kind == portKind) {
				n.Key += "\n" + wider.Kind + " " + wider.Text
			}
		}
		n.Key += "\n" + n.Kind + " " + n.Text
		if n.Ominous { // a plan is a file, whatever options have made it
			n.Key = path.Clean(r.Site.Abs(n.Text))
		}
	}
}

func (r *resolver) isScratch(n name) bool {
	fits := func(patterns []string, text string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool { return wildcard.Match(pattern, strings.ToLower(text)) })
	}
	for _, placeName := range r.tool.Places {
		for _, s := range placeNamed(placeName).Scratch {
			isElsewhere := func(host string) bool { return !address.IsLoopback(host) && !fits(s.Hosts, host) }
			// A tool's own file that names a cluster also has its server, if it is whole.
			isCutShort := n.Level == event.Place && n.Hint != "" && s.Without == "" && r.found(event.HostKind) == nil
			if s.Kind == n.Kind && fits(s.Names, n.Text) && r.found(s.Without) == nil && !isCutShort &&
				!slices.ContainsFunc(r.found(event.HostKind), isElsewhere) {
				return true
			}
		}
	}
	return false
}
