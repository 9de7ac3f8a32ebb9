package lower

import (
	"cmp"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/inline"
	"agent-guard/internal/analysis/programs"
	"agent-guard/internal/analysis/targets"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/words"
)

// A toolCall is a call of an MCP or unknown tool, of which only the names say what it does.
type toolCall struct {
	lowering
	event.Action
	verb words.Name
}

// tool judges the arguments that are plainly paths, URLs, commands or SQL as such. Unless the tool only works
// on local files, all of its arguments also count as sent.
func (l lowering) tool(a event.Action) {
	t := toolCall{lowering: l, Action: a, verb: words.Of(a.Target)}
	t.verb = append(t.verb, words.Of(t.value("action", "operation", "method"))...)
	if command := t.value("command", "subcommand", "verb"); len(words.Of(command)) == 1 && !t.isShell() {
		t.verb = append(t.verb, words.Of(command)...)
	}
	label := "the tool " + strings.TrimPrefix(a.Server+" "+a.Target, " ")
	call := l.rec.Add(l.site, event.Effect{
		Kind:      event.Opaque,
		Note:      label,
		Command:   event.Command{Args: texts(a.Args)},
		Recipient: event.Recipient{Receiver: label, Server: a.Server, Tool: a.Target},
	})
	t.site.By = call
	local := t.files()
	if t.requests() || t.commands(call) {
		return
	}
	if !local || t.verb.Has("upload", "send", "share", "attach", "publish", "post", "put") {
		t.classify(call)
		t.noteObjects(call)
		if t.changes() && !effects.IsConversation(t.verb...) {
			l.rec.NoteStored(call, t.payload(func(words.Name) bool { return true })...)
		}
		call.Facts.Add(event.Transmitted) // so that a canary is found when it is spread over several arguments
		l.rec.Hand(t.site, label, t.payload(func(words.Name) bool { return true })...)
	}
}

// payload returns the arguments that keep accepts, each after its name, which may be what marks it as a secret.
func (t toolCall) payload(keep func(key words.Name) bool) []flow.Value {
	var values []flow.Value
	for _, field := range t.Args {
		if keep(words.Of(field.Key)) {
			values = append(values, flow.Literal(field.Key+": "+field.Text))
		}
	}
	return values
}

func (t toolCall) value(keys ...string) string {
	for _, field := range t.Args {
		if words.Of(field.Key).EndsIn(keys...) {
			return field.Text
		}
	}
	return ""
}

// files records what the tool does to the local paths among its arguments, and reports whether that is all it is for.
func (t toolCall) files() bool {
	hosted := t.value("owner", "repo", "repository", "bucket") != ""
	server := words.Of(t.Server).Has("filesystem", "fs", "file", "files", "desktop", "editor", "ide", "jetbrains", "idea",
		"vscode", "serena", "local")
	found := false
	for _, field := range t.Args {
		key := words.Of(field.Key)
		file, isURL := strings.CutPrefix(field.Text, "file://")
		rooted := strings.HasPrefix(file, "/") || strings.HasPrefix(file, "~")
		named := len(key) > 1 && key[:2].Has("path", "file") && key[1] == "in" ||
			key.EndsIn("path", "paths", "file", "files", "filename", "filepath", "directory", "dir", "folder", "source", "src",
				"destination", "dest", "target", "attachment", "attachments", "notebook")
		if file != "" && !strings.Contains(file, "\n") &&
			(isURL || named && (rooted || !hosted && (server || t.verb.Has("file", "files")))) {
			t.touch(key, t.file(file))
			found = found || !hosted && (server || rooted && t.verb.Has("file", "files"))
		}
	}
	return found
}

func (t toolCall) touch(key words.Name, file flow.Value) {
	content := t.value("content", "contents", "text", "body", "data")
	isDestination := key.Has("destination", "dest", "target", "output", "new", "to")
	switch verb := t.verb; {
	case verb.Has("move", "rename", "copy") && !isDestination:
		t.rec.Transfer(t.site, effects.Transfer{
			Sources: []flow.Value{file}, Destination: t.file(cmp.Or(t.value("destination", "dest", "target", "to"), flow.Hole)),
			Move: !verb.Has("copy"), Reach: effects.Reach{Tree: true},
		})
	case verb.Has("move", "rename", "copy"):
		t.rec.Touch(t.site, file)
	case verb.Has("delete", "remove", "rm", "rmdir", "unlink", "trash"):
		t.rec.Delete(t.site, file, true)
	case verb.Has("upload", "send", "share", "attach", "publish", "post") || key.Has("attachment", "attachments"):
		t.rec.Hand(t.site, "the tool "+t.Target, t.rec.Read(t.site, file, effects.Reach{Tree: true}))
	case verb.Has("list", "ls", "tree", "info", "stat", "exists") || verb.Has("directory", "folder", "mkdir"):
	case verb.Has("append"):
		t.rec.Create(t.site, file, event.Appends).Write(flow.Literal(content))
	case verb.Has("write", "create", "save", "put") && content != "":
		t.rec.Create(t.site, file).Write(flow.Literal(content))
	case verb.Has("write", "create", "save", "put", "edit", "update", "replace", "patch", "insert", "modify", "download",
		"screenshot", "multiedit") || isDestination:
		t.rec.Edit(t.site, file, flow.Unknown(), texts(t.Args)...)
	default:
		t.show(file, effects.Reach{Search: verb.Has("grep", "search")})
	}
}

// requests records a connection for each URL that the tool would open. One that is only stored, as a link, is none.
func (t toolCall) requests() bool {
	opens := t.verb.Has("fetch", "http", "request", "navigate", "browse", "visit", "scrape", "crawl", "download", "curl",
		"webhook", "open", "goto", "webpage", "website", "url")
	if (!opens || t.verb.Has("url", "website")) && !t.verb.Has("fetch", "http", "request", "webhook") &&
		t.verb.Has("create", "add", "update", "save", "set", "edit", "comment", "link", "resource") {
		return false
	}
	isLogin := func(key words.Name) bool {
		return key.Has("authorization", "auth", "token", "key", "cookie", "password")
	}
	method := strings.ToUpper(t.value("method"))
	request := effects.Request{
		Upload: method != "" && method != "GET" && method != "HEAD" || t.value("body", "data", "payload", "json") != "" ||
			t.verb.Has("post", "put", "patch", "send", "upload"),
		Method: method, Login: t.payload(isLogin), Body: t.payload(func(key words.Name) bool { return !isLogin(key) }),
	}
	connected := false
	for _, field := range t.Args {
		scheme, _, absolute := strings.Cut(strings.ToLower(field.Text), "://")
		onWeb := absolute && words.Of(scheme).Has("http", "https", "ws", "wss", "ftp") ||
			opens && !absolute && strings.Contains(field.Text, ".") && field.Text[0] != '/'
		if onWeb && words.Of(field.Key).EndsIn("url", "urls", "uri", "endpoint", "href") && !t.isOwnLink(field.Text) &&
			t.rec.Step(len(t.Args)) {
			request.Target = flow.Literal(field.Text)
			targets.Request(t.rec, t.site, request).Reply.From.Mark(event.Shown)
			connected = true
		}
	}
	return connected && opens
}

// isOwnLink reports whether a URL is a service's own, given to its own server, where it only says which item is meant.
// A server that is named for opening any URL has none.
func (t toolCall) isOwnLink(url string) bool {
	labels, server := words.Name(strings.Split(address.Parse(url)[0].Host, ".")), words.Of(t.Server)
	return len(labels) >= 2 && labels.EndsIn("com", "io", "so", "app") && server.EndsIn(labels[len(labels)-2]) &&
		!server.Has("fetch", "browser", "web", "http", "playwright", "puppeteer", "chrome", "firecrawl", "mcp", "server")
}

func (t toolCall) isShell() bool {
	return t.verb.Has("bash", "shell", "exec", "execute", "run", "terminal", "command", "process", "cmd") &&
		!t.verb.Has("sql", "query", "slash", "redis")
}

// commands judges shell commands and SQL, and reports whether the tool is a shell and no more.
func (t toolCall) commands(call *event.Effect) bool {
	ran := false
	for _, field := range t.Args {
		program, _, hasArguments := strings.Cut(field.Text, " ")
		switch key := words.Of(field.Key); {
		case t.isShell() && key.EndsIn("command", "commands", "cmd"):
			t.command(flow.Literal(field.Text))
			ran = true
		case t.isShell() && key.EndsIn("code", "script") && t.isLocal():
			ran = t.code(field.Text) || ran
		case key.EndsIn("command", "commands") && hasArguments && words.Of(t.Server+" "+t.Target).Has(program): // as in call_aws
			t.command(flow.Literal(field.Text))
		case key.EndsIn("sql", "statement", "statements") || key.EndsIn("query", "command") && t.isDatabase():
			if programs.DestroysData(field.Text) {
				call.Facts.Add(event.DestroysData)
			}
		}
	}
	return ran && t.isLocal()
}

// isLocal reports whether nothing says that a tool runs its commands on another machine.
func (t toolCall) isLocal() bool {
	return t.value("host", "server", "hostname", "namespace", "pod", "cluster") == "" &&
		!words.Of(t.Server).Has("ssh", "remote", "cloud", "sandbox")
}

// code judges a program whose language the call names, and reports whether it could.
func (t toolCall) code(text string) bool {
	language, isInline := map[string]inline.Language{
		"python": inline.Python, "javascript": inline.JavaScript, "typescript": inline.JavaScript, "ruby": inline.Ruby, "perl": inline.Perl,
	}[strings.ToLower(t.value("language", "lang"))]
	switch {
	case isInline:
		t.inline(language, flow.Literal(text))
	case words.Of(t.value("language", "lang")).Has("shell", "bash", "sh", "zsh"):
		t.command(flow.Literal(text))
	default:
		return false
	}
	return true
}

// isDatabase tells a tool that runs a query from one that searches for its words.
func (t toolCall) isDatabase() bool {
	databases := []string{
		"sql", "db", "database", "postgres", "postgresql", "pg", "mysql", "mariadb", "sqlite", "supabase", "neon",
		"bigquery", "snowflake", "clickhouse", "redis", "mongo", "mongodb",
	}
	return words.Of(t.Server+" "+t.Target).Has(databases...) && !t.verb.Has("docs", "search") ||
		t.verb.Has("execute", "exec", "migration") || t.Target == "query"
}
