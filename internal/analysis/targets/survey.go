package targets

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/text/words"
)

// application is the place of what most frameworks read.
const application = "application"

// A Sighting is a target that can be seen from a folder.
type Sighting struct {
	// Tool is the program that would land there, or "application" for what a file of variables names.
	Tool string
	// Current means that it is where the tool lands unless it is told otherwise.
	Current bool
	Target  *event.Target
	// Fault says which of the tool's files cannot be read.
	Fault string
}

// Survey lists the targets that the tools' files and the environment name.
func Survey(rec *effects.Recorder, folder string) (seen []Sighting) {
	command := Command{
		Recorder: rec, Site: effects.Site{Dir: folder}, Run: &event.Effect{Kind: event.Run},
		Assigned: nothingAssigned,
	}
	add := func(name string, current bool, r *resolver) {
		sighting := Sighting{Tool: name, Current: current, Target: r.resolve()}
		sighting.Fault, sighting.Target.Live = r.fault, r.tool.Survey == "live"
		if (len(sighting.namesSetUp()) > 0 || r.fault != "") && !slices.ContainsFunc(seen, sighting.repeats) {
			seen = append(seen, sighting)
		}
	}
	for _, entry := range rec.World.ReadDir(folder) {
		if strings.HasPrefix(entry.Name, ".env") && !words.Of(entry.Name).Has("example", "sample", "template", "dist", "defaults") {
			reader := &tool{Programs: []string{application}, Places: []string{application, "database server"}, Local: true}
			loaded := command
			loaded.Site.EnvFiles = []effects.EnvFile{{Path: folder + "/" + entry.Name, Overrides: true}}
			add(application, entry.Name == ".env", newResolver(loaded, reader))
			for _, url := range newResolver(loaded, reader).serverURLs(loaded.Site.EnvFiles[0]) {
				other := newResolver(command, &tool{Programs: reader.Programs, Places: []string{"other databases", "database server"}, Local: true})
				other.chosen = map[string]value{urlKind: url}
				add(application, false, other)
			}
		}
	}
	for i := range known.Tools {
		if t := &known.Tools[i]; t.Survey != "" {
			current := newResolver(command, t)
			add(t.Programs[0], true, current)
			for _, choice := range current.choices() {
				other := newResolver(command, t)
				other.chosen = choice
				add(t.Programs[0], false, other)
			}
		}
	}
	for _, alias := range rec.SSHAliases() {
		host := newResolver(command, toolNamed("ssh"))
		host.chosen = map[string]value{
			"alias": {text: alias}, event.HostKind: {text: rec.SSHHostName(command.Site, "", alias), origin: "~/.ssh/config"},
		}
		add("ssh", false, host)
	}
	return seen
}

// namesSetUp leaves out those that are only a tool's defaults.
func (s Sighting) namesSetUp() []event.TargetName {
	return slices.DeleteFunc(slices.Clone(s.Target.Names), func(name event.TargetName) bool { return name.Origin == "" })
}

// repeats is false for two files of variables with the same names, since a file's own name may class it.
func (s Sighting) repeats(other Sighting) bool {
	return s.Fault == other.Fault && slices.EqualFunc(s.namesSetUp(), other.namesSetUp(), func(a, b event.TargetName) bool {
		return a.Kind == b.Kind && a.Text == b.Text && (a.Origin == b.Origin || s.Tool != application && s.Tool == other.Tool)
	})
}

// choices returns each context, profile and the like that a command could pick.
func (r *resolver) choices() (choices []map[string]value) {
	for _, placeName := range r.tool.Places {
		for _, l := range placeNamed(placeName).Names {
			for _, v := range r.first(l.All, true) {
				choices = append(choices, map[string]value{l.Kind: v})
			}
		}
	}
	return choices
}

// serverURLs returns the variables of a file that hold the address of a database.
func (r *resolver) serverURLs(file effects.EnvFile) (urls []value) {
	settings, _ := parseDotenv(r.consult(file.Path)) // what is understood is listed
	for _, setting := range settings.Children {
		if strings.Contains(setting.Text, "://") && !strings.HasPrefix(setting.Text, "http") && !strings.HasPrefix(setting.Text, "ws") {
			urls = append(urls, r.inDotenv(file, []string{setting.Key}, 0)...)
		}
	}
	return urls
}
