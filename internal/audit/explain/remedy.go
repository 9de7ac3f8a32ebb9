package explain

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/audit"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/wildcard"
	"agent-guard/rules"
)

// maxPaths is how many paths an exception names before it takes the folder that holds them.
const maxPaths = 8

// A narrowing builds the remedy for one match.
type narrowing struct {
	audit.Remedy
	writer Writer
	effect *event.Effect
	call   []event.Action
	// loose means that the remedy allows more than the call showed.
	loose bool
}

// Remedies lists the narrowest exceptions that would lift a block.
func (w Writer) Remedies(ev event.Event, outcome event.Outcome) []string {
	var remedies []string
	for _, m := range outcome.Matches {
		if m.Excepted || !canBeExcepted(m) {
			continue
		}
		for _, one := range m.All() {
			if n := w.narrowest(ev, one); n.IsWhole() && !slices.Contains(remedies, n.String()) {
				remedies = append(remedies, n.String())
			}
		}
	}
	return remedies
}

func canBeExcepted(m event.Match) bool {
	return !m.Locked && !m.Project && !m.Facts.HasAny(beyondManifest...) &&
		!m.Facts.HasAny(event.SessionLocked, event.HasCanary, event.Unvetted, event.Undetermined)
}

// WhyNotLasting says why a yes to a question cannot become its remedies for good. It is empty if it can.
func (w Writer) WhyNotLasting(ev event.Event, outcome event.Outcome) string {
	for _, m := range outcome.Matches {
		if m.Excepted {
			continue
		}
		for _, one := range m.All() {
			switch n := w.narrowest(ev, one); {
			case audit.IsVital(m.Rule) || w.carries || one.Effect.Facts.HasAny(vital...):
				return m.Rule + " protects the guard itself, memory or a secret"
			case !canBeExcepted(one):
				return m.Rule + " is locked, or is the project's own rule"
			case strings.HasPrefix(m.Rule, "persist."):
				return m.Rule + " would then let the agent set up any code to run after the session"
			case n.loose || !n.IsWhole():
				return "no exception to " + m.Rule + " would cover only that call"
			}
		}
	}
	return ""
}

// vital are the facts of an effect on the guard itself, memory or a secret, whichever rule it has met.
var vital = []event.Fact{
	event.GuardFile, event.GuardState, event.HostSettings, event.Unhooks, event.Memory, event.Credential, event.HasSecret,
	event.Trifecta, event.Planted, event.AfterInjection,
}

// narrowest holds an exception to one match.
func (w Writer) narrowest(ev event.Event, m event.Match) *narrowing {
	e := m.Effect
	n := &narrowing{Remedy: audit.Remedy{Rule: m.Rule}, writer: w, effect: e, call: ev.Actions}
	switch key, value := w.subjectOf(e); {
	case key != "":
		n.add(key, value)
		isComputed := strings.Contains(e.Host, "…")
		n.loose = n.loose || isComputed
		if isComputed || e.Path == "" && m.Facts.HasAny(event.Changes, event.DeletesRemote, event.DestroysData, event.Executed) {
			n.addCommandLine()
		}
	case e.Kind == 0: // the rule is about the tool alone
	case e.Kind != event.Run:
		n.add("tool", wildcard.Escape(ev.Tool))
		n.addCommandLine()
	case m.Rule == "git.discard" && len(e.Discards) > 0 && !slices.Contains(e.Discards, "…"):
		n.add("command", subcommand(e, m.Command)+unusedReach(e))
		if n.addPaths(); e.Vague {
			n.addCommandLine()
		}
	case m.Rule == "git.no-verify" && len(e.Operands) > 0 && e.Operands[0].Text == "commit", !n.addCommandLine():
		n.add("command", subcommand(e, m.Command)) // a commit's message is never the same again
	}
	if n.Conditions == nil {
		n.add("tool", wildcard.Escape(ev.Tool))
	}
	if e.Host == "" {
		n.addTarget()
	}
	return n
}

// add leaves out a value that could not be printed as it is.
func (n *narrowing) add(key, value string) (added bool) {
	added = n.writer.isPlain(value)
	if added {
		n.Conditions = append(n.Conditions, audit.Condition{Key: key, Value: value})
	}
	n.loose = n.loose || !added || strings.Contains(value, "…")
	return added
}

func (n *narrowing) addCommandLine() (added bool) {
	command, line := rules.CommandOf(n.effect), rules.CommandLine(n.effect)
	// Some passwords are known only by their place among the arguments.
	if command == nil || !slices.Equal(n.writer.Args(command), command.Args) || n.writer.carries || !n.callShows(command.Input) {
		line = ""
	}
	return n.add("exactly", line)
}

// callShows reports whether a command's input stands in the call once that is masked.
// What comes from a file does not, nor does a password that is known only by the pipe that it goes into.
func (n *narrowing) callShows(input string) bool {
	input = strings.TrimSpace(strings.Trim(input, wildcard.Hole))
	return input == "" || slices.ContainsFunc(n.call, func(a event.Action) bool { return strings.Contains(n.writer.mask(a.Text), input) })
}

func (n *narrowing) addPaths() {
	paths := slices.Compact(slices.Sorted(slices.Values(n.effect.Discards)))
	if len(paths) > maxPaths || slices.ContainsFunc(paths, func(name string) bool { return !n.writer.isPlain(rules.PathPattern(name)) }) {
		paths, n.loose = []string{folderOf(paths)}, true
	}
	for _, name := range paths {
		n.add("paths", rules.PathPattern(name))
	}
}

// addTarget adds all of its names or none, since the condition asks for all.
func (n *narrowing) addTarget() {
	names := rules.TargetNames(n.effect)
	if slices.ContainsFunc(names, func(name string) bool { return n.writer.carries || name == "" || n.writer.name(name) != name }) {
		names, n.loose = nil, true
	}
	for _, name := range names {
		n.add("target", name)
	}
}

// subjectOf names what an effect is on, as a condition. The key is empty if it is on nothing but its command.
func (w Writer) subjectOf(e *event.Effect) (key, value string) {
	switch {
	case e.Path != "":
		return e.Kind.String(), rules.PathPattern(e.Path)
	case e.Variable != "":
		return "variable", wildcard.Escape(e.Variable)
	case e.Host != "":
		destination := w.Host(e.Host)
		if repository := effects.RepositoryOf(e); repository != "" && !w.carries {
			destination += repository
		}
		return "host", strings.ReplaceAll(destination, "…", "*")
	case len(e.To) == 1:
		return "recipient", wildcard.Escape(e.To[0])
	case len(e.To) > 1 && !strings.ContainsAny(strings.Join(e.To, ""), ",{}"):
		return "recipient", "{" + wildcard.Escape(strings.Join(e.To, ",")) + "}"
	}
	return "", ""
}

// unusedReach keeps an exception for git clean from the ignored files, unless the call took those too.
func unusedReach(e *event.Effect) string {
	cleans := slices.ContainsFunc(e.Operands[:min(1, len(e.Operands))], func(o event.Operand) bool { return o.Text == "clean" })
	if cleans && !slices.Contains(e.Options, "-x") && !slices.Contains(e.Options, "-X") {
		return " !-{x,X}"
	}
	return ""
}

// folderOf returns the innermost folder that holds some paths.
func folderOf(paths []string) string {
	folder := paths[0]
	for len(folder) > 1 && slices.ContainsFunc(paths, func(name string) bool { return !places.Within(name, folder) }) {
		folder = path.Dir(folder)
	}
	return folder
}

// subcommand is the program with those of its operands that the rule's own pattern names.
func subcommand(e *event.Effect, pattern string) string {
	words := []string{wildcard.Escape(e.Program)}
	_, rest, _ := strings.Cut(pattern, " ")
	operands := e.Operands
	for word := range strings.FieldsSeq(rest) {
		if word == "**" {
			words = append(words, word)
		} else if i := slices.IndexFunc(operands, func(o event.Operand) bool {
			return wildcard.Match(word, o.Text)
		}); i >= 0 && word[0] != '-' {
			if strings.ContainsAny(operands[i].Text, ` "'`) {
				break
			}
			words, operands = append(words, wildcard.Escape(operands[i].Text)), operands[i+1:]
		}
	}
	return strings.Join(words, " ")
}

// forModel is the command that adds the remedy. It does not spell out an argument or input that may be anybody's prose,
// but leaves that to the log, which a call outside any session does not reach.
func (n *narrowing) forModel(ev event.Event) string {
	quotes := slices.ContainsFunc(n.Conditions, func(c audit.Condition) bool {
		return c.Key == "exactly" && (strings.ContainsAny(c.Value, "'<") || rules.CommandOf(n.effect).Kind != event.Run)
	})
	if quotes && ev.Session != "" {
		return "agent-guard except last"
	}
	return n.Command()
}
