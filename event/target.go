package event

import "slices"

// The environments that the guard knows by itself. A policy may name others.
const (
	Production = "production"
	Disposable = "disposable"
)

// A Target is where a command or a tool's call lands: a cluster, an account, a database, a site or a machine.
type Target struct {
	// Names has the widest first. It is empty if nothing says where the call lands.
	Names []TargetName
	// Live means that the call deploys to the target's live site, and not to a preview.
	Live bool
	// Local means that the target is a server or a container on this machine.
	Local bool

	// Collection starts the Key of what the call makes, where only its result tells the id that ends that key.
	Collection string

	// Environments are those to which the policy finds that it belongs.
	Environments []string
	// Basis says, for people, why it is production or disposable.
	Basis string
	// Decisive is the name that makes it production, if one does.
	Decisive *TargetName
	// Hearsay means that it is production only because an untrusted policy says so, which must lift no rule.
	Hearsay bool
}

// A TargetName is one of the names that a target goes by. It never holds a password.
type TargetName struct {
	// Kind is what the tool calls it, such as "context" or "database". A host's is "host".
	Kind, Text string
	// Origin is the option, variable or file that it comes from.
	Origin string
	// Hint holds the names of that variable and file, which may tell as much as the name itself.
	Hint  string
	Level Level
	// Key is the same in each call that means the same thing.
	Key string

	// Unsure means that the call may land elsewhere too. Such a name can make a target production, and never disposable.
	Unsure bool
	// Scratch means that it is a local cluster or a test database.
	Scratch bool
	// Created means that it is new if the call succeeds.
	Created bool
	// Ominous means that it is a plan. One that the session has created is a plan to destroy.
	Ominous bool
}

// A Level says how much of a target a name stands for.
type Level uint8

// The levels, from the widest.
const (
	Place   Level = iota // a cluster, an account, a host or an app
	Section              // a namespace, a database, a workspace or a container there
	Thing                // a bucket or a function, of which a session touches many
	Item                 // like Thing, but its name says nothing of its environment
)

// HostKind is the Kind of a name that is a host's.
const HostKind = "host"

// In reports whether there is a target, and it belongs to an environment.
func (t *Target) In(environment string) bool {
	return t != nil && slices.Contains(t.Environments, environment)
}

// Place leaves out the things of which a session touches many, unless it is one of them that makes the target production.
func (t *Target) Place() (names []TargetName) {
	if t == nil {
		return nil
	}
	for i, name := range t.Names {
		if name.Level < Thing || t.Decisive == &t.Names[i] {
			names = append(names, name)
		}
	}
	return names
}

// Hosts returns those among the names of a target, which may be nil.
func (t *Target) Hosts() (hosts []string) {
	if t == nil {
		return nil
	}
	for _, name := range t.Names {
		if name.Kind == HostKind {
			hosts = append(hosts, name.Text)
		}
	}
	return hosts
}
