package programs

import (
	"path"
	"slices"
	"strings"

	"agent-guard/internal/analysis/flow"
)

// A finder follows a find expression far enough to know which names reach each action.
type finder struct {
	*call
	roots []flow.Value
	// names are those that the tests so far let through. Nil means any.
	names []string
	// earlier are those of the alternatives before, in an expression that has no action of its own so far.
	earlier []string
	// unnamed means that an alternative lets any name through.
	unnamed bool
	// empty means that only what is empty gets through, whose loss is no loss.
	empty bool
	depth int
	acted bool
}

func find(c *call) {
	f := finder{call: c}
	words := c.args
	for among(at(words, 0).Text, "-H", "-L", "-P", "-E", "-x", "-s", "-O1", "-O2", "-O3", "--") {
		words = words[1:]
	}
	for len(words) > 0 && !isOption(words[0].Text) && !among(words[0].Text, "(", "!") {
		f.roots, words = append(f.roots, c.rec.Glob(c.Site, words[0])...), words[1:]
	}
	if f.roots == nil {
		f.roots = []flow.Value{flow.Literal(".")}
	}
	for len(words) > 0 {
		words = f.step(words)
	}
	if !f.acted {
		f.depth++ // all alternatives are printed
		f.closeAlternative()
		f.printFound()
	}
}

// step reads one test or action, and returns the words after it.
func (f *finder) step(words []flow.Value) []flow.Value {
	word, argument := words[0].Text, at(words, 1)
	switch word {
	case "!", "-not":
		return afterNegated(words[1:])
	case "(":
		f.depth++
	case ")":
		f.closeAlternative()
		f.depth--
	case "-o", "-or", ",":
		f.nextAlternative()
	case "-name", "-iname", "-path", "-ipath", "-wholename":
		if name := path.Base(argument.Text); f.names == nil || name != "*" {
			f.names = []string{name}
		}
		if folder, ok := strings.CutSuffix(argument.Text, "/*"); ok && path.Base(folder) != "*" && path.Base(folder) != "." {
			f.names = []string{path.Base(folder)}
		}
		return from(words, 2)
	case "-empty":
		f.empty = true
	case "-prune":
		if among(argument.Text, "-o", "-or") {
			f.names, f.earlier = nil, nil
			return from(words, 2)
		}
	case "-delete":
		f.acted = true
		if !f.empty {
			f.deleteAll(f.found())
		}
	case "-exec", "-execdir", "-ok", "-okdir":
		return f.execute(words[1:])
	case "-print", "-print0":
		f.printFound()
	case "-fprint", "-fprint0", "-fprintf", "-fls":
		f.save(argument, flow.Unknown())
		return from(words, 2)
	case "-regex", "-iregex", "-printf", "-lname", "-newer", "-user", "-group", "-perm", "-size", "-type", "-mtime", "-mmin":
		return from(words, 2)
	}
	return words[1:]
}

// afterNegated skips a negated test or group, which narrows nothing that can be told by name.
func afterNegated(words []flow.Value) []flow.Value {
	if among(at(words, 0).Text, "-name", "-iname", "-path", "-ipath", "-wholename") {
		return from(words, 2)
	}
	if at(words, 0).Text == "-empty" {
		return words[1:]
	}
	if end := indexOf(words, ")"); at(words, 0).Text == "(" && end > 0 && indexOf(words[:end], "-delete", "-exec", "-execdir") < 0 {
		return words[end+1:]
	}
	return words
}

func (f *finder) nextAlternative() {
	f.earlier, f.unnamed = append(f.earlier, f.names...), f.unnamed || f.names == nil
	f.names, f.empty = nil, false
}

func (f *finder) closeAlternative() {
	if f.unnamed || f.names == nil {
		f.names = nil
	} else {
		f.names = append(f.earlier, f.names...)
	}
	f.earlier, f.unnamed = nil, false
}

func (f *finder) found() []flow.Value {
	names := f.names
	if names == nil {
		names = []string{"*"}
	}
	var found []flow.Value
	for _, root := range f.roots {
		if f.isFile(root) {
			found = append(found, root)
			continue
		}
		for _, name := range names {
			if f.rec.Step(1) {
				found = append(found, flow.Selection(root.Text, name))
			}
		}
	}
	return found
}

func (f *finder) printFound() {
	f.acted = true
	for _, name := range f.found() {
		f.printLine(name)
	}
}

func (f *finder) execute(words []flow.Value) []flow.Value {
	end := len(words)
	for i, word := range words {
		if word.Text == ";" || word.Text == "+" && at(words, i-1).Text == "{}" {
			end = i
			break
		}
	}
	f.acted = true
	found := f.found()
	if f.empty {
		found = []flow.Value{flow.Literal("/tmp/empty")}
	}
	for _, name := range found {
		f.start(substituted(words[:end], "{}", name))
	}
	return from(words, end+1)
}

// substituted puts an item in the place of a marker, in each word.
func substituted(words []flow.Value, marker string, item flow.Value) []flow.Value {
	words = slices.Clone(words)
	for i, word := range words {
		if strings.Contains(word.Text, marker) {
			words[i] = flow.Value{Text: strings.ReplaceAll(word.Text, marker, item.Text), From: flow.Join(word.From, item.From)}
		}
	}
	return words
}

func fd(c *call) {
	words, command := c.args, []flow.Value(nil)
	if x := indexOf(words, "-x", "-X", "--exec", "--exec-batch"); x >= 0 {
		words, command = words[:x], words[x+1:]
	}
	a := plain("-e,--extension=", "-t,--type=", "-d,--max-depth=", "-E,--exclude=", "-g,--glob", "-S,--size=", "-j=",
		"-c=", "--changed-within=", "--changed-before=").parse(words)
	f := finder{call: c, roots: from(a.operands, 1)}
	if len(f.roots) == 0 {
		f.roots = []flow.Value{flow.Literal(".")}
	}
	for _, extension := range a.values("--extension") {
		f.names = append(f.names, "*."+extension.Text)
	}
	pattern := strings.ReplaceAll(strings.Trim(a.operand(0), "^$"), `\.`, ".")
	if a.has("--glob") {
		f.names = []string{path.Base(pattern)}
	} else if len(pattern) > 1 && !strings.ContainsAny(pattern, `*+?[(|\/`) {
		f.names = []string{"*" + pattern + "*"}
	}
	if command == nil {
		f.printFound()
		return
	}
	if !strings.Contains(flow.Concat(command, " ").Text, "{}") {
		command = append(slices.Clip(command), flow.Literal("{}"))
	}
	f.execute(command)
}
