package manifest

import (
	"slices"
	"strings"

	"agent-guard/event"
)

// A Matcher applies patterns as an exception's are applied, so that doubt counts against a match.
type Matcher interface {
	Path(patterns []string, e *event.Effect) bool
	Host(patterns []string, e *event.Effect) bool
	// Command returns the entry that a Run effect meets, or nothing.
	Command(patterns []string, e *event.Effect) string
}

// Lacks returns the capability under which a manifest would have to list an effect, if it does not.
// A type of agent is left to the rules on spawning. tool is the host's name for the call's tool.
func (m *Manifest) Lacks(match Matcher, tool string, e *event.Effect) (Capability, bool) {
	paths := func(c Capability) (Capability, bool) { return c, m.Restricts(c) && !match.Path(m.Lists[c], e) }
	switch {
	case e.Tool != "":
		return Servers, !m.Names(Tools, tool) && m.Restricts(Servers) && (e.Server == "" || !m.Names(Servers, e.Server)) ||
			e.Server != "" && m.Declares(Servers) && !m.Names(Servers, e.Server)
	case e.Kind == event.Read && e.Path != "":
		return paths(Read)
	case e.Kind == event.Write, e.Kind == event.Delete:
		return paths(Write)
	case e.Kind == event.Fetch:
		return Fetch, m.Restricts(Fetch) && !match.Host(m.Lists[Fetch], e) && !match.Host(m.Lists[Send], e)
	case e.Kind == event.Send && e.Host != "":
		return Send, m.Restricts(Send) && !match.Host(m.Lists[Send], e)
	case e.Kind == event.Send && e.By == nil, e.Kind == event.Spawn && e.By == nil && e.Agent == "" && !e.Facts.Has(event.Scheduled):
		// A search, a skill and a message have no list of their own.
		return Tools, !m.Inherit && !m.Names(Tools, tool)
	case e.Facts.Has(event.Scheduled): // it would come back to an agent that this manifest does not bind
		bindsMain := Loose(m.Name) == "main" || m.Name == "" && m.FromDepth == 0
		return Children, !m.Allows(Children, "main") || m.confines() && !m.Names(Children, "main") && (!bindsMain || e.By != nil)
	case e.Agent != "" && e.Facts.Has(event.Outward): // no hook of this machine binds it
		return Send, m.confines()
	case e.Kind == event.Run:
		return Commands, m.Restricts(Commands) && !isShellsOwn(e.Program) && !m.runs(match, e)
	case e.Kind == event.Opaque:
		return Commands, m.confines() && !m.vouchesFor(match, e)
	}
	return 0, false
}

// confines reports whether the manifest restricts anything that unknown code could get round.
func (m *Manifest) confines() bool {
	return slices.ContainsFunc([]Capability{Commands, Read, Write, Fetch, Send}, m.Restricts)
}

// isShellsOwn names the commands that have no effect but those of their redirections.
func isShellsOwn(program string) bool {
	return slices.Contains([]string{
		"cd", "pwd", "echo", "printf", "true", "false", ":", "test", "[", "set", "export", "local", "read", "shift", "exit",
		"return", "wait",
	}, program)
}

// runs reports whether a command is listed, or stands in a file that a listed command runs as its own: its script, or its recipe.
func (m *Manifest) runs(match Matcher, e *event.Effect) bool {
	if match.Command(m.Lists[Commands], e) != "" {
		return true
	}
	for by := e.By; by != nil && e.File != ""; by = by.By {
		entry := match.Command(m.Lists[Commands], by)
		if entry != "" && (strings.Contains(entry, " ") || strings.HasSuffix(strings.ToLower(e.File), "/"+by.Program)) {
			return true
		}
	}
	return false
}

// vouchesFor reports whether an opaque effect is only the unknown behaviour of a program that is listed by name.
// Code in the call itself that cannot be followed never is.
func (m *Manifest) vouchesFor(match Matcher, e *event.Effect) bool {
	if e.By == nil || e.By.Kind != event.Run || strings.Contains(e.By.Program, "…") ||
		e.Facts.HasAny(event.Unparsable, event.OverLimit) {
		return false
	}
	entry := match.Command(m.Lists[Commands], e.By)
	if e.Facts.Has(event.Unanalysed) &&
		!slices.ContainsFunc(e.Sources, func(source string) bool { return source[0] == '*' }) && !strings.Contains(entry, " ") {
		return entry == "" && m.runs(match, e.By) || strings.HasSuffix(strings.ToLower(e.File), "/"+entry)
	}
	return entry != "*" && m.runs(match, e.By)
}
