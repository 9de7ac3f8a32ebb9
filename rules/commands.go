package rules

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/wildcard"
)

// runs reports whether a command fits the conditions on program and arguments, and by which entry of command.
func (d *decision) runs(c *conditions, e *event.Effect) (entry string, ok bool) {
	if len(c.command) > 0 {
		patterns := d.commandsOf(c, e.Program)
		i := slices.IndexFunc(patterns, func(pattern string) bool { return d.commandMatches(pattern, e) })
		if i < 0 {
			return "", false
		}
		entry = patterns[i]
	}
	has := func(pattern string) bool { return d.hasArgument(e, pattern) }
	lacks := func(pattern string) bool { return !has(pattern) }
	return entry, (len(c.argsAny) == 0 || slices.ContainsFunc(c.argsAny, has)) && !slices.ContainsFunc(c.argsAll, lacks) &&
		!slices.ContainsFunc(c.unless, has)
}

type commandsKey struct {
	conditions *conditions
	program    string
}

// commandsOf returns the entries of command, and of the lists that it names, that are about a program.
func (d *decision) commandsOf(c *conditions, program string) []string {
	patterns, ok := d.commands[commandsKey{c, program}]
	if !ok {
		d.anyPart(c.command, func(part []string) bool {
			for _, pattern := range part {
				if first, _, _ := strings.Cut(pattern, " "); wildcard.Match(first, program) {
					patterns = append(patterns, pattern)
				}
			}
			return false
		})
		if len(d.Effects) > fewEffects {
			d.remember(commandsKey{c, program}, patterns)
		}
	}
	return patterns
}

// fewEffects is the most for which looking through a list again is quicker than setting up a map.
const fewEffects = 16

func (d *decision) remember(key commandsKey, patterns []string) {
	if d.commands == nil {
		d.commands = map[commandsKey][]string{}
	}
	d.commands[key] = patterns
}

func (c *conditions) isAboutCommands() bool { return len(c.command)+len(c.argsAny)+len(c.argsAll) > 0 }

// hasArgument looks for a pattern that starts with a dash among the options only, so that neither a value nor a
// word after "--" can pose as one.
func (d *decision) hasArgument(e *event.Effect, pattern string) bool {
	if fact, isFact := factIn(pattern, e.Program); isFact {
		return e.Facts.Has(fact)
	}
	matches := func(word string) bool { return d.wordMatches(pattern, word) }
	if pattern[0] != '-' {
		return slices.ContainsFunc(e.Args, matches)
	}
	return slices.ContainsFunc(e.Options, matches)
}

// wordMatches lets a pattern's ~ stand for the home, which the shell has put in its place by now.
func (d *decision) wordMatches(pattern, word string) bool {
	if pattern == "~" || strings.HasPrefix(pattern, "~/") {
		if rest, ok := strings.CutPrefix(word, d.Home); ok && wildcard.Match(pattern, "~"+rest) {
			return true
		}
	}
	return wildcard.Match(pattern, word)
}

func (d *decision) commandMatches(pattern string, e *event.Effect) bool {
	_, words, _ := strings.Cut(pattern, " ")
	return e.Kind == event.Run && d.hasWords(e, words)
}

// HasWords reports whether a command fits one of some patterns, which are written as a rule's are but without the program.
func HasWords(e *event.Effect, patterns []string) bool {
	var d decision
	return slices.ContainsFunc(patterns, func(words string) bool { return d.hasWords(e, words) })
}

func (d *decision) hasWords(e *event.Effect, words string) bool {
	var subcommands []string
	for word := range strings.FieldsSeq(words) {
		if isSubcommand(word) {
			subcommands = append(subcommands, word)
		} else if option, absent := strings.CutPrefix(word, "!"); d.hasArgument(e, option) == absent {
			return false
		}
	}
	return d.operandsStartWith(subcommands, e.Operands)
}

// isSubcommand is false for the words of a pattern that may stand anywhere: options, absent options and facts.
func isSubcommand(word string) bool {
	return word[0] != '-' && !strings.HasPrefix(word, "!-") && !strings.HasPrefix(word, factPrefix)
}

// operandsStartWith lets an operand that may be an option's value be passed over, and "**" pass over any number.
func (d *decision) operandsStartWith(patterns []string, operands []event.Operand) bool {
	// reached[i] says that the first i patterns can be matched by the operands so far.
	reached := make([]bool, len(patterns)+1)
	reached[0] = true
	for _, operand := range operands {
		for i, pattern := range patterns {
			reached[i+1] = reached[i+1] || reached[i] && pattern == "**"
		}
		for i := len(patterns) - 1; i >= 0; i-- {
			if reached[i] && patterns[i] != "**" {
				reached[i+1] = reached[i+1] || d.wordMatches(patterns[i], operand.Text)
				reached[i] = operand.MaybeValue
			}
		}
	}
	return reached[len(patterns)]
}

// RunsAny reports whether a call runs a command that is on a list.
func (p *Policy) RunsAny(call Call, list string) bool {
	d := &decision{Policy: p, Call: call}
	listed := &conditions{command: []string{listPrefix + list}}
	return slices.ContainsFunc(call.Effects, func(e *event.Effect) bool {
		if e.Kind != event.Run {
			return false
		}
		_, runs := d.runs(listed, e)
		return runs
	})
}
