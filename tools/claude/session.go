package claude

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"agent-guard/internal/host"
	"agent-guard/internal/host/failedoutput"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/printable"
	"agent-guard/tools/claude/internal/settings"
)

// Begin prepares the session's shell for the sandbox, and to redact what a command prints if it fails.
func (Host) Begin(start host.Start) []string {
	warnings := beginSandbox(start)
	redact := printable.ShellWord(start.Binary) + " " + failedoutput.Verb + " " + printable.ShellWord(start.Project)
	if err := beforeEachCommand(start.Env, failedoutput.Script(redact)); err != nil {
		warnings = append(warnings, "agent-guard: the output of failed commands will not be redacted: "+printable.Line(err.Error()))
	}
	if start.Fresh && missesSkillCommands(start.Env, Client().Files(start.Env, start.Project)) {
		warnings = append(warnings, "agent-guard: the commands in a skill's text are not guarded yet. Run: agent-guard install")
	}
	return warnings
}

// beforeEachCommand has the session's shell run a script before each command. It works only while a session starts.
func beforeEachCommand(env hookfile.Env, script string) error {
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

// missesSkillCommands reports whether the running client could announce the commands in a skill, and settings start
// the guard, but none for those. That is so after an update of the client or of the guard.
func missesSkillCommands(env hookfile.Env, files []string) bool {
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
