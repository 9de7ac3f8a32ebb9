// Package rules loads the policy's layers and decides on effects. docs/policy.md describes the format.
package rules

import (
	"slices"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/rules/manifest"
)

//go:generate go test -run TestBuiltinIsCurrent -update
//go:generate go test ../internal/setup/skill -run TestSkillIsCurrent -update

// formatVersion is the newest policy format that this release reads.
const formatVersion = 1

// conditions say which effects a rule or an exception is about. All that are set must hold.
type conditions struct {
	command     []string
	argsAny     []string
	argsAll     []string
	unless      []string
	read        []string
	write       []string
	delete      []string
	change      []string
	variable    []string
	recipient   []string
	host        []string
	tool        []string
	when        []string
	environment []string
}

// A condition is one key of conditions.
type condition struct {
	key      string
	patterns *[]string
}

func (c *conditions) all() [14]condition {
	return [...]condition{
		{"command", &c.command}, {"args_any", &c.argsAny}, {"args_all", &c.argsAll}, {"unless", &c.unless},
		{"read", &c.read}, {"write", &c.write}, {"delete", &c.delete}, {"change", &c.change},
		{"variable", &c.variable}, {"host", &c.host}, {"recipient", &c.recipient}, {"tool", &c.tool}, {"when", &c.when},
		{"environment", &c.environment},
	}
}

type rule struct {
	conditions
	id      string
	verdict event.Verdict
	reason  string
	instead string
	match   []string
	pass    []string
	locked  bool
	line    int
}

// An entry is a rule as a layer holds it. One from the cache stays packed until a call needs it.
type entry struct {
	// programs lists, between spaces, those that the rule is about. It is empty if it may be about any.
	programs string
	rule     *rule
	packed   string
}

// A list is a set of patterns with a name. Each layer's part of it stands alone, so "!" takes nothing from a lower one.
type list struct {
	name     string
	patterns []string
}

// A setting is a key with one value. A layer that does not set it leaves it empty.
type setting = string

const (
	modeEnforce = "enforce"
	modeObserve = "observe"
	settingOn   = "true"
	settingOff  = "false"
)

// A layer is one policy file, checked and compiled.
type layer struct {
	preset        setting
	mode          setting
	unlisted      setting
	auditRequired setting
	withhold      setting
	undoSize      setting
	undoKeep      setting
	sdkDialog     setting

	// notify is a program and its arguments.
	notify []string

	locked    bool
	lockRules []string

	fetch, send []string
	lists       []list
	rules       []entry
	exceptions  []exception
	detectors   []detect.Detector

	private, untrusted []string
	recipients         []string
	servers            []server
	// environments holds the patterns of each one's targets.
	environments []list
	manifests    []manifest.Manifest
	// auditKeep is a log file's size in megabytes, their number, and their age in days.
	auditKeep [3]int
	// queryLimits has 0 for each that the layer does not set.
	queryLimits QueryLimits
}

// A server is an [mcp.NAME] table. reads and changes name the tools whose names would mislead.
type server struct {
	name                       string
	internal, private, trusted bool
	reads, changes             []string
}

func (s server) loosens() bool { return s.internal || s.trusted || len(s.reads) > 0 }

// loosens reports whether the layer holds anything that counts only when it is trusted.
func (l *layer) loosens() bool {
	return len(l.fetch)+len(l.send)+len(l.recipients)+len(l.exceptions) > 0 || slices.ContainsFunc(l.servers, server.loosens) ||
		l.mode == modeObserve || l.unlisted == "allow" || l.unlisted == "ask" ||
		l.auditRequired == settingOff || l.withhold == settingOff ||
		l.undoSize+l.undoKeep != "" || slices.ContainsFunc(l.lists, list.loosens) || slices.ContainsFunc(l.environments, list.vouches)
}
