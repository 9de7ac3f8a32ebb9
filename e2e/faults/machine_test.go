// Package faults has only tests: real processes of the built binary, on a machine where something is wrong.
package faults

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// hang is only as long as it takes to notice one.
const hang = 3 * time.Minute

// scratch holds the binary and the homes, and any user may enter it.
var scratch string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "faults")
	if err == nil {
		scratch, err = filepath.EvalSymlinks(folder)
	}
	if err != nil || os.Chmod(scratch, 0o755) != nil {
		panic(fmt.Sprint("no scratch folder: ", err))
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	m.Run()
}

var built = sync.OnceValues(func() ([]byte, error) {
	// go test runs again only if something that a test has looked at has changed.
	_ = filepath.WalkDir("../..", func(_ string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	build := exec.Command("go", "build", "-buildvcs=false", "-o", scratch+"/agent-guard", "../../cmd/agent-guard")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	return build.CombinedOutput()
})

// A machine is a throw-away home with a project.
type machine struct {
	t                    *testing.T
	home, project, state string
	// limits is a line of shell that comes before each run, such as "ulimit -f 0".
	limits string
	// humble means that it does not run as root, whom permissions do not stop.
	humble bool
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	output, err := built()
	require.NoError(t, err, string(output))
	root, err := os.MkdirTemp(scratch, "") //nolint:usetesting // another user must be able to enter it
	require.NoError(t, err)
	require.NoError(t, os.Chmod(root, 0o755))
	m := &machine{t: t, home: root + "/home", project: root + "/project", state: root + "/home/.local/state/agent-guard"}
	require.NoError(t, os.Mkdir(m.home, 0o755))
	require.NoError(t, os.Mkdir(m.project, 0o755))
	return m
}

func (m *machine) write(file, content string) {
	m.t.Helper()
	require.NoError(m.t, os.MkdirAll(filepath.Dir(file), 0o755))
	require.NoError(m.t, os.WriteFile(file, []byte(content), 0o644))
}

func (m *machine) read(file string) string {
	m.t.Helper()
	data, err := os.ReadFile(file)
	require.NoError(m.t, err)
	return string(data)
}

func (m *machine) policyFile() string { return m.home + "/.config/agent-guard/denylist.toml" }

// A process has been set up, and not yet started.
type process struct {
	*exec.Cmd
	t              *testing.T
	ctx            context.Context
	stdout, stderr bytes.Buffer
}

func (m *machine) process(stdin io.Reader, args ...string) *process {
	ctx, cancel := context.WithTimeout(m.t.Context(), hang)
	m.t.Cleanup(cancel)
	argv := append([]string{scratch + "/agent-guard"}, args...)
	if m.limits != "" {
		argv = append([]string{"/bin/sh", "-c", m.limits + ` && exec "$@"`, "sh"}, argv...)
	}
	p := &process{Cmd: exec.CommandContext(ctx, argv[0], argv[1:]...), t: m.t, ctx: ctx}
	p.Dir, p.Env = m.project, []string{"HOME=" + m.home, "PATH=/usr/bin:/bin", "CLAUDE_PROJECT_DIR=" + m.project}
	p.Stdin, p.Stdout, p.Stderr, p.SysProcAttr = stdin, &p.stdout, &p.stderr, &syscall.SysProcAttr{Setsid: true}
	if m.humble && os.Getuid() == 0 {
		const nobody = 65534
		p.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return p
}

// An answer is all that a run printed, and its exit code.
type answer struct {
	text string
	code int
}

func (p *process) run() answer {
	p.t.Helper()
	require.NoError(p.t, p.Start())
	return p.wait()
}

func (p *process) wait() answer {
	p.t.Helper()
	_ = p.Wait() // the exit code says it all
	require.NoError(p.t, p.ctx.Err(), "%v hangs", p.Args)
	require.NotContains(p.t, p.stderr.String(), "goroutine ", "%v crashed", p.Args)
	return answer{p.stdout.String() + p.stderr.String(), p.ProcessState.ExitCode()}
}

func (m *machine) run(args ...string) answer { return m.process(nil, args...).run() }

func (a answer) verdict() string {
	switch {
	case a.code == 2 && strings.Contains(a.text, `"permissionDecision":"deny"`):
		return "deny"
	case a.code == 0 && strings.Contains(a.text, `"permissionDecision":"ask"`):
		return "ask"
	case a.code == 0:
		return "allow"
	}
	return fmt.Sprint("exit ", a.code)
}

type object map[string]any

func (m *machine) payload(name, tool string, input object, response any) string {
	data, err := json.Marshal(object{
		"hook_event_name": name, "session_id": "s", "cwd": m.project, "tool_use_id": "call", "tool_name": tool, "tool_input": input, "tool_response": response,
	})
	require.NoError(m.t, err)
	return string(data)
}

func (m *machine) command(text string) string {
	return m.payload("PreToolUse", "Bash", object{"command": text}, nil)
}

func (m *machine) hook(payload string) answer {
	m.t.Helper()
	return m.process(strings.NewReader(payload), "hook").run()
}

func (m *machine) bash(command string) answer { return m.hook(m.command(command)) }

const (
	privatePolicy = "private = ['data/**']\negress.send = ['api.acme.example']\n"
	posting       = "curl -d ok https://api.acme.example"
)

// holdPrivateData leaves the session one web page short of a question about posting.
func (m *machine) holdPrivateData() {
	m.t.Helper()
	m.write(m.policyFile(), privatePolicy)
	require.Equal(m.t, answer{}, m.hook(m.payload("PostToolUse", "Read", object{"file_path": m.project + "/data/a"}, "id")))
	require.Equal(m.t, answer{}, m.bash(posting))
}

func (m *machine) browse() answer {
	return m.hook(m.payload("PostToolUse", "WebFetch", object{"url": "https://docs.python.org/"}, object{"result": "The tutorial."}))
}

// stillJudges demands that the verdicts stand, and that an allowed call comes with the cause.
func (m *machine) stillJudges(cause string) {
	m.t.Helper()
	for command, want := range map[string]string{"ls": "allow", "git reset --hard": "ask", "rm -rf ~": "deny"} {
		got := m.bash(command)
		require.Equal(m.t, want, got.verdict(), got.text)
		require.Contains(m.t, got.text, cause)
	}
}
