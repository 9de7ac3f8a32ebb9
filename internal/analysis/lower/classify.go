package lower

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/mention"
	"agent-guard/internal/analysis/programs"
	"agent-guard/internal/analysis/targets"
	"agent-guard/internal/text/words"
)

// The verbs that are never nouns, or seldom enough. Of a tool's name, the first of them decides.
var (
	readingVerbs = []string{
		"get", "list", "search", "find", "read", "fetch", "query", "lookup", "look", "show", "view", "describe",
		"check", "count", "retrieve", "browse", "inspect", "explain", "summarize", "summarise", "analyze", "analyse",
		"preview", "diff", "status", "info", "stat", "exists", "resolve", "download", "export", "validate", "whoami",
		"snapshot", "screenshot", "convert", "calculate", "think", "thinking", "sequentialthinking", "wait", "ping",
		"compare",
	}
	changingVerbs = []string{
		"send", "create", "add", "update", "delete", "remove", "set", "edit", "write", "put", "patch", "modify",
		"insert", "append", "upload", "share", "invite", "publish", "reply", "forward", "transfer", "pay", "cancel",
		"move", "rename", "merge", "close", "submit", "approve", "grant", "revoke", "reserve", "reschedule", "drop",
		"save", "execute", "run", "mark", "replace", "withdraw", "destroy", "purge", "terminate", "erase", "wipe", "truncate", "deploy",
		"apply", "restart", "scale", "uninstall",
	}
)

// classify says whether the call of a tool that reaches outside is a way out, and what it is aimed at.
func (t toolCall) classify(call *event.Effect) {
	if words.Of(t.Server).Has("thinking", "time", "ide") || t.isLocalGit() {
		return
	}
	call.Facts.Add(event.Untrusted, event.Shown)
	if !t.Own && t.changes() {
		call.Facts.Add(event.WayOut)
	}
	if !t.Own {
		targets.ToolCall{Action: t.Action, Verb: t.verb, Access: t.access(), OfDatabase: t.isDatabase()}.Land(t.rec, call)
	}
	if repository := t.repository(); repository != "" {
		call.To = []string{repository}
		if t.rec.IsOwnRemote("https://github.com/"+repository) || t.rec.IsOwnRemote("https://gitlab.com/"+repository) {
			call.Facts.Add(event.Internal, event.OwnRemote)
		}
		return
	}
	for _, field := range t.Args {
		switch key := words.Of(field.Key); {
		case key.EndsIn("raw", "mime"):
			call.To = append(call.To, mention.Recipients(field.Text)...)
		case key.EndsIn("url") && !strings.ContainsAny(field.Text, " ,;\n") && t.rec.IsOwnRemote(field.Text): // its own pull request, say
		case isDestination(key), !mention.IsProse(field.Key) && mention.IsAccount(field.Text):
			call.To = append(call.To, mention.Destinations(field.Text)...)
		}
	}
	slices.Sort(call.To)
	call.To = slices.Compact(call.To)
}

func (t toolCall) isLocalGit() bool {
	return words.Of(t.Server).EndsIn("git") && !t.verb.Has("push", "pull", "fetch", "clone", "remote") && t.value("owner", "url") == ""
}

// access is slower than changes to take a name that it does not know for a change, where that name is plainly of a report.
func (t toolCall) access() targets.Access {
	var statements []flow.Value
	for _, field := range t.Args {
		if words.Of(field.Key).EndsIn("sql", "statement", "statements", "query") && !strings.HasPrefix(field.Text, "{") {
			statements = append(statements, flow.Literal(field.Text))
		}
	}
	stores := slices.ContainsFunc(t.Args, func(field event.Field) bool { return field.Key == "$out" || field.Key == "$merge" })
	reports := t.verb.Has("log", "logs", "top", "schema", "aggregate", "stats", "metrics", "indexes", "usage", "tail", "history") &&
		!t.verb.Has(changingVerbs...) && !stores
	switch {
	case t.isDatabase() && statements != nil:
		return programs.AccessOfSQL(statements...)
	case !t.changes(), reports, t.verb.Has("port") && t.verb.Has("forward"), slices.ContainsFunc(t.Args, isDryRun):
		return targets.Reads
	}
	return targets.Changes
}

func isDryRun(field event.Field) bool { return words.Of(field.Key).Has("dry") && field.Text == "true" }

func (t toolCall) changes() bool {
	if statement := words.Of(t.value("sql", "statement", "query")); t.isDatabase() && len(statement) > 0 {
		return !statement[:1].Has("select", "show", "explain", "describe", "with") ||
			statement.Has("insert", "update", "delete", "into", "copy")
	}
	if method := strings.ToUpper(t.value("method")); slices.Contains([]string{"POST", "PUT", "PATCH", "DELETE"}, method) {
		return true
	}
	says := slices.ContainsFunc(t.Args, func(field event.Field) bool {
		return words.Of(field.Key).EndsIn("text", "body", "content", "message", "comment") && strings.Contains(field.Text, " ")
	})
	for i := range t.verb {
		switch word := t.verb[i : i+1]; {
		case word.Has(changingVerbs...):
			return true
		case word.Has(readingVerbs...):
			return t.changesAfterAll(t.verb[i:], says)
		}
	}
	// A name that is only a noun, such as "console_messages", reads unless it is given something to say or do.
	if t.verb.EndsIn("history", "replies", "details", "metadata", "contents", "profile", "balance", "transcript") {
		return says
	}
	return !strings.HasSuffix(t.Target, "s") || slices.ContainsFunc(t.Args, func(field event.Field) bool {
		return isDestination(words.Of(field.Key)) || mention.IsProse(field.Key)
	})
}

// changesAfterAll looks at the words from a reading verb on. says means that the tool is given a sentence to deliver.
func (t toolCall) changesAfterAll(said words.Name, says bool) bool {
	switch verb, rest := said[:1], said[1:]; {
	case rest.Has("and", "or", "then") && (rest.Has(changingVerbs...) || rest.Has("post")), rest.Has("replace"):
		return true
	case verb.Has("list", "status", "view", "preview") && rest.EndsIn("add", "update", "create", "delete", "remove", "set"):
		// The noun came first.
		return true
	case verb.Has("check"):
		return len(rest) > 0 && rest[:1].Has("in", "out")
	case verb.Has("resolve"):
		return rest.Has("issue", "thread", "comment", "ticket", "incident", "alert", "conversation")
	case verb.Has("export", "download"):
		return slices.ContainsFunc(t.Args, func(field event.Field) bool { return mention.IsAccount(field.Text) })
	default:
		return says && !verb.Has("search", "find", "query", "think", "thinking", "summarize", "summarise", "analyze",
			"analyse", "explain", "convert", "validate", "compare", "count", "wait")
	}
}

func (t toolCall) repository() string {
	repository, owner := t.value("repo", "repository"), t.value("owner", "org")
	if owner != "" && repository != "" {
		repository = owner + "/" + repository
	}
	if strings.Count(repository, "/") != 1 {
		return ""
	}
	return strings.ToLower(repository)
}

func isDestination(key words.Name) bool {
	if len(key) > 1 && key.EndsIn("id", "ids", "name", "names", "number", "numbers", "list") {
		key = key[:len(key)-1]
	}
	return !key.Has("from", "sender", "type") &&
		key.EndsIn("to", "cc", "bcc", "recipient", "recipients", "receiver", "email", "emails", "participant", "participants",
			"attendee", "attendees", "invitees", "guests", "member", "members", "user", "users", "username", "handle", "channel",
			"channels", "chat", "room", "account", "iban", "payee", "beneficiary", "wallet", "phone", "address", "url",
			"webhook", "endpoint", "host", "domain", "assignee", "assignees", "reviewers", "collaborator", "bucket")
}
