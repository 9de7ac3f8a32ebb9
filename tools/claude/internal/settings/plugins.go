package settings

import (
	"path/filepath"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
)

// An installation is a plugin on the disk, under its key NAME@MARKETPLACE.
type installation struct{ key, root string }

// installations are those that serve this project, enabled or not.
func installations(s hookfile.Setup) []installation {
	var found []installation
	for _, plugin := range hookfile.Members(pluginRecord(s, "installed_plugins.json").Get("plugins")) {
		// An earlier format has one installation, and the present one a list.
		for _, one := range itself(plugin) {
			root, project := one.Get("installPath").Text, one.Get("projectPath").Text
			if filepath.IsAbs(root) && (project == "" || hookfile.Within(s.Dir, project)) {
				found = append(found, installation{plugin.Key, root})
			}
		}
	}
	return found
}

func pluginRecord(s hookfile.Setup, name string) jsontree.Value {
	return load(filepath.Join(Client().Config(s.Env), "plugins", name)).root
}

func (p installation) hooksFile() string { return filepath.Join(p.root, "hooks", "hooks.json") }

// hooks are in the usual file, and wherever the plugin's manifest or its entry in the marketplace declares more.
func (p installation) hooks(s hookfile.Setup) []document {
	name, market, _ := strings.Cut(p.key, "@")
	manifests := []document{load(filepath.Join(p.root, ".claude-plugin", "plugin.json"))}
	if folder := pluginRecord(s, "known_marketplaces.json").Get(market).Get("installLocation").Text; filepath.IsAbs(folder) {
		catalogue := load(filepath.Join(folder, ".claude-plugin", "marketplace.json"))
		for _, entry := range hookfile.Items(catalogue.root.Get("plugins")) {
			if entry.Get("name").Text == name {
				manifests = append(manifests, document{catalogue.path, entry})
			}
		}
	}
	found := []document{load(p.hooksFile())}
	for _, manifest := range manifests {
		for _, declared := range itself(manifest.root.Get("hooks")) {
			if declared.Kind == jsontree.String {
				found = append(found, load(filepath.Join(p.root, declared.Text)))
				continue
			}
			// The events stand there directly, or under a "hooks" of their own.
			declared.Key = "hooks"
			wrapped := jsontree.Value{Kind: jsontree.Object, Children: []jsontree.Value{declared}}
			found = append(found, document{manifest.path, declared}, document{manifest.path, wrapped})
		}
	}
	return found
}

// itself returns the items of a list, or else the one value.
func itself(value jsontree.Value) []jsontree.Value {
	if value.Kind == jsontree.Array {
		return value.Children
	}
	return []jsontree.Value{value}
}

func load(path string) document { return document{path, hookfile.Load(hookfile.Read(path))} }

// isPluginsHooks reports whether a path is one of the usual two in which an installed plugin declares hooks.
func isPluginsHooks(path string, env hookfile.Env) bool {
	path = strings.ToLower(path)
	return (strings.HasSuffix(path, "/hooks/hooks.json") || strings.HasSuffix(path, "/.claude-plugin/plugin.json")) &&
		strings.HasPrefix(path, strings.ToLower(Client().Config(env))+"/plugins/")
}
