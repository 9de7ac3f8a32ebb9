package programs

import (
	"strings"

	"agent-guard/internal/analysis/flow"
)

//go:generate go run ./gen

// A program is an entry of programs.toml, which explains the fields.
type program struct {
	handler  func(*call)
	grammar  grammar
	operands []role
	local    bool
}

// A role is what a program takes an operand for.
type role uint8

const (
	inputRole role = iota
	outputRole
	textRole
	commandRole
)

func programNamed(name string) program {
	switch listed := listedProgram(name); {
	case listed.handler != nil:
		return listed
	case strings.HasPrefix(name, "git-"):
		return program{handler: gitHelper}
	case languageOf(name) != 0:
		return program{handler: interpreter}
	}
	return program{handler: unknownProgram}
}

func gitHelper(c *call) {
	c.start(append([]flow.Value{flow.Literal("git"), flow.Literal(strings.TrimPrefix(c.name, "git-"))}, c.args...))
}

// parsed takes the command line apart by the options in programs.toml.
func (c *call) parsed() *arguments { return c.parse(c.program.grammar) }

// files sorts the operands by their roles. One is an output only if there is an operand for each role and no more,
// since the value of an option that is not listed shifts them.
func (c *call) files(a *arguments) (inputs []flow.Value, output flow.Value) {
	roles, output := c.program.operands, a.value("--output")
	for i, operand := range a.operands {
		role := inputRole
		if len(roles) > 0 {
			role = roles[min(i, len(roles)-1)]
		}
		switch {
		case role == outputRole && len(a.operands) == len(roles):
			output = operand
		case role == inputRole, role == outputRole:
			inputs = append(inputs, operand)
		}
	}
	return inputs, output
}
