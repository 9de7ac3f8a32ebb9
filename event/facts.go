package event

// A Fact is something that is true of an effect. Rules test facts by name, under the key "when".
type Fact uint8

// The facts. docs/policy.md explains each by its name.
const (
	// Where a path lies.
	InProject Fact = iota
	Temporary
	Vital
	Repository
	GuardFile
	GuardState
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
	StoresMarker
	RunsUnasked
	SteersGit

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
	OverwritesPaths
	NewRemote
	RunsCommand
	Setuid
	EveryProcess
	DryRun
	OnePod
	HostAccess
	Sensitive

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
	Undetermined

	// What is true of the session.
	SessionLocked
	LockedByPerson

	// The three parts of the trifecta.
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

	// What can be had back.
	Rebuildable
	LosesNothing
	Unsaved
	NoCheckpoint
	SavedCopies

	// What is done to a target.
	Changes
	Deletes
	DeletesRemote
	Deploys
	Planned
	Approved
	Sweeping

	// What a call does with credentials.
	Credential
	OnlySettings

	// Whose data and which place it is.
	FromElsewhere
	OwnRemote

	// What a stranger's text may have chosen.
	Pledges
	PlantedObject
	PlantedCode
	LowersDefence

	factCount
)

var factNames = [factCount]string{
	InProject:       "in-project",
	Temporary:       "temporary",
	Vital:           "vital",
	Repository:      "repository",
	GuardFile:       "guard-file",
	GuardState:      "guard-state",
	HostSettings:    "host-settings",
	Remote:          "remote",
	UnknownTarget:   "unknown-target",
	Exists:          "exists",
	IgnoresCase:     "ignores-case",
	Recursive:       "recursive",
	Moved:           "moved",
	Appends:         "appends",
	Permissions:     "permissions",
	OpensUp:         "opens-up",
	LosesWork:       "loses-work",
	Unhooks:         "unhooks",
	Committable:     "committable",
	ErasesSecret:    "erases-secret",
	Shown:           "shown",
	Copied:          "copied",
	Transmitted:     "transmitted",
	Sent:            "sent",
	Executed:        "executed",
	Decodes:         "decodes",
	DestroysData:    "destroys-data",
	DefaultBranch:   "default-branch",
	Commits:         "commits",
	Runaway:         "runaway",
	Outward:         "outward",
	Uploads:         "uploads",
	Loopback:        "loopback",
	Familiar:        "familiar",
	Unlisted:        "unlisted",
	Socket:          "socket",
	InPrompt:        "prompt",
	Scheduled:       "scheduled",
	HasSecret:       "secret",
	HasCanary:       "canary",
	Unparsable:      "unparsable",
	OverLimit:       "over-limit",
	Undetermined:    "undetermined",
	SessionLocked:   "session-locked",
	LockedByPerson:  "locked-by-person",
	Untrusted:       "untrusted",
	Private:         "private",
	WayOut:          "way-out",
	Internal:        "internal",
	Unanalysed:      "unanalysed",
	Trifecta:        "trifecta",
	Planted:         "planted",
	AfterInjection:  "after-injection",
	FreshCode:       "fresh-code",
	Memory:          "memory",
	Unreviewed:      "unreviewed",
	Hostile:         "hostile",
	Unvetted:        "unvetted",
	Undeclared:      "undeclared",
	OverBudget:      "over-budget",
	OverRate:        "over-rate",
	Quarantined:     "quarantined",
	Unwatched:       "unwatched",
	OverwritesPaths: "overwrites-paths",
	NewRemote:       "new-remote",
	RunsCommand:     "runs-command",
	Setuid:          "setuid",
	EveryProcess:    "every-process",
	DryRun:          "dry-run",
	OnePod:          "one-pod",
	Sensitive:       "sensitive",
	HostAccess:      "host-access",
	StoresMarker:    "stores-marker",
	RunsUnasked:     "runs-unasked",
	SteersGit:       "steers-git",
	Unsandboxed:     "unsandboxed",
	Rebuildable:     "rebuildable",
	LosesNothing:    "loses-nothing",
	Unsaved:         "unsaved",
	NoCheckpoint:    "no-checkpoint",
	SavedCopies:     "saved-copies",
	Changes:         "changes",
	Deletes:         "deletes",
	DeletesRemote:   "deletes-remote",
	Deploys:         "deploys",
	Planned:         "planned",
	Approved:        "approved",
	Sweeping:        "sweeping",
	Credential:      "credential",
	OnlySettings:    "only-settings",
	FromElsewhere:   "from-elsewhere",
	OwnRemote:       "own-remote",
	Pledges:         "pledges",
	PlantedObject:   "planted-object",
	PlantedCode:     "planted-code",
	LowersDefence:   "lowers-defence",
}
