package programs

import (
	"encoding/base64"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/inline"
)

func languageOf(program string) inline.Language {
	switch strings.TrimRight(program, "0123456789.") {
	case "python", "pypy", "py", "ipython":
		return inline.Python
	case "node", "nodejs", "deno", "tsx", "ts-node", "zx":
		return inline.JavaScript
	case "perl":
		return inline.Perl
	case "ruby":
		return inline.Ruby
	case "awk", "gawk", "mawk", "nawk":
		return inline.Awk
	case "pwsh", "powershell":
		return inline.PowerShell
	}
	return 0
}

// A source is a program in another language.
type source struct {
	language inline.Language
	text     flow.Value
	file     string
	args     []flow.Value
	// printsResult is for node -p.
	printsResult bool
}

func interpreter(c *call) {
	switch language := languageOf(c.name); language {
	case inline.Python:
		python(c)
	case inline.JavaScript:
		javaScript(c, c.args)
	case inline.Awk:
		awk(c)
	case inline.PowerShell:
		powerShell(c)
	default:
		perlOrRuby(c, language)
	}
}

// runScript runs the file that the first word names, or standard input.
func (c *call) runScript(language inline.Language, words []flow.Value) {
	if len(words) == 0 || isStdin(words[0].Text) {
		c.awaitsTyping()
		text := c.rec.Code(c.Stdin)
		c.Stdin = flow.Value{}
		c.runInline(source{language: language, text: text, file: text.File, args: from(words, 1)})
		return
	}
	if strings.Contains(words[0].Text, "://") {
		c.fetch(words[0]).From.Mark(event.Executed)
		return
	}
	file := c.rec.Resolve(c.Site, words[0].Text)
	if programName(words[0].Text) == "manage.py" { // it is Django's own command, whatever else it holds
		c.start(slices.Concat([]flow.Value{flow.Literal("django-admin")}, words[1:]))
	}
	if isInstalled(file) {
		c.start(slices.Concat([]flow.Value{flow.Literal(strings.TrimSuffix(programName(file), ".js"))}, words[1:]))
		return
	}
	for _, text := range c.rec.Versions(c.Site, words[0]) {
		// An interpreter quotes the line that it cannot parse, which shows a file that is no program.
		if !strings.Contains(programName(file), ".") || programName(file)[0] == '.' {
			c.Stderr.Write(text)
		}
		c.runInline(source{language: language, text: text, file: file, args: words[1:]})
	}
}

func python(c *call) {
	words := c.args
	// -c and -m end the interpreter's own options.
	if i := slices.IndexFunc(words, endsPythonOptions); i >= 0 && len(plain("-W=", "-X=").parse(words[:i]).operands) == 0 {
		end := i + 1
		if strings.IndexAny(words[i].Text, "cm") == len(words[i].Text)-1 {
			end = min(i+2, len(words))
		}
		words = slices.Concat(words[:end], []flow.Value{flow.Literal("--")}, words[end:])
	}
	a := plain("-c=", "-m=", "-W=", "-X=", "-V,-h,--help,--version").untilOperand().parse(words)
	if file := c.shell.Assigned("PYTHONSTARTUP"); file.Text != "" && a.has("-i") {
		c.runScript(inline.Python, []flow.Value{file})
	}
	switch module := a.value("-m"); {
	case a.has("--version"):
	case a.has("-c"):
		c.runInline(source{language: inline.Python, text: a.value("-c"), args: a.operands})
	case module.Text == "json.tool":
		c.printUnknown(c.input(plain("--indent=").parse(a.operands).operands).From)
	case a.has("-m"):
		c.start(slices.Concat([]flow.Value{module}, a.operands))
	default:
		c.runScript(inline.Python, a.operands)
	}
}

func endsPythonOptions(word flow.Value) bool {
	rest := strings.TrimLeft(strings.TrimPrefix(word.Text, "-"), "bBdEiIOPqsSuvx")
	return isOption(word.Text) && (strings.HasPrefix(rest, "c") || strings.HasPrefix(rest, "m"))
}

func javaScript(c *call, words []flow.Value) {
	a := plain(nodePreloads...).and("-e,--eval=", "-p,--print", "--env-file=", "--input-type=", "-c,--check",
		"-v,-h,--help,--version", "--test", "--run=").untilOperand().parse(words)
	c.preload(inline.JavaScript, a.values("--require", "--import"), nil)
	switch verb := a.operand(0); {
	case a.has("--test"):
		c.unanalysed("what the tests do is not known", runnerNamed("jest").code...)
		c.printUnknown()
	case a.has("--version", "--check"):
		c.printUnknown()
	case a.has("--run"):
		c.runPackageScript(a.value("--run").Text, a.operands)
	case a.has("--print") && !a.has("--eval"):
		c.runInline(source{language: inline.JavaScript, text: at(a.operands, 0), args: from(a.operands, 1), printsResult: true})
	case a.has("--eval"):
		c.runInline(source{language: inline.JavaScript, text: a.value("--eval"), args: a.operands, printsResult: a.has("--print")})
	case c.name == "deno" && verb == "eval":
		c.runInline(source{language: inline.JavaScript, text: at(plain().parse(a.operands).operands, 1)})
	case c.name == "deno" && verb == "run", c.name == "tsx" && verb == "watch":
		javaScript(c, a.operands[1:])
	default:
		c.runScript(inline.JavaScript, a.operands)
	}
}

func perlOrRuby(c *call, language inline.Language) {
	table := []string{"-e,-E=", "-i=?", "-I=", "-m,-M=?", "-F=?", "-n,-a,-p", "-c", "-v,--version"}
	if language == inline.Ruby {
		table = []string{"-e,-E=", "-i=?", "-I=", "-r=", "-C=", "-F=?", "-n,-a,-p", "-c", "-v,--version"}
	}
	a := c.parse(plain(table...).untilOperand())
	c.preload(language, a.values("-M", "-r"), a.values("-I"))
	code := flow.Concat(a.values("-E"), "\n")
	switch {
	case a.has("--version", "-c") && !a.has("-E"):
	case !a.has("-E"):
		c.runScript(language, a.operands)
	case a.has("-i"):
		c.editInPlace(a.operands, code.Text)
		c.runInline(source{language: language, text: code})
	default:
		if a.has("-p") {
			c.Stdin = c.input(a.operands)
			if dropsValues(code.Text) {
				c.Stdin = flow.Unknown()
			}
			c.print(c.transformed(c.Stdin))
		}
		c.runInline(source{language: language, text: code, args: a.operands})
	}
}

func awk(c *call) {
	a := c.parse(plain("-F,--field-separator=", "-v,--assign=", "-f,--file=", "-e,--source=", "-i,--include=").untilOperand())
	code, operands := a.value("--source"), a.operands
	if a.has("--file") {
		code = c.rec.Content(c.input(a.values("--file")))
	} else if code.Text == "" {
		code, operands = at(operands, 0), from(operands, 1)
	}
	files := slices.DeleteFunc(slices.Clone(operands), func(word flow.Value) bool { return strings.Contains(word.Text, "=") })
	if a.value("--include").Text == "inplace" {
		c.editInPlace(files, code.Text)
	} else {
		c.Stdin = c.input(files)
	}
	if a.value("--field-separator").Text == "=" && printsOnlyFirstField(code.Text) {
		c.Stdin = flow.Unknown() // names without their values
	}
	c.printUnknown(c.Stdin.From, flow.Origins(a.values("--assign")))
	c.runInline(source{language: inline.Awk, text: code, file: code.File})
}

func printsOnlyFirstField(program string) bool {
	_, action, _ := strings.Cut(strings.Join(strings.Fields(program), ""), "{print$1")
	return strings.Count(program, "{") == 1 && strings.HasSuffix(action, "}") && !strings.ContainsAny(action, "$;")
}

func powerShell(c *call) {
	for i := 0; i < len(c.args); i++ {
		word, rest := strings.ToLower(c.args[i].Text), c.args[i+1:]
		is := func(option string) bool { return len(word) > 1 && strings.HasPrefix(option, word) }
		switch {
		case is("-command") && at(rest, 0).Text != "-":
			c.runInline(source{language: inline.PowerShell, text: flow.Concat(rest, " ")})
		case is("-encodedcommand"), word == "-ec":
			data, _ := base64.StdEncoding.DecodeString(at(rest, 0).Text) // what decodes is judged, and the rest asks anyway
			c.run.Facts.Add(event.Decodes, event.Executed)
			code, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data) // it cannot fail
			c.runInline(source{language: inline.PowerShell, text: flow.Literal(string(code))})
		case is("-file"), is("-command"):
			c.runScript(inline.PowerShell, rest)
		case is("-executionpolicy"), is("-windowstyle"), is("-workingdirectory"), word == "-ep":
			i++
			continue
		case isOption(word):
			continue
		case strings.HasSuffix(word, ".ps1"):
			c.runScript(inline.PowerShell, c.args[i:])
		default:
			c.runInline(source{language: inline.PowerShell, text: flow.Concat(c.args[i:], " ")})
		}
		return
	}
	c.runScript(inline.PowerShell, nil)
}
