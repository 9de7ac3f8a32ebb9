package state

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
)

// A Name is the place of a file or folder inside the state folder. docs/limits.md says what each holds.
type Name string

// The files. Users have them on disk, so no name may change.
const (
	Log            Name = "audit.jsonl"
	LogHead        Name = "audit.head"
	Away           Name = "away.json"
	Typed          Name = "typed"
	Notified       Name = "notified.json"
	NotifiedLock   Name = "notified.lock"
	Trust          Name = "trust.jsonl"
	Pins           Name = "pins.jsonl"
	Vetted         Name = "vetted.json"
	Canaries       Name = "canaries"
	Remembered     Name = "seen"
	FingerprintKey Name = "fingerprint.key"
	ServerWanted   Name = "introspection"
	StatusLineSet  Name = "status-line"
	UndoSize       Name = "undo/size"
	UndoLinks      Name = "undo/links.jsonl"
)

// The folders.
const (
	Top             Name = "."
	Sessions        Name = "sessions"
	Inbox           Name = "inbox"
	Downloads       Name = "downloads"
	Queries         Name = "queries"
	SettingsDigests Name = "settings"
	PolicyCache     Name = "policy-cache"
	LastTrusted     Name = "trusted"
	Undo            Name = "undo"
	UndoCopies      Name = "undo/copies"
	UndoSaves       Name = "undo/saves"
)

// File names a file in this folder.
func (n Name) File(name string) Name { return n + "/" + Name(name) }

// OfSession starts the names of a session's files in this folder. An id that is no plain name gives way to its digest.
func (n Name) OfSession(id string) Name {
	if id == "" || len(id) > 100 || strings.Trim(strings.ToLower(id), "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		sum := sha256.Sum256([]byte(id))
		id = hex.EncodeToString(sum[:16])
	}
	return n.File(id)
}

// Base is the name without its folder.
func (n Name) Base() string { return string(n[strings.LastIndexByte(string(n), '/')+1:]) }

// RotatedLog names an earlier file of the log.
func RotatedLog(number int) Name { return Name(fmt.Sprintf("audit.%06d.jsonl", number)) }

// RotatedLogNumber undoes RotatedLog.
func RotatedLogNumber(name string) (number int, ok bool) {
	parsed, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimPrefix(name, "audit."), ".jsonl"), 10, 30)
	return int(parsed), err == nil && Name(name) == RotatedLog(int(parsed))
}
