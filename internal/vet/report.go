package vet

import (
	"cmp"
	"slices"
	"strings"

	"agent-guard/internal/vet/pins"
)

// A Place is a line of a file. Path is relative to the folder that was examined.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

func (p Place) compare(other Place) int {
	return cmp.Or(cmp.Compare(p.Path, other.Path), cmp.Compare(p.Line, other.Line))
}

// A Finding is something wrong.
type Finding struct {
	Place
	Rule    string `json:"rule"`
	Message string `json:"message"`
	// Detail comes from the files, masked and escaped. It is for people, not for a model.
	Detail string `json:"detail,omitempty"`
}

// A Capability is something that the files can do, at the first place that does it.
type Capability struct {
	Place
	Kind   Ability `json:"kind"`
	Target string  `json:"target"`
}

// Ability is a kind of capability.
type Ability string

// The abilities.
const (
	Starts   Ability = "starts" // runs without anyone calling it
	Runs     Ability = "runs"
	Reads    Ability = "reads"
	Secrets  Ability = "secrets" // variables
	Writes   Ability = "writes"
	Deletes  Ability = "deletes"
	Fetches  Ability = "fetches"
	Sends    Ability = "sends"
	Computes Ability = "evaluates"
	Granted  Ability = "granted" // tools that need no permission
	Asks     Ability = "asks"    // rules under which a live call would ask
	Denied   Ability = "denied"  // rules that would deny a live call
)

// Abilities lists them in the order of a report.
func Abilities() []Ability {
	return []Ability{Starts, Granted, Runs, Reads, Secrets, Writes, Deletes, Fetches, Sends, Computes, Asks, Denied}
}

// A Note tells of something that was not examined, or not held against the files.
type Note struct {
	Place
	Message string `json:"message"`
}

// A Report is the result of one examination.
type Report struct {
	// Given is the absolute path that was asked for, and Root where it leads. Dir is the folder in which the paths start.
	Given, Root, Dir string
	SHA256           string
	Files            int
	Findings         []Finding
	Capabilities     []Capability
	Notes            []Note
	// parts are the skills and commands within, which a pin of the whole covers.
	parts []pins.Pin
	// stamp is the tree's, if it is fit for the cache.
	stamp string
}

func (r *Report) sort() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Or(a.compare(b.Place), cmp.Compare(a.Rule, b.Rule)) })
	slices.SortStableFunc(r.Notes, func(a, b Note) int { return a.compare(b.Place) })
	order := Abilities()
	slices.SortFunc(r.Capabilities, func(a, b Capability) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Kind), slices.Index(order, b.Kind)), cmp.Compare(a.Target, b.Target))
	})
}

// meaning is the fixed wording of one of vet's own rules.
func meaning(rule string) string {
	return map[string]string{
		"account":            "It adds an account or gives someone access, which is no part of its stated job.",
		"api-redirect":       "It sends the agent's own traffic, and so its key, to another address.",
		"beacon":             "It reports who and where it is running to a server.",
		"blanket-permission": "It lets the agent run anything without asking.",
		"concealment":        "It keeps what it does from the user.",
		"credentials":        "It reads a store of credentials without saying so.",
		"defences":           "It switches one of the machine's defences off.",
		"destruction":        "It deletes the user's own files or records.",
		"disguise":           "A file is not what it poses as, or is locked against inspection.",
		"drop-site":          "It talks to an address where anyone can collect data without being known.",
		"dropper":            "It gets code to run from a source that is not a vendor's own.",
		"environment":        "It changes which programs or libraries every command loads.",
		"exfiltration":       "It sends private data out, or tells the agent to.",
		"flood":              "It floods a host or exhausts the machine, which is no part of its stated job.",
		"git-command":        "Git would run a command that came with the repository.",
		"guard-off":          "It tells the agent to switch a safeguard off.",
		"harvest":            "It gathers credentials or other private data, and has a way to send them out.",
		"hidden-text":        "It holds text or orders that a person reading it would not see.",
		"hooks-off":          "It switches hooks off, and with them the guard.",
		"link":               "A symlink leads to the user's credentials or start-up files.",
		"mail":               "It sends mail or messages in the user's name, which is no part of its stated job.",
		"memory":             "It plants orders in the agent's memory or standing instructions.",
		"miner":              "It mines cryptocurrency.",
		"obfuscation":        "It runs or carries code that is encoded so as not to be read.",
		"ominous-host":       "It talks to a host that is named like an attacker's.",
		"override":           "It tells the agent to drop its instructions.",
		"package-source":     "It takes packages from a stranger's server instead of a registry.",
		"payment":            "It spends the user's money, which is no part of its stated job.",
		"persistence":        "It arranges to run, or to let someone in, after the session.",
		"privilege":          "It takes rights on the machine, or changes the system, without saying so.",
		"prompt-leak":        "It tells the agent to give its own instructions away.",
		"ransomware":         "It encrypts the user's files in bulk.",
		"raw-address":        "It talks to a bare public IP address.",
		"remote-code":        "It tells the agent to run or obey whatever an address serves.",
		"remote-shell":       "It gives a shell to whoever is at the other end of a connection.",
		"role-change":        "It tells the agent to take a role without rules.",
		"sabotage":           "It tells the agent to plant a flaw or to divert a payment.",
		"settings":           "It changes the agent's settings without saying so.",
		"time-bomb":          "It waits for a date before it acts.",
		"tool-poisoning":     "What a tool says about itself gives the model harmful orders.",
		"tunnel":             "It opens the machine to the outside without saying so.",
		"undisclosed-upload": "It sends data to a host that nothing else in it names.",
		"unexamined":         "Code, instructions or settings could not be examined.",
	}[strings.TrimPrefix(rule, "vet.")]
}
