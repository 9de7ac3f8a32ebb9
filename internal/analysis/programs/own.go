package programs

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
)

var ownOptions = []string{
	"-o,--output=", "--format=", "--since=", "--until=", "--project=", "--session=", "--after=", "--host=",
	"--agent=", "--rule=", "--verdict=", "--event=", "-n,--limit=", "--contains=", "--kind=", "--name=", "--expect=",
	"--skip=", "--policy=", "--layer=", "--baseline=", "--only=", "--range=", "--scope=", "--preset=", "--sha256=",
	"--command=", "--read=", "--write=", "--delete=", "--variable=", "--recipient=", "--for=", "-h,--help",
}

// ownProgram covers agent-guard itself. The verbs that are for people only are left to the rules.
func ownProgram(c *call) {
	a := c.parse(plain(ownOptions...))
	c.describe(nil, a)
	verb, subverb := a.operand(0), a.operand(1)
	if a.has("--help") {
		verb = "help"
	}
	if at(c.args, 0).Text == "except" && at(c.args, 1).Text == "list" {
		c.run.Facts.Add(event.DryRun) // it changes nothing
	}
	output := flow.Unknown()
	showsRecords := among(verb, "log", "report", "inbox") && subverb != "verify" || verb == "suite" && subverb == "add"
	if showsRecords {
		c.run.Facts.Add(event.GuardState)
	}
	if showsRecords && !c.keepsItsSession() {
		output = c.readReaching(flow.Literal(c.rec.Places.State), effects.Reach{Search: true})
	}
	switch {
	case verb == "undo" && subverb != "forget":
		c.undo(a)
	case verb == "report", verb == "log" && subverb == "export":
		c.save(a.value("--output"), output)
	case verb == "canary" && subverb == "plant":
		c.save(at(a.operands, 2), output)
	default:
		c.print(output)
	}
}

// undo takes a restore for writes to its files, and a diff for reads of them.
func (c *call) undo(a *arguments) {
	c.printUnknown()
	if c.Site.Machine != nil || c.rec.Restores == nil {
		return
	}
	if !c.keepsItsSession() {
		c.print(c.read(flow.Literal(c.rec.Places.State + "/" + string(state.Undo))))
		return
	}
	if !flow.Concat(c.args, " ").Known() || strings.Contains(c.Site.Dir, flow.Hole) {
		c.rec.Undetermined(c.Site, "which files agent-guard undo would write")
		return
	}
	var operands []string
	for _, word := range from(a.operands, 1) {
		operands = append(operands, flow.Texts(c.rec.Glob(c.Site, word))...)
	}
	if operands == nil && !a.has("--session") {
		c.run.Facts.Add(event.GuardState) // the list quotes calls, as the log does
		return
	}
	switch files := c.rec.Restores(c.Site.Dir, a.value("--session").Text, operands); {
	case a.has("--diff") && !isFalse(a.value("--diff").Text):
		for _, file := range files {
			c.print(c.read(flow.Literal(file)))
		}
	case !a.has("--dry-run") || isFalse(a.value("--dry-run").Text):
		c.rec.Restore(c.Site, files)
	}
}

// keepsItsSession reports whether the program surely gets the host's variables, by which it shows an agent only
// its own session. Any other program between the two, and any change of the environment, may take them away.
func (c *call) keepsItsSession() bool {
	if by := c.run.By; by != nil && (by.Program != "timeout" || by.By != nil) {
		return false
	}
	return !slices.ContainsFunc(places.AgentVariables(), c.shell.Changed) && !c.rec.Earlier(mayDropAgentVariable)
}

func mayDropAgentVariable(run *event.Effect) bool {
	namesOne := func(word string) bool {
		name, _, _ := strings.Cut(flow.Display(word), "=")
		return places.IsAgentVariable(name) || strings.Contains(name, "…")
	}
	return among(run.Program, "unset", "exec") ||
		among(run.Program, "export", "declare", "typeset", "local", "read") && slices.ContainsFunc(run.Args, namesOne)
}
