package programs

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
)

func xargs(c *call) {
	a := c.parse(gnu("-0,--null", "-a,--arg-file=", "-d,--delimiter=", "-E=", "-e,--eof=?", "-I,-J=", "-i,--replace=?",
		"-L=", "-l,--max-lines=?", "-n,--max-args=", "-P,--max-procs=", "-s,--max-chars=", "-R=", "-S=",
		"--process-slot-var=").untilOperand())
	input := c.input(a.values("--arg-file"))
	c.Stdin = flow.Value{}
	command := a.operands
	if len(command) == 0 {
		command = []flow.Value{flow.Literal("echo")}
	}
	if command[0].Text != "echo" {
		input = c.rec.Content(input)
	}
	separators := "\n"
	if a.has("--null", "--delimiter") {
		separators += "\x00" + Unescape(a.value("--delimiter").Text)
	}
	if a.has("-J", "--replace") {
		for _, item := range lines(input, separators) {
			c.start(substituted(command, orElse(a.value("-J", "--replace"), "{}").Text, item))
		}
		if input.Text == "" {
			c.start(command)
		}
		return
	}
	items := lines(input, separators)
	if separators == "\n" {
		items = splitQuoted(input)
	}
	if a.value("--max-args").Text != "1" || len(items) == 0 {
		c.start(slices.Concat(command, items))
		return
	}
	for _, item := range items {
		c.start(append(slices.Clip(command), item))
	}
}

// splitQuoted splits at white space outside quotes, as xargs and env -S do.
func splitQuoted(v flow.Value) []flow.Value {
	var words []flow.Value
	var word []byte
	var quote byte
	for i := 0; i <= len(v.Text); i++ {
		switch {
		case i == len(v.Text) || quote == 0 && strings.IndexByte(" \t\n", v.Text[i]) >= 0:
			if len(word) > 0 {
				words, word = append(words, v.With(string(word))), word[:0]
			}
		case v.Text[i] == quote:
			quote = 0
		case quote == 0 && (v.Text[i] == '\'' || v.Text[i] == '"'):
			quote = v.Text[i]
		case quote == 0 && v.Text[i] == '\\' && i+1 < len(v.Text):
			i++
			fallthrough
		default:
			word = append(word, v.Text[i])
		}
	}
	return words
}

func parallel(c *call) {
	a := c.parse(plain("-j,-P,--jobs=", "-n,-N,--max-args=", "-I,--replace=", "-a,--arg-file=", "-d,--delimiter=",
		"-S,--sshlogin=", "-q,--quote", "--results=", "--joblog=", "--colsep=", "--timeout=", "--delay=", "--retries=",
		"--halt=", "--tmpdir=", "--workdir=", "--env=", "--tagstring=", "--dry-run").untilOperand())
	if a.has("--dry-run") {
		return
	}
	template := a.operands
	var items []flow.Value
	if colons := indexOf(template, ":::", "::::", ":::+"); colons >= 0 {
		template, items = template[:colons], c.parallelItems(template[colons:])
	} else {
		items = lines(c.rec.Content(c.input(a.values("--arg-file"))), "\n\x00")
	}
	c.Stdin = flow.Value{}
	if len(items) == 0 {
		items = []flow.Value{flow.Unknown()}
	}
	marker := orElse(a.value("--replace"), "{}").Text
	for _, numbered := range []string{"{1}", "{2}", "{.}", "{/}", "{//}"} {
		template = substituted(template, numbered, flow.Literal(marker))
	}
	for _, item := range items {
		words := slices.Clip(template)
		switch {
		case len(template) == 0:
			item.From.Mark(event.Executed)
			c.interpret(item)
			continue
		case !strings.Contains(flow.Concat(template, " ").Text, marker):
			words = append(words, flow.Literal(marker))
		}
		// Without --quote the words are joined for a shell. People often mean them as quoted, so both are judged.
		c.start(substituted(words, marker, item))
		if !a.has("--quote") {
			c.interpret(flow.Concat(substituted(words, marker, quoted([]flow.Value{item})), " "))
		}
	}
}

func (c *call) parallelItems(words []flow.Value) []flow.Value {
	var items []flow.Value
	inFiles := false
	for _, word := range words {
		switch {
		case strings.HasPrefix(word.Text, ":::"):
			inFiles = strings.HasPrefix(word.Text, "::::")
		case inFiles:
			items = append(items, lines(c.rec.Content(c.read(word)), "\n")...)
		default:
			items = append(items, c.rec.Glob(c.Site, word)...)
		}
	}
	return items
}
