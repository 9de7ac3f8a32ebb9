// Package opencode is all that knows OpenCode: the plugin that starts the guard there, and what the two say to each other.
package opencode

import (
	"path"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
)

// Name is the host's name in --host and in the log.
const Name = "opencode"

// Host is the adapter for OpenCode.
type Host struct{ host.Basic }

// Client describes its plugin.
func (Host) Client() hookfile.Client { return Client() }

// Parse reads a payload.
func (Host) Parse(source []byte, getenv func(string) string) (*host.Payload, error) {
	return Parse(source, getenv)
}

// Sent is false, since only the guard's own plugin sends OpenCode's events, and that names the host.
func (Host) Sent(host.Reader) bool { return false }

// NamesOffSwitch is false, since OpenCode has no setting that keeps a plugin in its folders from loading.
func (Host) NamesOffSwitch(host.Compacted) bool { return false }

// Skills says where it finds them.
func (Host) Skills(env hookfile.Env, project string) host.SkillPlaces {
	places := host.SkillsIn(env.Home, project, folder, ".claude")
	places.Folders = append(places.Folders, Client().Config(env))
	return places
}

// Resume opens the session for a person, whichever way it began.
func (Host) Resume(session string) []string { return []string{Name, "--session", session} }

// Records knows where OpenCode keeps sessions and long results.
func (Host) Records(ev event.Event) host.Records { return records{startedBy: ev.StartedBy} }

type records struct {
	host.NoRecords
	startedBy string
}

// StarterOf is only asked about the event's own agent.
func (r records) StarterOf(string) (call, parent string) { return r.startedBy, "" }

// Reveals knows the one database that holds every session.
func (records) Reveals(name string, deep bool, _ string, _ bool) bool {
	isDatabase := path.Base(path.Dir(name)) == Name && strings.Contains(path.Base(name), ".db")
	return isDatabase || deep && strings.HasSuffix(name, "/share/"+Name)
}

// Quotes knows the output of "opencode export".
func (records) Quotes(text, agent string) bool {
	return strings.Contains(text, `"sessionID": "`+agent+`"`)
}

// IsSpill knows where the whole of a result goes that is too long to show.
func (records) IsSpill(name string) bool { return strings.Contains(name, "/"+Name+"/tool-output/") }

// IsPlumbing names the tool that stands for a call which the model misspelt.
func (records) IsPlumbing(tool string) bool { return tool == "invalid" }
