package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/programs"
	"agent-guard/internal/text/wildcard"
)

// The library's own expansion is not used: it has no notion of a value that is partly unknown, or of where one came from.

// A builder turns the parts of words into fields.
type builder struct {
	shell *Shell
	// splits is false where the shell keeps a word whole, as in an assignment.
	splits bool
	// document means a here-document, in which a backslash does not escape a quote.
	document bool

	done    []flow.Value
	pieces  []piece
	from    *flow.Node
	last    flow.Value
	started bool
}

type piece struct {
	text   string
	quoted bool
}

// fields expands words into the arguments of a command. Globs are marked, and left for whoever opens the files.
func (s *Shell) fields(words ...*syntax.Word) []flow.Value {
	s.rec.Step(len(words) / 2)
	b := builder{shell: s, splits: true, done: make([]flow.Value, 0, len(words))}
	for _, word := range words {
		s.eachBraceExpansion(word, func(parts []syntax.WordPart) {
			b.addWord(parts)
			b.finishField()
		})
	}
	return b.done
}

// text expands a word that is not split.
func (s *Shell) text(word *syntax.Word) flow.Value {
	if word == nil {
		return flow.Value{}
	}
	b := builder{shell: s}
	b.addWord(word.Parts)
	return b.whole()
}

// pattern expands a word that other text is matched against.
func (s *Shell) pattern(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	b := builder{shell: s}
	b.addWord(word.Parts)
	return b.pattern()
}

func (s *Shell) globbed(words []flow.Value) []flow.Value {
	var all []flow.Value
	for _, word := range words {
		all = append(all, s.rec.Glob(s.here(), word)...)
	}
	return all
}

func (b *builder) whole() flow.Value {
	v := flow.Value{From: b.from}
	if len(b.pieces) == 1 {
		v.Text, v.File, v.Filtered = b.last.Text, b.last.File, b.last.Filtered
		return v
	}
	var text strings.Builder
	for _, p := range b.pieces {
		text.WriteString(p.text)
	}
	v.Text = text.String()
	return v
}

func (b *builder) pattern() string {
	var pattern strings.Builder
	for _, p := range b.pieces {
		if p.quoted {
			pattern.WriteString(wildcard.Escape(p.text))
		} else {
			pattern.WriteString(strings.ReplaceAll(strings.ReplaceAll(p.text, "{", `\{`), "}", `\}`))
		}
	}
	return pattern.String()
}

func (b *builder) finishField() {
	if b.started {
		v := b.whole()
		globs := func(p piece) bool { return !p.quoted && strings.ContainsAny(p.text, "*?[") }
		if slices.ContainsFunc(b.pieces, globs) && !strings.Contains(v.Text, flow.AnyDepth) && v.Text != "[" {
			v.Pattern = b.pattern()
		}
		b.done = append(b.done, v)
	}
	b.pieces, b.from, b.started = b.pieces[:0], nil, false
}

func (b *builder) add(v flow.Value, quoted bool) {
	if !b.shell.rec.Produce(len(v.Text)) {
		v = flow.Unknown(v.From)
	}
	if v.Text != "" {
		b.pieces, b.last = append(b.pieces, piece{v.Text, quoted}), v
	}
	b.from, b.started = flow.Join(b.from, v.From), b.started || quoted || v.Text != ""
}

func (b *builder) addLiteral(text string, quoted bool) {
	v := flow.Literal(text)
	if !v.Known() {
		v.From = b.shell.holes
	}
	b.add(v, quoted)
}

// addExpanded adds the result of an expansion, which is split unless it is quoted.
func (b *builder) addExpanded(v flow.Value, quoted bool) {
	if quoted || !b.splits {
		b.add(v, quoted)
		return
	}
	separators := b.shell.value("IFS").Text
	for rest := v.Text; ; {
		end := strings.IndexAny(rest, separators)
		if end < 0 || !b.shell.rec.Step(1) {
			if len(rest) < len(v.Text) {
				v.File = ""
			}
			v.Text = rest
			b.add(v, false)
			return
		}
		b.add(v.With(rest[:end]), false)
		b.finishField()
		rest = rest[end+1:]
	}
}

func (b *builder) addWord(parts []syntax.WordPart) {
	if len(parts) == 0 {
		return
	}
	if literal, ok := parts[0].(*syntax.Lit); ok {
		b.addUnquoted(b.addTilde(literal.Value, len(parts) == 1))
		parts = parts[1:]
	}
	b.addParts(parts, false)
}

// addTilde expands a tilde at the start of a word or after its NAME=, and returns the rest.
func (b *builder) addTilde(text string, alone bool) string {
	tilde := strings.IndexByte(text, '~')
	if tilde < 0 || tilde > 0 && (text[tilde-1] != '=' || !syntax.ValidName(text[:tilde-1])) {
		return text
	}
	user, _, more := strings.Cut(text[tilde+1:], "/")
	if !more && !alone || strings.Contains(user, `\`) {
		return text
	}
	b.addLiteral(text[:tilde], true)
	switch home := b.shell.rec.Places.Home; user {
	case "":
		b.add(b.shell.value("HOME"), true)
	case "+":
		b.add(b.shell.value(workingFolder), true)
	case "-":
		b.add(b.shell.value("OLDPWD"), true)
	case path.Base(home):
		b.addLiteral(home, true)
	case "root":
		b.addLiteral("/root", true)
	default:
		b.addLiteral("/home/"+user, true)
	}
	return text[tilde+1+len(user):]
}

func (b *builder) addUnquoted(text string) {
	for {
		before, rest, escapes := strings.Cut(text, `\`)
		b.addLiteral(before, false)
		if !escapes || rest == "" {
			return
		}
		if rest[0] != '\n' {
			b.addLiteral(rest[:1], true)
		}
		text = rest[1:]
	}
}

func (b *builder) addQuoted(text string) {
	for {
		before, rest, escapes := strings.Cut(text, `\`)
		b.addLiteral(before, true)
		switch {
		case !escapes:
			return
		case rest != "" && (strings.IndexByte("$`\\", rest[0]) >= 0 || rest[0] == '"' && !b.document):
			b.addLiteral(rest[:1], true)
			text = rest[1:]
		case strings.HasPrefix(rest, "\n"):
			text = rest[1:]
		default:
			b.addLiteral(`\`, true)
			text = rest
		}
	}
}

func (b *builder) addParts(parts []syntax.WordPart, quoted bool) {
	s := b.shell
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			if quoted {
				b.addQuoted(p.Value)
			} else {
				b.addUnquoted(p.Value)
			}
		case *syntax.SglQuoted:
			if p.Dollar {
				text, _, _ := strings.Cut(programs.Unescape(p.Value), "\x00")
				b.addLiteral(text, true)
			} else {
				b.addLiteral(p.Value, true)
			}
		case *syntax.DblQuoted:
			b.started = b.started || len(p.Parts) == 0
			b.addParts(p.Parts, true)
		case *syntax.ParamExp:
			b.addParameter(p, quoted)
		case *syntax.CmdSubst:
			output := s.capture(p.Stmts)
			output.Text = strings.TrimRight(output.Text, "\n")
			b.addExpanded(output, quoted)
		case *syntax.ProcSubst:
			b.addLiteral(s.processSubstitution(p), true)
		case *syntax.ExtGlob:
			s.globQualifier(p.Pattern.Value)
			b.addLiteral("*", false)
		case *syntax.ArithmExp:
			s.substitutionsIn(p.X)
			b.add(flow.Unknown(), true)
		default:
			b.add(flow.Unknown(), true)
		}
	}
}

// globQualifier runs the code in zsh's *(e:code:), which the parser takes for a pattern.
func (s *Shell) globQualifier(text string) {
	if _, rest, ok := strings.Cut(text, "e"); ok && len(rest) > 2 && strings.IndexByte(":{['\"", rest[0]) >= 0 {
		s.evaluate(flow.Literal(strings.Trim(rest, `:{}[]'"`)), "", 0)
	}
}
