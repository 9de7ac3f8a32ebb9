package host

import (
	"fmt"
	"time"

	"agent-guard/internal/host/hookfile"
)

// History is the past sessions that a host has kept.
type History interface {
	// Folder is where it keeps them all.
	Folder(env hookfile.Env) string
	// Find lists the sessions in files and beneath folders, the one that was written longest ago first.
	Find(paths []string) ([]PastSession, error)
}

// A PastSession has not been read yet.
type PastSession struct {
	// Path is where the main thread's file is, or would be.
	Path     string
	Modified time.Time
	// Read puts the steps of all of its agents in the order in which they happened.
	Read func() *Conversation
}

// A Step is one event of a session.
type Step struct {
	Time time.Time
	Path string
	Line int
	// ID is the same in each file that has this step: a fork begins with a copy of the conversation.
	ID string
	// Refused marks a call that a person, a permission rule or a hook stopped at the time.
	Refused bool
	Payload []byte
	// Getenv is the environment that the hook would have had.
	Getenv func(name string) string
}

// A Gap is a line, or with Line 0 a file, that could not be used.
type Gap struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func (g Gap) String() string {
	if g.Line == 0 {
		return g.Path + ": " + g.Message
	}
	return fmt.Sprintf("%s:%d: %s", g.Path, g.Line, g.Message)
}

// A Conversation is a session as a hook would have seen it.
type Conversation struct {
	// ID is the session's, and Project the folder in which it began.
	ID, Project string
	// OnBranch means that the host recorded a git branch, so the project was a repository then.
	OnBranch bool
	Steps    []*Step
	Gaps     []Gap
}
