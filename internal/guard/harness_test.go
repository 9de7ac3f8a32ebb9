package guard

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agent-guard/internal/session/notify"
	"agent-guard/internal/sys/git/gittest"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
)

// TestMain keeps the real home out of reach of what reads the process's environment.
func TestMain(m *testing.M) {
	if slices.Contains(os.Args, "--"+notify.DeliverFlag) { // a hook in this process takes it for the guard's binary
		return
	}
	home, err := os.MkdirTemp("", "home")
	if err = errors.Join(err, os.Setenv("HOME", home), os.Unsetenv("XDG_CONFIG_HOME"), os.Unsetenv("XDG_STATE_HOME")); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(home) }()
	m.Run()
}

// A machine is a throw-away home with a git project, on the real disk, in which hooks are run in this process.
type machine struct {
	world.Real
	t       *testing.T
	env     map[string]string
	places  places.Places
	project string
	session string
	// gitProgram sets its repository up, if the usual git will not do.
	gitProgram string
	// ahead is how far its clock runs before the real one.
	ahead time.Duration
	// stopped is its time instead, if that is set.
	stopped time.Time
}

func (m *machine) Getenv(name string) string { return m.env[name] }
func (m *machine) Now() time.Time            { return cmp.Or(m.stopped, time.Now()).Add(m.ahead) }
func (m *machine) Environ() []string         { return nil }

func newMachine(t *testing.T) *machine {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	m := &machine{t: t, project: filepath.Join(root, "home", "project"), session: "session-1"}
	m.env = map[string]string{"HOME": filepath.Join(root, "home"), "CLAUDE_PROJECT_DIR": m.project}
	m.places, err = places.Find(m.Getenv)
	require.NoError(t, err)
	m.places.System = filepath.Join(root, "etc")
	m.write(".gitignore", ".env\ndist\n")
	m.git("init", "-q", "-b", "main")
	m.git("remote", "add", "origin", "https://github.com/acme/shop.git")
	m.commitAll()
	return m
}

// ownProcess lets git, and whatever else reads the real environment, see this machine's home. Such a test runs alone.
func (m *machine) ownProcess() { m.t.Setenv("HOME", m.env["HOME"]) }

func (m *machine) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	if inHome, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(m.places.Home, inHome)
	}
	return filepath.Join(m.project, name)
}

func (m *machine) write(name, content string) {
	m.t.Helper()
	require.NoError(m.t, os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
	require.NoError(m.t, os.WriteFile(m.path(name), []byte(content), 0o600))
}

func (m *machine) userPolicy(text string) {
	m.write(filepath.Join(m.places.Config, places.PolicyName), text)
}

func (m *machine) git(args ...string) {
	m.t.Helper()
	gittest.Run(m.t, cmp.Or(m.gitProgram, "git"), m.project, []string{"HOME=" + m.env["HOME"]}, args...)
}

func (m *machine) commitAll() {
	m.git("add", "-A")
	m.git("commit", "-qm", "work")
}

// leaveWork gives the project changes of the person's that a discard would take: one to a tracked file, and a new file.
func (m *machine) leaveWork() {
	m.write(".gitignore", ".env\ndist\ncoverage\n")
	m.write("build/draft.txt", "unfinished\n")
}

// A reply is what the host gets.
type reply struct {
	Specific struct {
		Event    string          `json:"hookEventName"`
		Decision string          `json:"permissionDecision"`
		Reason   string          `json:"permissionDecisionReason"`
		Context  string          `json:"additionalContext"`
		Output   json.RawMessage `json:"updatedToolOutput"`
	} `json:"hookSpecificOutput"`
	Decision       string `json:"decision"`
	Warning        string `json:"systemMessage"`
	stdout, stderr string
	code           int
}

func (r reply) verdict() string {
	if r.Specific.Decision == "" && r.code == 0 {
		return "allow"
	}
	return r.Specific.Decision
}

func (m *machine) hook(stdin io.Reader, adjust ...func(*hook)) reply {
	m.t.Helper()
	var stdout, stderr bytes.Buffer
	ended := make(chan int, 1)
	// The deadline is only as long as it takes to notice a hang: no test here depends on speed.
	h := &hook{world: m, places: m.places, stdin: stdin, stdout: &stdout, stderr: &stderr, deadline: 60 * deadline, exit: func(code int) { ended <- code }}
	for _, change := range adjust {
		change(h)
	}
	go h.run()
	r := reply{code: <-ended}
	r.stdout, r.stderr = stdout.String(), stderr.String()
	if r.stdout != "" {
		require.NoError(m.t, json.Unmarshal(stdout.Bytes(), &r), r.stdout)
	}
	return r
}

type object map[string]any

func (m *machine) payload(name string, fields object) io.Reader {
	m.t.Helper()
	all := object{"hook_event_name": name, "session_id": m.session, "cwd": m.project, "tool_use_id": "call-1"}
	for key, value := range fields {
		all[key] = value
	}
	data, err := json.Marshal(all)
	require.NoError(m.t, err)
	return bytes.NewReader(data)
}

func (m *machine) pre(tool string, input object) reply {
	return m.hook(m.payload("PreToolUse", object{"tool_name": tool, "tool_input": input}))
}

func (m *machine) post(tool string, input object, response any) reply {
	return m.hook(m.payload("PostToolUse", object{"tool_name": tool, "tool_input": input, "tool_response": response}))
}

func (m *machine) bash(command string) reply { return m.pre("Bash", object{"command": command}) }
func (m *machine) fetch(url string) reply    { return m.pre("WebFetch", object{"url": url}) }
func (m *machine) prompt(text string) reply {
	return m.hook(m.payload("UserPromptSubmit", object{"prompt": text}))
}

func (m *machine) ran(command, stdout string) reply {
	return m.post("Bash", object{"command": command}, object{"stdout": stdout, "stderr": "", "interrupted": false})
}

type logEntry struct {
	Event, Session, Tool, Summary, Verdict, Error string
	WouldBe                                       string `json:"would_be"`
	Rules, Excepted, Opaque                       []string
}

func (m *machine) lastLogged() logEntry {
	m.t.Helper()
	data, err := os.ReadFile(filepath.Join(m.places.State, "audit.jsonl"))
	require.NoError(m.t, err)
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")
	var entry logEntry
	require.NoError(m.t, json.Unmarshal([]byte(lines[len(lines)-1]), &entry))
	return entry
}

// state returns the content of every file in the state folder, but for the saved copies of the user's own files.
func (m *machine) state() string {
	m.t.Helper()
	var all strings.Builder
	require.NoError(m.t, filepath.WalkDir(m.places.State, func(name string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains(name, "/undo/copies/") {
			return err
		}
		data, err := os.ReadFile(name)
		all.Write(data)
		return err
	}))
	return all.String()
}
