package programs

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/targets"
)

// kill looks for the process -1, which looks like a signal unless it comes later.
func kill(c *call) {
	if indexOf(from(c.args, 1), "-1") >= 0 {
		c.run.Facts.Add(event.EveryProcess)
	}
	if !c.sparesOthers() && c.isGivenAll(listsProcesses, isRuntimePattern) {
		c.run.Facts.Add(event.Sweeping)
	}
}

// sparesOthers is true of a signal that only probes, and of one in a container, which holds no other project's processes.
func (c *call) sparesOthers() bool {
	return indexOf(c.args, "-0") >= 0 || c.Site.Machine != nil && c.Site.Machine.Container
}

// pickProcesses covers the programs that find processes by name, and those that kill them too.
func pickProcesses(c *call) {
	isSignal := func(word flow.Value) bool {
		name, dashed := strings.CutPrefix(word.Text, "-")
		return dashed && len(name) > 2 && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
	}
	a := c.program.grammar.parse(slices.DeleteFunc(slices.Clone(c.args), isSignal))
	c.describe(nil, a)
	c.printUnknown()
	if strings.Contains(c.name, "kill") && !c.sparesOthers() && !a.has("--help") && picksByBareName(c.run) {
		c.run.Facts.Add(event.Sweeping)
	}
}

// picksByBareName reports whether pgrep or its kin would take all the processes of a runtime, or all of a user's.
func picksByBareName(run *event.Effect) bool {
	has := func(options ...string) bool {
		return slices.ContainsFunc(run.Options, func(option string) bool { return among(option, options...) })
	}
	isBare := func(operand event.Operand) bool { return isRuntimePattern(operand.Text) }
	return !has("--parent", "--pgroup", "--pidfile", "--terminal", "--newest", "--oldest") &&
		(slices.ContainsFunc(run.Operands, isBare) || len(run.Operands) == 0 && has("--user", "--group"))
}

func listsProcesses(run *event.Effect) bool {
	isSelector := func(option string) bool { return among(option, "-p", "--pid", "--ppid", "-C", "-g", "-t") }
	return among(run.Program, "pgrep", "pidof") && picksByBareName(run) ||
		run.Program == "ps" && (!slices.ContainsFunc(run.Options, isSelector) || slices.ContainsFunc(run.Args, isRuntimePattern))
}

// isRuntimePattern reports whether a pattern, or one of its alternatives, is no more than a name such as "node" or "[p]ython3".
func isRuntimePattern(pattern string) bool {
	bare := strings.NewReplacer(`\b`, "", `\|`, "|", ".*", "", ".exe", "", "[", "", "]", "", "^", "", "$", "", "(", "", ")", "", "*", "", "?", "")
	return slices.ContainsFunc(strings.Split(bare.Replace(strings.ToLower(pattern)), "|"), func(name string) bool {
		return name == "" && pattern != "" || name == "." || targets.IsRuntime(strings.TrimRight(programName(name), "0123456789. "))
	})
}

// isGivenAll reports whether a command's operands come from a listing, of which no filter picks more than is still broad.
func (c *call) isGivenAll(lists func(*event.Effect) bool, isBroad func(pattern string) bool) bool {
	origins := flow.Origins(c.args).Effects()
	c.rec.Step(len(origins))
	narrows := func(e *event.Effect) bool {
		return slices.ContainsFunc(patternsOf(e), func(pattern string) bool { return !isBroad(pattern) })
	}
	return slices.ContainsFunc(origins, lists) && !slices.ContainsFunc(origins, narrows)
}

// patternsOf returns what the lines that a filter lets through must hold.
func patternsOf(filter *event.Effect) (patterns []string) {
	switch words := slices.DeleteFunc(slices.Clone(filter.Args), isOption); {
	case filter.Kind != event.Run, len(words) == 0:
	case among(filter.Program, "grep", "egrep", "fgrep", "rg") && !slices.Contains(filter.Options, "-v"):
		return []string{strings.Join(words, "|")}
	case among(filter.Program, "awk", "sed"):
		for i, parts := 1, strings.Split(words[len(words)-1], "/"); i < len(parts)-1; i += 2 {
			if !strings.HasSuffix(parts[i-1], "!") && !strings.HasSuffix(parts[i-1], "s") {
				patterns = append(patterns, parts[i])
			}
		}
	}
	return patterns
}

// listsContainers is true of a listing of those of all projects. To pick them by their state narrows nothing.
func listsContainers(run *event.Effect) bool {
	narrows := func(option string) bool {
		name, value, _ := strings.Cut(option, "=")
		return among(name, "-l", "--latest", "-n", "--last") || among(name, "-f", "--filter") && value != "" && !strings.HasPrefix(value, "status=")
	}
	verb := strings.Join(run.Args[:min(2, len(run.Args))], " ") + " "
	return among(run.Program, "docker", "podman", "nerdctl") && !slices.ContainsFunc(run.Options, narrows) &&
		(strings.HasPrefix(verb, "ps ") || among(verb, "container ls ", "container list ", "container ps "))
}
