package hookfile

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/internal/text/jsontree"
)

// Program is the name by which the guard's entries are told from other people's.
const Program = "agent-guard"

// A role is what a hook entry has to do with the guard.
type role uint8

const (
	foreign role = iota
	own          // starts the guard and does nothing else, so it is ours to repair or remove
	wrapper      // someone's command line that starts the guard among other things
)

// An Entry is a hook that starts the guard, and its place under "hooks".
type Entry struct {
	Event        string
	Group, Index int    // of the group in its event, and of the hook in its group
	Matcher      string // empty for every tool
	Written      string // the matcher as it stands in the file
	Value        jsontree.Value
	// Wrapped means that it is someone's command line, which starts the guard among other things.
	Wrapped bool
}

// Entries lists them in the file's order. A hook may stand in a group, or in a group's place.
func Entries(root jsontree.Value) []Entry {
	var entries []Entry
	for _, event := range Members(root.Get("hooks")) {
		for g, group := range Items(event) {
			hooks := Items(group.Get("hooks"))
			if group.Get("hooks").Kind == jsontree.Missing {
				hooks = []jsontree.Value{group}
			}
			for i, hook := range hooks {
				if r := roleOf(hook); r != foreign {
					entries = append(entries, Entry{event.Key, g, i, matcherOf(group), group.Get("matcher").Text, hook, r == wrapper})
				}
			}
		}
	}
	return entries
}

// Command is the entry's command line, or the program if it has separate arguments.
func (e Entry) Command() string { return commandOf(e.Value) }

func commandOf(hook jsontree.Value) string {
	return cmp.Or(hook.Get("bash").Text, hook.Get("command").Text)
}

// Host is the name that the entry gives after --host, if it gives one.
func (e Entry) Host() string {
	line := e.Command()
	for _, arg := range Items(e.Value.Get("args")) {
		line += " " + arg.Text
	}
	_, rest, _ := strings.Cut(line, "--host")
	rest = strings.TrimLeft(rest, `= "'`)
	return rest[:len(rest)-len(strings.TrimLeftFunc(rest, unicode.IsLetter))]
}

// Anchor spells when and how the entry starts the guard. An edit that changes it is not to be trusted.
func (e Entry) Anchor() string { return e.Event + "\x00" + e.Matcher + "\x00" + behaviour(e.Value) }

// binary is the absolute path by which the entry starts the guard, if it has one.
func (e Entry) binary() string {
	name := e.Command()
	if e.Value.Get("args").Kind != jsontree.Array {
		for word := range syntax.NewParser().WordsSeq(strings.NewReader(name)) {
			if word != nil {
				name = literal(word.Parts, false)
			}
			break
		}
	}
	if !path.IsAbs(name) || path.Base(name) != Program {
		return ""
	}
	return name
}

// Items returns those of an array.
func Items(v jsontree.Value) []jsontree.Value {
	if v.Kind != jsontree.Array {
		return nil
	}
	return v.Children
}

// Members returns those of an object that count: the last of each name.
func Members(object jsontree.Value) []jsontree.Value {
	if object.Kind != jsontree.Object {
		return nil
	}
	last := make(map[string]int, len(object.Children))
	for _, member := range object.Children {
		last[member.Key] = member.Start
	}
	return slices.DeleteFunc(slices.Clone(object.Children), func(member jsontree.Value) bool {
		return last[member.Key] != member.Start
	})
}

func matcherOf(group jsontree.Value) string {
	if matcher := group.Get("matcher").Text; matcher != "*" && matcher != ".*" {
		return matcher
	}
	return ""
}

func roleOf(hook jsontree.Value) role {
	words := []string{commandOf(hook)}
	if hook.Get("args").Kind != jsontree.Array {
		return scriptRole(words[0])
	}
	for _, arg := range hook.Get("args").Children {
		words = append(words, arg.Text)
	}
	return callRole(words)
}

func callRole(words []string) role {
	if len(words) == 0 {
		return foreign
	}
	if len(words) == 4 && words[0] == finderShell && words[1] == "-c" && words[3] == Program {
		return own
	}
	name := path.Base(words[0])
	switch name {
	case Program:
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
			if path.Base(words[i]) == Program && words[i+1] == "hook" {
				return wrapper
			}
		}
	}
	return foreign
}

// scriptRole reads a command line. `agent-guard hook || exit 2` is the guard and nothing else.
func scriptRole(script string) role {
	if !strings.Contains(script, Program) {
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
				words[i] = literal(word.Parts, false)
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
func literal(parts []syntax.WordPart, quoted bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if quoted {
				text.WriteString(strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(part.Value))
			} else {
				text.WriteString(strings.ReplaceAll(part.Value, `\`, ""))
			}
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(literal(part.Parts, true))
		default:
			text.WriteByte('$')
		}
	}
	return text.String()
}

// behaviour spells what an entry does, alike for entries that differ only in layout, order or defaults.
func behaviour(hook jsontree.Value) string {
	var parts []string
	for _, member := range Members(hook) {
		text := member.Key + "=" + Canonical(member)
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

// Canonical spells a value alike however it is laid out.
func Canonical(v jsontree.Value) string {
	switch v.Kind {
	case jsontree.String:
		return strconv.Quote(v.Text)
	case jsontree.Number:
		number, _ := strconv.ParseFloat(v.Text, 64) // out of range is infinite, as in JavaScript
		return strconv.FormatFloat(number, 'g', -1, 64)
	case jsontree.Array, jsontree.Object:
		children := make([]string, len(v.Children))
		for i, child := range v.Children {
			children[i] = strconv.Quote(child.Key) + Canonical(child)
		}
		return v.Kind.String() + "(" + strings.Join(children, ",") + ")"
	default:
		return v.Text
	}
}
