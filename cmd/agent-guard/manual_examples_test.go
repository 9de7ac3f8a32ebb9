package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var updateManual = flag.Bool("update", false, "write the real output into the manual's examples, where it differs")

// examplesMark makes a reference page's examples run too. Those of the README and the guides always do.
const examplesMark = "<!-- TestTheManualsExamples runs this page. -->"

// TestTheManualsExamples follows each page from top to bottom as a reader would, in a home and a project of its own.
//
//   - In a console block, "$ " starts a command that the reader types on a terminal. Its questions are answered with y.
//   - "agent> " starts a shell command that an agent tries. The hook judges it, and it is never run: only a plain rm is acted out.
//   - The lines below either are its output, in which … stands for any text. Spacing, ids and times may differ.
//   - A toml block whose first line is a comment with a path is added to that file.
//   - Any other block must follow a comment "<!-- Tested by PATH. -->".
//
// A block inside an HTML comment runs too, which lets a page set its scene.
func TestTheManualsExamples(t *testing.T) {
	t.Parallel()
	blocks := regexp.MustCompile("(?ms)^(?:<!-- Tested by (\\S+)\\. -->\n)?```(\\w*)\n(.*?)^```$")
	for file, page := range manualPages(t) {
		if file != "README.md" && !strings.HasPrefix(file, "docs/guides/") && !strings.Contains(page, examplesMark) {
			continue
		}
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			reader := newManualReader(t)
			updated := blocks.ReplaceAllStringFunc(page, func(block string) string {
				parts := blocks.FindStringSubmatch(block)
				switch testedBy, language, text := parts[1], parts[2], parts[3]; {
				case testedBy != "":
					assert.FileExists(t, filepath.Join(checkout, testedBy))
				case language == "console":
					return "```console\n" + reader.follow(text) + "```"
				case language == "toml" && strings.HasPrefix(text, "# "):
					reader.save(text)
				case !strings.Contains(page, examplesMark):
					t.Errorf("nothing tests this block:\n%s", block)
				}
				return block
			})
			assert.Positive(t, reader.steps, "the page has no example")
			if *updateManual {
				require.NoError(t, os.WriteFile(filepath.Join(checkout, file), []byte(updated), 0o600))
			}
		})
	}
}

// sampleProject makes one commit, and leaves an edit, a new file and an ignored one that no commit has.
const sampleProject = `set -e
echo .env > .gitignore
echo 'items = []' > src/cart.py
git init -q -b main
git add .
git -c user.name=Dev -c user.email=dev@example.com commit -qm Start
echo 'total = 0' >> src/cart.py
echo 'Ideas for the checkout page' > notes.md
echo 'DATABASE_URL=postgres://db.prod.acme.example/shop' > .env`

// A manualReader has a project, which the pages call /home/dev/shop, and the guard in ~/go/bin.
type manualReader struct {
	t             *testing.T
	home, project string
	steps         int
}

func newManualReader(t *testing.T) *manualReader {
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	r := &manualReader{t: t, home: home, project: filepath.Join(home, "shop")}
	require.NoError(t, os.MkdirAll(filepath.Join(r.project, "src"), 0o700))
	require.NoError(t, os.MkdirAll(filepath.Join(home, "go/bin"), 0o700))
	// No other program is on the PATH, so no page can reach the network or meet this machine's coding agents.
	for _, name := range []string{"agent-guard", "git", "cat", "sh"} {
		program, err := exec.LookPath(name)
		require.NoError(t, err)
		link := os.Symlink
		if name == "agent-guard" { // install names the file that a link leads to
			link = os.Link
		}
		require.NoError(t, link(program, filepath.Join(home, "go/bin", name)))
	}
	require.Empty(t, r.typeIn(sampleProject))
	return r
}

func (r *manualReader) shell(line string) *exec.Cmd {
	cmd := exec.CommandContext(r.t.Context(), "/bin/sh", "-c", line)
	cmd.Dir = r.project
	cmd.Env = []string{"HOME=" + r.home, "PATH=" + filepath.Join(r.home, "go/bin"), "NO_COLOR=1", "TZ=UTC", "GIT_CONFIG_NOSYSTEM=1"}
	cmd.Env = append(cmd.Env, "GORACE=atexit_sleep_ms=0") // or each run under the race detector waits a second
	return cmd
}

func (r *manualReader) save(block string) {
	comment, text, _ := strings.Cut(block, "\n")
	name := strings.Replace(strings.Fields(comment)[1], "~/", "../", 1)
	require.True(r.t, filepath.IsLocal(filepath.Join("shop", name)) && !filepath.IsAbs(name), "%s is outside the home", name)
	file := filepath.Join(r.project, name)
	before, _ := os.ReadFile(file) // it may be new
	require.NoError(r.t, os.MkdirAll(filepath.Dir(file), 0o700))
	require.NoError(r.t, os.WriteFile(file, append(before, text...), 0o600))
}

// follow runs the steps of a console block, and returns the block with the real output wherever it shows another.
func (r *manualReader) follow(block string) string {
	var updated strings.Builder
	marked := regexp.MustCompile(`(?m)^(\$|agent>) `).ReplaceAllString(block, "\x00$0")
	steps := strings.Split(marked, "\x00")
	require.Empty(r.t, steps[0], "a console block starts with a command")
	for _, step := range steps[1:] {
		r.steps++
		line, shown, _ := strings.Cut(step, "\n")
		prompt, command, _ := strings.Cut(line, " ")
		run := r.typeIn
		if prompt == "agent>" {
			run = r.agentTries
		}
		if printed := strings.ReplaceAll(run(command), r.home, "/home/dev"); !showsOutput(shown, printed) {
			if !*updateManual {
				r.t.Errorf("%s\nThe page shows:\n%s\nIt prints (-update writes this into the page):\n%s", line, shown, printed)
			}
			shown = regexp.MustCompile(`(?m)(.{1,120})(?: |$)\n?`).ReplaceAllString(printed, "$1\n")
		}
		updated.WriteString(line + "\n" + shown)
	}
	return updated.String()
}

func showsOutput(shown, printed string) bool {
	const day = `(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)`
	const month = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)`
	const date = `(?:` + day + ` )?(?:\d+ ` + month + `|` + month + ` +\d+|\d{4}-\d\d-\d\d)`
	const clock = `\d\d:\d\d(?::\d\dZ?)?`
	const length = `under a second|\d+ (?:second|minute)s?`
	varying := regexp.MustCompile(`\b(?:[0-9a-f]{6,}|(?:(?:` + date + `|` + day + `)[ T])?` + clock + `|` + date + `|` + length + `)\b`)
	plain := func(text string) string {
		return strings.Join(strings.Fields(varying.ReplaceAllString(text, "#")), " ")
	}
	pattern := regexp.MustCompile(` ?… ?`).ReplaceAllString(regexp.QuoteMeta(plain(shown)), ".*")
	return regexp.MustCompile("^" + pattern + "$").MatchString(plain(printed))
}

func (r *manualReader) typeIn(line string) string {
	cmd := r.shell(line)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 120})
	require.NoError(r.t, err)
	defer func() { _ = terminal.Close() }()
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop() // for a question that is not known below
	var screen []byte
	for chunk := make([]byte, 4096); err == nil; {
		var n int
		n, err = terminal.Read(chunk)
		screen = append(screen, chunk[:n]...)
		if bytes.HasSuffix(screen, []byte("[y/N] ")) {
			_, _ = terminal.WriteString("y\n")
		} else if bytes.HasSuffix(screen, []byte("quit: ")) {
			_, _ = terminal.WriteString("y")
		}
	}
	_ = cmd.Wait()
	require.Contains(r.t, []int{0, 1, 3}, cmd.ProcessState.ExitCode(), "%s ended with an error:\n%s", line, screen)
	return strings.ReplaceAll(string(screen), "\r", "")
}

// agentTries returns what the guard tells a person about a shell command of Claude Code's.
func (r *manualReader) agentTries(command string) string {
	if reason := r.hook("PreToolUse", command); reason != "" {
		return reason
	}
	if names, removes := strings.CutPrefix(command, "rm "); removes {
		project, err := os.OpenRoot(r.project)
		require.NoError(r.t, err)
		defer func() { _ = project.Close() }()
		for name := range strings.FieldsSeq(names) {
			require.NoError(r.t, project.Remove(name))
		}
	}
	return r.hook("PostToolUse", command)
}

func (r *manualReader) hook(event, command string) string {
	payload, err := json.Marshal(map[string]any{
		"session_id": "8f7f1443-d5da-4ca9-a0b7-1a05b6e39d83", "tool_use_id": "call-" + strconv.Itoa(r.steps), "cwd": r.project,
		"hook_event_name": event, "tool_name": "Bash", "tool_input": map[string]string{"command": command},
	})
	require.NoError(r.t, err)
	cmd := r.shell("agent-guard hook")
	cmd.Stdin = bytes.NewReader(payload)
	output, err := cmd.Output()
	if len(output) == 0 {
		require.NoError(r.t, err, command)
		return ""
	}
	var answer struct {
		SystemMessage      string
		HookSpecificOutput struct{ PermissionDecisionReason string }
	}
	require.NoError(r.t, json.Unmarshal(output, &answer))
	return strings.TrimSpace(answer.HookSpecificOutput.PermissionDecisionReason+"\n"+answer.SystemMessage) + "\n"
}
