package targets

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/text/outline"
	"agent-guard/internal/text/words"
)

// A ToolCall is a call of an MCP or unknown tool.
type ToolCall struct {
	event.Action
	// Verb is the words of its name, and of an argument that says what to do.
	Verb   words.Name
	Access Access
	// OfDatabase means that its server is a database's.
	OfDatabase bool
}

// deletes knows that a browser's "drop" is none, and that to reset a database or to empty the trash is one.
func (t ToolCall) deletes() bool {
	return t.Verb.Has(deletingWords...) && !t.Verb.Has("browser", "drag") || t.OfDatabase && t.Verb.Has("reset") && !t.Verb.Has("password") ||
		t.Verb.Has("empty") && t.Verb.Has("trash")
}

// Land gives the effect that stands for the call its target: the server, its host, and the arguments that name a place.
func (t ToolCall) Land(rec *effects.Recorder, e *event.Effect) {
	target := &event.Target{Names: slices.Concat(t.serverNames(rec), t.placeNames())}
	collection := t.Server
	for _, name := range target.Names {
		if name.Level == event.Section && name.Kind != nounOf(t.Verb) {
			collection += "\n" + name.Text
		}
	}
	collection += "\n" + nounOf(t.Verb)
	// A database's branch is merged into the one that is live.
	e.Target, target.Live = target, t.OfDatabase && t.Verb.Has("merge") && t.Verb.Has("branch")
	switch mark(e, t.Access); {
	case t.Access == Reads:
	case t.deletes():
		markDelete(e, t.Verb)
		for _, id := range t.identifiers() {
			target.Names = append(target.Names, itemName("id", id, collection+"/"+id))
		}
	case t.Verb.Has("create", "add", "new") && !t.Verb.Has("or", "upsert"):
		target.Collection = collection
	}
}

func (t ToolCall) serverNames(rec *effects.Recorder) []event.TargetName {
	if t.Server == "" {
		return nil
	}
	names := []event.TargetName{{Kind: "server", Text: t.Server}}
	text, _ := rec.Consult(effects.Site{Dir: rec.Project}, ".mcp.json") // the host has not started a server from a broken one
	if text == "" {
		return names
	}
	settings, _ := rec.Parsed("JSON", text, outline.JSON)
	for _, keys := range [][]string{{"url"}, {"args", "*"}, {"env", "*"}} {
		for _, setting := range textsAt(settings.Get("mcpServers").Get(t.Server), keys) {
			if _, url, isOption := strings.Cut(setting, "="); isOption && strings.HasPrefix(setting, "-") {
				setting = url
			}
			names = append(names, namesInURL(setting, ".mcp.json")...)
		}
	}
	return names
}

func namesInURL(url, origin string) (names []event.TargetName) {
	if !strings.Contains(url, "://") {
		return nil
	}
	a := parseAddress(url)
	for _, host := range a.hosts {
		names = append(names, event.TargetName{Kind: event.HostKind, Text: host, Origin: origin})
	}
	if a.database != "" {
		names = append(names, event.TargetName{Kind: databaseKind, Text: a.database, Origin: origin, Level: event.Section})
	}
	return names
}

// placeNames leaves out the tools by which people talk, where a project called "Production" is only a subject.
func (t ToolCall) placeNames() (names []event.TargetName) {
	if effects.IsConversation(t.Verb...) && !t.Verb.Has("release") || t.Verb.Has("task", "page", "event", "note", "card", "document") {
		return nil
	}
	for _, field := range t.Args[:min(len(t.Args), maxNames)] {
		key := words.Of(field.Key)
		if len(key) > 1 && key.EndsIn("id", "name", "ref", "slug", "identifier") {
			key = key[:len(key)-1]
		}
		switch {
		case key.Has("connection", "dsn", "database", "db") && strings.Contains(field.Text, "://"):
			names = append(names, namesInURL(field.Text, "the argument "+field.Key)...)
		case field.Text == "" || strings.ContainsAny(field.Text, " \n") || effects.IsSecretVariable(field.Key, field.Text):
		case key.EndsIn("prod", "production") && field.Text == "true":
			names = append(names, event.TargetName{Kind: "environment", Text: event.Production, Origin: "the argument " + field.Key})
		case key.EndsIn("env", "environment", "stage", "target", "project", "app", "site", "cluster", "context", "namespace", "database",
			"db", "profile", "account", "subscription", "workspace", "stack", "instance", "host", "hostname", "server", "connection"),
			t.OfDatabase && key.EndsIn("branch"):
			kind := key[len(key)-1]
			names = append(names, event.TargetName{Kind: kind, Text: field.Text, Origin: "the argument " + field.Key, Level: event.Section})
		}
	}
	return names
}

// identifiers returns the arguments that say which things a delete is about.
func (t ToolCall) identifiers() (ids []string) {
	noun, owner := nounOf(t.Verb), ""
	for _, field := range t.Args {
		switch key := words.Of(field.Key); {
		case key.EndsIn("owner"):
			owner = field.Text + "/"
		case len(key) == 0:
		case len(key) == 1 && key.Has("id", "ids", "uuid", "name", "number", "key"), strings.HasPrefix(noun, singular(key[0])) && len(key) <= 2:
			ids = append(ids, field.Text)
		}
	}
	for i := range ids {
		ids[i] = owner + ids[i]
	}
	return ids
}
