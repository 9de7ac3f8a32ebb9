package remembered

import (
	"slices"
	"strconv"
	"strings"

	"agent-guard/detect"
)

// A setting is a name and its value, in any syntax.
type setting struct {
	name, text string
	host       string // of the block in which it stands
}

// assignments reads each NAME=value, name: value and "name": "value" on a line.
func (r *reader) assignments(line string) {
	flow := strings.HasPrefix(line, "{") || strings.HasPrefix(line, "[{")
	if strings.HasPrefix(line, "[") && !flow {
		r.host = "" // an INI section
	}
	if registry, rest, ok := strings.Cut(line, "/:_"); ok && strings.HasPrefix(line, "//") { // npm's //host/path/:_name=value
		r.host, line = hostName(registry[min(2, len(registry)):]), rest
	}
	r.elements(line)
	// A value may be read again for the settings within it. The budget keeps that linear.
	for rest, budget := line, 16*len(line); budget > 0; {
		i := strings.IndexAny(rest, "=:")
		if i < 0 {
			return
		}
		before := strings.TrimRight(rest[:i], " \t\"'")
		name := before[len(strings.TrimRightFunc(before, inName)):]
		separator := rest[i]
		if rest = strings.TrimPrefix(rest[i+1:], "> "); name == "" || strings.HasPrefix(rest, "//") {
			continue
		}
		rest = strings.TrimLeft(rest, " \t")
		if separator == ':' && r.opensBlock(name, rest) {
			flow = flow || strings.HasPrefix(rest, "{")
			continue
		}
		text, after := readValue(rest, flow)
		budget -= len(rest) - len(after)
		r.settings = append(r.settings, setting{name, text, r.host})
		if telling(name) {
			rest = after
			continue
		}
		// The value may be a connection string or a query, with settings of its own.
		if strings.ContainsAny(text, ";&") {
			for part := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == ';' || c == '&' || c == '?' }) {
				if name, text, ok := strings.Cut(part, "="); ok {
					r.settings = append(r.settings, setting{strings.TrimSpace(name), text, r.host})
				}
			}
			rest = after
		} else if text == "" || rest[0] == '"' || rest[0] == '\'' {
			rest = after
		} else if i := strings.IndexAny(text, " \t"); i >= 0 { // libpq's host=db password=x
			r.settings[len(r.settings)-1].text = text[:i]
		} else if separator == '=' {
			rest = after
		}
	}
}

// opensBlock reports whether a JSON or YAML key is followed by more than a value on its line.
func (r *reader) opensBlock(name, rest string) bool {
	if rest != "" && rest[0] != '{' && rest[0] != '[' && strings.Trim(rest, "|>-+") != "" {
		return false
	}
	if strings.Contains(name, ".") {
		r.host = hostName(name)
	} else if telling(name) {
		r.pending = name
	}
	return true
}

// elements reads <name>value</name>.
func (r *reader) elements(line string) {
	for {
		before, after, ok := strings.Cut(line, "</")
		if !ok {
			return
		}
		name, _, _ := strings.Cut(after[:min(len(after), 64)], ">")
		if _, text, ok := strings.Cut(before, "<"+name+">"); ok {
			r.settings = append(r.settings, setting{name, text, ""})
		}
		line = after
	}
}

func inName(c rune) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '-' || c == '.' }

// readValue reads a quoted string, or else up to a comment or the end of the line. In flow style, as in {a: 1, b: 2},
// a comma or a brace ends it too.
func readValue(text string, flow bool) (value, rest string) {
	if text == "" {
		return "", ""
	}
	if quote := text[0]; quote == '"' || quote == '\'' || quote == '`' {
		for i := 1; i < len(text); i++ {
			if text[i] == '\\' && quote == '"' {
				i++
			} else if text[i] == quote {
				if plain, err := strconv.Unquote(strings.ReplaceAll(text[:i+1], `\/`, "/")); err == nil && quote == '"' {
					return plain, text[i+1:]
				}
				return text[1:i], text[i+1:]
			}
		}
		text = text[1:]
	}
	end := 0
	for ; end < len(text); end++ {
		c := text[end]
		if flow && (c == ',' || c == '}') || (c == '#' || c == ';') && end > 0 && (text[end-1] == ' ' || text[end-1] == '\t') {
			break
		}
	}
	return strings.TrimRight(text[:end], " \t"), text[end:]
}

// named keeps the values of the settings with telling names.
func (r *reader) named() {
	hosts := map[string]string{} // by the name's stem: DB_HOST says where DB_PASSWORD belongs
	for _, s := range r.settings {
		for _, suffix := range []string{"host", "hostname", "server", "url", "endpoint", "repository"} {
			if stem, ok := strings.CutSuffix(squeeze(s.name), suffix); ok {
				if other, known := hosts[stem]; known && other != hostName(s.text) {
					s.text = "" // with two, it is not known which is meant
				}
				hosts[stem] = hostName(s.text)
			}
		}
	}
	for _, s := range r.settings {
		if detect.IsPublicKey(s.name, s.text) || !telling(s.name) && (!keyLike(s.name) || len(s.text) < 16 || !looksRandom(s.text)) {
			r.open[s.text] = true
			continue
		}
		own := append(slices.Clone(detect.ProviderHosts(s.name)), s.host, hosts[stem(s.name)])
		for _, scheme := range []string{"Bearer ", "Basic ", "Token ", "token ", "base64:"} {
			s.text = strings.TrimPrefix(s.text, scheme)
		}
		r.password(s.text, own...)
	}
}

// squeeze makes DB_PASSWORD, db.password and dbPassword one name.
func squeeze(name string) string {
	return strings.Map(func(c rune) rune {
		if isLetter(c) {
			return c | 0x20
		}
		return -1
	}, name)
}

// stem is a squeezed name without the words that make it telling.
func stem(name string) string {
	name = squeeze(name)
	for _, suffix := range []string{"password", "passwd", "passphrase", "pass", "token", "key", "secret", "auth", "api", "access"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

// telling is wider than detect.SecretName, since the file is known to hold credentials.
func telling(name string) bool {
	upper := strings.ToUpper(name)
	last := upper[strings.LastIndexAny(upper, "_-.")+1:]
	return !isPublic(name) && (detect.SecretName(name) || strings.HasSuffix(upper, "PASSWORD") ||
		slices.Contains([]string{"PASS", "PASSWD", "PASSPHRASE", "PW", "PWD", "AUTH", "AUTHORIZATION", "PSK"}, last))
}

// keyLike names may hold a secret or a label; the value must tell which.
func keyLike(name string) bool {
	squeezed := squeeze(name)
	return !isPublic(name) &&
		slices.ContainsFunc([]string{"key", "keybase", "keydata", "salt", "pepper", "seed", "credentials", "cookie", "pat"},
			func(suffix string) bool { return strings.HasSuffix(squeezed, suffix) })
}

// isPublic recognises names whose values are shipped to every browser.
func isPublic(name string) bool {
	squeezed := squeeze(name)
	return slices.ContainsFunc([]string{"public", "publishable", "pubkey", "anonkey", "sitekey"},
		func(word string) bool { return strings.Contains(squeezed, word) })
}

// hostName returns the host of a URL or of host:port, or nothing if there is none with a dot in it.
// A bare name such as "db" would, as a domain, cover all that ends in it.
func hostName(text string) string {
	if _, rest, ok := strings.Cut(text, "://"); ok {
		text = rest
	}
	if end := strings.IndexAny(text, "/?#"); end >= 0 {
		text = text[:end]
	}
	text, _, _ = strings.Cut(text[strings.LastIndexByte(text, '@')+1:], ":")
	if len(text) > 253 || !strings.Contains(strings.Trim(text, "."), ".") || strings.TrimFunc(text, inName) != "" {
		return ""
	}
	return strings.ToLower(text)
}

func unescapePercent(text string) string {
	var plain []byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+2 < len(text) {
			if code, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(code), i+2
			}
		}
		plain = append(plain, c)
	}
	return string(plain)
}
