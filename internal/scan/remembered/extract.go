package remembered

import (
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/detect/fingerprint"
	"agent-guard/internal/text/textfile"
)

// A value is a credential, with the hosts that it may be sent to.
type value struct {
	text  string
	hosts []string
}

// A reader goes through what a tool printed. That is often a part of a file, with line numbers or file names in
// front, so it reads line by line, trying every format, and parses none strictly.
type reader struct {
	file     string // base name, in lower case
	values   []value
	index    map[string]int  // of a text in values
	open     map[string]bool // values of settings that are no secret
	settings []setting
	host     string // of the block that is being read: a netrc machine, a registry, a hosts.yml key
	pem      string // label of the PEM block that is being read
	pending  string // a telling name whose value is on the next line
}

func extract(path, text string) []value {
	r := reader{file: strings.ToLower(filepath.Base(path)), index: map[string]int{}, open: map[string]bool{}}
	text = textfile.String(text)
	for line := range strings.Lines(text) {
		r.line(withoutPrefix(strings.TrimRight(line, "\r\n"), r.file))
	}
	r.named()
	// What has a known shape is remembered too: it is then recognised where its name or its header is missing.
	for _, f := range detect.NewSecrets().Find(text) {
		if found := text[f.Start:f.End]; !strings.ContainsAny(found, " \t\n\\") && worthKeeping(found) {
			r.keep(found, f.Hosts...)
		}
	}
	// A password that is also the user's or the database's name will be typed openly all day.
	return slices.DeleteFunc(r.values, func(v value) bool { return r.open[v.text] && !looksRandom(v.text) })
}

func (r *reader) keep(text string, hosts ...string) {
	if len(text) < fingerprint.Window {
		return
	}
	i, known := r.index[text]
	if !known {
		i = len(r.values)
		r.index[text], r.values = i, append(r.values, value{text: text})
	}
	const maxHosts = 16
	for _, host := range hosts {
		// Hosts are stored in the clear.
		if v := &r.values[i]; host != "" && !strings.Contains(host, text) && len(v.hosts) < maxHosts && !slices.Contains(v.hosts, host) {
			v.hosts = append(v.hosts, host)
		}
	}
}

// password keeps text, which stands where a credential belongs, unless it is no real one.
func (r *reader) password(text string, hosts ...string) {
	if worthKeeping(text) {
		r.keep(text, hosts...)
	}
}

// withoutPrefix drops what cat -n, grep, a diff or a host's Read tool puts before a line.
func withoutPrefix(line, file string) string {
	first, _, _ := strings.Cut(line, " ")
	if file != "" {
		for _, mark := range []string{":", "-"} {
			if i := strings.Index(strings.ToLower(first), file+mark); i >= 0 && i+len(file) < len(line) && !strings.Contains(line[:i], "=") {
				line = line[i+len(file)+1:]
				break
			}
		}
	}
	line = strings.TrimSpace(line)
	if rest := strings.TrimLeft(line, "0123456789"); rest != line && len(line)-len(rest) < 7 {
		for _, mark := range []string{"\t", "→", ":", "-", "|"} {
			if after, ok := strings.CutPrefix(rest, mark); ok {
				return strings.TrimSpace(after)
			}
		}
	}
	return line
}

func (r *reader) line(line string) {
	pending := r.pending
	r.pending = ""
	if line == "" || r.pemLine(line) {
		return
	}
	r.urls(line)
	if r.netrc(line) || r.pgpass(line) {
		return
	}
	before := len(r.settings)
	r.assignments(line)
	if len(r.settings) > before && !isBase64(line) {
		return
	}
	if pending != "" {
		text, _ := readValue(strings.TrimPrefix(line, "- "), false)
		r.settings = append(r.settings, setting{pending, text, r.host})
	} else if isLoneCredential(line, r.file) {
		r.keep(line)
	}
}

// pemLine reports whether line belongs to a PEM block. A private key's body is kept line by line.
func (r *reader) pemLine(line string) bool {
	if _, rest, ok := strings.Cut(line, "-----BEGIN "); ok {
		label, body, _ := strings.Cut(rest, "-----")
		r.pem = label
		// In JSON or an env file, the whole key stands on one line.
		for part := range strings.FieldsSeq(strings.NewReplacer(`\n`, " ", `\r`, " ", `\/`, "/").Replace(body)) {
			r.pemBody(part)
		}
		if !strings.Contains(body, "-----END ") {
			return true
		}
		r.pem = ""
		return false
	}
	if strings.Contains(line, "-----END ") {
		r.pem = ""
		return true
	}
	if r.pem == "" || !isBase64(line) {
		return false
	}
	r.pemBody(line)
	return true
}

func (r *reader) pemBody(line string) {
	if strings.Contains(r.pem, "PRIVATE") && len(line) >= 40 && isBase64(line) && !isKeyPreamble(line) {
		r.keep(line)
	}
}

// isKeyPreamble recognises the first line of an OpenSSH key, which all such keys share.
func isKeyPreamble(line string) bool { return strings.HasPrefix(line, "b3BlbnNzaC1rZXkt") }

// netrc reads "machine HOST login USER password VALUE", on one line or several.
func (r *reader) netrc(line string) bool {
	words := strings.Fields(line)
	if len(words) < 2 || !slices.Contains([]string{"machine", "default", "login", "password", "account"}, words[0]) ||
		words[1][0] == '=' || words[1][0] == ':' {
		return false
	}
	for rest := line; rest != ""; {
		var keyword, text string
		if keyword, rest = nextWord(rest); keyword == "default" {
			r.host = ""
			continue
		}
		text, rest = nextWord(rest)
		switch keyword {
		case "machine":
			r.host = hostName(text)
		case "login":
			r.open[text] = true
		case "password", "account":
			r.password(text, r.host)
		}
	}
	return true
}

func nextWord(text string) (word, rest string) {
	if text = strings.TrimSpace(text); strings.HasPrefix(text, `"`) {
		return readValue(text, false)
	}
	if i := strings.IndexAny(text, " \t"); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

// pgpass reads "host:port:database:user:password", where a backslash escapes.
func (r *reader) pgpass(line string) bool {
	fields := strings.SplitN(strings.NewReplacer(`\\`, `\`, `\:`, "\x00").Replace(line), ":", 5)
	if len(fields) < 5 || fields[1] == "" || strings.Trim(fields[1], "0123456789*") != "" || strings.ContainsAny(fields[0], ` ="`) {
		return false
	}
	r.open[fields[2]], r.open[fields[3]] = true, true
	r.password(strings.ReplaceAll(fields[4], "\x00", ":"), hostName(fields[0]))
	return true
}

// urls reads the credentials in each scheme://user:password@host, as written and unescaped.
func (r *reader) urls(line string) {
	for {
		_, rest, ok := strings.Cut(line, "://")
		if !ok {
			return
		}
		line = rest
		if end := strings.IndexAny(rest, " \t\"'/"); end >= 0 {
			rest = rest[:end]
		}
		at := strings.LastIndexByte(rest, '@')
		if at < 0 {
			continue
		}
		host := hostName(rest[at+1:])
		user, password, _ := strings.Cut(rest[:at], ":")
		if len(user) >= 24 && looksRandom(user) { // a token in the user's place
			r.keep(user, host)
		} else {
			r.open[user] = true
		}
		if plain := unescapePercent(password); worthKeeping(plain) {
			r.keep(plain, host)
			r.keep(password, host)
		}
	}
}
