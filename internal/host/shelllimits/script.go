package shelllimits

import (
	_ "embed"
	"fmt"
	"strings"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/printable"
)

//go:embed limit.sh
var script string

// mark ends the guard's part of a shell's command line.
const mark = ": end of agent-guard limits\n"

// Gate is what bash or zsh must run before each command. Until the box is armed, it starts no process.
func (b Box) Gate() string {
	file := printable.ShellWord(b.script())
	return `if [ -z "${__ag_limited-}" ] && [ -e ` + file + ` ]; then \builtin eval "$(<` + file + `)"; [ -n "${__ag_limited-}" ] || exit 126; fi` +
		"\n" + mark
}

// Check is for a box that is armed already. It stops a shell from which a sandbox hides the box, and which would pass the gate.
func (b Box) Check() string {
	file := printable.ShellWord(b.script())
	return `if [ ! -r ` + file + ` ]; then echo agent-guard did not run this command: the shell cannot read ` + file + ` >&2; exit 126; fi` + "\n"
}

// Arm has every later shell of the session ask the guard's binary for its limits.
func (b Box) Arm(binary string) error {
	text := strings.NewReplacer(
		"@GUARD@", printable.ShellWord(binary)+" "+Verb, "@BOX@", printable.ShellWord(string(b)), "@MARK@", mark,
		"@BINARY@", printable.ShellWord(binary), "@NOTES@", printable.ShellWord(b.notes()),
	).Replace(script)
	if old, _ := disk.ReadFile(b.script(), maxSize); string(old) == text { // one that cannot be read is written anew
		return nil
	}
	return disk.Replace(b.script(), []byte(text), 0o600)
}

// Armed reports whether that has been done.
func (b Box) Armed() bool { return b != "" && !disk.IsGone(b.script()) }

// Plan is what the script expects of the verb that calls [Box.Take].
func (l Limits) Plan() string {
	if !l.Any() {
		return ""
	}
	return fmt.Sprintf("__ag_memory=%d __ag_cpu=%d; __ag_limit() { %s; }\n", l.MemoryMB, l.CPUSeconds, l.commands())
}

// commandsIn returns the digest of each text that a shell's command line gives to eval. The call's command is one of them.
func commandsIn(line string) []string {
	const opening, quote = " eval '", `"'"'`
	var digests []string
	for {
		_, rest, found := strings.Cut(line, opening)
		if !found {
			return digests
		}
		var command strings.Builder
		for goesOn := true; goesOn; {
			var part string
			part, rest, _ = strings.Cut(rest, "'")
			command.WriteString(part)
			if rest, goesOn = strings.CutPrefix(rest, quote); goesOn {
				command.WriteByte('\'')
			}
		}
		digests, line = append(digests, Digest(command.String())), rest
	}
}
