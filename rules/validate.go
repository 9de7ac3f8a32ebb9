package rules

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"agent-guard/event"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/tomlkeys"
	"agent-guard/internal/text/wildcard"
)

// A normaliser gives a pattern its one spelling, or says why it can never match.
type normaliser func(pattern string) (string, error)

func normalised(t table, key string, normal normaliser) []string {
	var patterns []string
	for _, written := range t.Texts(key) {
		pattern, err := "", errors.New("it is empty")
		if trimmed := strings.TrimSpace(written); trimmed != "" {
			pattern, err = normal(trimmed)
		}
		if err != nil {
			t.Failf(key, "%s has %q, which can never match: %v", key, written, err)
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

const listPrefix = "list:"

func (p *parser) readConditions(t table, c *conditions) {
	for _, one := range c.all() {
		normal := argumentPattern
		switch one.key {
		case "command", "host":
			normal = p.orList(one.key)
		case "read", "write", "delete", "change":
			normal = p.orList("path")
		case "recipient":
			normal = recipientPattern
		case "variable":
			normal = negatable(func(name string) (string, error) { return argumentPattern(strings.TrimPrefix(name, "$")) })
		case "when":
			normal = factTest
		case "environment":
			normal = negatable(p.environmentName)
		}
		*one.patterns = normalised(t, one.key, normal)
		positive := slices.ContainsFunc(*one.patterns, func(pattern string) bool {
			return !strings.HasPrefix(pattern, "!") && !slices.Contains(*one.patterns, "!"+pattern)
		})
		if t.Has(one.key) && !positive && !slices.Contains([]string{"unless", "when", "environment"}, one.key) {
			t.Fail(one.key, one.key+" lists nothing to match, so it can never hold")
		}
	}
	if why := c.contradiction(); why != "" {
		t.Fail("unless", "this can never match: "+why)
	}
}

func negatable(normal normaliser) normaliser {
	return func(pattern string) (string, error) {
		rest, negated := strings.CutPrefix(pattern, "!")
		if !negated || rest == "" {
			return normal(pattern)
		}
		rest, err := normal(rest)
		return "!" + rest, err
	}
}

// listKind tells by a list's name what it holds.
func listKind(name string) string {
	for _, kind := range []string{"host", "command"} {
		if strings.HasSuffix(name, "-"+kind+"s") {
			return kind
		}
	}
	return "path"
}

func normaliserOf(kind string) normaliser {
	switch kind {
	case "host":
		return negatable(hostPattern)
	case "command":
		return commandPattern
	}
	return negatable(pathPattern)
}

func (p *parser) orList(kind string) normaliser {
	return func(pattern string) (string, error) {
		name, isList := strings.CutPrefix(pattern, listPrefix)
		if !isList {
			return normaliserOf(kind)(pattern)
		}
		var names []string
		for _, l := range slices.Concat(p.below.lists(), p.lists) {
			if listKind(l.name) == kind {
				names = append(names, l.name)
			}
		}
		if !slices.Contains(names, name) {
			return "", fmt.Errorf("there is no such list for this key%s", tomlkeys.Suggestion(name, names))
		}
		p.usedLists[name] = true
		return pattern, nil
	}
}

var errBadGlob = errors.New("a bracket or brace is not closed, or a backslash stands last")

// longDashes are what word processors and chats make of an option's hyphens.
const longDashes = "\u2010\u2011\u2013\u2014\u2212"

var errLongDash = errors.New("an option starts with - or --, and this has a typographic dash")

func argumentPattern(pattern string) (string, error) {
	if name, isFact := strings.CutPrefix(pattern, factPrefix); isFact {
		return pattern, checkFact(name)
	}
	if !wildcard.Valid(pattern) {
		return "", errBadGlob
	}
	if rest := strings.TrimLeft(pattern, longDashes); rest != pattern && rest != "" && rest[0] != ' ' {
		return "", errLongDash
	}
	if option, value, spaced := strings.Cut(pattern, " "); spaced && pattern[0] == '-' && !strings.Contains(option, "=") {
		return option + "=" + strings.TrimSpace(value), nil // which fits both spellings
	}
	return pattern, nil
}

func commandPattern(pattern string) (string, error) {
	words := strings.Fields(pattern)
	for _, word := range words {
		if strings.Trim(word, "|&;<>") == "" || strings.HasSuffix(word, ";") || strings.ContainsAny(word, `"'`) {
			return "", errors.New("it is one program and its subcommands, without quotes, pipes or redirections")
		}
		if _, err := argumentPattern(word); err != nil {
			return "", err
		}
	}
	if words[0][0] == '-' || words[0] == "$" || strings.Contains(words[0], "=") {
		return "", errors.New("it must start with a program")
	}
	words[0] = strings.TrimSuffix(strings.ToLower(path.Base(words[0])), ".exe")
	return strings.Join(words, " "), nil
}

func pathPattern(pattern string) (string, error) {
	for _, home := range []string{"$HOME", "${HOME}"} {
		if rest, ok := strings.CutPrefix(pattern, home); ok && (rest == "" || rest[0] == '/') {
			pattern = "~" + rest
		}
	}
	cleaned := path.Clean(pattern)
	switch backslash := strings.IndexByte(pattern, '\\'); {
	case strings.Contains(pattern, "://"):
		return "", errors.New("it is a URL, and this key takes paths")
	case pattern[0] == '$', pattern[0] == '%' && strings.Count(pattern, "%") > 1,
		pattern[0] == '~' && cleaned != "~" && !strings.HasPrefix(cleaned, "~/"):
		return "", errors.New("only ~/ is expanded; write the path out")
	case backslash >= 0 && strings.IndexAny(pattern[backslash+1:], `?[]{}`) != 0:
		return "", errors.New("folders are separated by /; a * in a name is written [*]")
	case cleaned == ".." || strings.HasPrefix(cleaned, "../"):
		return "", errors.New("a relative path stays inside the project; start it with ~/ or /")
	case !doublestar.ValidatePattern(cleaned):
		return "", errBadGlob
	case cleaned == ".":
		return "./**", nil
	case strings.HasSuffix(pattern, "/") && strings.ContainsAny(cleaned, "*?[{") && !strings.HasSuffix(cleaned, "**"):
		return cleaned + "/**", nil
	case strings.HasPrefix(pattern, "./") && !strings.Contains(cleaned, "/"):
		return "./" + cleaned, nil
	}
	return cleaned, nil
}

// hostPattern takes a host, "*.domain", or either with a scheme, a port or a path.
func hostPattern(pattern string) (string, error) {
	a := address.Parse(pattern)[0]
	host := a.Host
	if rest, ok := strings.CutPrefix(host, "."); ok {
		host = "*." + rest
	}
	switch _, bits, isRange := strings.Cut(pattern, "/"); {
	case host == "" || strings.ContainsAny(pattern, " \t"), strings.Contains(host, ",") && !strings.Contains(host, "{"):
		return "", errors.New("it must be one host, such as docs.acme.example or *.acme.example")
	case isRange && bits != "" && strings.Trim(host+bits, "0123456789.") == "":
		return "", errors.New("address ranges are written with *, as in 10.1.*")
	case !wildcard.Valid(host):
		return "", errBadGlob
	}
	return host + strings.TrimRight(strings.ToLower(a.Path), "/*"), nil
}

func factTest(test string) (string, error) {
	for name := range strings.SplitSeq(strings.TrimPrefix(test, "!"), "|") {
		if err := checkFact(name); err != nil {
			return "", err
		}
	}
	return test, nil
}

func checkFact(name string) error {
	if _, known := event.FactNamed(name); !known {
		return fmt.Errorf("there is no fact %q%s", name, tomlkeys.Suggestion(name, event.FactNames()))
	}
	return nil
}

// programsOf returns an entry's index.
func programsOf(commands []string) string {
	index := " "
	for _, command := range commands {
		program, _, _ := strings.Cut(command, " ")
		if strings.HasPrefix(program, "{") && strings.HasSuffix(program, "}") {
			program = strings.ReplaceAll(program[1:len(program)-1], ",", " ")
		}
		if strings.ContainsAny(program, `*?[{\`) || strings.HasPrefix(program, listPrefix) {
			return ""
		}
		if !strings.Contains(index, " "+program+" ") {
			index += program + " "
		}
	}
	if index == " " {
		return ""
	}
	return index
}
