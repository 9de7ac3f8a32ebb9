package settings

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/internal/jsontree"
)

// program is the name by which the guard's entries are told from other people's.
const program = "agent-guard"

// A role is what a hook entry has to do with the guard.
type role uint8

const (
	foreign role = iota
	own          // starts the guard and does nothing else, so it is ours to repair or remove
	wrapper      // someone's command line that starts the guard among other things
)

// An entry is a hook that starts the guard, and its place under "hooks".
type entry struct {
	role         role
	eventName    string
	group, index int    // of the group in its event, and of the hook in its group
	matcher      string // empty for every tool
	value        jsontree.Value
}

// guardEntries lists them in the file's order.
func guardEntries(root jsontree.Value) []entry {
	var entries []entry
	for _, event := range members(root.Get("hooks")) {
		for g, group := range items(event) {
			for i, hook := range items(group.Get("hooks")) {
				if r := roleOf(hook); r != foreign {
					entries = append(entries, entry{r, event.Key, g, i, matcherOf(group), hook})
				}
			}
		}
	}
	return entries
}

func items(v jsontree.Value) []jsontree.Value {
	if v.Kind != jsontree.Array {
		return nil
	}
	return v.Children
}

// members returns those of an object that count: the last of each name.
func members(object jsontree.Value) []jsontree.Value {
	if object.Kind != jsontree.Object {
		return nil
	}
	last := make(map[string]int, len(object.Children))
	for _, member := range object.Children {
		last[member.Key] = member.Start
	}
	return slices.DeleteFunc(slices.Clone(object.Children), func(member jsontree.Value) bool { return last[member.Key] != member.Start })
}

func matcherOf(group jsontree.Value) string {
	if matcher := group.Get("matcher").Text; matcher != "*" {
		return matcher
	}
	return ""
}

func roleOf(hook jsontree.Value) role {
	words := []string{hook.Get("command").Text}
	if hook.Get("args").Kind != jsontree.Array {
		return scriptRole(words[0])
	}
	for _, arg := range hook.Get("args").Children {
		words = append(words, arg.Text)
	}
	if len(words) == 4 && words[0] == finderShell && words[1] == "-c" && words[3] == program {
		return own
	}
	return callRole(words)
}

func callRole(words []string) role {
	if len(words) == 0 {
		return foreign
	}
	name := path.Base(words[0])
	switch name {
	case program:
		if len(words) > 1 && words[1] == "hook" {
			return own
		}
	case "sh", "bash", "dash", "zsh":
		if len(words) > 2 && strings.HasSuffix(words[1], "c") {
			return scriptRole(words[2])
		}
	case "exec":
		return callRole(words[1:])
	case "env", "command", "nice", "timeout", "time", "sudo":
		for i := 1; i+1 < len(words); i++ {
			if path.Base(words[i]) == program && words[i+1] == "hook" {
				return wrapper
			}
		}
	}
	return foreign
}

// scriptRole reads a command line. `agent-guard hook || exit 2` is the guard and nothing else.
func scriptRole(script string) role {
	if !strings.Contains(script, program) {
		return foreign
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return foreign
	}
	var starts, more bool
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect, *syntax.Assign:
			more = true
		case *syntax.CallExpr:
			words := make([]string, len(node.Args))
			for i, word := range node.Args {
				words[i] = literal(word.Parts)
			}
			r := callRole(words)
			starts = starts || r != foreign
			more = more || r != own && (len(words) == 0 || words[0] != "exit")
		}
		return true
	})
	switch {
	case !starts:
		return foreign
	case more:
		return wrapper
	}
	return own
}

// literal drops a word's quotes, and puts $ for each expansion.
func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(literal(part.Parts))
		default:
			text.WriteByte('$')
		}
	}
	return text.String()
}

// behaviour spells what an entry does, alike for entries that differ only in layout, order or defaults.
func behaviour(hook jsontree.Value) string {
	var parts []string
	for _, member := range members(hook) {
		text := member.Key + "=" + canonical(member)
		switch text {
		case "async=false", "asyncRewake=false", "once=false", `onFailure="continue"`:
			continue
		}
		if member.Key != "statusMessage" {
			parts = append(parts, strconv.Quote(text))
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, ",")
}

func canonical(v jsontree.Value) string {
	switch v.Kind {
	case jsontree.String:
		return strconv.Quote(v.Text)
	case jsontree.Number:
		number, _ := strconv.ParseFloat(v.Text, 64) // out of range is infinite, as in JavaScript
		return strconv.FormatFloat(number, 'g', -1, 64)
	case jsontree.Array, jsontree.Object:
		children := make([]string, len(v.Children))
		for i, child := range v.Children {
			children[i] = strconv.Quote(child.Key) + canonical(child)
		}
		return v.Kind.String() + "(" + strings.Join(children, ",") + ")"
	default:
		return v.Text
	}
}
