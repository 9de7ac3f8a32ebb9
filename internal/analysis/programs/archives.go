package programs

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
)

func tar(c *call) {
	words := c.args
	if first := at(words, 0); first.Text != "" && !isOption(first.Text) {
		words = oldStyleOptions(words)
	}
	a := gnu("-c,-r,-u,--append,--update,--create", "-x,--get,--extract", "-f,--file=", "-C,--directory=",
		"-T,--files-from=", "-O,--to-stdout", "--exclude=", "-X,--exclude-from=", "--exclude-vcs", "--remove-files",
		"--to-command=", "--checkpoint=?", "--checkpoint-action=", "-I,--use-compress-program=", "--strip-components=",
		"--transform=", "--owner=", "--group=", "--mtime=", "-b=").parse(words)
	for _, command := range a.values("--to-command", "--use-compress-program", "--checkpoint-action") {
		c.interpret(command.With(strings.TrimPrefix(command.Text, "exec=")))
	}
	archive := orElse(a.value("--file"), "-")
	switch {
	case a.has("--create"):
		inside := *c
		inside.chdir(a.value("--directory"))
		members := a.operands
		for _, list := range a.values("--files-from") {
			members = append(members, lines(c.rec.Content(c.read(list)), "\n\x00")...)
		}
		c.save(archive, inside.packed(members, a.values("--exclude")))
		if a.has("--remove-files") {
			inside.deleteAll(members)
		}
	case a.has("--to-stdout"):
		c.printUnknown(c.read(archive).From)
	case a.has("--extract"):
		strip, _ := strconv.Atoi(a.value("--strip-components").Text) // without it, none
		c.rec.Extract(c.Site, orElse(a.value("--directory"), "."), c.read(archive), strip)
	default:
		c.printUnknown()
	}
}

// oldStyleOptions rewrites "czfC a b" as "-c -z -f a -C b".
func oldStyleOptions(words []flow.Value) []flow.Value {
	var spelt []flow.Value
	rest := words[1:]
	for _, letter := range words[0].Text {
		spelt = append(spelt, flow.Literal("-"+string(letter)))
		if strings.ContainsRune("fCTXIb", letter) {
			spelt, rest = append(spelt, at(rest, 0)), from(rest, 1)
		}
	}
	return append(spelt, rest...)
}

func (c *call) packed(members, excluded []flow.Value, included ...flow.Value) flow.Value {
	reach := effects.Reach{Tree: true, Skip: flow.Texts(excluded)}
	if len(included) > 0 {
		reach.Keep = flow.Texts(included)
	}
	return flow.Unknown(c.readAll(members, reach).From)
}

// simplePacker covers jar, and Python's modules zipfile and tarfile, which name the archive and then its members.
func simplePacker(c *call) {
	words := slices.DeleteFunc(slices.Clone(from(c.args, 1)), func(word flow.Value) bool { return among(word.Text, "-f", "--file") })
	mode := at(c.args, 0).Text
	if (mode == "--create" || strings.HasPrefix(strings.TrimPrefix(mode, "-"), "c")) && len(words) > 1 && indexOf(words, "-C") < 0 {
		c.save(words[0], c.packed(words[1:], nil))
		return
	}
	unknownProgram(c)
}

func (c *call) deleteAll(words []flow.Value) {
	for _, word := range words {
		c.rec.Delete(c.Site, word, true)
	}
}

// lines splits a value at any of the separators, and drops empty pieces.
func lines(v flow.Value, separators string) []flow.Value {
	var pieces []flow.Value
	for piece := range strings.FieldsFuncSeq(v.Text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		pieces = append(pieces, v.With(piece))
	}
	return pieces
}

func zip(c *call) {
	words, excluded := c.args, []flow.Value(nil)
	if x := indexOf(words, "-x", "--exclude"); x >= 0 {
		words, excluded = words[:x], words[x+1:]
	}
	var included []flow.Value
	if i := indexOf(words, "-i", "--include"); i >= 0 && excluded == nil && c.name == "zip" {
		words, excluded, included = words[:i], []flow.Value{flow.Literal("*")}, words[i+1:]
	}
	a := plain("-d=", "-P=", "-o=?", "-p=?", "-m,--move", "-@").parse(words)
	operands, adds, extracts := a.operands, c.name == "zip", c.name == "unzip" && !a.has("-l", "-t", "-v", "-Z", "-z")
	if c.name[0] == '7' {
		operands, adds, extracts = from(operands, 1), among(a.operand(0), "a", "u"), among(a.operand(0), "x", "e")
	}
	switch {
	case adds:
		members := from(operands, 1)
		if a.has("-@") {
			members = append(members, lines(c.Stdin, "\n")...)
		}
		archive := at(operands, 0)
		if c.name == "zip" && path.Ext(archive.Text) == "" && archive.Text != "-" {
			archive.Text += ".zip"
		}
		content := c.packed(members, excluded, included...)
		if c.isFile(archive) && !c.rec.IsRemoved(c.rec.Resolve(c.Site, archive.Text)) { // it keeps the members that it has
			content.From = flow.Join(content.From, c.read(archive).From)
		}
		c.save(archive, content)
		if c.name == "zip" && a.has("--move") {
			c.deleteAll(members)
		}
	case extracts && c.name == "unzip" && a.has("-p", "-c"):
		c.printUnknown(c.read(at(operands, 0)).From)
	case extracts:
		c.rec.Extract(c.Site, orElse(a.value("-d", "-o"), "."), c.read(at(operands, 0)), 0)
	default:
		c.printUnknown()
	}
}

// compress covers programs that turn one stream into another, on standard output or in a file beside it.
func compress(c *call) {
	a := c.parsed()
	content := flow.Unknown(c.input(a.operands).From)
	unpacks := a.has("--decompress") || strings.Contains(c.name, "un") || strings.HasSuffix(c.name, "cat")
	if unpacks {
		c.run.Facts.Add(event.Decodes)
	}
	switch {
	case a.has("--test") && c.name != "split":
		c.printUnknown()
	case a.has("--output", "--stdout") || len(a.operands) == 0 || strings.HasSuffix(c.name, "cat") || c.name == "age" ||
		c.name == "gpg" && unpacks:
		c.save(a.value("--output"), content)
	default:
		for _, file := range slices.Clone(a.operands) {
			if c.name != "split" && c.name != "gpg" { // the others put the new file in its place
				c.rec.Alter(c.Site, file, effects.Amends)
			}
			if unpacks {
				c.save(flow.Literal(strings.TrimSuffix(file.Text, path.Ext(file.Text))), content)
			} else {
				c.save(flow.Literal(file.Text+compressedEnding(c.name)), content)
			}
		}
	}
}

func compressedEnding(program string) string {
	switch program {
	case "gzip":
		return ".gz"
	case "bzip2":
		return ".bz2"
	case "zstd":
		return ".zst"
	}
	return "." + program
}
