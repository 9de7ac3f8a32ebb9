// Package settings describes Claude Code's settings files: where they are, what the guard's entries look like,
// and which values and edits switch the guard off.
package settings

import (
	"path/filepath"
	"strings"

	"agent-guard/internal/host/hookfile"
)

const (
	hostName    = "claude"
	fileName    = "settings.json"
	localName   = "settings.local.json"
	managedName = "managed-settings.json"
	dropInName  = "managed-settings.d"
)

// Client describes Claude Code.
func Client() hookfile.Client {
	return hookfile.Client{
		Name: hostName, Title: "Claude Code",
		Folder: ".claude", Variable: "CLAUDE_CONFIG_DIR", UserFile: fileName, ProjectFile: ".claude/" + fileName,
		ManagedFile: "/etc/claude-code/" + managedName, ManagedMacFile: "/Library/Application Support/ClaudeCode/" + managedName,
		Seed:      "{\n  \"$schema\": \"https://json.schemastore.org/claude-code-settings.json\"\n}\n",
		TakesMark: true, Hooks: hooks, Obstacles: obstacles, Checkup: checkup, Owns: owns, Unhooks: Unhooks, Digest: digestOf,
		ServersFile: serversFile, ManagedSkills: ".claude/skills", Agents: "agents", HasStatusBar: true,
		BuiltinAgents: "general-purpose Explore Plan claude claude-code-guide statusline-setup fork workflow-subagent",
		Keys:          hookfile.Keys{Harmless: harmlessKeys, Grants: grantingKeys, Limits: limitingKeys},
	}
}

func serversFile(s hookfile.Setup) string {
	c := Client()
	switch {
	case s.Scope == hookfile.Project:
		return filepath.Join(c.ProjectRoot(s), ".mcp.json")
	case s.Getenv(c.Variable) != "":
		return filepath.Join(c.Config(s.Env), ".claude.json")
	}
	return filepath.Join(s.Home, ".claude.json")
}

func owns(path string, env hookfile.Env) bool {
	if !strings.EqualFold(filepath.Ext(path), ".json") {
		return false
	}
	folder, name := filepath.Dir(path), filepath.Base(path)
	switch {
	case hookfile.EqualsAny(name, fileName, localName) && Client().IsConfig(folder, env):
		return true
	case hookfile.EqualsAny(name, remoteName) && Client().IsConfig(folder, env), isPluginsHooks(path, env):
		return true
	case hookfile.EqualsAny(name, ".claude.json") && (hookfile.EqualsAny(folder, env.Home) || Client().IsConfig(folder, env)):
		return true
	case hookfile.EqualsAny(filepath.Base(folder), dropInName):
		return Client().IsManaged(filepath.Dir(folder))
	}
	return hookfile.EqualsAny(name, managedName) && Client().IsManaged(folder)
}
