package audit

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"agent-guard/event"
)

const (
	idLength = 12
	// MainAgent names the main thread, whose entries have no agent.
	MainAgent = "main"
	// Person stands in the host's place for a person's decision, whose event is the verb.
	Person = "person"
)

// A Record is an entry as it is read back. Its texts are other people's: escape them for wherever they go.
// They share the memory of the whole line, so clone those that are kept in great numbers.
type Record struct {
	Version    int           `json:"v"`
	Time       time.Time     `json:"time"`
	Host       string        `json:"host,omitempty"`
	Event      string        `json:"event,omitempty"`
	Kind       Kind          `json:"kind"`
	Session    string        `json:"session,omitempty"`
	Agent      string        `json:"agent,omitempty"`
	AgentType  string        `json:"agent_type,omitempty"`
	Project    string        `json:"project,omitempty"`
	Tool       string        `json:"tool,omitempty"`
	Call       string        `json:"call,omitempty"`
	Summary    string        `json:"summary,omitempty"`
	Error      string        `json:"error,omitempty"`
	InputHash  string        `json:"input_hash,omitempty"`
	Verdict    event.Verdict `json:"verdict,omitempty"`
	WouldBe    event.Verdict `json:"would_be,omitempty"`
	Rules      []string      `json:"rules,omitempty"`
	Excepted   []string      `json:"excepted,omitempty"`
	Opaque     []string      `json:"opaque,omitempty"`
	Targets    []string      `json:"targets,omitempty"`
	DurationUS int           `json:"duration_us"`
	Reach
	Context
	// HeadLost means that the log's head was missing when this entry was written.
	HeadLost bool   `json:"head_lost,omitempty"`
	Prev     string `json:"prev"`
	Hash     string `json:"hash"`

	// Line is the entry as it stands in the log, without the line break.
	Line string `json:"-"`
	// At is where it stands, and Next where the one after it does.
	At, Next Position `json:"-"`
}

// A Position is a place in the log. Rotation does not change it. The zero value is the beginning.
type Position struct {
	File   int
	Offset int64
}

// Compare orders positions as the log does.
func (p Position) Compare(other Position) int {
	return cmp.Or(cmp.Compare(p.File, other.File), cmp.Compare(p.Offset, other.Offset))
}

// ID is what people call the entry by.
func (r Record) ID() string { return r.Hash[:min(len(r.Hash), idLength)] }

// AgentID is the agent's id, or [MainAgent].
func (r Record) AgentID() string { return cmp.Or(r.Agent, MainAgent) }

// IsCompaction reports whether the entry tells of an agent by which the host only shortened the conversation.
func (r Record) IsCompaction() bool { return r.Kind == AgentStop && r.Agent != "" && r.AgentType == "" }

// Strictest is the verdict, or the one that observe mode held back.
func (r Record) Strictest() event.Verdict { return max(r.Verdict, r.WouldBe) }

// Intact reports whether the line is what its hash says.
func (r Record) Intact() bool {
	open, found := strings.CutSuffix(r.Line, hashKey+r.Hash+`"}`)
	sum := sha256.Sum256([]byte(open))
	return found && hex.EncodeToString(sum[:]) == r.Hash
}
