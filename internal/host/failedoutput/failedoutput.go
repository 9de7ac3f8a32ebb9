// Package failedoutput redacts the output of a command that fails, which Claude Code does not let a hook rewrite.
//
// The client gives a command's shell one file for all its output, and reads that after the shell has ended.
// So the shell has the guard rewrite the file as its last act.
package failedoutput

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

const (
	// Verb is the hidden verb that calls Rewrite.
	Verb = "redact-failed"
	// Mark ends an output that was rewritten, so that the hook which sees it next can log that.
	Mark = "[agent-guard redacted this output]"
	// MaxSize is that of the largest output which is scanned.
	MaxSize = 64 << 20
)

// The script never spells the name of the builtin that it uses, since it looks for that word in a command line that holds it too.
//
//go:embed trap.sh
var script string

// Script is what bash or zsh must run before a command, to start guard if that fails. A command that succeeds starts nothing.
func Script(guard string) string {
	var text strings.Builder
	for line := range strings.Lines(script) {
		if !strings.HasPrefix(line, "#") {
			text.WriteString(strings.Replace(line, "@GUARD@", guard, 1))
		}
	}
	return text.String()
}

// reopen opens for reading a file that is open only for writing.
func reopen(output *os.File) (*os.File, error) {
	if info, err := output.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.Join(err, errors.New("standard output is not a file"))
	}
	name, err := pathOf(output)
	if err != nil {
		return nil, err
	}
	return os.Open(name)
}

// Tail returns the last bytes that were appended to an open file, or nothing if they cannot be read.
func Tail(output *os.File, size int64) string {
	reader, err := reopen(output)
	if err != nil {
		return ""
	}
	defer func() { _ = reader.Close() }()
	_, _ = reader.Seek(-size, io.SeekEnd) // a shorter file is read from its start
	data, _ := io.ReadAll(io.LimitReader(reader, size))
	return string(data)
}

// Rewrite replaces what was appended to an open file with what redact makes of it, if that differs.
func Rewrite(output *os.File, redact func(string) string) error {
	reader, err := reopen(output)
	if err != nil {
		return err
	}
	defer func() { _ = reader.Close() }()
	data, err := io.ReadAll(io.LimitReader(reader, MaxSize+1))
	if err != nil {
		return err
	}
	text := fmt.Sprintf("agent-guard withheld this output: it has more than %d bytes, and cannot be checked for secrets.", MaxSize)
	if len(data) <= MaxSize {
		if text = redact(string(data)); text == string(data) {
			return nil
		}
		later, _ := io.ReadAll(io.LimitReader(reader, MaxSize)) // a background job may have gone on meanwhile
		text += redact(string(later))
	}
	if err := output.Truncate(0); err != nil {
		return err
	}
	if _, err := output.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err = output.WriteString(strings.TrimSuffix(text, "\n") + "\n" + Mark + "\n")
	return err
}
