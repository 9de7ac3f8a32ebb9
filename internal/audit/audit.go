// Package audit appends to the log of decisions, in which each line carries the hash of the one before.
// docs/audit-log.md describes the format.
package audit

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"agent-guard/event"
	"agent-guard/internal/disk"
	"agent-guard/internal/jsontree"
	"agent-guard/internal/printable"
)

const (
	formatVersion = 1
	// FileName is the log's name in the state folder.
	FileName = "audit.jsonl"

	hashLength = 2 * sha256.Size
	hashKey    = `,"hash":"`
	lineEnd    = "\"}\n"
	// maxField keeps a line short, whatever a payload holds.
	maxField = 512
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
	// Error is why the guard itself failed.
	Error string
	Context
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
	// Outcome is what became of a subagent or its reply: "started", "refused", "stopped", "retried", "delivered", "withheld" or "failed".
	Outcome string `json:"outcome,omitempty"`
	// Inbox is the id of the item that the call was queued as, or that granted it.
	Inbox string `json:"inbox,omitempty"`
	// Marks say what a memory proposal holds: "attack-shaped", "url" or "command".
	Marks []string `json:"marks,omitempty"`
	// Remedies are the narrowest exceptions that would lift the block, each as "RULE KEY VALUE".
	Remedies []string `json:"remedies,omitempty"`
	// ResultBytes is the size of the text that a call returned.
	ResultBytes int `json:"result_bytes,omitempty"`
}

func (c Context) write(line *jsontree.Writer) {
	for _, field := range [...][2]string{{"parent", c.Parent}, {"child_type", c.ChildType}, {"child", c.Child}, {"outcome", c.Outcome}, {"inbox", c.Inbox}} {
		line.String(field[0], printable.Clip(field[1], maxField))
	}
	if c.Depth > 0 {
		line.Int("depth", int64(c.Depth))
	}
	line.Strings("labels", c.Labels)
	line.Strings("causes", c.Causes)
	line.Strings("limits", c.Limits)
	line.Strings("marks", c.Marks)
	line.Strings("remedies", c.Remedies)
	if c.ResultBytes > 0 {
		line.Int("result_bytes", int64(c.ResultBytes))
	}
}

// Append adds an entry to the log in a state folder.
func Append(state string, entry Entry) error {
	line := entry.fields()
	file, err := disk.OpenLocked(filepath.Join(state, FileName))
	if err != nil {
		return err
	}
	defer file.Close()
	previous, torn, err := lastHash(file)
	if err != nil {
		return err
	}
	line.String("prev", previous)
	open := line.Bytes()
	open = open[:len(open)-1]
	sum := sha256.Sum256(open)
	whole := append(hex.AppendEncode(append(open, hashKey...), sum[:]), lineEnd...)
	if torn {
		whole = append([]byte{'\n'}, whole...)
	}
	return file.Append(whole)
}

// Writable returns the error that Append would, as far as that can be told without writing.
func Writable(state string) error {
	const mayWrite = 2
	log := filepath.Join(state, FileName)
	for name := log; ; name = filepath.Dir(name) {
		info, err := os.Stat(name)
		switch {
		case errors.Is(err, fs.ErrNotExist) && name != filepath.Dir(name):
			continue
		case err != nil:
			return err
		case name == log && !info.Mode().IsRegular():
			err = disk.ErrNotRegular
		default:
			err = syscall.Access(name, mayWrite)
		}
		if err != nil {
			return &fs.PathError{Op: "open", Path: name, Err: err}
		}
		return nil
	}
}

func (e Entry) fields() *jsontree.Writer {
	var line jsontree.Writer
	line.Int("v", formatVersion)
	line.String("time", e.Time.UTC().Format("2006-01-02T15:04:05.000000Z"))
	for _, field := range [...][2]string{
		{"host", e.Event.Host}, {"event", e.Event.Name}, {"session", e.Event.Session}, {"agent", e.Event.AgentID},
		{"agent_type", e.Event.AgentType}, {"project", e.Event.Project}, {"tool", e.Event.Tool}, {"call", e.Event.CallID},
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
	if line.Strings("rules", e.Rules); len(e.Rules) == 0 {
		line.Raw("rules", []byte("[]"))
	}
	line.Strings("excepted", e.Excepted)
	line.Strings("opaque", e.Opaque)
	e.write(&line)
	line.Int("duration_us", e.Duration.Microseconds())
	return &line
}

// lastHash returns the hash of the last whole entry, and whether a line that a crash tore stands at the end.
func lastHash(file *disk.File) (hash string, torn bool, err error) {
	const tail = len(hashKey) + hashLength + len(lineEnd)
	for length := int64(tail); ; length *= 64 {
		start := max(0, file.Size()-length)
		data, err := file.ReadRange(start, length)
		if err != nil {
			return "", false, err
		}
		torn = len(data) > 0 && data[len(data)-1] != '\n'
		if torn {
			data = append(data, '\n') // an entry that lacks only this is whole
		}
		for end := len(data); end >= tail; end = bytes.LastIndexByte(data[:end-1], '\n') + 1 {
			if last := data[end-tail : end]; bytes.HasPrefix(last, []byte(hashKey)) && bytes.HasSuffix(last, []byte(lineEnd)) {
				return string(last[len(hashKey):][:hashLength]), torn, nil
			}
		}
		if start == 0 || length > 1<<20 {
			return strings.Repeat("0", hashLength), torn, nil
		}
	}
}
