package event

// Facts is a set of things that are true of an effect. Rules test them by name, under the key "when".
type Facts uint64

// The facts. docs/policy.md explains each by its name.
const (
	// Where a path lies.
	InProject Facts = 1 << iota
	Temporary
	Vital
	Repository
	GuardFile
	HostSettings
	Remote
	UnknownTarget
	Exists
	IgnoresCase

	// How it is touched.
	Recursive
	Moved
	Appends
	Permissions
	OpensUp
	LosesWork
	Unhooks
	Committable
	ErasesSecret

	// Where what it yields ends up.
	Shown
	Copied
	Transmitted
	Sent
	Executed

	// What a command does.
	Decodes
	DestroysData
	DefaultBranch
	Commits
	Runaway

	// What a connection is.
	Outward
	Uploads
	Loopback
	Familiar
	Unlisted
	Socket
	InPrompt
	Scheduled

	// What the data holds.
	HasSecret
	HasCanary

	// Why something is opaque.
	Unparsable
	OverLimit

	// What is true of the session.
	SessionLocked

	// The legs of the trifecta.
	Untrusted
	Private
	WayOut
	Internal
	Unanalysed

	// What follows from what the agent has been exposed to.
	Trifecta
	Planted
	AfterInjection
	FreshCode

	// What instructs an agent.
	Memory
	Unreviewed
	Hostile
	Unvetted

	// Where an agent goes beyond its manifest.
	Undeclared
	OverBudget
	OverRate
	Quarantined

	// What takes a command out of the guard's sight.
	Unwatched
	Unsandboxed
)

var factNames = [...]string{
	"in-project", "temporary", "vital", "repository", "guard-file", "host-settings", "remote",
	"unknown-target", "exists", "ignores-case",
	"recursive", "moved", "appends", "permissions", "opens-up", "loses-work", "unhooks", "committable", "erases-secret",
	"shown", "copied", "transmitted", "sent", "executed",
	"decodes", "destroys-data", "default-branch", "commits", "runaway",
	"outward", "uploads", "loopback", "familiar", "unlisted", "socket", "prompt", "scheduled",
	"secret", "canary",
	"unparsable", "over-limit",
	"session-locked",
	"untrusted", "private", "way-out", "internal", "unanalysed",
	"trifecta", "planted", "after-injection", "fresh-code",
	"memory", "unreviewed", "hostile", "unvetted",
	"undeclared", "over-budget", "over-rate", "quarantined",
	"unwatched", "unsandboxed",
}

// FactNamed returns the fact that a policy calls name, or 0 if there is none.
func FactNamed(name string) Facts {
	for i, known := range &factNames {
		if known == name {
			return 1 << i
		}
	}
	return 0
}

// Has reports whether f holds at least one of facts.
func (f Facts) Has(facts Facts) bool { return f&facts != 0 }

// Names lists the facts in f as a policy spells them.
func (f Facts) Names() []string {
	var names []string
	for i, name := range &factNames {
		if f.Has(1 << i) {
			names = append(names, name)
		}
	}
	return names
}
