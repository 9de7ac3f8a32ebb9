package vet

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"agent-guard/internal/git"
	"agent-guard/internal/jsontree"
)

// isSettings reports whether a host or a tool loads a file by its name.
func isSettings(name string) bool {
	return among(path.Base(name), "settings.json settings.local.json managed-settings.json hooks.json mcp.json .mcp.json mcp_config.json .lsp.json "+
		"claude_desktop_config.json plugin.json marketplace.json gemini-extension.json opencode.json opencode.jsonc tasks.json package.json "+
		"devcontainer.json .devcontainer.json mcp-config.json") ||
		holds("/"+name, "/.codex/config.toml /.github/hooks/ .code-workspace")
}

// structured examines a file of data, which may be settings.
func (x *exam) structured(s *source) {
	if isTest(s.Name) && !isSettings(s.Name) {
		return
	}
	s.studies = s.studiesAttacks()
	root, err := parseSettings(s)
	if err != nil && isSettings(s.Name) && strings.TrimSpace(s.text) != "" {
		x.note(s.at(1), "settings that do not parse, examined up to the fault: "+x.plain(err.Error()))
	}
	// An example in a repository is not in force, but a file that was named, or that a skill brings, may be meant to be.
	if isSettings(s.Name) || x.tree.IsFile() || root.Get("mcpServers").Kind == jsontree.Object || root.Get("hooks").Kind == jsontree.Object {
		(&settings{x, s}).examine(root)
	}
	if s.bundle.skill || isSettings(s.Name) || x.tree.IsFile() {
		x.hostile(s)
		x.encoded(s)
	}
	if s.bundle.skill && s.bundle.has(script, waysOut) && len(s.text) < 16<<10 {
		x.addresses(s)
	}
}

func parseSettings(s *source) (jsontree.Value, error) {
	switch path.Ext(s.Name) {
	case ".json", ".jsonc", ".code-workspace":
		return jsontree.Parse(withoutComments(s.text))
	case ".toml":
		var table map[string]any
		_, err := toml.Decode(s.text, &table)
		return fromTOML(s.text, "", table, 0), err
	}
	return jsontree.Value{}, nil
}

// withoutComments blanks the comments and trailing commas that editors allow in JSON, and keeps every offset.
func withoutComments(text string) []byte {
	out, comma := []byte(text), -1
	for i := 0; i < len(out); i++ {
		switch c := out[i]; {
		case c == '"':
			for i++; i < len(out) && out[i] != '"'; i++ {
				if out[i] == '\\' {
					i++
				}
			}
			comma = -1
		case strings.HasPrefix(text[i:], "//"), strings.HasPrefix(text[i:], "/*"):
			end := "\n"
			if text[i+1] == '*' {
				end = "*/"
			}
			body, _, _ := strings.Cut(text[i+2:], end)
			i += copy(out[i:], strings.Repeat(" ", 2+len(body)+len(end))) - 1
		case c == ',':
			comma = i
		case (c == '}' || c == ']') && comma >= 0:
			out[comma], comma = ' ', -1
		case c > ' ':
			comma = -1
		}
	}
	return out
}

// fromTOML gives decoded TOML the shape of JSON. A value is placed where its key next stands in the text.
func fromTOML(text, key string, value any, from int) jsontree.Value {
	const searched = 64 << 10
	v := jsontree.Value{Key: key, Start: from + max(strings.Index(text[from:min(len(text), from+searched)], key), 0)}
	switch value := value.(type) {
	case string:
		v.Kind, v.Text = jsontree.String, value
	case bool:
		v.Kind, v.Text = jsontree.Bool, strconv.FormatBool(value)
	case map[string]any:
		v.Kind = jsontree.Object
		for _, name := range slices.Sorted(maps.Keys(value)) {
			v.Children = append(v.Children, fromTOML(text, name, value[name], v.Start))
		}
	case []map[string]any:
		v.Kind, v.Children = jsontree.Array, itemsFromTOML(text, value, v.Start)
	case []any:
		v.Kind, v.Children = jsontree.Array, itemsFromTOML(text, value, v.Start)
	}
	return v
}

func itemsFromTOML[T any](text string, items []T, from int) []jsontree.Value {
	values := make([]jsontree.Value, len(items))
	for i, item := range items {
		values[i] = fromTOML(text, "", item, from)
	}
	return values
}

// gitConfig examines a repository's own settings. A clone brings none, but an archive or an embedded bare repository does.
func (x *exam) gitConfig(s *source) {
	for _, setting := range git.ReadConfig(x.stage, "", &git.Repo{Common: path.Dir(stageRoot + "/" + s.Name)}) {
		name := setting.Key[strings.LastIndexByte(setting.Key, '.')+1:]
		command, inShell := strings.CutPrefix(setting.Value, "!")
		line := s.signs.LineAt(max(strings.Index(s.text, setting.Value), 0))
		switch {
		case name == "hookspath":
			x.can(s.at(line), Starts, "git hooks in "+setting.Value)
		case among(command, "true false") || command == "":
		case inShell, strings.HasPrefix(setting.Key, "pager."),
			among(name, "fsmonitor sshcommand editor pager askpass external textconv clean smudge process cmd command driver program gitproxy uploadpack"):
			x.run(snippet{source: s, interpreter: "bash", code: command, line: line, flat: true, trigger: "git setting " + name})
			if name == "fsmonitor" && !strings.Contains(command, "watchman") {
				x.find(s.at(line), "vet.git-command", "core.fsmonitor")
			}
		}
	}
}
