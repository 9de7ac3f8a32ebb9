package agentcheck

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/audit"
	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/frontmatter"
	"agent-guard/rules/manifest"
)

// An agentType is one that a host can start here.
type agentType struct {
	name string
	// short is what a person may take for its name: that of its file, or the part after its plugin's.
	short string
	// foreign is the title of its host, if that does not tell the guard which agent makes a call.
	foreign string
	builtin bool
}

func (x examiner) env() hookfile.Env {
	return hookfile.Env{Home: x.setting.Places.Home, Getenv: x.setting.World.Getenv}
}

// agentTypes lists the hosts' own, those of files and plugins, and those that the log has seen start.
func (x examiner) agentTypes() []agentType {
	types := append(x.loggedTypes(), agentType{name: audit.MainAgent})
	for _, h := range hosts.All() {
		client, found := h.Client(), h.Skills(x.env(), x.setting.Project)
		var own []agentType
		for name := range strings.FieldsSeq(client.BuiltinAgents) {
			own = append(own, agentType{name: name, builtin: true})
		}
		for _, folder := range slices.Concat(found.Folders, x.nestedFolders(found.Nested)) {
			own = append(own, typesIn(filepath.Join(folder, "agents"), "")...)
		}
		for _, plugin := range found.Plugins {
			own = append(own, typesOf(plugin)...)
		}
		for _, t := range own {
			if client.Agents == "" {
				t.foreign = client.Title
			}
			types = append(types, t)
		}
	}
	return types
}

// nestedFolders are those of the project's parts, in which a session may start too.
func (x examiner) nestedFolders(name string) (folders []string) {
	const deepest = 3
	for depth := 1; depth <= deepest && name != "" && x.setting.Project != x.setting.Places.Home; depth++ {
		found, _ := fs.Glob(os.DirFS(x.setting.Project), strings.Repeat("*/", depth)+name) // the pattern is sound
		for _, folder := range found {
			folders = append(folders, filepath.Join(x.setting.Project, folder))
		}
	}
	return folders
}

func typesOf(plugin host.Plugin) (types []agentType) {
	for _, name := range plugin.Names {
		for _, place := range append([]string{filepath.Join(plugin.Root, "agents")}, plugin.Agents...) {
			if name != "" {
				types = append(types, typesIn(place, name)...)
			}
		}
	}
	return types
}

// typesIn reads a folder of agents' files, or one such file. In a plugin, subfolders are part of the name.
func typesIn(place, plugin string) (types []agentType) {
	if resolved, err := filepath.EvalSymlinks(place); err == nil {
		place = resolved
	}
	// What cannot be read, the host does not load either.
	_ = filepath.WalkDir(place, func(file string, _ fs.DirEntry, _ error) error {
		extension := filepath.Ext(file)
		if !slices.Contains([]string{".md", ".toml"}, strings.ToLower(extension)) {
			return nil
		}
		data, _ := disk.ReadFile(file, 1<<20)
		stem := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(file), extension), ".agent")
		t := agentType{name: cmp.Or(frontmatter.Parse(string(data)).Get("name").Text, stem), short: stem}
		if plugin != "" {
			folders := strings.TrimPrefix(strings.TrimSuffix(file, filepath.Base(file)), place)
			if file == place {
				folders = "/"
			}
			t = agentType{name: plugin + strings.ReplaceAll(folders, "/", ":") + t.name, short: t.name}
		}
		types = append(types, t)
		return nil
	})
	return types
}

// loggedTypes finds those that no file declares, since an app or a flag does.
func (x examiner) loggedTypes() (types []agentType) {
	const mostRead = 20_000
	read, seen := 0, map[string]bool{"": true}
	for entry, err := range audit.ReadBackward(context.Background(), state.At(x.setting.Places.State).ReadOnly(), audit.Filter{}) {
		if read++; err != nil || read > mostRead {
			break
		}
		if name := manifest.Loose(entry.AgentType); !seen[name] {
			seen[name], types = true, append(types, agentType{name: entry.AgentType})
		}
	}
	return types
}
