package inline

import (
	"slices"
	"strconv"
	"strings"
)

func stringMethod(name string) spec {
	switch name {
	case "strip", "trim", "chomp", "rstrip", "lstrip", "trimEnd", "trimStart", "lower", "toLowerCase", "downcase", "tolower":
		return spec{do: (*machine).transform, flags: onSelf}
	case "encode", "valueOf", "freeze", "dup", "to_str", "force_encoding", "copy", "clone", "to_a", "to_h", "to_hash",
		"toObject", "sort", "uniq", "flatten", "flat":
		return spec{do: (*machine).identity, flags: onSelf}
	case "decode", "toString", "to_s", "tostring":
		return spec{do: (*machine).stringify, flags: onSelf}
	case "format":
		return spec{do: (*machine).format, flags: onSelf}
	case "replace", "replaceAll", "sub", "gsub":
		return spec{do: (*machine).replace, flags: onSelf}
	case "split":
		return spec{do: (*machine).split, flags: onSelf}
	case "join":
		return spec{do: (*machine).joinItems, flags: onSelf}
	case "concat":
		return spec{do: (*machine).sum, flags: onSelf}
	case "reverse":
		return spec{do: (*machine).reverse, flags: onSelf}
	case "slice", "substring":
		return spec{do: (*machine).slice, flags: onSelf}
	case "unpack", "unpack1":
		return spec{do: (*machine).unpack, flags: onSelf}
	case "to_json":
		return spec{do: (*machine).toJSON, flags: onSelf}
	case "shellescape", "shelljoin":
		return spec{do: (*machine).quoteWords, flags: onSelf}
	}
	return spec{}
}

func (m *machine) stringify(c *call) *value {
	v := c.arg(0, "object")
	if v.kind == vDict || v.class == classFile || c.name != "str" && len(c.args) > 1 && isEncoding(c.args[1].text) {
		return m.mixed(v)
	}
	return m.derived(m.text(v), v)
}

func (m *machine) transform(c *call) *value {
	v := c.arg(0, "")
	switch {
	case v.kind != vText || len(c.args) > 1 && c.name != "rstrip":
		return m.mixed(v)
	case len(c.args) > 1:
		return m.derived(strings.TrimRight(v.text, c.args[1].text), v)
	case strings.Contains(strings.ToLower(c.name), "lower"), c.name == "downcase":
		return m.derived(strings.ToLower(v.text), v)
	}
	return m.derived(strings.TrimSpace(v.text), v)
}

// sprintf fills in a printf format from a list, a mapping or a lone value.
func (m *machine) sprintf(format, values *value) *value {
	args := []*value{values}
	if values.kind == vList {
		args = values.items
	}
	in, parts := &reader{src: m.text(format)}, []*value{str("", m.flow(format)...)}
	for in.more() {
		parts = append(parts, str(in.while(func(c byte) bool { return c != '%' })))
		switch {
		case in.take("%%"):
			parts = append(parts, str("%"))
		case in.take("%{"):
			parts = append(parts, m.index(values, str(in.through("}"))))
		case in.take("%("):
			parts = append(parts, m.index(values, str(in.through(")"))))
			in.pos++
		case in.take("%"):
			in.while(func(c byte) bool { return isDigit(c) || among(c, "-+.#l") })
			next := element(list(args...), 0)
			if code, ok := next.number(); ok && in.at(0) == 'c' {
				next = str(string(rune(code)))
			}
			parts, args = append(parts, next), args[min(1, len(args)):]
			in.pos++
		}
	}
	return m.concat(append(parts, str("", m.flow(args...)...))...)
}

func (m *machine) printfText(c *call) *value { return m.sprintf(c.arg(0, ""), list(c.after(1)...)) }

// format fills in the braces of Python's str.format and PowerShell's -f.
func (m *machine) format(c *call) *value {
	format := c.arg(0, "")
	if format.kind != vText {
		return m.mixed(c.inputs()...)
	}
	in, parts, next := &reader{src: m.text(format)}, []*value{str("", format.from...)}, 0
	for in.more() {
		parts = append(parts, str(strings.ReplaceAll(in.while(func(c byte) bool { return c != '{' }), "}}", "}")))
		if in.take("{{") {
			parts = append(parts, str("{"))
		} else if in.take("{") {
			name := in.while(isWord)
			i, err := strconv.Atoi(name)
			if name == "" {
				i, next = next, next+1
			} else if err != nil {
				i = -2
			}
			field := c.arg(i+1, name)
			if rest := in.through("}"); !field.given() || strings.ContainsAny(rest, ".[") {
				field = m.mixed(c.inputs()...)
			}
			parts = append(parts, field)
		}
	}
	return m.concat(parts...)
}

// replace keeps the new text even when the rest is unknown, since that is what an edit of a file adds.
func (m *machine) replace(c *call) *value {
	subject, old, fresh := c.arg(0, ""), c.arg(1, ""), c.arg(2, "")
	if c.with == "last" { // re.sub
		subject, old, fresh = c.arg(2, "string"), unknown(nil), c.arg(1, "repl")
	}
	text, with := m.text(subject), m.text(fresh)
	plain := old.kind == vText || old.kind == vRegex && !strings.ContainsAny(old.text, `\.[]()*+?^$|{`)
	if !known(text) || !plain || old.text == "" || !known(old.text) {
		if subject.kind != vText {
			text = Unknown
		} else if known(text) {
			return m.derived(Unknown, subject, fresh)
		}
		if fresh.kind != vText || len(with) < minEdit {
			return m.derived(Unknown, subject, fresh)
		}
		return m.derived(joinText([]string{Unknown, text, Unknown, with, Unknown}, ""), subject, fresh)
	}
	count := -1
	if c.name == "sub" || c.name == "replace" && m.Language == JavaScript && old.kind == vText {
		count = 1
	}
	if !m.spend(strings.Count(text, old.text) * len(with) / 4) {
		return unknown(nil)
	}
	return m.derived(strings.Replace(text, old.text, with, count), subject, fresh)
}

// minEdit is the length below which a replacement is taken for tidying, such as of a slash or a space.
const minEdit = 4

func (m *machine) split(c *call) *value {
	subject, separator := c.arg(0, ""), c.arg(1, "sep")
	if subject.kind != vText || separator.given() && separator.kind != vText || subject.text == Unknown ||
		!m.spend(len(subject.text)) {
		return m.mixed(subject)
	}
	pieces := strings.Fields(subject.text)
	if separator.given() {
		pieces = strings.Split(subject.text, separator.text)
	}
	out := list()
	for _, piece := range pieces {
		out.items = append(out.items, str(piece, subject.from...))
	}
	return out
}

// joinItems takes the separator first in Python and Perl, and second elsewhere.
func (m *machine) joinItems(c *call) *value {
	items, separator := c.arg(0, ""), c.arg(1, "")
	switch {
	case m.Language == Python:
		items, separator = separator, items
	case m.Language == Perl:
		items, separator = list(c.after(1)...), items
	case !separator.given() && m.Language == JavaScript:
		separator = str(",")
	case !separator.given():
		separator = str("")
	}
	if items.kind != vList {
		return m.mixed(items)
	}
	return m.combine(items.items, func(items []*value) *value {
		return m.derived(m.joined(items, m.text(separator)), items...)
	})
}

func (m *machine) sum(c *call) *value {
	total := c.arg(0, "")
	for _, v := range c.after(1) {
		total = m.binary("+", total, v)
	}
	return total
}

func (m *machine) reverse(c *call) *value {
	v := c.arg(0, "")
	m.spend(len(v.items))
	switch v.kind {
	case vText:
		letters := []rune(v.text)
		slices.Reverse(letters)
		return m.derived(string(letters), v)
	case vList:
		items := slices.Clone(v.items)
		slices.Reverse(items)
		return list(items...)
	default:
		return m.mixed(v)
	}
}

func (m *machine) slice(c *call) *value {
	v := c.arg(0, "")
	size := len(v.items)
	if v.kind == vText {
		size = len(v.text)
	}
	bounds := [2]int{0, size}
	for i := range bounds {
		bound := c.arg(i+1, "")
		if n, ok := bound.number(); ok {
			if n < 0 {
				n += size
			}
			bounds[i] = min(max(n, 0), size)
		} else if bound.given() {
			return m.mixed(v)
		}
	}
	start, end := bounds[0], max(bounds[0], bounds[1])
	switch {
	case v.kind == vList && !slices.ContainsFunc(v.items, func(item *value) bool { return item.glob || item.kind == vUnknown }):
		m.spend(size)
		return list(slices.Clone(v.items[start:end])...)
	case v.kind == vText && known(v.text):
		return m.derived(v.text[start:end], v)
	}
	return m.mixed(v)
}

// characters is chr and String.fromCharCode.
func (m *machine) characters(c *call) *value {
	var text strings.Builder
	for _, v := range m.flatten(c.args) {
		if code, ok := v.number(); ok {
			text.WriteRune(rune(code))
		} else if v.kind == vText {
			text.WriteString(v.text)
		} else {
			return m.mixed(c.args...)
		}
	}
	return m.derived(text.String(), c.args...)
}
