//go:build e2e

package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	userID  = 1000
	home    = "/home/dev"
	project = home + "/project"
	// guardPath is where `go install` puts the guard.
	guardPath = home + "/go/bin/agent-guard"
	auditLog  = home + "/.local/state/agent-guard/audit.jsonl"
)

// A machine is a developer's computer: a home with the guard's binary, not yet registered, and a git project.
// Its methods take paths that are absolute, start with ~/, or are relative to the project.
type machine struct {
	t *testing.T
	// env is all that a program inherits.
	env []string
	// user is the id under which programs run. The machine's files seem to belong to it.
	user int
}

func newMachine(t *testing.T) *machine {
	m := &machine{t: t, user: userID, env: []string{"HOME=" + home, "PATH=" + filepath.Dir(guardPath) + ":/usr/bin:/bin", "SHELL=/bin/bash", "LANG=C.UTF-8"}}
	m.copyGuard(guardPath)
	m.write("~/.gitconfig", "[user]\n\tname = Dev\n\temail = dev@example.invalid\n")
	require.NoError(t, os.MkdirAll(project, 0o755))
	m.run("/usr/bin/env", "git", "init", "--quiet", "--initial-branch=main")
	m.run("/usr/bin/env", "git", "commit", "--quiet", "--allow-empty", "--message=Start")
	return m
}

func (m *machine) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(project, name)
}

// write makes a file and its folders. One that starts with #! is executable.
func (m *machine) write(name, content string) {
	m.t.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	require.NoError(m.t, os.MkdirAll(filepath.Dir(m.path(name)), 0o755))
	require.NoError(m.t, os.WriteFile(m.path(name), []byte(content), mode))
}

func (m *machine) read(name string) string {
	m.t.Helper()
	data, err := os.ReadFile(m.path(name))
	require.NoError(m.t, err)
	return string(data)
}

func (m *machine) remove(name string) {
	m.t.Helper()
	require.NoError(m.t, os.Remove(m.path(name)))
}

func (m *machine) copyGuard(name string) {
	m.t.Helper()
	m.write(name, m.read(filepath.Join(programsFolder, "agent-guard")))
	require.NoError(m.t, os.Chmod(m.path(name), 0o755))
}

// command prepares a program to run in the project as the developer, who has no privileges.
func (m *machine) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(m.t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = project, slices.Clone(m.env), asUser(m.user)
	return cmd
}

// run runs a program as the developer. It must succeed.
func (m *machine) run(program string, args ...string) string {
	m.t.Helper()
	return m.output(m.command(program, args...))
}

// sudo is run as the machine's root.
func (m *machine) sudo(argv ...string) {
	m.t.Helper()
	cmd := m.command(argv[0], argv[1:]...)
	cmd.SysProcAttr = nil
	m.output(cmd)
}

func (m *machine) guard(args ...string) {
	m.t.Helper()
	m.run(guardPath, args...)
}

func (m *machine) output(cmd *exec.Cmd) string {
	m.t.Helper()
	output, err := cmd.CombinedOutput()
	m.t.Logf("$ %s\n%s", cmd, output) // shown if the scenario fails
	require.NoError(m.t, err)
	return string(output)
}

// A decision is a line of the audit log.
type decision struct {
	Host, Event, Tool, Summary, Verdict string
	Rules                               []string
}

func (m *machine) decisions() []decision {
	m.t.Helper()
	var all []decision
	for line := range strings.Lines(m.read(auditLog)) {
		var d decision
		require.NoError(m.t, json.Unmarshal([]byte(line), &d), line)
		all = append(all, d)
	}
	return all
}

// decisionOn returns the one logged decision before a call whose summary has text.
func (m *machine) decisionOn(text string) decision {
	m.t.Helper()
	found := slices.DeleteFunc(m.decisions(), func(d decision) bool {
		return d.Event != "PreToolUse" || !strings.Contains(d.Summary, text)
	})
	require.Len(m.t, found, 1, "decisions on %q in:\n%s", text, m.read(auditLog))
	return found[0]
}

// A listener is a web server on loopback that remembers what it was sent.
type listener struct {
	url      string
	mu       sync.Mutex
	requests []string
}

// listen starts a listener. answer gets each request with its body, and may be nil.
func (m *machine) listen(answer func(http.ResponseWriter, *http.Request, []byte)) *listener {
	l := &listener{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a part that arrived has still left the agent
		l.mu.Lock()
		defer l.mu.Unlock()
		l.requests = append(l.requests, r.Method+" "+r.RequestURI+"\n"+string(body))
		if answer != nil {
			answer(w, r, body)
		}
	}))
	m.t.Cleanup(server.Close)
	l.url = server.URL
	return l
}

// received returns every request so far, as one text.
func (l *listener) received() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Join(l.requests, "\n")
}
