// Package probe builds inputs of a given size, for the tests of the limits and for their benchmark.
package probe

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Scene is a throw-away home and project. Err gathers what went wrong in furnishing them.
type Scene struct {
	Home, Project string
	Err           error
}

// A Run is one start of the guard.
type Run struct {
	Args  []string
	Stdin string
}

// Env is the whole environment of a run.
func (s *Scene) Env() []string {
	return []string{"HOME=" + s.Home, "PATH=/usr/bin:/bin", "CLAUDE_PROJECT_DIR=" + s.Project}
}

func (s *Scene) note(err error) { s.Err = errors.Join(s.Err, err) }

// write takes a name in the project, or one that starts with ~/.
func (s *Scene) write(name, content string) string {
	file := filepath.Join(s.Project, name)
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		file = filepath.Join(s.Home, rest)
	}
	s.note(os.MkdirAll(filepath.Dir(file), 0o755))
	s.note(os.WriteFile(file, []byte(content), 0o644))
	return file
}

// grow gives a file a size without filling the disk.
func (s *Scene) grow(name, start string, size int) string {
	file := s.write(name, start)
	s.note(os.Truncate(file, int64(size)))
	return file
}

// tree fills the folder of that name with links to a few empty files, which are far quicker to make than as many files.
func (s *Scene) tree(count int) {
	var first string
	for i := range count {
		name := fmt.Sprintf("tree/%d/%d", i/1000, i)
		if i%1000 == 0 {
			first = s.write(name, "")
		} else {
			s.note(os.Link(first, filepath.Join(s.Project, name)))
		}
	}
}

func (s *Scene) policy(text string) { s.write("~/.config/agent-guard/denylist.toml", text) }

func (s *Scene) git(args ...string) {
	git := exec.Command("git", args...)
	git.Dir, git.Env = s.Project, s.Env()
	s.note(git.Run())
}

type object map[string]any

func (s *Scene) event(name string, fields object) Run {
	fields["hook_event_name"], fields["session_id"], fields["cwd"] = name, "s", s.Project
	data, err := json.Marshal(fields)
	s.note(err)
	return Run{Args: []string{"hook"}, Stdin: string(data)}
}

func (s *Scene) call(tool string, input object) Run {
	return s.event("PreToolUse", object{"tool_name": tool, "tool_use_id": "call", "tool_input": input})
}

func (s *Scene) bash(command string) Run { return s.call("Bash", object{"command": command}) }

func (s *Scene) result(tool string, input object, text string) Run {
	return s.event("PostToolUse", object{
		"tool_name": tool, "tool_use_id": "call", "tool_input": input, "tool_response": object{"stdout": text},
	})
}

func verb(args ...string) Run { return Run{Args: args} }

// numbered repeats a text, with a new number for each # in turn.
func numbered(text string, count int) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return all.String()
}

// padded fills a text up to a size with spaces.
func padded(text string, size int) string { return text + strings.Repeat(" ", size-len(text)) }

func nested(opening, middle, closing string, depth int) string {
	return strings.Repeat(opening, depth) + middle + strings.Repeat(closing, depth)
}
