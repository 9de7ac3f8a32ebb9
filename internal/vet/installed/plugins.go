package installed

import (
	"os"
	"path/filepath"
	"strings"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/jsontree"
)

// readJSON returns what could be read. The host makes no more of a broken file.
func readJSON(parts ...string) jsontree.Value {
	data, _ := disk.ReadFile(filepath.Join(parts...), 8<<20)
	value, _ := jsontree.Parse(data)
	return value
}

func (p Places) ofPlugins() []Skill {
	var all []Skill
	marketplaces := readJSON(p.config(), "plugins", "known_marketplaces.json")
	for _, plugin := range readJSON(p.config(), "plugins", "installed_plugins.json").Get("plugins").Children {
		name, from, _ := strings.Cut(plugin.Key, "@")
		marketplace := marketplaces.Get(from)
		entry := listing(marketplace.Get("installLocation").Text, name)
		// An earlier format has one installation, and the present one a list.
		for _, one := range append([]jsontree.Value{plugin}, plugin.Children...) {
			if root, project := one.Get("installPath").Text, one.Get("projectPath").Text; root != "" && strings.HasPrefix(p.Project+"/", project+"/") {
				all = append(all, ofPlugin(root, name, entry)...)
			}
		}
		// A marketplace that is a local folder is loaded from there, and not from its copy.
		if source := entry.Get("source").Text; source != "" && marketplace.Get("source").Get("source").Text == "directory" {
			all = append(all, ofPlugin(filepath.Join(marketplace.Get("installLocation").Text, source), name, entry)...)
		}
	}
	return all
}

func listing(marketplace, name string) jsontree.Value {
	if marketplace != "" {
		for _, entry := range readJSON(marketplace, ".claude-plugin", "marketplace.json").Get("plugins").Children {
			if entry.Get("name").Text == name {
				return entry
			}
		}
	}
	return jsontree.Value{}
}

func ofPlugin(root, name string, listed jsontree.Value) []Skill {
	manifest := readJSON(root, ".claude-plugin", "plugin.json")
	found := within(root)
	add := func(place string, commands bool) {
		if info, err := os.Stat(place); err == nil && info.IsDir() {
			found = append(found, search(place, filepath.Base(place)+":", commands, 1)...)
		} else if err == nil {
			found = append(found, Skill{Path: place, name: strings.TrimSuffix(filepath.Base(place), ".md")})
		}
	}
	for _, declared := range []jsontree.Value{manifest, listed} {
		for _, key := range []string{"skills", "commands"} {
			declared.Get(key).EachString(func(v jsontree.Value) { add(filepath.Join(root, v.Text), key == "commands") })
		}
	}
	if _, err := os.Lstat(filepath.Join(root, "SKILL.md")); err == nil {
		found = append(found, Skill{Path: root, name: name})
	}
	for i := range found {
		found[i].plugin = []string{name, manifest.Get("name").Text}
	}
	return found
}
