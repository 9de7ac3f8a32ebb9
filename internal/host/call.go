package host

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/patch"
	"agent-guard/internal/text/jsontree"
)

// A Call is a tool call in the terms of one policy for every host.
type Call struct {
	// Tool is the name that Claude Code has for such a tool, if it has one. Rules and the log use it.
	Tool    string
	Actions []event.Action
	// Echoes means that the result only repeats what the model or the user gave the tool.
	Echoes bool
	// TakesText means that its arguments may be one text, and not an object.
	TakesText bool
}

// One is a call with one action.
func One(tool string, action event.Action) Call {
	return Call{Tool: tool, Actions: []event.Action{action}}
}

// Patch is a call of apply_patch.
func Patch(text string, in Reader) Call {
	actions, err := patch.Actions(text)
	in.Fail(err)
	return Call{Tool: "Edit", Actions: actions, Echoes: true, TakesText: true}
}

// Write is a call that gives a file its whole content.
func Write(file, content string) Call {
	return Call{Tool: "Write", Actions: []event.Action{{Kind: event.WriteFile, Target: file, Text: content}}, Echoes: true}
}

// MCP is a call of a server's tool.
func MCP(server, tool string, in Reader) Call {
	return One("mcp__"+server+"__"+tool, event.Action{Kind: event.CallTool, Server: server, Target: tool, Args: in.Fields()})
}

// Resource is a read of a server's resource.
func Resource(server string, in Reader) Call {
	return One("ReadMcpResourceTool", event.Action{Kind: event.CallTool, Server: server, Target: "read_resource", Args: in.Fields()})
}

// Unknown is a call of a tool that the adapter does not know. It is judged like an MCP call.
func Unknown(tool string, in Reader) Call {
	return One(tool, event.Action{Kind: event.CallTool, Target: tool, Args: in.Fields()})
}

// Search is a call that looks through places. With content it prints lines, and otherwise names or counts.
func Search(places []string, glob string, content bool) Call {
	call, kind := Call{Tool: "Grep"}, event.ListFiles
	if content {
		kind = event.SearchFiles
	}
	if places == nil {
		places = []string{"."}
	}
	for _, place := range places {
		call.Actions = append(call.Actions, event.Action{Kind: kind, Target: place, Text: glob})
	}
	return call
}

// SetCall puts a call into an event. in holds its arguments, and result what it returned, if it has run.
// For a host without ids the call gets a digest, which is the same before and after it runs.
func SetCall(ev *event.Event, call Call, in Reader, result jsontree.Value) {
	ev.Tool, ev.Actions = call.Tool, withLiteralTilde(call.Actions)
	// Arguments of another type would be judged as one text, and what they do would go unseen.
	isReadable := in.Kind == jsontree.Object || in.Kind == jsontree.Null || in.Kind == jsontree.String && (call.TakesText || in.Text == "")
	switch name := strings.TrimSuffix(in.prefix, "."); {
	case in.Kind == jsontree.Missing:
		in.Fail(errors.New(name + " is missing"))
	case ev.Kind == event.PreTool && !isReadable:
		in.Fail(errors.New(name + " is " + in.Kind.String() + ", not an object"))
	case call.Tool == "":
		in.Fail(errors.New("the tool has no name"))
	case in.Err() == nil:
		ev.Input = string(in.source[in.Start:in.End])
	}
	if ev.CallID == "" {
		in.Key = "" // the envelope's name for the arguments
		sum := sha256.Sum256(appendSorted([]byte(call.Tool), in.Value))
		ev.CallID = "call-" + hex.EncodeToString(sum[:12])
	}
	if ev.Kind != event.PreTool && !call.Echoes {
		AddResult(ev, result)
	}
}

// withLiteralTilde adds a second reading of each path that starts with a tilde and climbs. Some tools take the tilde for
// a folder's name, so that ~/../x is ./x.
func withLiteralTilde(actions []event.Action) []event.Action {
	literal := func(path string) string {
		if strings.HasPrefix(path, "~/") && strings.Contains(path, "..") {
			return "./" + path
		}
		return path
	}
	for _, a := range actions {
		target, dir, text := literal(a.Target), literal(a.Dir), a.Text
		if a.Kind == event.MoveFile {
			text = literal(text)
		}
		if target != a.Target || dir != a.Dir || text != a.Text {
			a.Target, a.Dir, a.Text = target, dir, text
			actions = append(actions, a)
		}
	}
	return actions
}

// appendSorted spells a value alike whatever the order of its members.
func appendSorted(dst []byte, v jsontree.Value) []byte {
	for _, text := range []string{v.Key, v.Text} {
		dst = append(append(strconv.AppendInt(append(dst, '('), int64(len(text)), 10), ':'), text...)
	}
	children := slices.Clone(v.Children)
	slices.SortStableFunc(children, func(a, b jsontree.Value) int { return strings.Compare(a.Key, b.Key) })
	for _, child := range children {
		dst = appendSorted(dst, child)
	}
	return append(dst, ')')
}

// AddResult adds the strings of a result that the model reads as text.
func AddResult(ev *event.Event, v jsontree.Value) {
	if v.Kind == jsontree.String && v.Text != "" && !strings.HasPrefix(v.Text, "data:image/") {
		ev.Result = append(ev.Result, event.Field{Key: v.Key, Text: v.Text})
	}
	media := v.Get("mimeType").Text
	isMedia := strings.HasPrefix(media, "image/") || strings.HasPrefix(media, "audio/") ||
		strings.HasPrefix(media, "video/") || media == "application/pdf"
	for _, child := range v.Children {
		if v.Kind == jsontree.Array {
			child.Key = v.Key
		}
		if (!isMedia || child.Key != "data" && child.Key != "blob") && (child.Key != "type" || child.Text != "text") {
			AddResult(ev, child)
		}
	}
}

// SetPrompt puts a prompt into an event. What another agent or the host wrote is not taken for the user's words.
func SetPrompt(ev *event.Event, prompt string, typed bool) {
	ev.Input = prompt
	if typed {
		ev.UserText = prompt
	}
}

// Origin reads how a session came to start.
func Origin(r Reader) event.Origin {
	return event.OriginNamed(r.Optional("source"))
}

// LooksLikeCall reports whether a payload names a tool, its arguments or a command, in any host's spelling or envelope.
func LooksLikeCall(payload jsontree.Value) bool {
	return slices.ContainsFunc(payload.Children, func(member jsontree.Value) bool {
		switch strings.ToLower(strings.ReplaceAll(member.Key, "_", "")) {
		case "tool", "toolname", "toolinput", "toolargs", "toolcall", "command":
			return member.Kind != jsontree.Null
		}
		return member.Kind == jsontree.Object && LooksLikeCall(member)
	})
}

// RefuseUnknownCall is for an event that the adapter does not know. It fails if that may announce a call:
// as an unknown event it would pass, and the call with it.
func RefuseUnknownCall(ev *event.Event, r Reader) {
	switch strings.ToLower(ev.Name) {
	case "permissionrequest", "permissiondenied": // the call has been judged before either comes
		return
	case "pretooluse", "beforetool", "beforereadfile", "beforetabfileread":
	default:
		if !LooksLikeCall(r.Value) {
			return
		}
	}
	ev.Kind = event.PreTool
	r.Fail(errors.New("it looks like a tool call, but is no event that " + ev.Host + " is known to send; check --host, or upgrade agent-guard"))
}
