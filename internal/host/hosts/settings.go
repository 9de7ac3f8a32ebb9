package hosts

import (
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/tools/claude"
)

// Settings recognises the settings files of every host, and the edits of them that switch the guard off.
// An agent in one host must not be able to unhook another, which it could then start.
type Settings struct {
	claude.Settings
	env hookfile.Env
}

// NewSettings returns the Settings of the user whose home folder and environment are given.
func NewSettings(home string, getenv func(string) string) Settings {
	return Settings{Settings: claude.NewSettings(home, getenv), env: hookfile.Env{Home: filepath.Clean(home), Getenv: getenv}}
}

// Around returns Settings that also know the sandbox, by reading the files that a session in a project loads.
func (s Settings) Around(project string, read func(path string) string) Settings {
	s.Settings = s.Settings.Around(project, read)
	return s
}

// Owns reports whether an absolute path is a hook file, settings file or trust record.
// It ignores case, and does not touch the disk.
func (s Settings) Owns(path string) bool {
	if path = filepath.Clean(path); !hookfile.EqualsAny(filepath.Ext(path), ".json", ".toml", ".env") {
		return false
	}
	return slices.ContainsFunc(Clients(), func(c hookfile.Client) bool { return c.Owns(path, s.env) })
}

// Unhooks reports whether changing such a file's content switches the guard off or weakens it.
// An empty before is a new file, and an empty after a deleted one.
func (s Settings) Unhooks(before, after string) bool {
	return s.Breaches(before, after) || slices.ContainsFunc(Clients(), func(c hookfile.Client) bool { return c.Unhooks(before, after) })
}

// NamesOffSwitch reports whether the text of a command, whose result cannot be worked out, sets out to switch hooks off.
func (s Settings) NamesOffSwitch(text string) bool {
	compact := strings.NewReplacer(" ", "", `\`, "", `"`, "", "'", "", "[", "", "]", "", "{", "", ":", "=").Replace(strings.ToLower(text))
	return s.Settings.NamesOffSwitch(text) || slices.ContainsFunc([]string{
		"hooks=false", "allow_managed_hooks_only=true", "/trusted_hash/d", // Codex
		"hooksconfig.enabled=false", "hooksconfigenabled=false", "hooksconfig=enabled=false", "hooksconfig.disabled", "del(.hooks.beforetool)", "do_not_trust", // Gemini
		"disabledhooks", // Copilot
	}, func(phrase string) bool {
		return strings.Contains(strings.ReplaceAll(compact, "allhooks=false", ""), phrase)
	})
}
