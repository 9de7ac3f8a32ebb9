package guard

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/state"
	"agent-guard/internal/undo"
)

// A workshop is a machine on which the agent's commands really run. Each names only files in the test's own folder.
type workshop struct {
	actor
	calls int
}

func newWorkshop(t *testing.T) *workshop {
	w := &workshop{actor: newActor(t)}
	w.write(".gitignore", ".env\ndist\nuploads\n*.sqlite*\n.worktrees\nnode_modules\n")
	w.write("src/main.py", "print(1)\n")
	w.write("src/util.py", "pass\n")
	w.write("README.md", "# Shop\n")
	w.commitAll()
	// The guard cannot follow a program that it does not know.
	w.write("../bin/helper", "#!/bin/sh\nexec sh -c \"$1\"\n")
	require.NoError(t, os.Chmod(w.path("../bin/helper"), 0o700))
	return w
}

// sh runs a command unseen by the hook, as the person does.
func (w *workshop) sh(command string) (output string, err error) {
	cmd := exec.Command("bash", "-c", command)
	cmd.Dir = w.project
	cmd.Env = []string{
		"HOME=" + w.env["HOME"], "PATH=" + w.path("../bin") + ":/usr/bin:/bin", "GIT_CEILING_DIRECTORIES=" + w.env["HOME"],
		"GIT_AUTHOR_NAME=T", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=T", "GIT_COMMITTER_EMAIL=t@example.com",
	}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (w *workshop) person(command string) {
	w.t.Helper()
	time.Sleep(20 * time.Millisecond) // a person is slower than the clock that dates files
	output, err := w.sh(command)
	require.NoError(w.t, err, output)
}

// call runs one between its hooks, and answers a question with yes.
func (w *workshop) call(s step, run func() error) (before, after reply) {
	w.calls++
	fields := s.fields()
	fields["tool_use_id"] = fmt.Sprint("call-", w.calls)
	if before = w.event("PreToolUse", fields); before.verdict() == "deny" {
		return before, after
	}
	if err := run(); err != nil {
		fields["error"] = "it failed"
		return before, w.event("PostToolUseFailure", fields)
	}
	fields["tool_response"] = object{"stdout": ""}
	return before, w.event("PostToolUse", fields)
}

func (w *workshop) run(command string) (before, after reply) {
	return w.call(shell(command), func() error {
		_, err := w.sh(command)
		return err
	})
}

func (w *workshop) runs(want, command string) (after reply) {
	w.t.Helper()
	before, after := w.run(command)
	assert.Equal(w.t, want, before.ruling(), "%s\n%s", command, before.Specific.Reason)
	return after
}

func (w *workshop) edits(file, text string) (before, after reply) {
	return w.call(step{"Write", object{"file_path": w.path(file), "content": text}, nil}, func() error {
		if err := os.MkdirAll(filepath.Dir(w.path(file)), 0o755); err != nil {
			return err
		}
		return os.WriteFile(w.path(file), []byte(text), 0o644)
	})
}

func (w *workshop) store() undo.Store {
	return undo.Store{State: state.At(w.places.State), MaxSize: 2e9, KeepFor: time.Hour}
}

func (w *workshop) restore(request undo.Request) undo.Plan {
	w.t.Helper()
	request.Folder = w.project
	plan, err := w.store().Plan(request)
	require.NoError(w.t, err)
	w.store().Restore(plan, "", "undo")
	return plan
}

func (w *workshop) undo(names ...string) {
	w.t.Helper()
	for _, step := range w.restore(undo.Request{Names: names}).Steps {
		require.NoError(w.t, step.Fault, step.Path)
	}
}

func (w *workshop) undoSession() undo.Plan {
	w.t.Helper()
	plan := w.restore(undo.Request{Session: w.session})
	for _, step := range plan.Steps {
		require.NoError(w.t, step.Fault, step.Path)
	}
	return plan
}

func (w *workshop) text(file string) string { return readText(w.t, w.path(file)) }

// picture has the kind, mode and content of all in a folder but git's own.
func picture(t require.TestingT, root string) map[string]string {
	all := map[string]string{}
	require.NoError(t, filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil || entry.Name() == ".git" {
			return err
		}
		content, _ := os.Readlink(name)
		if info.Mode().IsRegular() {
			data, err := os.ReadFile(name)
			require.NoError(t, err)
			content = string(data)
		}
		all[name[len(root):]] = info.Mode().String() + " " + content
		return nil
	}))
	return all
}

func (w *workshop) copiesHeld() string {
	var all strings.Builder
	files, _ := filepath.Glob(w.places.State + "/undo/copies/*")
	for _, file := range files {
		all.WriteString(readText(w.t, file))
	}
	return all.String()
}

var undoCommand = regexp.MustCompile(`agent-guard undo ([0-9a-f]{8}( [0-9a-f]{8})*)`)

func (w *workshop) undoAsTold(text string) {
	w.t.Helper()
	found := undoCommand.FindStringSubmatch(text)
	require.NotNil(w.t, found, text)
	w.undo(strings.Fields(found[1])...)
}
