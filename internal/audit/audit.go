// Package audit writes, reads and verifies the log of decisions, in which each line carries the hash of the one before.
// docs/audit-log.md describes the format.
package audit

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"agent-guard/event"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/printable"
)

const (
	formatVersion = 1

	hashLength = 2 * sha256.Size
	hashKey    = `,"hash":"`
	lineEnd    = "\"}\n"
	// maxField keeps a line short, whatever a payload holds.
	maxField = 512
	// maxItems and maxItem bound a list and each of its texts.
	maxItems, maxItem = 100, 1024
	// maxLine is more than the longest line that those limits allow.
	maxLine = 8 << 20
	// noHash stands before the first entry.
	noHash     = "0000000000000000000000000000000000000000000000000000000000000000"
	timeLayout = "2006-01-02T15:04:05.000000Z"
)

// An Entry is one decision. Its texts must have been masked.
type Entry struct {
	Time     time.Time
	Duration time.Duration
	Event    event.Event
	Summary  string
	Verdict  event.Verdict
	// WouldBe is set if observe mode changed the verdict.
	WouldBe event.Verdict
	// Rules names those that counted, and Excepted those that an exception lifted.
	Rules, Excepted []string
	// Opaque says what could not be worked out.
	Opaque []string
	// Targets describes those that the call would change.
	Targets []string
	Reach
	// Error is why the guard itself failed.
	Error string
	// Keep is how much of the log the policy keeps. It is not logged.
	Keep Limits
	Context
}

// Reach is where a call that is not denied goes beyond this machine.
type Reach struct {
	// Fetched and Sent are hosts. Services are what else is handed data, such as an MCP server or a cloud's own program.
	Fetched  []string `json:"fetched,omitempty"`
	Sent     []string `json:"sent,omitempty"`
	Services []string `json:"services,omitempty"`
	// Production describes the production targets, also those that are only read.
	Production []string `json:"production,omitempty"`
}

// Context is what an entry says beside the decision.
type Context struct {
	// Parent and Depth place a subagent. The main thread is "main", at depth 0.
	Parent string `json:"parent,omitempty"`
	Depth  int    `json:"depth,omitempty"`
	// Labels are the agent's after the event, if it gained one or one counted. Causes are the calls that gave them.
	Labels []string `json:"labels,omitempty"`
	Causes []string `json:"causes,omitempty"`
	// Limits are those of an agent that starts, each as "key=value".
	Limits []string `json:"limits,omitempty"`
	// ChildType and Child name the agent that a call starts, or whose reply arrives.
	ChildType string `json:"child_type,omitempty"`
	Child     string `json:"child,omitempty"`
	// Outcome is what became of a subagent or its reply:
	// "started", "refused", "stopped", "retried", "delivered", "withheld" or "failed".
	Outcome string `json:"outcome,omitempty"`
	// Inbox is the id of the item that the call was queued as, or that granted it.
	Inbox string `json:"inbox,omitempty"`
	// Marks say what a memory proposal holds: "attack-shaped", "url" or "command".
	Marks []string `json:"marks,omitempty"`
	// Remedies are the narrowest exceptions that would lift the block, each as "RULE KEY VALUE".
	Remedies []string `json:"remedies,omitempty"`
	// Saved has the ids under which files were saved before the call.
	Saved []string `json:"saved,omitempty"`
	// ResultBytes is the size of the text that a call returned.
	ResultBytes int `json:"result_bytes,omitempty"`
}

func (c Context) write(line *jsontree.Writer) {
	for _, field := range [...][2]string{
		{"parent", c.Parent}, {"child_type", c.ChildType}, {"child", c.Child}, {"outcome", c.Outcome}, {"inbox", c.Inbox},
	} {
		line.String(field[0], printable.Clip(field[1], maxField))
	}
	if c.Depth > 0 {
		line.Int("depth", int64(c.Depth))
	}
	writeList(line, "labels", c.Labels)
	writeList(line, "causes", c.Causes)
	writeList(line, "limits", c.Limits)
	writeList(line, "marks", c.Marks)
	writeList(line, "remedies", c.Remedies)
	writeList(line, "saved", c.Saved)
	if c.ResultBytes > 0 {
		line.Int("result_bytes", int64(c.ResultBytes))
	}
}

func (e Entry) fields() *jsontree.Writer {
	var line jsontree.Writer
	line.Int("v", formatVersion)
	line.String("time", e.Time.UTC().Format(timeLayout))
	for _, field := range [...][2]string{
		{"host", e.Event.Host}, {"event", e.Event.Name}, {"kind", string(kindOf(e.Event.Kind))}, {"session", e.Event.Session},
		{"agent", e.Event.AgentID}, {"agent_type", e.Event.AgentType}, {"project", e.Event.Project}, {"tool", e.Event.Tool},
		{"call", e.Event.CallID},
		{"summary", e.Summary}, {"error", e.Error},
	} {
		line.String(field[0], printable.Clip(field[1], maxField))
	}
	if e.Event.Input != "" {
		sum := sha256.Sum256([]byte(e.Event.Input))
		line.String("input_hash", hex.EncodeToString(sum[:]))
	}
	line.String("verdict", e.Verdict.String())
	line.String("would_be", e.WouldBe.String())
	writeList(&line, "rules", e.Rules)
	if len(e.Rules) == 0 {
		line.Raw("rules", []byte("[]"))
	}
	writeList(&line, "excepted", e.Excepted)
	writeList(&line, "opaque", e.Opaque)
	writeList(&line, "targets", e.Targets)
	writeList(&line, "production", e.Production)
	writeList(&line, "fetched", e.Fetched)
	writeList(&line, "sent", e.Sent)
	writeList(&line, "services", e.Services)
	e.write(&line)
	line.Int("duration_us", e.Duration.Microseconds())
	return &line
}

// writeList bounds a list, so that no line is longer than a reader accepts.
func writeList(line *jsontree.Writer, key string, items []string) {
	items = items[:min(len(items), maxItems)]
	if slices.ContainsFunc(items, func(item string) bool { return len(item) > maxItem }) {
		items = slices.Clone(items)
		for i, item := range items {
			items[i] = printable.Clip(item, maxItem)
		}
	}
	line.Strings(key, items)
}
