package recipes

import (
	"maps"
	"path"
	"slices"
	"strings"

	"agent-guard/internal/analysis/flow"
)

type makeRule struct {
	prerequisites []string
	recipe        []Command
}

type makefile struct {
	Request
	variables map[string]string
	rules     map[string]*makeRule
	first     string
	oneShell  bool
	commands  []Command
	visited   map[string]bool
	// exported holds the variables that recipes get, or "" for all. defaults holds those that the environment outranks.
	exported, defaults map[string]bool
}

// Make returns the commands that make would run for the targets, taking every file that depends on another
// to be out of date, and both arms of each conditional to apply.
func Make(text string, request Request) []Command {
	m := makefile{Request: request, rules: map[string]*makeRule{}, visited: map[string]bool{}, variables: map[string]string{
		"RM": "rm -f", "MAKE": "make", "CC": "cc", "CXX": "g++", "CURDIR": request.Dir, "PWD": request.Dir, "MAKEFILE_LIST": "Makefile",
	}}
	m.exported, m.defaults = map[string]bool{}, map[string]bool{}
	m.read("", text, 0)
	m.tellEnvironment()
	targets := request.Targets
	if len(targets) == 0 {
		if goal := m.expand(m.variables[".DEFAULT_GOAL"], 0); goal != "" {
			m.first = goal
		}
		targets = []string{m.first}
	}
	for _, target := range targets {
		m.build(target)
	}
	return m.commands
}

func (m *makefile) tellEnvironment() {
	if m.Environment == nil {
		return
	}
	*m.Environment = Environment{Set: maps.Clone(m.Overrides), Defaults: map[string]string{}}
	for name, value := range m.variables {
		switch _, given := m.Overrides[name]; {
		case given, !m.exported[name] && !m.exported[""]:
		case m.defaults[name]:
			m.Environment.Defaults[name] = m.expand(value, 0)
		default:
			m.Environment.Set[name] = m.expand(value, 0)
		}
	}
}

func (m *makefile) read(file, text string, depth int) {
	var open []*makeRule
	defining, conditionals := "", 0
	for _, line := range logicalLines(file, text) {
		statement, _, _ := strings.Cut(line.Text, "#")
		keyword, rest, _ := strings.Cut(strings.TrimSpace(statement), " ")
		line.Conditional = conditionals > 0
		switch {
		case !m.Step(1):
			return
		case keyword == "endef":
			defining = ""
		case defining != "":
			m.variables[defining] += strings.TrimLeft(line.Text, "\t @-") + "\n"
		case strings.HasPrefix(line.Text, "\t") && open != nil:
			for _, rule := range open {
				rule.recipe = append(rule.recipe, line)
			}
		case keyword == "define":
			defining = strings.TrimRight(rest, " :=")
		case keyword == "" || keyword == "else":
		case keyword == "export" && !strings.Contains(rest, "="), keyword == ".EXPORT_ALL_VARIABLES:":
			m.exported[""] = m.exported[""] || rest == "" || strings.Contains(rest, "$(shell")
			for name := range strings.FieldsSeq(rest) {
				m.exported[name] = true
			}
		case keyword == "endif":
			conditionals--
		case slices.Contains([]string{"ifeq", "ifneq", "ifdef", "ifndef"}, keyword):
			conditionals++
		case strings.TrimLeft(keyword, "-s") == "include" && depth < maxDepth:
			for name := range strings.FieldsSeq(m.expand(rest, 0)) {
				m.read(name, m.Include(name), depth+1)
			}
		default:
			open = m.statement(line, strings.TrimSpace(statement))
		}
	}
}

// statement reads an assignment or the head of a rule, and returns the rules that a recipe would now join.
func (m *makefile) statement(line Command, text string) []*makeRule {
	operator := indexOutside(text, ":=")
	if operator < 0 {
		return nil
	}
	if value, assigns := strings.CutPrefix(strings.TrimLeft(text[operator:], ":"), "="); assigns {
		if text[operator] == ':' && strings.Contains(value, "$(shell ") { // it runs whatever the target
			line.Text, line.Conditional = `: "`+m.expand(value, 0)+`"`, true
			m.commands = append(m.commands, line)
		}
		m.assign(text[:operator], strings.TrimSpace(value), text[operator] == ':')
		return nil
	}
	prerequisites, inline, _ := strings.Cut(strings.TrimLeft(text[operator:], ":"), ";")
	if indexOutside(prerequisites, "=") >= 0 { // a variable for this target alone
		m.statement(line, strings.TrimSpace(prerequisites))
		return nil
	}
	var rules []*makeRule
	for target := range strings.FieldsSeq(m.expand(text[:operator], 0)) {
		m.oneShell = m.oneShell || target == ".ONESHELL"
		if m.first == "" && target[0] != '.' && !strings.Contains(target, "%") {
			m.first = target
		}
		if m.rules[target] == nil {
			m.rules[target] = &makeRule{}
		}
		rule := m.rules[target]
		rule.prerequisites = append(rule.prerequisites, strings.Fields(m.expand(prerequisites, 0))...)
		line.Text = inline
		if inline != "" {
			rule.recipe = append(rule.recipe, line)
		}
		rules = append(rules, rule)
	}
	return rules
}

func (m *makefile) assign(left, value string, immediate bool) {
	words := strings.Fields(strings.TrimRight(left, "+?!"))
	if len(words) == 0 {
		return
	}
	name := words[len(words)-1]
	old, defined := m.variables[name]
	m.exported[name] = m.exported[name] || words[0] == "export"
	m.defaults[name] = strings.HasSuffix(left, "?") && (!defined || m.defaults[name])
	switch {
	case strings.HasSuffix(left, "?") && defined:
		value = old
	case strings.HasSuffix(left, "+"):
		value = old + " " + value
	case strings.HasSuffix(left, "!"):
		value = "$(shell " + value + ")"
	case immediate:
		value = strings.ReplaceAll(m.expand(value, 0), "$", "$$")
	}
	m.variables[name] = value
}

func (m *makefile) build(target string) {
	rule := m.rules[target]
	if rule == nil && !m.Exists(target) {
		rule = m.rules["%"]
	}
	phony := m.rules[".PHONY"] != nil && slices.Contains(m.rules[".PHONY"].prerequisites, target)
	if rule == nil || m.visited[target] || len(rule.prerequisites) == 0 && !phony && m.Exists(target) {
		return
	}
	m.visited[target] = true
	for _, prerequisite := range rule.prerequisites {
		m.build(prerequisite)
	}
	m.variables["@"], m.variables["^"] = target, strings.Join(rule.prerequisites, " ")
	m.variables["<"], _, _ = strings.Cut(m.variables["^"], " ")
	for i, command := range rule.recipe {
		command.Text = strings.TrimLeft(m.expand(command.Text, 0), "\t @-+")
		if m.oneShell && i > 0 {
			m.commands[len(m.commands)-1].Text += "\n" + command.Text
		} else {
			m.commands = append(m.commands, command)
		}
	}
}

func (m *makefile) expand(text string, depth int) string {
	if depth > maxDepth || !m.Step(1+len(text)/256) {
		return flow.Hole
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		out.WriteString(before)
		if !found || rest == "" {
			return out.String()
		}
		reference, length := rest[:1], 1
		if rest[0] == '(' || rest[0] == '{' {
			length = indexOutside(rest[1:], ")}") + 2
			if length < 2 {
				return out.String() + flow.Hole
			}
			reference = rest[1 : length-1]
		}
		out.WriteString(m.reference(reference, depth+1))
		text = rest[length:]
	}
}

func (m *makefile) reference(text string, depth int) string {
	function, argument, isCall := strings.Cut(text, " ")
	if isCall {
		return m.call(function, argument, depth)
	}
	name, substitution, substitutes := strings.Cut(m.expand(text, depth), ":")
	if text == "$" {
		return "$"
	}
	value, ok := m.Overrides[name]
	if !ok {
		value, ok = m.variables[name]
		if !ok {
			if strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz_0123456789") != "" || name == "" {
				return flow.Hole
			}
			return "${" + name + ":-}" // make takes it from the environment, or as empty
		}
	}
	value = m.expand(value, depth)
	old, replacement, _ := strings.Cut(strings.ReplaceAll(substitution, "%", ""), "=")
	if substitutes {
		return eachWord(value, func(word string) string { return strings.TrimSuffix(word, old) + replacement })
	}
	return value
}

func (m *makefile) call(function, argument string, depth int) string {
	first, rest := argument, ""
	if comma := indexOutside(argument, ","); comma >= 0 {
		first, rest = argument[:comma], argument[comma+1:]
	}
	switch function {
	case "shell":
		return "$( " + m.expand(argument, depth) + " )"
	case "wildcard", "strip", "abspath", "realpath", "sort", "lastword", "firstword":
		return m.expand(argument, depth)
	case "dir":
		return eachWord(m.expand(argument, depth), func(word string) string { return path.Dir(word) + "/" })
	case "addprefix":
		prefix := m.expand(first, depth)
		return eachWord(m.expand(rest, depth), func(word string) string { return prefix + word })
	case "patsubst":
		replacement, words, _ := strings.Cut(m.expand(rest, depth), ",")
		prefix, suffix, _ := strings.Cut(strings.TrimSpace(m.expand(first, depth)), "%")
		return eachWord(words, func(word string) string {
			return strings.Replace(strings.TrimSpace(replacement), "%", strings.TrimSuffix(strings.TrimPrefix(word, prefix), suffix), 1)
		})
	case "call":
		m.variables["1"], m.variables["2"], _ = strings.Cut(rest, ",")
		return m.reference(strings.TrimSpace(first), depth+1)
	case "info", "warning", "error", "eval":
		return ""
	}
	return flow.Hole
}

func eachWord(text string, change func(string) string) string {
	words := strings.Fields(text)
	for i, word := range words {
		words[i] = change(word)
	}
	return strings.Join(words, " ")
}

// indexOutside finds one of chars outside any brackets that open within text.
func indexOutside(text, chars string) int {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case depth == 0 && strings.IndexByte(chars, c) >= 0:
			return i
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			depth--
		}
	}
	return -1
}
