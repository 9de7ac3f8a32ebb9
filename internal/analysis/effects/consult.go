package effects

import (
	"errors"
	"io/fs"
	"strings"

	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/textfile"
)

// An EnvFile is a file of variables, such as .env, that is loaded without the shell's help.
type EnvFile struct {
	// Path is a hole for variables that come from nobody knows where.
	Path string
	// Text, if it is set, stands in for the file's content.
	Text string
	// Overrides means that it counts for more than what the command inherits. Partly means that some of its lines may be left out.
	Overrides, Partly bool
}

// A Switch is a lasting choice that a command has made, and Origin names that command. Unsure means that it may have failed.
type Switch struct {
	Text, Origin string
	Unsure       bool
}

// Sourced names a variable, and the file that has set it.
type Sourced struct{ Name, File string }

// NoteUse is told when the shell uses the value of such a variable.
func (r *Recorder) NoteUse(value string, variable Sourced) { r.sourced[value] = variable }

// SourceOf returns the sourced variable that has last yielded a text, if one has.
func (r *Recorder) SourceOf(text string) Sourced { return r.sourced[text] }

// Consult returns what a tool would find by now in one of its own files, without recording a read.
// What cannot be known, such as the content of a named pipe, is a hole. A file that is not there is empty.
func (r *Recorder) Consult(site Site, name string) (string, error) {
	file := r.Resolve(site, name)
	if d := r.drafts[file]; d != nil {
		var text strings.Builder
		for _, part := range d.parts {
			text.WriteString(r.Content(part).Text)
		}
		return withPlainLineEnds(text.String()), nil
	}
	switch kind := r.kindOnDisk(file); {
	case strings.Contains(file, flow.Hole), kind == world.Special && file != "/dev/null":
		return flow.Hole, nil
	case kind != world.File:
		return "", nil
	}
	known, ok := r.consulted[file]
	if !ok {
		known.text, known.err = r.readSettings(file)
		r.consulted[file] = known
	}
	r.Step(len(known.text) >> 14)
	return known.text, known.err
}

type consulted struct {
	text string
	err  error
}

func (r *Recorder) readSettings(file string) (string, error) {
	text, err := r.World.ReadFile(file, MaxScriptSize)
	if errors.Is(err, disk.ErrTooLarge) {
		return "", errors.New("it is larger than 4 MiB")
	} else if onPath := (*fs.PathError)(nil); errors.As(err, &onPath) {
		return "", onPath.Err
	}
	return withPlainLineEnds(textfile.String(text)), err
}

func withPlainLineEnds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

type tree struct {
	jsontree.Value
	err error
}

// Parsed parses a text once in a call, however many commands consult it.
func (r *Recorder) Parsed(format, text string, parse func(string) (jsontree.Value, error)) (jsontree.Value, error) {
	known, ok := r.trees[[2]string{format, text}]
	if !ok {
		known.Value, known.err = parse(text)
		r.trees[[2]string{format, text}] = known
	}
	return known.Value, known.err
}
