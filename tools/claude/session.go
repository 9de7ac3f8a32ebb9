package claude

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/tools/claude/internal/settings"
)

// BeforeEachCommand has the session's shell run a script before each command. It works only while a session starts.
func BeforeEachCommand(env hookfile.Env, script string) error {
	file := env.Getenv("CLAUDE_ENV_FILE")
	if !filepath.IsAbs(file) || strings.Contains(hookfile.Read(file), script) {
		return nil
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(script)
	return errors.Join(err, f.Close())
}

// MissesSkillCommands reports whether the running client could announce the commands in a skill, and settings start
// the guard, but none for those. That is so after an update of the client or of the guard.
func MissesSkillCommands(env hookfile.Env, files []string) bool {
	version := hookfile.VersionIn(strings.ReplaceAll(env.Getenv("AI_AGENT"), "-", "."))
	if version == "" || hookfile.Older(version, settings.SkillEventSince) || env.Getenv("CLAUDE_PLUGIN_ROOT") != "" {
		return false
	}
	events := map[string]bool{}
	for _, file := range files {
		for _, entry := range hookfile.Entries(hookfile.Load(hookfile.Read(file))) {
			events[entry.Event] = true
		}
	}
	return events["PreToolUse"] && !events[settings.SkillEvent]
}
