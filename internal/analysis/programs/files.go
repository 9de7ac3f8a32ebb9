package programs

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/world"
)

func (c *call) isFile(word flow.Value) bool   { return c.rec.IsFile(c.Site, word.Text) }
func (c *call) isFolder(word flow.Value) bool { return c.rec.Kind(c.Site, word.Text) == world.Folder }

func remove(c *call) {
	a := c.parsed()
	c.describe(nil, a)
	recursive := a.has("--recursive") || c.name == "rimraf" || c.name == "del-cli"
	computed := slices.ContainsFunc(c.args, func(word flow.Value) bool { return strings.TrimLeft(word.Text, "-f") == flow.Hole })
	for _, word := range a.operands {
		if c.name == "shred" {
			c.save(word, flow.Unknown())
		}
		// A word that is not known may be "-r". That matters only if a folder is named.
		c.rec.Delete(c.Site, word, recursive || computed && c.isFolder(word))
		if c.name == "rm" && !slices.ContainsFunc(a.options,
			func(o option) bool { return !among(o.name, "--recursive", "--force", "-v") }) {
			c.rec.NoteRemoved(c.Site, word, recursive)
		}
	}
}

func trash(c *call) {
	c.rec.Transfer(c.Site, effects.Transfer{
		Sources: c.parsed().operands, Destination: flow.Literal(c.rec.Places.Home + "/.Trash"), Into: true, Move: true,
	})
}

func copyOrMove(c *call) {
	a := c.parsed()
	c.describe(nil, a)
	if a.has("--directory") {
		makeFolders(c, a.operands)
		return
	}
	sources, destination := splitDestination(a)
	if len(sources) == 1 && (isStdin(sources[0].Text) || among(destination.Text, "/dev/stdout", "/dev/stderr", "/dev/tty")) {
		c.save(destination, c.read(sources[0]))
		return
	}
	c.rec.Transfer(c.Site, effects.Transfer{
		Sources: sources, Destination: destination, Move: strings.HasSuffix(c.name, "mv"),
		Reach: effects.Reach{Tree: a.has("--recursive")},
		Into:  a.has("--target-directory"), Onto: a.has("--no-target-directory"), Keep: a.has("--no-clobber"),
	})
}

func splitDestination(a *arguments) (sources []flow.Value, destination flow.Value) {
	if a.has("--target-directory") || len(a.operands) == 0 {
		return a.operands, a.value("--target-directory")
	}
	last := len(a.operands) - 1
	return a.operands[:last], a.operands[last]
}

func link(c *call) {
	a := c.parsed()
	if len(a.operands) == 1 && !a.has("--target-directory") {
		a.operands = append(a.operands, flow.Literal("."))
	}
	sources, destination := splitDestination(a)
	for _, source := range sources {
		name := destination
		if c.isFolder(destination) && !a.has("--no-target-directory") {
			name = name.With(name.Text + "/" + path.Base(source.Text))
		}
		c.rec.Link(c.Site, source.Text, name, a.has("--symbolic"))
	}
}

func makeFile(c *call) {
	a := c.parsed()
	if c.name == "mkdir" {
		makeFolders(c, a.operands)
		return
	}
	for _, word := range a.operands {
		switch {
		case c.name == "mkfifo":
			c.rec.MakeFIFO(c.Site, word)
		case c.name != "truncate":
			c.rec.Touch(c.Site, word)
		case a.value("--size").Text == "0":
			c.rec.Create(c.Site, word)
		default:
			c.save(word, flow.Unknown())
		}
	}
}

func makeFolders(c *call, names []flow.Value) {
	for _, name := range names {
		c.rec.MakeFolder(c.Site, name.Text, nil)
	}
}

func changeMode(c *call) {
	var words []flow.Value
	var facts []event.Fact
	for _, word := range c.args {
		// A mode such as -x looks like an option, so these are told apart by hand.
		switch text := word.Text; {
		case strings.HasPrefix(text, "--rec"), isOption(text) && text[1] != '-' && strings.Contains(text, "R"):
			facts = append(facts, event.Recursive)
		case strings.HasPrefix(text, "--reference"), !isOption(text), text[1] != '-' && strings.ContainsAny(text, "rwxsti"):
			words = append(words, word)
		}
	}
	if c.name == "chmod" {
		opens, setuid := modeGrants(at(words, 0).Text)
		if opens {
			facts = append(facts, event.OpensUp)
		}
		if setuid {
			c.run.Facts.Add(event.Setuid)
		}
	}
	for _, word := range from(words, 1) {
		c.rec.Chmod(c.Site, word, facts...)
	}
}

// modeGrants reports whether a mode lets everyone write, and whether it sets the setuid bit.
func modeGrants(mode string) (opens, setuid bool) {
	if bits, err := strconv.ParseUint(mode, 8, 16); err == nil {
		opens, setuid = bits&0o002 != 0, bits&0o4000 != 0
	}
	for clause := range strings.SplitSeq(mode, ",") {
		if grant := strings.IndexAny(clause, "+="); grant >= 0 {
			who, what := clause[:grant], clause[grant:]
			opens = opens || strings.ContainsAny(who, "ao") && strings.Contains(what, "w")
			setuid = setuid || who != "g" && strings.Contains(what, "s")
		}
	}
	return opens, setuid
}

func dd(c *call) {
	content, output := c.Stdin, flow.Value{}
	for _, word := range c.args {
		switch key, value, _ := strings.Cut(word.Text, "="); key {
		case "if":
			content = c.read(word.With(value))
		case "of":
			output = word.With(value)
		}
	}
	c.save(output, content)
}

func compiler(c *call) {
	if c.name == "go" && at(c.args, 0).Text != "build" {
		c.opaque("what the Go code does is not known")
		return
	}
	if output := c.parsed().value("-o"); output.Text != "" {
		c.save(output, flow.Unknown(c.Stdin.From))
	}
	c.printUnknown()
}

func sshKeygen(c *call) {
	a := c.parsed()
	if !a.has("-l", "-y", "-e", "-R", "-F", "-Y", "-L", "-B", "-s") {
		c.save(orElse(a.value("-f"), c.rec.Places.Home+"/.ssh/id_ed25519"), flow.Unknown())
	}
}
