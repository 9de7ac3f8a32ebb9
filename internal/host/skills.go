package host

import "path/filepath"

// SkillPlaces says where a host looks for skills and slash commands.
type SkillPlaces struct {
	// Folders hold a folder "skills". With Commands, they hold a folder "commands" too.
	Folders  []string
	Commands bool
	// Nested is the name of such a folder in a part of the project, which is loaded once the agent works there.
	Nested  string
	Plugins []Plugin
}

// A Plugin is one that is installed. Its Root is like one of the Folders.
type Plugin struct {
	Root string
	// Names are those under which it is listed, and which it gives itself.
	Names []string
	// Skills, Commands and Agents are the further places that it declares.
	Skills, Commands, Agents []string
}

// SkillsIn is for a host that has skills in folders of the same names in home and in the project.
// Every such host also reads .agents.
func SkillsIn(home, project string, names ...string) SkillPlaces {
	var places SkillPlaces
	for _, name := range append(names, ".agents") {
		places.Folders = append(places.Folders, filepath.Join(home, name), filepath.Join(project, name))
	}
	return places
}
