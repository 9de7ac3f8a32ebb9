package targets

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/text/words"
)

// The words, in a tool's name, a mutation's or an address, for a delete that cannot be taken back.
var deletingWords = []string{
	"delete", "del", "remove", "destroy", "drop", "purge", "terminate", "erase", "wipe", "truncate", "expunge", "uninstall", "flushall", "flushdb",
}

// trivialNouns are what can be made again in a moment, or only links two things that both stay.
var trivialNouns = []string{
	"comment", "reply", "draft", "label", "reaction", "emoji", "review", "reviewer", "assignee", "watcher", "follower", "star", "pin",
	"bookmark", "favorite", "vote", "reminder", "notification", "link", "relation", "dependency", "observation", "breakpoint", "cookie",
	"cache", "tab", "highlight", "annotation", "background", "watermark", "formatting",
}

func singular(word string) string {
	if stem, ok := strings.CutSuffix(word, "ies"); ok {
		return stem + "y"
	}
	return strings.TrimSuffix(word, "s")
}

// nounOf returns what a name such as "delete_issue_comment_by_id" or "volumeDelete" is about.
func nounOf(name words.Name) string {
	noun := ""
	for i, word := range name {
		switch one := name[i : i+1]; {
		case one.Has("by", "from", "for", "with", "in", "on", "and", "to") && noun != "":
			return noun
		case len(word) > 1 && !one.Has(deletingWords...) && !one.Has("create", "new", "add", "write", "manage", "tool", "id", "api"):
			noun = singular(word)
		}
	}
	return noun
}

// isTrivial reports whether what a name deletes is one small thing.
func isTrivial(name words.Name) bool {
	unlinks := name.Has("remove") && (name.Has("from", "sub") || nounOf(name) == "tag") && !name.Has("member", "user", "collaborator")
	return (unlinks || slices.Contains(trivialNouns, nounOf(name))) && !name.Has("all", "bulk", "batch", "many", "multiple")
}

func markDelete(e *event.Effect, name words.Name) {
	if mark(e, Deletes); !isTrivial(name) && !e.Facts.Has(event.Loopback) {
		e.Facts.Add(event.DeletesRemote)
	}
}

// Request records a web request, gives it its target, and says whether it changes or deletes something there.
func Request(rec *effects.Recorder, site effects.Site, request effects.Request) *effects.Connection {
	before := rec.Mark()
	connection := rec.Connect(site, request)
	for _, e := range rec.Since(before) {
		if e.Host == "" {
			continue
		}
		e.Target = &event.Target{Names: namesInAddress(e)}
		if e.Kind != event.Send {
			continue
		}
		route := routeOf(e.Resource)
		last := route[max(0, len(route)-1):]
		mutations, isGraphQL := mutationsIn(rec, request.Body)
		switch method := strings.ToUpper(request.Method); {
		case isGraphQL:
			for _, mutation := range mutations {
				if mark(e, Changes); mutation.Has(deletingWords...) {
					markDelete(e, mutation)
				}
			}
		case method == "DELETE", len(last) > 0 && last[0].Has(deletingWords...):
			markDelete(e, subjectOf(route))
			e.Target.Names = append(e.Target.Names, itemName("resource", flow.Display(e.Resource), e.Host+e.Resource))
		case len(last) > 0 && last[0].EndsIn("search", "msearch", "query", "count", "login", "token", "health", "list", "get", "validate"):
		default:
			if mark(e, Changes); method == "POST" {
				e.Target.Collection = e.Host + e.Resource
			}
		}
	}
	return connection
}

func itemName(kind, text, key string) event.TargetName {
	return event.TargetName{Kind: kind, Text: text, Level: event.Item, Key: strings.ToLower(key), Unsure: !flow.Literal(key).Known()}
}

// namesInAddress returns the host, and what follows a word such as "environments" in the path.
func namesInAddress(e *event.Effect) []event.TargetName {
	names := []event.TargetName{{Kind: event.HostKind, Text: flow.Display(e.Host), Key: e.Host, Unsure: e.Facts.Has(event.UnknownTarget)}}
	segments := strings.Split(e.Resource, "/")
	for i := 1; i < len(segments); i++ {
		if kind := singular(segments[i-1]); words.Of(kind).Has("environment", "env", "stage", "project", "app", "namespace", "cluster") {
			names = append(names, event.TargetName{Kind: kind, Text: flow.Display(segments[i]), Origin: "the address", Level: event.Section})
		}
	}
	return names
}

// routeOf returns the words of each segment of a path that is no id.
func routeOf(resource string) (route []words.Name) {
	for segment := range strings.SplitSeq(resource, "/") {
		if segment != "" && !strings.ContainsAny(segment, "0123456789"+flow.Hole) || strings.HasPrefix(segment, "delete") {
			route = append(route, words.Of(strings.TrimSuffix(segment, ".json")))
		}
	}
	return route
}

// subjectOf is the last segment of a route or, since that may be a name as in "labels/bug", the one before it.
func subjectOf(route []words.Name) words.Name {
	if len(route) > 0 && route[0].Has("repos") { // a repository may be called "comments"
		route = route[min(len(route), len([]string{"repos", "owner", "name"})):]
	}
	for _, segment := range route[max(0, len(route)-2):] {
		if isTrivial(segment) {
			return segment
		}
	}
	return nil
}

// mutationsIn returns the names of the fields that a request's GraphQL mutations call.
func mutationsIn(rec *effects.Recorder, body []flow.Value) (mutations []words.Name, isGraphQL bool) {
	for _, part := range body {
		text := part.Text
		if part.File != "" && !part.Filtered {
			text, _ = rec.Consult(effects.Site{}, part.File) // one that cannot be read holds none
		}
		_, query, hasQuery := strings.Cut(text, "query")
		query = strings.TrimLeft(strings.NewReplacer(`\n`, " ", `\t`, " ").Replace(query), "\"':= \n\t\\")
		operation, _, hasFields := strings.Cut(query, "{")
		if start := strings.Index(query, "mutation"); hasQuery && start >= 0 && hasFields {
			_, fields, _ := strings.Cut(query[start:], "{")
			mutations = append(mutations, fieldsCalled(fields)...)
		}
		isGraphQL = isGraphQL || hasQuery && hasFields && (mutations != nil || operation == "" || strings.HasPrefix(operation, "query"))
	}
	return mutations, isGraphQL
}

// fieldsCalled returns the names at the top of a selection, whose opening brace has been read.
func fieldsCalled(selection string) (fields []words.Name) {
	depth := 0
	top := strings.Map(func(c rune) rune {
		outer := depth == 0
		switch {
		case depth < 0: // the selection has ended
		case c == '{', c == '(':
			depth++
		case c == '}', c == ')':
			depth--
		}
		if !outer || depth != 0 {
			return ' '
		}
		return c
	}, selection)
	for field := range strings.FieldsSeq(strings.ReplaceAll(top, ":", ": ")) {
		if !strings.HasSuffix(field, ":") { // that is an alias
			fields = append(fields, words.Of(field))
		}
	}
	return fields
}
