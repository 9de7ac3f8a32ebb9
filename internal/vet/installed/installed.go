// Package installed finds the skills and slash commands that a host would load.
package installed

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/frontmatter"
)

// Places says where to look.
type Places struct {
	Host host.Host
	hookfile.Env
	Project string
}

// A Skill is a skill's folder or a command's file.
type Skill struct {
	Path string
	// name is that of the folder or file, after those of the folders around it and a colon.
	name   string
	plugin []string // the names of its plugin, if it has one
}

const (
	maxDepth = 4
	// maxFolders bounds the search of a project for the skills of its parts.
	maxFolders = 3000
)

// All lists what is loaded when a session starts.
func (p Places) All() []Skill { return loaded(p.Host.Skills(p.Env, p.Project)) }

func loaded(places host.SkillPlaces) []Skill {
	var all []Skill
	for _, folder := range places.Folders {
		all = append(all, within(folder, places.Commands)...)
	}
	for _, plugin := range places.Plugins {
		all = append(all, ofPlugin(plugin)...)
	}
	return all
}

func ofPlugin(plugin host.Plugin) []Skill {
	found := within(plugin.Root, true)
	for i, place := range slices.Concat(plugin.Skills, plugin.Commands) {
		if info, err := os.Stat(place); err == nil && info.IsDir() {
			found = append(found, search(place, filepath.Base(place)+":", i >= len(plugin.Skills), 1)...)
		} else if err == nil {
			found = append(found, Skill{Path: place, name: strings.TrimSuffix(filepath.Base(place), ".md")})
		}
	}
	if _, err := os.Lstat(filepath.Join(plugin.Root, "SKILL.md")); err == nil {
		found = append(found, Skill{Path: plugin.Root, name: plugin.Names[0]})
	}
	for i := range found {
		found[i].plugin = plugin.Names
	}
	return found
}

// Named returns all that an invoked name may mean, since which of them wins is the host's business.
func (p Places) Named(name string) []Skill {
	name = strings.TrimPrefix(strings.TrimSpace(name), "/")
	places := p.Host.Skills(p.Env, p.Project)
	all := append(loaded(places), p.nested(places.Nested)...)
	var exact, loose []Skill
	scope, _, _ := strings.Cut(name, ":")
	for _, s := range all {
		inScope := slices.Contains(s.plugin, scope) && scope != name
		if !strings.EqualFold(lastPart(s.name), lastPart(name)) && !strings.EqualFold(lastPart(s.declaredName()), lastPart(name)) {
			continue
		}
		if inScope || s.plugin == nil && (strings.EqualFold(s.name, name) || scope == name) {
			exact = append(exact, s)
		} else {
			loose = append(loose, s)
		}
	}
	if exact == nil {
		return loose
	}
	return exact
}

func lastPart(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

func (s Skill) declaredName() string {
	file, err := disk.Open(filepath.Join(s.Path, "SKILL.md"))
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := file.ReadRange(0, min(file.Size(), 64<<10)) // what cannot be read is still known by its folder
	return frontmatter.Parse(string(start)).Get("name").Text
}

func within(folder string, commands bool) []Skill {
	found := search(filepath.Join(folder, "skills"), "", false, 0)
	if commands {
		found = append(found, search(filepath.Join(folder, "commands"), "", true, 0)...)
	}
	return found
}

// search follows symlinks to folders, as the host does.
func search(folder, prefix string, commands bool, depth int) []Skill {
	entries, _ := os.ReadDir(folder) // what cannot be listed, the host cannot load either
	if depth > 0 && slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(e.Name(), "SKILL.md") }) {
		return skillAt(folder, strings.TrimSuffix(prefix, ":"), entries)
	}
	var found []Skill
	for _, entry := range entries {
		file := filepath.Join(folder, entry.Name())
		if name, ok := strings.CutSuffix(entry.Name(), ".md"); ok && commands && !entry.IsDir() {
			found = append(found, Skill{Path: file, name: prefix + name})
		} else if !entry.Type().IsRegular() && depth < maxDepth && entry.Name() != ".git" && entry.Name() != "node_modules" {
			found = append(found, search(file, prefix+entry.Name()+":", commands, depth+1)...)
		}
	}
	return found
}

// skillAt also returns the real place of a SKILL.md that is a link, as managers of dot files make them.
func skillAt(folder, name string, entries []os.DirEntry) []Skill {
	found := []Skill{{Path: folder, name: name}}
	for _, entry := range entries {
		if !strings.EqualFold(entry.Name(), "SKILL.md") || entry.Type()&os.ModeSymlink == 0 {
			continue
		}
		target, err := filepath.EvalSymlinks(filepath.Join(folder, entry.Name()))
		if err == nil && filepath.Base(target) == entry.Name() {
			found = append(found, Skill{Path: filepath.Dir(target), name: name})
		} else if err == nil {
			found = append(found, Skill{Path: target, name: name})
		}
	}
	return found
}

// nested lists the skills of a project's parts, which the host loads once it works there.
func (p Places) nested(folderName string) []Skill {
	if folderName == "" || p.Project == "" || p.Project == p.Home {
		return nil
	}
	var found []Skill
	queue := []string{p.Project}
	for i := 0; i < len(queue) && i < maxFolders; i++ {
		entries, _ := os.ReadDir(queue[i])
		for _, entry := range entries {
			if name := entry.Name(); name == folderName && i > 0 {
				found = append(found, within(filepath.Join(queue[i], name), true)...)
			} else if entry.IsDir() && name[0] != '.' && name != "node_modules" {
				queue = append(queue, filepath.Join(queue[i], name))
			}
		}
	}
	return found
}
