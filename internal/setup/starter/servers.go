package starter

import (
	"slices"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/outline"
	"agent-guard/rules/manifest"
)

// A serverFile is a project's file in which a host finds MCP servers, with the key that holds them.
type serverFile struct{ path, key string }

func serverFiles() []serverFile {
	return []serverFile{
		{".mcp.json", "mcpServers"},
		{".codex/config.toml", "mcp_servers"},
		{".gemini/settings.json", "mcpServers"},
		{".github/mcp.json", "mcpServers"},
		{".vscode/mcp.json", "servers"},
		{".cursor/mcp.json", "mcpServers"},
		{"opencode.json", "mcp"},
		{"opencode.jsonc", "mcp"},
		{".opencode/opencode.json", "mcp"},
		{".opencode/opencode.jsonc", "mcp"},
	}
}

// findServers takes only the servers' names. Their commands, addresses and variables may hold secrets.
func (s *survey) findServers() {
	for _, file := range serverFiles() {
		text, format, parse := s.read(file.path), "JSON", outline.JSON
		if strings.TrimSpace(text) == "" {
			continue
		}
		if strings.HasSuffix(file.path, ".toml") {
			format, parse = "TOML", outline.TOML
		}
		settings, err := parse(text)
		if err != nil { // whose text could quote a secret
			s.note("%s is not valid %s, so some of its MCP servers may be missing.", file.path, format)
		}
		for _, server := range hookfile.Members(settings.Get(file.key)) {
			name := manifest.Loose(server.Key)
			isSame := func(other Entry) bool { return manifest.Loose(other.Name) == name }
			if name != "" && name != "agentguard" && !slices.ContainsFunc(s.Servers, isSame) {
				s.add(&s.Servers, Entry{Name: server.Key, Origin: "from " + file.path})
			}
		}
	}
}
