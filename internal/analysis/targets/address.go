package targets

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"agent-guard/internal/analysis/flow"
)

// A serverAddress is all that is kept of a connection string.
type serverAddress struct {
	valid                           bool
	engine, port, database, service string
	hosts                           []string
}

// parseAddress reads a URL, a JDBC URL, a DSN of Go's MySQL driver, or settings such as "host=a dbname=b" and "Server=a;Database=b".
// net/url would refuse a password that is not escaped, several hosts, and a text with holes.
func parseAddress(text string) (a serverAddress) {
	text = strings.TrimPrefix(text, "jdbc:")
	scheme, rest, isURL := strings.Cut(text, "://")
	if at := strings.LastIndex(text, "@tcp("); at >= 0 {
		scheme, rest, isURL = "mysql", strings.Replace(text[at+len("@tcp("):], ")", "", 1), true
	}
	switch engine, _, _ := strings.Cut(strings.ToLower(scheme), "+"); {
	case isURL && (engine == "unix" || engine == "npipe"):
		return serverAddress{valid: true}
	case strings.HasPrefix(text, "file:"), strings.HasPrefix(text, "sqlite"):
		file, _, _ := strings.Cut(text[strings.IndexByte(text, ':')+1:], "?")
		return serverAddress{valid: true, engine: "sqlite " + path.Dir(file), database: path.Base(file)}
	case !isURL || strings.ContainsAny(scheme, " ="):
		a.readSettings(text, " ;")
		return a
	default:
		a.valid, a.engine = true, strings.NewReplacer("postgresql", "postgres", "mysql2", "mysql", "mariadb", "mysql").Replace(engine)
	}
	rest = withoutLogin(rest)
	end := strings.IndexAny(rest+"?", "?;#")
	authority, database, _ := strings.Cut(rest[:end], "/")
	for host := range strings.SplitSeq(authority, ",") {
		a.addHost(host)
	}
	if !strings.HasPrefix(a.engine, "http") && !strings.HasPrefix(a.engine, "redis") && !strings.HasPrefix(a.engine, "ws") {
		a.database, _, _ = strings.Cut(database, "/")
	}
	a.readSettings(rest[min(end+1, len(rest)):], "&;")
	return a
}

// withoutLogin cuts at the last "@", which a password may hold too, unless that one stands in a parameter.
func withoutLogin(rest string) string {
	last := strings.LastIndexByte(rest, '@')
	if query := strings.IndexAny(rest, "?;"); query >= 0 && query < last && strings.Contains(rest[query:last], "=") {
		earlier := strings.LastIndexByte(rest[:query], '@')
		authority, _, _ := strings.Cut(rest[earlier+1:query], "/")
		if _, port, _ := strings.Cut(authority, ":"); strings.Trim(port, "0123456789") == "" {
			last = earlier
		}
	}
	return rest[last+1:]
}

func (a *serverAddress) addHost(host string) {
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		a.port = host[colon+1:]
	}
	switch {
	case host == "", host[0] == '/', strings.HasPrefix(strings.ToLower(host), "%2f"):
	case strings.HasPrefix(host, flow.Hole):
		a.hosts = append(a.hosts, flow.Hole)
	default:
		a.hosts = append(a.hosts, hostIn(host))
	}
}

func (a *serverAddress) readSettings(text, separators string) {
	text = strings.NewReplacer("Data Source", "server", "Initial Catalog", "database").Replace(text)
	for setting := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune(separators, c) }) {
		key, content, sets := strings.Cut(setting, "=")
		switch key, content = strings.ToLower(key), strings.Trim(content, "'"); {
		case !sets:
		case slices.Contains([]string{"host", "hostaddr", "server"}, key):
			a.valid, a.hosts = true, append(a.hosts, cmp.Or(hostIn(content), "localhost"))
		case slices.Contains([]string{"dbname", "database", "databasename"}, key):
			a.valid, a.database = true, content
		case key == "service":
			a.valid, a.service = true, content
		case key == "port":
			a.port = content
		}
	}
}
