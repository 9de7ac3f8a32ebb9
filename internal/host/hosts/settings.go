package hosts

import (
	"path/filepath"
	"slices"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
)

// Settings recognises the settings files of every host, and the edits of them that switch the guard off.
// An agent in one host must not be able to unhook another, which it could then start.
type Settings struct {
	Env hookfile.Env
	// Read, if set, reads the files that a session in Project loads. Without it, no sandbox is taken to be set up.
	Read    func(path string) string
	Project string
}

// NewSettings returns the Settings of the user whose home folder and environment are given.
func NewSettings(home string, getenv func(string) string) Settings {
	return Settings{Env: hookfile.Env{Home: filepath.Clean(home), Getenv: getenv}}
}

// Owns reports whether an absolute path is a hook file, settings file or trust record.
// It ignores case, and does not touch the disk.
func (s Settings) Owns(path string) bool {
	path = filepath.Clean(path)
	return hookfile.EqualsAny(filepath.Ext(path), ".json", ".toml", ".env", ".js") &&
		slices.ContainsFunc(All(), func(h host.Host) bool { return h.Client().Owns(path, s.Env) })
}

// Unhooks reports whether changing such a file's content switches the guard off or weakens it.
// An empty before is a new file, and an empty after a deleted one.
func (s Settings) Unhooks(before, after string) bool {
	return slices.ContainsFunc(All(), func(h host.Host) bool {
		client := h.Client()
		return client.Unhooks(before, after) ||
			h.Sandbox() != nil && client.Digest(before).OpenedBy(client.Digest(after)) && s.Sandboxed(h)
	})
}

// Loosenings spells each way in which a change of such a file may let more happen. It reports false if it cannot tell.
func (s Settings) Loosenings(path, before, after string) (found []event.Stake, known bool) {
	for _, h := range All() {
		if client := h.Client(); client.Owns(filepath.Clean(path), s.Env) {
			return client.Loosenings(before, after)
		}
	}
	return nil, false
}

// NamesOffSwitch reports whether a command, whose result cannot be worked out, sets out to do that.
func (s Settings) NamesOffSwitch(text string) bool {
	command := host.Compact(text)
	return slices.ContainsFunc(All(), func(h host.Host) bool {
		return h.NamesOffSwitch(command) || h.Sandbox() != nil && h.Sandbox().NamesOpening(command) && s.Sandboxed(h)
	})
}

// Sandboxed reports whether the guard has set up a host's sandbox in any file.
func (s Settings) Sandboxed(h host.Host) bool {
	return s.Read != nil && h.Sandbox() != nil && len(h.Sandbox().Files(s.Env, s.Project, s.Read)) > 0
}

// PluginFiles lists what any host needs to start the guard's binary, if that is part of a plugin.
func (s Settings) PluginFiles(binary string, exists func(path string) bool) []string {
	var files []string
	for _, h := range All() {
		files = append(files, h.PluginFiles(s.Env, binary, exists)...)
	}
	return files
}
