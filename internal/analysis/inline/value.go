package inline

import (
	"slices"
	"strconv"
	"strings"
)

// A value is what is known of the result of an expression.
type value struct {
	kind   valueKind
	glob   bool   // text is a pattern that stands for the paths it matches
	text   string // for an object, the path or address that it stands for
	class  string // the qualified name of a symbol, or the prefix of an object's methods
	items  []*value
	keys   []string // of fields, in order. Even an unknown value has the fields that the program set.
	fields map[string]*value
	fn     *function
	op     *Op   // for a process or a request, what writing to it repeats with more input
	opened []int // for a file, the Write that its first content replaces
	from   []int // the Ops whose results went into it
}

type valueKind uint8

const (
	vUnknown valueKind = iota
	vNull
	vText
	vNumber // or a truth value
	vRegex
	vList
	vDict
	vChoice // any one of items
	vSymbol // a name from a library
	vObject
	vFunc
)

const (
	maxChoices   = 16  // alternatives kept for one value; of more, only the start that they share is kept
	longestName  = 100 // no library name is longer, and a chain of members must not build an ever longer one
	bytesPerStep = 16
	classPath    = "Path"
	classEnv     = "ENV"
	classEnvName = "ENV name"
)

func unknown(from []int) *value { return &value{from: from} }

func str(text string, from ...int) *value { return &value{kind: vText, text: text, from: from} }

func list(items ...*value) *value { return &value{kind: vList, items: items} }

func symbol(name string) *value { return &value{kind: vSymbol, class: name} }

func object(class, text string, from []int) *value {
	return &value{kind: vObject, class: class, text: text, from: from}
}

func (v *value) set(key string, field *value) {
	if v.fields == nil {
		v.fields = map[string]*value{}
	}
	if v.fields[key] == nil {
		v.keys = append(v.keys, key)
	}
	v.fields[key] = field
}

// get returns the first of the space-separated fields that v has, or a null.
func (v *value) get(keys string) *value {
	for key := range strings.FieldsSeq(keys) {
		if field := v.fields[key]; field != nil {
			return field
		}
	}
	return &value{kind: vNull}
}

func (v *value) given() bool { return v.kind != vNull }

// truthy reports whether v may be true.
func (v *value) truthy() bool {
	return v.given() && (v.kind != vNumber || v.text != "false" && v.text != "0")
}

func (v *value) isString() bool { return v.kind == vText || v.class == classPath }

func (v *value) number() (int, bool) {
	n, err := strconv.ParseInt(v.text, 0, 32)
	return int(n), err == nil && v.kind == vNumber
}

func known(text string) bool { return !strings.Contains(text, Unknown) }

// joinText joins parts, and lets one Unknown stand for several in a row.
func joinText(parts []string, separator string) string {
	var out strings.Builder
	for i, part := range parts {
		if i > 0 {
			out.WriteString(separator)
		}
		if strings.HasSuffix(out.String(), Unknown) {
			part = strings.TrimPrefix(part, Unknown)
		}
		if out.Len() <= MaxSource {
			out.WriteString(part)
		}
	}
	return out.String()
}

// text renders v as a string.
func (m *machine) text(v *value) string {
	switch {
	case v.kind == vText, v.kind == vNumber, v.kind == vObject && v.text != "":
		m.spend(len(v.text) / bytesPerStep)
		return v.text
	case v.kind == vChoice:
		return m.sharedStart(v.items) + Unknown
	case v.kind == vList && m.Language != Python && m.Language != Ruby:
		return m.joined(v.items, " ")
	}
	return Unknown
}

func (m *machine) texts(values []*value) []string {
	defer m.ascend()
	if !m.descend(len(values)) {
		return []string{Unknown}
	}
	out := make([]string, len(values))
	for i, v := range values {
		out[i] = m.text(v)
	}
	return out
}

func (m *machine) joined(values []*value, separator string) string {
	text := joinText(m.texts(values), separator)
	m.spend(len(text) / bytesPerStep)
	if len(text) > MaxSource {
		m.limited.reach(MaxSource, "bytes in a string")
		return Unknown
	}
	return text
}

func (m *machine) sharedStart(values []*value) string {
	if slices.ContainsFunc(values, func(v *value) bool { return v.kind == vList || v.kind == vChoice }) {
		return ""
	}
	texts := m.texts(values)
	first, final, n := slices.Min(texts), slices.Max(texts), 0
	for n < len(first) && first[n] == final[n] && first[n] < 0x80 {
		n++
	}
	if quote := strings.IndexAny(first[:n], `'"`); quote >= 0 { // a command must not be left with an open quote
		n = quote
	}
	return first[:n]
}

// derived is a string that was made of sources.
func (m *machine) derived(text string, sources ...*value) *value {
	m.spend(len(text) / bytesPerStep)
	v := str(text, m.flow(sources...)...)
	v.glob = slices.ContainsFunc(sources, func(s *value) bool { return s.glob })
	return v
}

// flow lists the Ops whose results are anywhere in values. To use the environment as a whole is to read all of it.
func (m *machine) flow(values ...*value) []int {
	var from []int
	var visited map[*value]bool
	for pending := slices.Clone(values); len(pending) > 0; {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if !m.spend(1+len(v.from)) || visited[v] {
			continue
		}
		from = append(from, v.from...)
		if v.class == classEnv {
			from = append(from, m.emit(Op{Kind: Getenv, Text: "*"}).from...)
			continue
		}
		if len(v.items)+len(v.keys) > 0 && v.kind != vSymbol {
			if visited == nil {
				visited = map[*value]bool{}
			}
			visited[v] = true
			pending = append(pending, v.items...)
			for _, key := range v.keys {
				pending = append(pending, v.fields[key])
			}
		}
	}
	slices.Sort(from)
	return slices.Clip(slices.Compact(from))
}

// mixed is an unknown value that was made of sources.
func (m *machine) mixed(sources ...*value) *value { return unknown(m.flow(sources...)) }

func (m *machine) concat(parts ...*value) *value {
	return m.combine(parts, func(parts []*value) *value { return m.derived(m.joined(parts, ""), parts...) })
}

// flatten replaces lists by their items, as Perl does with arguments.
func (m *machine) flatten(values []*value) []*value {
	defer m.ascend()
	if !m.descend(len(values)) {
		return nil
	}
	var out []*value
	for _, v := range values {
		if v.kind == vList {
			out = append(out, m.flatten(v.items)...)
		} else {
			out = append(out, v)
		}
	}
	return out
}
