package claude

import (
	"path/filepath"
	"strings"

	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/jsontree"
)

const (
	managedFolder = "/etc/claude-code/.claude"
	// manifests is the folder that makes another a plugin or a marketplace.
	manifests         = ".claude-plugin"
	installedPlugins  = "plugins/installed_plugins.json"
	knownMarketplaces = "plugins/known_marketplaces.json"
)

// Skills has the user's, the company's, those of the project and the folders above it, and those of plugins.
func (Host) Skills(env hookfile.Env, project string) host.SkillPlaces {
	client := Client()
	folders := []string{client.Config(env), managedFolder}
	for dir := project; filepath.IsAbs(dir) && dir != env.Home && dir != "/"; dir = filepath.Dir(dir) {
		folders = append(folders, filepath.Join(dir, client.Folder))
	}
	return host.SkillPlaces{Folders: folders, Commands: true, Nested: client.Folder, Plugins: plugins(client.Config(env), project)}
}

// PluginFiles are the plugin's own, since the client may run one from where it was unpacked, and the client's lists.
func (Host) PluginFiles(env hookfile.Env, binary string, exists func(string) bool) []string {
	root := filepath.Dir(filepath.Dir(binary))
	if env.Getenv("CLAUDE_PLUGIN_ROOT") == "" || !exists(filepath.Join(root, manifests)) {
		return nil
	}
	config := Client().Config(env)
	return []string{
		filepath.Join(root, manifests), filepath.Join(root, "hooks"), filepath.Join(root, "skills"),
		filepath.Join(filepath.Dir(root), manifests),
		filepath.Join(config, installedPlugins), filepath.Join(config, knownMarketplaces),
	}
}

// readJSON returns what could be read. The host makes no more of a broken file.
func readJSON(parts ...string) jsontree.Value {
	data, _ := disk.ReadFile(filepath.Join(parts...), 8<<20)
	value, _ := jsontree.Parse(data)
	return value
}

func plugins(config, project string) []host.Plugin {
	var all []host.Plugin
	marketplaces := readJSON(config, knownMarketplaces)
	for _, plugin := range readJSON(config, installedPlugins).Get("plugins").Children {
		name, from, _ := strings.Cut(plugin.Key, "@")
		marketplace := marketplaces.Get(from)
		location := marketplace.Get("installLocation").Text
		entry := marketplaceEntry(location, name)
		// An earlier format has one installation, and the present one a list.
		for _, one := range append([]jsontree.Value{plugin}, plugin.Children...) {
			root := one.Get("installPath").Text
			if root != "" && strings.HasPrefix(project+"/", one.Get("projectPath").Text+"/") {
				all = append(all, pluginAt(root, name, entry))
			}
		}
		// A marketplace that is a local folder is loaded from there, and not from its copy.
		if source := entry.Get("source").Text; source != "" && marketplace.Get("source").Get("source").Text == "directory" {
			all = append(all, pluginAt(filepath.Join(location, source), name, entry))
		}
	}
	return all
}

func marketplaceEntry(marketplace, name string) jsontree.Value {
	if marketplace != "" {
		for _, entry := range readJSON(marketplace, manifests, "marketplace.json").Get("plugins").Children {
			if entry.Get("name").Text == name {
				return entry
			}
		}
	}
	return jsontree.Value{}
}

func pluginAt(root, name string, listed jsontree.Value) host.Plugin {
	manifest := readJSON(root, manifests, "plugin.json")
	declared := func(key string) (places []string) {
		for _, source := range []jsontree.Value{manifest, listed} {
			source.Get(key).EachString(func(v jsontree.Value) { places = append(places, filepath.Join(root, v.Text)) })
		}
		return places
	}
	return host.Plugin{
		Root: root, Names: []string{name, manifest.Get("name").Text},
		Skills: declared("skills"), Commands: declared("commands"), Agents: declared("agents"),
	}
}
