package git

import (
	"iter"
	"strings"

	"agent-guard/internal/text/textfile"
)

// settingsIn yields the keys and values of a configuration file. Where git would stop with an error, it goes on.
func settingsIn(text string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		rest, section := strings.ReplaceAll(textfile.String(text), "\r\n", "\n"), ""
		for {
			switch rest = strings.TrimLeft(rest, " \t\r\n"); {
			case rest == "":
				return
			case rest[0] == '#' || rest[0] == ';':
				_, rest, _ = strings.Cut(rest, "\n")
			case rest[0] == '[':
				section, rest = cutSection(rest[1:])
			default:
				var name string
				value := "true" // as git reads a name alone
				if name, rest = cutBefore(rest, "=\n"); strings.HasPrefix(rest, "=") {
					value, rest = cutValue(rest[1:])
				}
				if !yield(section+strings.TrimSpace(name), value) {
					return
				}
			}
		}
	}
}

func cutBefore(text, ends string) (before, rest string) {
	if end := strings.IndexAny(text, ends); end >= 0 {
		return text[:end], text[end:]
	}
	return text, ""
}

// cutSection reads what follows an opening bracket, and returns it as the start of a key.
func cutSection(text string) (section, rest string) {
	name, rest := cutBefore(text, "\"]\n")
	key := []byte(strings.ToLower(strings.TrimSpace(name)) + ".")
	if strings.HasPrefix(rest, `"`) {
		for rest = rest[1:]; rest != "" && rest[0] != '"' && rest[0] != '\n'; rest = rest[1:] {
			if rest[0] == '\\' && len(rest) > 1 {
				rest = rest[1:]
			}
			key = append(key, rest[0])
		}
		key, rest = append(key, '.'), strings.TrimPrefix(rest, `"`)
	}
	return string(key), strings.TrimPrefix(rest, "]")
}

func cutValue(text string) (value, rest string) {
	var plain []byte
	quoted, comment := false, false
	for ; text != "" && text[0] != '\n'; text = text[1:] {
		switch c := text[0]; {
		case comment:
		case c == '"':
			quoted = !quoted
		case c == '\\':
			if len(text) > 1 {
				text = text[1:]
				plain = append(plain, unescaped(text[0])...)
			}
		case !quoted && (c == '#' || c == ';'):
			comment = true
		default:
			plain = append(plain, c)
		}
	}
	return strings.TrimSpace(string(plain)), text
}

func unescaped(c byte) []byte {
	if c == '\n' {
		return nil
	} else if i := strings.IndexByte("ntb", c); i >= 0 {
		c = "\n\t\b"[i]
	}
	return []byte{c}
}
