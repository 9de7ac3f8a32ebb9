package programs

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
)

// keepLines covers programs that print some or all of their input's lines. Taking it to be all errs on the safe side.
func keepLines(c *call) {
	a := c.parsed()
	inputs, output := c.files(a)
	content := c.input(inputs)
	if c.name == "head" {
		if filter, known := headFilter(a); known {
			content = c.narrow(content, filter)
		}
	}
	c.save(output, content)
}

// reshape covers programs that print their input in another form.
func reshape(c *call) {
	inputs, output := c.files(c.parsed())
	content := c.input(inputs)
	if c.name == "tr" && strings.Contains(content.Text, flow.AnyDepth) {
		c.print(content) // it only changes what separates the names
		return
	}
	c.save(output, c.transformed(content))
}

// compare covers programs that print how files or whole folders differ.
func compare(c *call) {
	a := c.parsed()
	content := c.Stdin
	if len(a.operands) > 0 {
		content = c.readAll(a.operands, effects.Reach{Search: true})
	}
	if a.has("--brief") {
		c.printUnknown()
		return
	}
	c.save(a.value("--output"), c.transformed(content))
}

// transformed is content after a change that is not followed. Text that the command spells out and then
// disguises counts as decoded.
func (c *call) transformed(content flow.Value) flow.Value {
	if content.Text != "" && content.Known() && c.name != "envsubst" {
		c.run.Facts.Add(event.Decodes)
	}
	if c.name == "envsubst" && content.Text != flow.Hole {
		return content
	}
	return content.ThroughFilter()
}

// summarise covers programs whose output gives away nothing of their input.
func summarise(c *call) {
	inputs, output := c.files(c.parsed())
	c.input(inputs)
	c.save(output, flow.Unknown())
}

func cut(c *call) {
	a := c.parsed()
	content := c.input(a.operands)
	if a.value("--delimiter").Text == "=" && a.value("--fields").Text == "1" && !a.has("--complement") {
		content = flow.Unknown() // names without their values
	}
	c.print(c.transformed(content))
}

func jq(c *call) {
	var words, named []flow.Value
	for i := 0; i < len(c.args); i++ {
		switch word := c.args[i]; word.Text {
		case "--arg", "--argjson":
			named, i = append(named, at(c.args, i+2)), i+2
		case "--slurpfile", "--rawfile":
			named, i = append(named, c.read(at(c.args, i+2))), i+2
		default:
			words = append(words, word)
		}
	}
	a := plain("-f,--from-file=", "--indent=", "-i,--inplace,--in-place", "-n,--null-input", "-L=", "--output-format=").parse(words)
	operands := a.operands
	if c.name == "yq" && among(a.operand(0), "e", "eval", "ea", "eval-all") {
		operands = operands[1:]
	}
	filter, files := at(operands, 0), from(operands, 1)
	if a.has("--from-file") || c.name == "yq" && len(operands) == 1 && (!strings.HasPrefix(filter.Text, ".") || c.isFile(filter)) {
		filter, files = flow.Value{}, operands
	}
	content := flow.Unknown(c.input(files).From, flow.Origins(named))
	if among(strings.TrimSpace(filter.Text), "env", "$ENV") {
		content = c.rec.Environment(c.Site)
	}
	switch last := filter.Text[strings.LastIndexByte(filter.Text, '|')+1:]; {
	case a.has("--in-place"):
		c.editInPlace(files, filter.Text)
	case among(strings.TrimSpace(last), "keys", "keys[]", "keys_unsorted", "length", "type", "empty") &&
		!strings.Contains(filter.Text, ","):
		c.printUnknown()
	default:
		c.print(content)
	}
}

func (c *call) editInPlace(files []flow.Value, added ...string) (edits []*event.Effect) {
	for _, file := range files {
		edits = append(edits, c.rec.Edit(c.Site, file, flow.Unknown(), added...)...)
	}
	return edits
}

// recode covers encoders and decoders. What can be decoded is, so that it is judged as well.
func recode(c *call) {
	a := c.parsed()
	files, output := c.files(a)
	if input := a.value("--input"); input.Text != "" {
		files = append(files, input)
	}
	content := c.input(files)
	if !a.has("--decode") && c.name != "rev" && c.name != "uudecode" {
		c.save(output, flow.Unknown(content.From))
		return
	}
	c.run.Facts.Add(event.Decodes)
	c.save(output, content.With(decoded(c.name, content.Text)))
}

func decoded(program, text string) string {
	packed := strings.TrimRight(strings.Join(strings.Fields(text), ""), "=")
	var data []byte
	var err error
	switch program {
	case "rev":
		letters := []rune(strings.TrimSuffix(text, "\n"))
		slices.Reverse(letters)
		return string(letters) + "\n"
	case "xxd":
		data, err = hex.DecodeString(packed)
	case "base32":
		data, err = base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(packed)
	default:
		data, err = base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/").Replace(packed))
	}
	if err != nil {
		return flow.Hole
	}
	return string(data)
}

func tee(c *call) {
	a := c.parsed()
	var facts []event.Fact
	if a.has("--append") {
		facts = append(facts, event.Appends)
	}
	for _, file := range a.operands {
		c.save(file, c.Stdin, facts...)
	}
	if c.name == "tee" {
		c.print(c.Stdin)
	}
}

func clipboard(c *call) {
	c.input(c.parsed().operands).From.Mark(event.Copied)
}
