package inline

import (
	"slices"
	"strings"
)

// batch runs the command line that follows cmd /c.
func (m *machine) batch(words []*value) *value {
	defer m.ascend()
	if !m.descend(0) {
		return unknown(nil)
	}
	texts := m.texts(words)
	for i, text := range texts {
		if len(texts) > 1 && strings.Contains(text, " ") {
			texts[i] = `"` + text + `"`
		}
	}
	in, from, out := &reader{src: joinText(texts, " ")}, m.flow(words...), list()
	m.spend(len(in.src))
	for in.more() {
		var command []*value
		for in.while(isSpace); in.more() && !among(in.at(0), "&|"); in.while(isSpace) {
			command = append(command, m.concat(m.batchWord(in), str("", from...)))
		}
		in.while(func(c byte) bool { return among(c, "&|") })
		if len(command) > 0 {
			out.items = append(out.items, m.batchCommand(command))
		}
	}
	return out
}

func (m *machine) batchWord(in *reader) *value {
	var word strings.Builder
	for in.more() && !isSpace(in.at(0)) && !among(in.at(0), "&|") {
		if in.take(`"`) {
			word.WriteString(in.through(`"`))
			continue
		}
		in.take("^")
		word.WriteByte(in.at(0))
		in.pos++
	}
	pieces := strings.Split(word.String(), "%")
	parts := make([]*value, len(pieces))
	for i, piece := range pieces {
		switch {
		case i%2 == 0:
			parts[i] = str(piece)
		case i == len(pieces)-1:
			parts[i] = str("%" + piece)
		default:
			parts[i] = m.getenv(strings.ToUpper(piece))
		}
	}
	return m.concat(parts...)
}

func (m *machine) batchCommand(words []*value) *value {
	isOption := func(v *value) bool {
		return len(v.text) > 1 && v.text[0] == '/' && (len(v.text) == 2 || among(v.text[2], "/:"))
	}
	c := &call{options: &value{kind: vDict}, self: &value{kind: vNull}}
	operands := slices.DeleteFunc(slices.Clone(words[1:]), isOption)
	c.options.set("path", list(operands...))
	if slices.ContainsFunc(words, func(v *value) bool { return isOption(v) && strings.Contains(strings.ToLower(v.text), "/s") }) {
		c.options.set("recurse", numeral(1))
	}
	switch strings.ToLower(words[0].text) {
	case "rd", "rmdir", "del", "erase":
		return m.removeItem(c)
	case "type":
		return m.getContent(c)
	case "cd", "chdir":
		return m.setLocation(c)
	case "echo":
		return list(words[1:]...)
	}
	return m.runWords(words, c.self, "")
}
