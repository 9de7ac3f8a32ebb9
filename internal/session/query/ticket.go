package query

import (
	"errors"
	"os"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/jsontree"
)

// validFor leaves a person time to answer the host's own dialog. No event says that they have declined.
const validFor = 10 * time.Minute

const ticketVersion = 1

// Why a call has no caller.
var (
	ErrUnknown   = errors.New("no hook has seen the call")
	ErrAmbiguous = errors.New("two agents have made a call with this id")
)

// What the server says when it cannot leave a receipt. These are the only texts that the hook takes for the
// server's without one, which is safe whoever sends them.
const (
	UnknownText = `{"error":{"code":"unknown_caller","message":"agent-guard's hook has no record of this call, so the caller is not known. ` +
		`A record serves once, and for ten minutes: call again. If that fails too, the user should run: agent-guard doctor"}}`
	AmbiguousText = `{"error":{"code":"unknown_caller","message":"Two agents have made a call with this tool-use id, so the caller is not known. Call again."}}`
)

// The name of a ticket starts with what the server knows, and ends with what it has to find out.
func ticketPrefix(call, tool string) string { return ledger.Digest(tool+" "+call) + "." }

func ticketName(ev event.Event, tool string) state.Name {
	return state.Queries.File(ticketPrefix(ev.CallID, tool) + ledger.Digest(ev.Session+"\x00"+ev.AgentID))
}

// Issue notes who is about to call a tool.
func Issue(store state.Folder, ev event.Event, tool string, now time.Time) error {
	if ev.Session == "" || ev.CallID == "" {
		return nil
	}
	current(store, now)
	var ticket jsontree.Writer
	ticket.Int("v", ticketVersion)
	for key, text := range ticketFields(&ev) {
		ticket.String(key, *text)
	}
	ticket.Flag("unattended", ev.Unattended)
	return store.Write(ticketName(ev, tool), ticket.Bytes())
}

func ticketFields(ev *event.Event) map[string]*string {
	return map[string]*string{
		"host": &ev.Host, "session": &ev.Session, "agent": &ev.AgentID, "agent_type": &ev.AgentType,
		"cwd": &ev.Cwd, "project": &ev.Project, "transcript": &ev.Transcript, "tool": &ev.Tool, "call": &ev.CallID,
	}
}

// Void removes the ticket of a call that is over, if the server has not taken it.
func Void(store state.Folder, ev event.Event, tool string) {
	_ = store.Remove(ticketName(ev, tool)) // there is seldom one, and it expires
}

// Claim returns who made a call, as the hook saw it. It does so once.
func Claim(store state.Folder, call, tool string, now time.Time) (event.Event, error) {
	var ev event.Event
	var found []state.Name
	for _, name := range current(store, now) {
		if strings.HasPrefix(name, ticketPrefix(call, tool)) {
			found = append(found, state.Queries.File(name))
		}
	}
	if len(found) > 1 {
		return ev, ErrAmbiguous
	} else if len(found) == 0 {
		return ev, ErrUnknown
	}
	data, _ := disk.ReadVersioned(store.Path(found[0]), 1<<20, ticketVersion) // one that cannot be read names no session
	ticket, err := jsontree.Parse(data)
	// Of two that claim at once, only one can remove it.
	if store.Remove(found[0]) != nil || err != nil || ticket.Get("session").Text == "" {
		return ev, ErrUnknown
	}
	for key, text := range ticketFields(&ev) {
		*text = ticket.Get(key).Text
	}
	ev.Unattended = ticket.Get("unattended").IsTrue()
	return ev, nil
}

// current returns the names of the notes that are still valid, and removes the others.
func current(store state.Folder, now time.Time) []string {
	var names []string
	for _, entry := range store.List(state.Queries) {
		if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) < validFor {
			names = append(names, entry.Name())
		} else {
			_ = store.Remove(state.Queries.File(entry.Name())) // it counts for nothing either way
		}
	}
	return names
}

func receiptName(ev event.Event, text string) state.Name {
	return state.Queries.File("answer." + ledger.Digest(strings.Join([]string{ev.Session, ev.AgentID, ev.CallID, text}, "\x00")))
}

// Sign records that the server has answered a call with a text, and has passed that text's labels to the caller.
func Sign(store state.Folder, ev event.Event, text string) error {
	return store.Write(receiptName(ev, text), nil)
}

// Signed reports whether a call's result is what the server answered, and nothing else.
func Signed(store state.Folder, ev event.Event) bool {
	var texts []string
	for _, field := range ev.Result {
		if field != (event.Field{Key: "type", Text: "text"}) {
			texts = append(texts, field.Text)
		}
	}
	if len(texts) != 1 {
		return false
	}
	_, err := os.Stat(store.Path(receiptName(ev, texts[0])))
	return err == nil || texts[0] == UnknownText || texts[0] == AmbiguousText
}
