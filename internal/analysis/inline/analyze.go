package inline

import (
	"errors"
	"fmt"
	"slices"

	"agent-guard/internal/analysis/flow"
)

// The caps on one Analyze call. Past any of them it returns ErrLimit.
const (
	MaxSource    = 4 << 20    // bytes of source, and of any one string that the program builds
	MaxNesting   = 250        // brackets, blocks and interpolations inside one another
	MaxDepth     = 5000       // expressions under evaluation at once: the length of a chain such as a+b+c
	MaxEvalDepth = 16         // programs inside programs, by eval and the like
	MaxOps       = 50_000     // distinct Ops
	MaxSteps     = 10_000_000 // units of work, about one an expression
)

// ErrLimit says that a program is past one of the caps, so that only a part of it was understood.
var ErrLimit = errors.New("past a limit")

// A limit is one of the caps. The zero value is none.
type limit struct {
	value int
	unit  string
}

// reach keeps the first cap that was met, from which others may follow.
func (l *limit) reach(value int, unit string) {
	if l.value == 0 {
		*l = limit{value, unit}
	}
}

// Analyze lists what p would do, in order. Every branch counts, and so do functions that nothing is seen to call.
// Syntax that it does not know gives one Skipped Op. The only error is ErrLimit, which comes with the Ops found so far.
func Analyze(p Program) ([]Op, error) {
	m := newMachine(p)
	if len(p.Source) > MaxSource {
		p.Source = p.Source[:MaxSource]
		m.limited.reach(MaxSource, "bytes")
	}
	result := m.eval(m.parse(p.Source))
	if p.Language == PowerShell || p.PrintsResult {
		m.show(result)
	}
	m.runUncalled()
	if m.skipped > 0 {
		m.ops = append(m.ops, Op{Kind: Skipped, Line: m.skipped})
	}
	if m.limited.value > 0 {
		return m.finish(), fmt.Errorf("the program is %w, with more than %d %s", ErrLimit, m.limited.value, m.limited.unit)
	}
	return m.finish(), nil
}

// A machine holds the state of one analysis.
type machine struct {
	// lastDecoded is the latest text that came out of an encoding.
	lastDecoded string

	Program
	ops     []Op
	seen    map[string]int // Ops by content, so that a loop or a second call does not repeat them
	retired map[int]bool   // Ops that a later, fuller one stands for
	sockets map[int]bool   // Ops that opened a raw connection
	emitted int            // counts repeats too

	scope, globals *scope
	trail          []change
	branch, forks  int
	functions      []*function
	defined        map[*node]*function
	methods        map[string]*function
	wildcards      []string // modules whose names were all imported
	returned       []*value

	line, depth, evalDepth, calls, steps int
	limited                              limit
	skipped                              int // the first line with syntax that is not known
}

func newMachine(p Program) *machine {
	globals := &scope{}
	return &machine{
		Program: p, scope: globals, globals: globals,
		seen: map[string]int{}, retired: map[int]bool{}, sockets: map[int]bool{},
		defined: map[*node]*function{}, methods: map[string]*function{},
	}
}

func (m *machine) parse(source string) *node {
	if flow.TooManyTokens(source) {
		m.limited.reach(flow.MaxTokens, flow.TokenUnit)
		source = ""
	}
	in := &reader{src: source, lang: m.Language, line: 1, limited: &m.limited, skipped: &m.skipped}
	m.spend(len(source))
	return in.program()
}

// spend charges for work and reports whether the analysis may go on.
func (m *machine) spend(steps int) bool {
	m.steps += steps
	if m.steps > MaxSteps {
		m.limited.reach(MaxSteps, "steps")
		return false
	}
	return true
}

// thrifty reports that so much work has gone into repeating loops and calls that only the telling ones are still repeated.
func (m *machine) thrifty() bool { return m.steps > 100_000+2*len(m.Source) }

// emit records op and returns its result, about which nothing is known but where it came from.
func (m *machine) emit(op Op) *value {
	if isVoid(op) {
		return unknown(nil)
	}
	m.emitted++
	op.Line = m.line
	key := fmt.Sprint(op.Kind, op.Line, op.Glob, op.Recursive, op.Append, op.From, op.Auth, len(op.Argv))
	for _, field := range [][]string{{op.Text, op.Dir, op.Input, op.Path, op.Target}, op.Argv} {
		key += "\x00" + joinText(field, "\x00")
	}
	m.spend(len(key) / bytesPerStep)
	i, ok := m.seen[key]
	if !ok || m.retired[i] {
		if len(m.ops) >= MaxOps {
			m.limited.reach(MaxOps, "effects")
			m.spend(MaxSteps)
			return unknown(nil)
		}
		i = len(m.ops)
		m.seen[key] = i
		m.ops = append(m.ops, op)
	}
	m.ops[i].Printed = m.ops[i].Printed || op.Printed
	return unknown([]int{i})
}

// isVoid reports whether op would fail for want of a path, address or program. An empty path is not the working folder.
func isVoid(op Op) bool {
	switch op.Kind {
	case Chdir, Read, Write, Delete, Chmod:
		return op.Path == ""
	case Copy, Move:
		return op.Path == "" || op.Target == ""
	case Fetch, Send:
		return op.Target == ""
	case Exec:
		return len(op.Argv) == 0
	default:
		return false
	}
}

// show notes that values reach the output.
func (m *machine) show(values ...*value) {
	for _, i := range m.flow(values...) {
		m.ops[i].Printed = true
	}
}

// finish drops the retired Ops and renumbers the rest.
func (m *machine) finish() []Op {
	var ops []Op
	index := make([]int, len(m.ops))
	renumber := func(from []int) []int {
		var out []int
		for _, i := range from {
			if !m.retired[i] {
				out = append(out, index[i])
			}
		}
		return out
	}
	for i, op := range m.ops {
		if !m.retired[i] {
			index[i] = len(ops)
			op.From, op.Auth, op.Address = renumber(op.From), renumber(op.Auth), renumber(op.Address)
			ops = append(ops, op)
		}
	}
	return slices.Clip(ops)
}
