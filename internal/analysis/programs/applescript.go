package programs

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
)

func osascript(c *call) {
	a := c.parse(plain("-e=", "-l=", "-s=").untilOperand())
	switch {
	case a.has("-e"):
		c.runAppleScript(flow.Concat(a.values("-e"), "\n"), a.operands)
	case len(a.operands) == 0 || isStdin(a.operand(0)):
		c.runAppleScript(c.rec.Code(c.Stdin), from(a.operands, 1))
	default:
		for _, text := range c.rec.Versions(c.Site, a.operands[0]) {
			c.runAppleScript(text, a.operands[1:])
		}
	}
}

// runAppleScript judges the commands that AppleScript, or JavaScript for Automation, gives to a shell or a terminal.
func (c *call) runAppleScript(code flow.Value, args []flow.Value) {
	if code.Known() || strings.HasPrefix(strings.TrimSpace(code.Text), flow.Hole) {
		code.From.Mark(event.Executed)
	}
	c.unanalysed("what osascript runs is not analysed", code.File)
	c.printUnknown(c.Stdin.From)
	if !c.rec.Step(len(code.Text) / 16) {
		return
	}
	script := automation{call: c, code: code, args: args, tokens: automationTokens(code.Text), values: map[string]flow.Value{}}
	for len(script.tokens) > 0 && c.rec.Step(1) {
		script.step()
	}
}

// An automation is a script that is being read.
type automation struct {
	*call
	code   flow.Value
	args   []flow.Value
	tokens []token
	values map[string]flow.Value
	// typesCommands means that the script has named a terminal, which its keystrokes may go to.
	typesCommands bool
}

// A token is a string, a word in lower case, or one other character.
type token struct {
	text   string
	quoted bool
}

// take passes over words if they come next.
func (s *automation) take(words ...string) bool {
	same := func(t token, word string) bool { return !t.quoted && t.text == word }
	if len(s.tokens) < len(words) || !slices.EqualFunc(s.tokens[:len(words)], words, same) {
		return false
	}
	s.tokens = s.tokens[len(words):]
	return true
}

func (s *automation) next() token {
	if len(s.tokens) == 0 {
		return token{}
	}
	t := s.tokens[0]
	s.tokens = s.tokens[1:]
	return t
}

func (s *automation) step() {
	switch {
	case s.take("do", "shell", "script"), s.take("doshellscript"), s.take("system", "("), s.take("popen", "("):
		s.interpret(s.expression())
	case s.take("do", "script", "with", "command"), s.take("do", "script"), s.take("doscript"), s.take("write", "text"),
		s.take("write", "(", "{", "text", ":"), s.take("profile", "command"):
		s.inTerminal().interpret(s.expression())
	case s.typesCommands && s.take("keystroke"): // the keys may be for any program
		s.shell.Interpret(Script{Process: s.inTerminal().child(flow.Literal("sh")), Text: s.expression(), Lenient: true})
	case s.take("run", "script"):
		s.start([]flow.Value{flow.Literal("osascript"), flow.Literal("-e"), s.expression()})
	case s.take("set"), s.take("property"):
		name := s.next().text
		if s.take("to") || s.take(":") {
			s.values[name] = s.expression()
		}
	default:
		t := s.next()
		s.typesCommands = s.typesCommands || t.quoted && isTerminal(t.text)
		if !t.quoted && s.take("=") {
			s.values[t.text] = s.expression()
		}
	}
}

// expression reads strings and variables that are joined by & or +. All else is a hole, and is left to be read as a step.
func (s *automation) expression() flow.Value {
	var parts []flow.Value
	depth := 0
	for more := true; more; more = s.take("&") || s.take("+") {
		quotes := false
		for leading := true; leading; {
			switch {
			case s.take("("):
				depth++
			case s.take("quoted", "form", "of"):
				quotes = true
			default:
				leading = s.take("the") || s.take("posix", "path", "of")
			}
		}
		part := s.term()
		if quotes {
			part = quoted([]flow.Value{part})
		}
		if !s.rec.Produce(len(part.Text)) {
			return flow.Unknown()
		}
		parts = append(parts, part)
		for depth > 0 && s.take(")") {
			depth--
		}
	}
	return flow.Concat(parts, "")
}

func (s *automation) term() flow.Value {
	switch {
	case len(s.tokens) == 0:
		return flow.Value{}
	case s.tokens[0].quoted:
		return s.code.With(s.next().text)
	case s.take("space"):
		return flow.Literal(" ")
	case s.take("return"), s.take("linefeed"):
		return flow.Literal("\n")
	case s.take("item"):
		return s.argument(-1, "of", "argv")
	case s.take("argv", "["):
		return s.argument(0, "]")
	}
	if value, known := s.values[s.tokens[0].text]; known {
		s.next()
		return value
	}
	return flow.Unknown()
}

// argument reads the number of one of the script's arguments, and the words that follow it.
func (s *automation) argument(offset int, after ...string) flow.Value {
	number, err := strconv.Atoi(s.next().text)
	if err != nil || !s.take(after...) {
		return flow.Unknown()
	}
	return at(s.args, number+offset)
}

// automationTokens serves both languages. In AppleScript an apostrophe is no quote, so one counts only where a value may start.
func automationTokens(code string) []token {
	var tokens []token
	inWord := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	previous := byte('\n')
	for code = strings.TrimSpace(code); code != ""; code = strings.TrimLeft(code, " \t\r\n¬") {
		rest := strings.TrimLeftFunc(code, inWord)
		switch first := code[0]; {
		case len(rest) < len(code):
			tokens = append(tokens, token{text: strings.ToLower(code[:len(code)-len(rest)])})
		case strings.HasPrefix(code, "--"), strings.HasPrefix(code, "//"), first == '#':
			_, rest, _ = strings.Cut(code, "\n")
		case strings.HasPrefix(code, "(*"):
			_, rest, _ = strings.Cut(code, "*)")
		case strings.HasPrefix(code, "/*"):
			_, rest, _ = strings.Cut(code, "*/")
		case first == '"', first == '`', first == '\'' && strings.IndexByte("(=+:,[", previous) >= 0:
			var text string
			text, rest = cutString(code)
			tokens = append(tokens, token{text: text, quoted: true})
		default:
			tokens, rest = append(tokens, token{text: code[:1]}), code[1:]
		}
		previous, code = code[0], rest
	}
	return tokens
}

// cutString returns the content of the string at the start of code, and what follows it.
func cutString(code string) (content, rest string) {
	var text strings.Builder
	for i := 1; i < len(code); i++ {
		switch {
		case code[i] == code[0]:
			return text.String(), code[i+1:]
		case code[i] == '\\' && i+1 < len(code):
			i++
			if escape := strings.IndexByte("nrt", code[i]); escape >= 0 {
				text.WriteByte("\n\n\t"[escape])
				continue
			}
		}
		text.WriteByte(code[i])
	}
	return text.String(), ""
}
