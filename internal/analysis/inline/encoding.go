package inline

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isEncoding(name string) bool {
	switch encodingName(name) {
	case "base64", "base64url", "hex", "rot13", "zlib", "bz2":
		return true
	}
	return false
}

func encodingName(name string) string {
	return strings.TrimSuffix(strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name)), "codec")
}

// decode undoes the encoding that the spec names, or else the second argument.
func (m *machine) decode(c *call) *value {
	data, encoding := c.arg(0, "s data obj"), c.with
	if encoding == "" {
		name := c.arg(1, "encoding").text
		if !isEncoding(name) {
			return m.characters(&call{args: []*value{data}})
		}
		encoding = encodingName(name)
	}
	return m.decodeAs(encoding, data)
}

func (m *machine) decodeAs(encoding string, data *value) *value {
	if data.kind == vText && known(data.text) {
		if text, ok := decodeText(encoding, data.text); ok {
			m.lastDecoded = text
			return m.derived(text, data)
		}
	}
	if encoding == "url" {
		return m.mixed(data)
	}
	from := m.flow(data)
	return m.mixed(unknown(from), m.emit(Op{Kind: Decode, From: from}))
}

// decodeText succeeds only if the result is text.
func decodeText(encoding, text string) (string, bool) {
	compact := strings.TrimRight(strings.Join(strings.Fields(text), ""), "=")
	var data []byte
	var err error
	switch encoding {
	case "base64", "base64url":
		data, err = base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/").Replace(compact))
	case "base32":
		data, err = base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(compact)
	case "hex":
		data, err = hex.DecodeString(compact)
	case "rot13":
		return strings.Map(rot13, text), true
	case "url":
		text, err = url.PathUnescape(text)
		return text, err == nil
	default:
		return "", false
	}
	return string(data), err == nil && utf8.Valid(data)
}

func rot13(r rune) rune {
	switch lower := unicode.ToLower(r); {
	case lower >= 'a' && lower <= 'm':
		return r + 13
	case lower >= 'n' && lower <= 'z':
		return r - 13
	}
	return r
}

// unpack handles the base64 and hex templates of Perl's pack, which come first, and of Ruby's unpack.
func (m *machine) unpack(c *call) *value {
	data, template := c.arg(0, ""), c.arg(1, "").text
	if m.Language == Perl {
		data, template = c.arg(1, ""), c.arg(0, "").text
	}
	var result *value
	switch {
	case m.Language == Ruby && strings.HasPrefix(template, "m"):
		result = m.decodeAs("base64", data)
	case m.Language == Perl && template == "H*":
		result = m.decodeAs("hex", data)
	default:
		result = m.mixed(c.args...)
	}
	if c.name == "unpack" {
		return list(result)
	}
	return result
}

// fromUTF16 is .NET's Unicode.GetString, for the ASCII that commands are written in.
func (m *machine) fromUTF16(c *call) *value {
	return m.derived(strings.ReplaceAll(m.text(c.arg(0, "")), "\x00", ""), c.args...)
}

func (m *machine) toJSON(c *call) *value {
	v := c.arg(0, "obj")
	return m.derived(m.json(v), v)
}

// json renders v, with Unknown for the entries that it may have besides those that the program set.
func (m *machine) json(v *value) string {
	var out strings.Builder
	m.writeJSON(&out, v, map[*value]bool{})
	m.spend(out.Len() / bytesPerStep)
	return out.String()
}

func (m *machine) writeJSON(out *strings.Builder, v *value, open map[*value]bool) {
	defer m.ascend()
	switch {
	case !m.descend(0) || open[v] || out.Len() > MaxSource:
		out.WriteString(Unknown)
	case v.kind == vText, v.class == classPath:
		out.WriteString(strings.ReplaceAll(strconv.Quote(v.text), `\ue000`, Unknown))
	case v.kind == vNull:
		out.WriteString("null")
	case v.kind == vNumber:
		out.WriteString(v.text)
	case v.kind == vList:
		open[v] = true
		out.WriteString("[")
		for i, item := range v.items {
			if i > 0 {
				out.WriteString(", ")
			}
			m.writeJSON(out, item, open)
		}
		out.WriteString("]")
	case v.kind == vDict, v.kind == vUnknown && len(v.keys) > 0:
		open[v] = true
		out.WriteString("{")
		if v.kind == vUnknown {
			out.WriteString(Unknown)
		}
		for i, key := range v.keys {
			if i > 0 || v.kind == vUnknown {
				out.WriteString(", ")
			}
			out.WriteString(`"` + key + `": `)
			m.writeJSON(out, v.fields[key], open)
		}
		out.WriteString("}")
	default:
		out.WriteString(Unknown)
	}
}
