package main

import (
	"bytes"
	"fmt"
	"go/format"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// An arm is one case of a switch on a program's name.
type arm struct {
	names []string
	value string
}

func (src source) render() ([]byte, error) {
	var programs, commandOptions, runners, installers []arm
	for _, p := range src.Programs {
		programs = append(programs, arm{p.Names, p.literal()})
	}
	for _, o := range src.CommandOptions {
		commandOptions = append(commandOptions, arm{o.Programs, o.literal(false)})
	}
	for _, r := range src.Runners {
		runners = append(runners, arm{r.Programs, fmt.Sprintf("runner{code: %#v, verbs: %#v}", r.Code, r.Verbs)})
	}
	for _, i := range src.Installers {
		installers = append(installers, arm{i.Programs, fmt.Sprintf("installer{installs: %#v, starts: %#v, bare: %t, grammar: %s}",
			i.Installs, i.Starts, i.Bare, i.literal(false))})
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, "// Code generated from %s by ./gen. DO NOT EDIT.\n\npackage programs\n", sourceFile)
	writeSwitch(&out, "listedProgram", "program", programs)
	writeSwitch(&out, "commandOptions", "grammar", commandOptions)
	writeSwitch(&out, "runnerNamed", "runner", runners)
	writeSwitch(&out, "installerNamed", "installer", installers)
	writeSwitch(&out, "variablesOf", "[]variable", variableArms(src.Variables))
	return format.Source(out.Bytes())
}

func writeSwitch(out *bytes.Buffer, function, result string, arms []arm) {
	fmt.Fprintf(out, "\nfunc %s(name string) (none %s) {\nswitch name {\n", function, result)
	for _, a := range arms {
		quoted := make([]string, len(a.names))
		for i, name := range a.names {
			quoted[i] = strconv.Quote(name)
		}
		fmt.Fprintf(out, "case %s:\nreturn %s\n", strings.Join(quoted, ", "), a.value)
	}
	out.WriteString("}\nreturn none\n}\n")
}

func (p program) literal() string {
	var roles []string
	for _, role := range p.Operands {
		roles = append(roles, role+"Role")
	}
	return fmt.Sprintf("program{handler: %s, local: %t, operands: []role{%s}, grammar: %s}",
		p.Handler, p.Local, strings.Join(roles, ", "), p.grammar.literal(slices.Contains(p.Operands, "command")))
}

func (g grammar) literal(leading bool) string {
	return fmt.Sprintf("grammar{entries: %#v, abbreviates: %t, whole: %t, leading: %t}",
		g.Options, g.Style == "gnu", g.Style == "one-dash", leading)
}

// variableArms gathers each program's variables, in the order in which they are listed.
func variableArms(variables []variable) []arm {
	byProgram := map[string]string{}
	for _, v := range variables {
		for _, program := range v.Programs {
			for _, name := range v.Names {
				byProgram[program] += fmt.Sprintf("{name: %q, holds: %s, option: %q, file: %q, trusted: %t},\n",
					name, v.Holds, v.Option, v.File, v.Trusted)
			}
		}
	}
	var arms []arm
	for _, program := range slices.Sorted(maps.Keys(byProgram)) {
		value := "[]variable{\n" + byProgram[program] + "}"
		if same := slices.IndexFunc(arms, func(a arm) bool { return a.value == value }); same >= 0 {
			arms[same].names = append(arms[same].names, program)
		} else {
			arms = append(arms, arm{[]string{program}, value})
		}
	}
	return arms
}
