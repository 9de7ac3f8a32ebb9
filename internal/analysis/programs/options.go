package programs

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
)

// A grammar describes a program's options. Each entry lists an option's spellings, the full one last, and ends
// in "=" if it takes a value or in "=?" if a value may be attached: "-f,--force", "-o,--output=", "-i=?".
// An option that is not listed takes no value.
type grammar struct {
	entries []string
	// abbreviates means that a long option may be cut short.
	abbreviates bool
	// whole means that a word with one dash is one option, not a cluster.
	whole bool
	// leading means that the first operand ends the options, as with a program that starts another.
	leading bool
}

func gnu(entries ...string) grammar     { return grammar{entries: entries, abbreviates: true} }
func plain(entries ...string) grammar   { return grammar{entries: entries} }
func oneDash(entries ...string) grammar { return grammar{entries: entries, whole: true} }

// and adds further options.
func (g grammar) and(entries ...string) grammar {
	g.entries = slices.Concat(g.entries, entries)
	return g
}

func (g grammar) untilOperand() grammar {
	g.leading = true
	return g
}

type arity uint8

const (
	noValue arity = iota
	needsValue
	attachedValue
)

// lookup returns an option's full spelling. If an abbreviation is ambiguous, the first entry counts.
func (g grammar) lookup(spelling string) (name string, takes arity, known bool) {
	name = spelling
	for _, entry := range g.entries {
		spellings, suffix, valued := strings.Cut(entry, "=")
		for candidate := range strings.SplitSeq(spellings, ",") {
			exact := candidate == spelling
			if !exact && (known || !g.abbreviates || len(spelling) < 3 || spelling[1] != '-' || !strings.HasPrefix(candidate, spelling)) {
				continue
			}
			name, takes, known = spellings[strings.LastIndexByte(spellings, ',')+1:], noValue, true
			if suffix == "?" {
				takes = attachedValue
			} else if valued {
				takes = needsValue
			}
			if exact {
				return name, takes, known
			}
		}
	}
	return name, takes, known
}

type option struct {
	name, written string
	value         flow.Value
}

// arguments is a command line taken apart.
type arguments struct {
	options  []option
	operands []flow.Value
	// dashes is the number of operands before "--", or -1 if there is none.
	dashes int
}

func (c *call) parse(g grammar) *arguments { return g.parse(c.args) }

func (g grammar) parse(words []flow.Value) *arguments {
	a := &arguments{dashes: -1}
	for i := 0; i < len(words); i++ {
		switch text := words[i].Text; {
		case text == "--":
			a.dashes = len(a.operands)
			a.operands = append(a.operands, words[i+1:]...)
			return a
		case isOption(text):
			if g.parseOption(a, words[i], at(words, i+1)) {
				i++
			}
		case g.leading:
			a.operands = words[i:]
			return a
		default:
			a.operands = append(a.operands, words[i])
		}
	}
	return a
}

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' }

// parseOption reads one word, and reports whether it took the next as its value.
func (g grammar) parseOption(a *arguments, word, next flow.Value) bool {
	spelling, attached, hasValue := strings.Cut(word.Text, "=")
	if long := strings.HasPrefix(spelling, "--"); long || g.whole || len(spelling) > 2 {
		if name, takes, known := g.lookup(spelling); long || g.whole || known {
			value, tookNext := word.With(attached), takes == needsValue && !hasValue
			if tookNext {
				value = next
			}
			a.options = append(a.options, option{name, spelling, value})
			return tookNext
		}
	}
	for i := 1; i < len(word.Text) && i <= maxCluster; i++ {
		letter := "-" + word.Text[i:i+1]
		name, takes, _ := g.lookup(letter)
		switch rest := word.Text[i+1:]; {
		case takes == needsValue && rest == "":
			a.options = append(a.options, option{name, letter, next})
			return true
		case takes != noValue:
			a.options = append(a.options, option{name, letter, word.With(rest)})
			return false
		case !strings.Contains(word.Text[1:i], letter[1:]):
			a.options = append(a.options, option{name: name, written: letter})
		}
	}
	return false
}

// maxCluster is the longest word that the kernel passes to a program.
const maxCluster = 128 << 10

// has reports whether any of the options, by their full spellings, was given.
func (a *arguments) has(names ...string) bool {
	for _, o := range a.options {
		if among(o.name, names...) {
			return true
		}
	}
	return false
}

func (a *arguments) values(names ...string) []flow.Value {
	var values []flow.Value
	for _, o := range a.options {
		if among(o.name, names...) {
			values = append(values, o.value)
		}
	}
	return values
}

// value returns the last of the options' values.
func (a *arguments) value(names ...string) flow.Value {
	values := a.values(names...)
	return at(values, len(values)-1)
}

func (a *arguments) operand(i int) string { return at(a.operands, i).Text }

// describe tells the rules exactly which words are options and which are operands.
func (c *call) describe(subcommands []flow.Value, a *arguments) {
	c.described, c.run.Options, c.run.Operands = a, nil, nil
	for _, o := range a.options {
		if isSwitchedOff(o.name, o.value.Text) {
			c.imply(o.name + "=" + o.value.Text)
			continue
		}
		c.imply(o.name)
		if o.written != o.name {
			c.imply(o.written)
		}
		if o.value.Text != "" {
			c.imply(o.name + "=" + o.value.Text)
		}
	}
	for _, words := range [][]flow.Value{subcommands, a.operands} {
		for _, word := range words {
			c.run.Operands = append(c.run.Operands, event.Operand{Text: word.Text})
		}
	}
}

// isSwitchedOff reports whether an option that would make a command harmless is given only to be turned off again.
func isSwitchedOff(name, value string) bool {
	return among(strings.TrimLeft(name, "-"), "dry-run", "dryrun", "help", "h", "draft") && isFalse(value)
}

// imply adds an option that the command means, though it may be spelt in another way or not at all.
func (c *call) imply(option string) { c.run.Options = append(c.run.Options, option) }

// describeGuessing describes the words of a program of whose options it is known only that those in valued take a value.
func (c *call) describeGuessing(valued ...string) {
	c.run.Options, c.run.Operands = nil, nil
	ended, previous := false, ""
	for _, word := range c.args {
		text := word.Text
		if ended || !isOption(text) {
			if previous == "" || !among(previous, valued...) {
				c.run.Operands = append(c.run.Operands, event.Operand{Text: text, MaybeValue: previous != ""})
			}
			if previous != "" && len(text) < 256 {
				c.imply(previous + "=" + text)
			}
			previous = ""
			continue
		}
		ended, previous = text == "--", ""
		if ended {
			continue
		}
		c.imply(text)
		if name, value, attached := strings.Cut(text, "="); attached {
			if !isSwitchedOff(name, value) {
				c.imply(name)
			}
			continue
		}
		previous = text
		if text[1] != '-' && len(text) > 2 && len(text) <= maxGuessedCluster {
			for _, letter := range text[1:] {
				c.imply("-" + string(letter))
			}
		}
	}
	if indexOf(c.args[:min(1, len(c.args))], "help") == 0 {
		c.imply("--help")
	}
}

// maxGuessedCluster keeps a long option with one dash, such as -destroy, from being read as letters.
const maxGuessedCluster = 5
