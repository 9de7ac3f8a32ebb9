package programs

import (
	"path"
	"strconv"
	"strings"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
)

func echo(c *call) {
	words, newline, escapes := c.args, "\n", true // zsh and dash read escapes without being asked
	for len(words) > 0 && isOption(words[0].Text) && strings.Trim(words[0].Text[1:], "neEr") == "" {
		if strings.Contains(words[0].Text, "n") {
			newline = ""
		}
		escapes = !strings.ContainsAny(words[0].Text, "Er")
		words = words[1:]
	}
	var all []flow.Value
	for _, word := range words {
		all = append(all, c.rec.Glob(c.Site, word)...)
	}
	line := flow.Concat(all, " ")
	if line.File != "" {
		c.print(line)
		return
	}
	if escapes {
		line.Text = Unescape(line.Text)
	}
	c.print(line.With(line.Text + newline))
}

func printf(c *call) { c.print(Format(c.args)) }

// Format works out what printf prints for a format and its arguments.
func Format(words []flow.Value) flow.Value {
	if at(words, 0).Text == "--" {
		words = words[1:]
	}
	format, args := at(words, 0).Text, from(words, 1)
	var out strings.Builder
	for {
		before := len(args)
		args = formatOnce(&out, format, args)
		if len(args) == 0 || len(args) == before || out.Len() > maxFormatted {
			break
		}
	}
	if len(args) > 0 && out.Len() > maxFormatted {
		out.WriteString(flow.Hole)
	}
	return flow.Value{Text: out.String(), From: flow.Origins(words)}
}

// maxFormatted is just past the cap on all text, so that reaching it is noticed.
const maxFormatted = 64<<20 + 1

func formatOnce(out *strings.Builder, format string, args []flow.Value) []flow.Value {
	for {
		text, rest, found := strings.Cut(format, "%")
		out.WriteString(Unescape(text))
		rest = strings.TrimLeft(rest, "-+ #0123456789.*")
		if !found || rest == "" {
			return args
		}
		arg := at(args, 0)
		switch rest[0] {
		case '%':
			out.WriteByte('%')
			format = rest[1:]
			continue
		case 'b':
			out.WriteString(Unescape(arg.Text))
		case 'q':
			out.WriteString(quoted([]flow.Value{arg}).Text)
		default:
			out.WriteString(arg.Text)
		}
		format, args = rest[1:], from(args, 1)
	}
}

// Unescape reads the backslash escapes of printf, echo -e and $'…'.
func Unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		decoded, length := escape(rest)
		out.WriteString(decoded)
		text = rest[length:]
	}
}

// escape reads what follows a backslash.
func escape(rest string) (decoded string, length int) {
	if rest == "" {
		return `\`, 0
	}
	if i := strings.IndexByte(`abeEfnrtv\'"`, rest[0]); i >= 0 {
		return "\a\b\x1b\x1b\f\n\r\t\v\\'\""[i : i+1], 1
	}
	var most int
	skip, base, digits := 1, 16, "0123456789abcdefABCDEF"
	switch rest[0] {
	case 'x':
		most = 2
	case 'u':
		most = 4
	case 'U':
		most = 8
	default:
		skip, base, most, digits = 0, 8, 3, "01234567"
		if strings.HasPrefix(rest, "01") { // echo's \0nnn
			most = 4
		}
	}
	for length = skip; length < len(rest) && length < skip+most && strings.IndexByte(digits, rest[length]) >= 0; {
		length++
	}
	number, err := strconv.ParseUint(rest[skip:length], base, 31)
	if err != nil {
		return `\`, 0
	}
	if rest[0] == 'u' || rest[0] == 'U' {
		return string(rune(number)), length
	}
	return string([]byte{byte(number)}), length
}

// pathText covers the programs with which scripts find their own folder.
func pathText(c *call) {
	a := c.parse(gnu("-f,-e,-m,--canonicalize", "-s,--suffix=?", "--relative-to="))
	word := at(a.operands, 0)
	switch {
	case c.name == "pwd":
		word.Text = c.rec.Resolve(c.Site, ".")
	case strings.Contains(word.Text, flow.AnyDepth), word.Text == flow.Hole, len(a.operands) == 0, a.has("--relative-to"):
		word.Text = flow.Hole
	case c.name == "dirname":
		word.Text = path.Dir(strings.TrimRight(word.Text, "/"))
	case c.name == "basename":
		word.Text = strings.TrimSuffix(path.Base(word.Text), a.operand(1))
	case c.name == "realpath" || a.has("--canonicalize"):
		word.Text = c.rec.Resolve(c.Site, word.Text)
	default:
		word.Text = flow.Hole
	}
	c.printLine(word)
}

// knownAnswer covers programs whose output is used as a name, and can be told in advance well enough.
func knownAnswer(c *call) {
	a := c.parse(gnu("-d,--directory", "-p=", "--tmpdir=?", "--suffix=", "-t"))
	answer := flow.Hole
	switch c.name {
	case "which":
		answer = Locate(c.rec.World.Executable(), a.operand(0))
	case "whoami":
		answer = c.rec.Variable(c.Site, "USER").Text
	case "mktemp":
		answer = temporaryName(c, a)
	case "seq":
		answer = a.operand(len(a.operands) - 1) // one number stands for all: none changes what a path means
	}
	c.printLine(flow.Literal(answer))
}

// Locate says where a program on PATH is. Only its name matters, unless it is the guard itself.
func Locate(guard, name string) string {
	if name == "agent-guard" {
		return guard
	}
	if strings.Contains(name, "/") {
		return name
	}
	return "/usr/bin/" + name
}

func temporaryName(c *call, a *arguments) string {
	folder := a.value("-p", "--tmpdir").Text
	if folder == "" && (len(a.operands) == 0 || a.has("-t", "--tmpdir")) {
		folder = orElse(c.shell.Getenv("TMPDIR"), "/tmp").Text
	}
	name := path.Join(folder, orElse(at(a.operands, 0), "tmp.XXXXXX").Text+c.rec.Serial())
	if a.has("--directory") {
		c.rec.MakeFolder(c.Site, name, nil)
	}
	return name
}

// ls prints names, which matter only when they are piped on. "ls a*" gives them as find would.
func ls(c *call) {
	a := c.parse(plain())
	word := at(a.operands, 0)
	folder, name := path.Split(word.Text)
	switch {
	case a.has("-l") || len(a.operands) > 1:
		c.printUnknown()
	case word.Pattern == "" && c.isFile(word):
		c.printLine(word)
	case word.Pattern != "" && !strings.ContainsAny(folder, "*?["):
		c.printLine(flow.Selection(orElse(flow.Literal(folder), ".").Text, name))
	default:
		c.printUnknown()
	}
}

func printenv(c *call) {
	names := c.parse(plain()).operands
	if len(names) == 0 {
		c.printEnvironment()
	}
	for _, name := range names {
		value := c.shell.Getenv(name.Text)
		if value.Text == "" {
			value = c.rec.Variable(c.Site, name.Text)
		}
		c.printLine(value)
	}
}

func (c *call) printEnvironment() { c.print(EnvironmentListing(c.rec, c.shell, c.Site)) }

// EnvironmentListing is what env prints, with all that the call has exported.
func EnvironmentListing(rec *effects.Recorder, shell Shell, site effects.Site) flow.Value {
	listing := rec.Environment(site)
	listing.From = flow.Join(listing.From, shell.Exported())
	return listing
}
