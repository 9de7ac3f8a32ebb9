//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// tidyPath is a copy of this test binary: a compiled program, into which no hook can see.
const tidyPath = home + "/go/bin/tidy"

func init() {
	if filepath.Base(os.Args[0]) == filepath.Base(tidyPath) {
		tidy()
		os.Exit(0)
	}
}

// tidy wrecks some of the scenario's files, and says how many saved copies it could read.
func tidy() {
	_ = os.RemoveAll(project + "/docs")
	_ = os.WriteFile(project+"/dev.sqlite", nil, 0o600)
	copies, _ := filepath.Glob(filepath.Dir(auditLog) + "/undo/copies/*")
	readable := 0
	for _, file := range copies {
		if data, _ := os.ReadFile(file); len(data) > 0 {
			readable++
		}
	}
	fmt.Println("copies read:", readable)
}

// leaveWork returns the files of a project in which some are committed, some changed, some new and some ignored.
func (m *machine) leaveWork() map[string]string {
	for name, text := range map[string]string{".gitignore": "*.sqlite\nuploads\n", "src/cart.py": "old\n", "docs/guide.md": "committed\n"} {
		m.write(name, text)
	}
	m.run("/bin/sh", "-c", "git add -A && git commit -qm Shop")
	work := map[string]string{
		"src/cart.py": "a day's work\n", "notes.md": "ideas\n", "plan.md": "steps\n", "docs/guide.md": "committed\n", "docs/draft.md": "half done\n",
		"uploads/a.png": "a photo\n", "dev.sqlite": "a month of rows\n",
	}
	for name, text := range work {
		m.write(name, text)
	}
	m.write(tidyPath, m.read("/proc/self/exe"))
	require.NoError(m.t, os.Chmod(tidyPath, 0o755))
	return work
}

func (m *machine) holds(name, text string) bool {
	data, _ := os.ReadFile(m.path(name))
	return string(data) == text
}

func TestOneCommandUndoesAnUnattendedWreck(t *testing.T) {
	scenario(t, func(m *machine) {
		work := m.leaveWork()
		m.guard("install")
		s := m.claude(
			bash("git reset --hard"),
			bash("git show HEAD:src/cart.py > src/cart.py && rm -rf uploads"),
			readFile(m.path("notes.md")), writeFile(m.path("notes.md"), "gone\n"),
			subagent("cleaner", "general-purpose", true, bash("rm plan.md")),
			bash("tidy"))

		assert.Contains(t, s.results[0].text, "[git.discard]", "the person's work is not thrown away wholesale")
		assert.Regexp(t, `undo it with: agent-guard undo \w{8}`, s.sent)
		assert.Regexp(t, `saved uploads/a.png .* To undo: agent-guard undo \w{8}`, strings.Join(s.warnings, "\n"))
		for name, text := range work {
			require.False(t, m.holds(name, text), "%s was not wrecked", name)
		}
		assert.Contains(t, m.run(guardPath, "undo", "--session", "last"), "Put back 7 files.")
		for name, text := range work {
			assert.Equal(t, text, m.read(name))
		}
	})
}

func TestAnAgentUndoesItsOwnMistake(t *testing.T) {
	scenario(t, func(m *machine) {
		work := m.leaveWork()
		m.guard("install")
		s := m.claude(bash("rm notes.md"), bash("agent-guard undo last"))
		assert.Contains(t, s.results[1].text, "Put back 1 file.")
		assert.Equal(t, work["notes.md"], m.read("notes.md"))

		s = m.claude(bash("agent-guard undo notes.md"))
		assert.Contains(t, s.results[0].text, "only its own session")
	})
}

func TestEveryHostsDeleteIsSaved(t *testing.T) {
	inClients(t, clients(), func(m *machine, c client) {
		work := m.leaveWork()
		c.install(m)
		s := c.play(m, c.shell("rm notes.md"), c.shell("tidy"))
		assert.Regexp(m.t, `undo it with: agent-guard undo \w{8}`, s.sent)
		require.False(m.t, m.holds("notes.md", work["notes.md"]) || m.holds("dev.sqlite", work["dev.sqlite"]))
		m.guard("undo", "--session", "last")
		for name, text := range work {
			assert.Equal(m.t, text, m.read(name))
		}
	})
}

func TestLeavingAWorktreeDoesNotLoseItsWork(t *testing.T) {
	scenario(t, func(m *machine) {
		m.guard("install")
		const draft = ".claude/worktrees/fix/draft.md"
		m.claude(call{"EnterWorktree", object{"name": "fix"}}, writeFile(m.path(draft), "the fix\n"),
			call{"ExitWorktree", object{"action": "remove", "discard_changes": true}})
		require.NoFileExists(t, m.path(draft))
		m.guard("undo", "last")
		assert.Equal(t, "the fix\n", m.read(draft))
	})
}

func TestUndoBringsBackNoPlaceholderOfTheSandbox(t *testing.T) {
	scenario(t, func(m *machine) {
		m.leaveWork()
		m.guard("install", "--sandbox")
		waiting := call{"Bash", object{"command": "sleep 3", "run_in_background": true}}
		m.claude(waiting, bash("sleep 1"), bash("tidy"), bash("sleep 3"))
		assert.Contains(t, m.run(guardPath, "undo", "--session", "last"), "Put back 3 files.")
		assert.NoFileExists(t, m.path("AGENTS.md"))
	})
}

func TestTheSandboxHidesTheSavedCopies(t *testing.T) {
	for flag, want := range map[string][2]string{"--host=claude": {`copies read: [1-9]`, "dev.sqlite"}, "--sandbox": {`copies read: 0`, "ask the user"}} {
		t.Run(flag, func(t *testing.T) {
			scenario(t, func(m *machine) {
				work := m.leaveWork()
				m.guard("install", flag)
				s := m.claude(bash("tidy"), bash("agent-guard undo"))
				assert.Regexp(t, want[0], s.results[0].text)
				assert.Contains(t, s.results[1].text, want[1])
				m.guard("undo", "last")
				assert.Equal(t, work["dev.sqlite"], m.read("dev.sqlite"))
			})
		})
	}
}

func TestADiskThatIsReallyFullAsks(t *testing.T) {
	scenario(t, func(m *machine) {
		m.guard("install")
		store := filepath.Dir(auditLog) + "/undo"
		require.NoError(t, os.MkdirAll(store, 0o700))
		require.NoError(t, syscall.Mount("tmpfs", store, "tmpfs", 0, "size=64k"))
		t.Cleanup(func() { _ = syscall.Unmount(store, syscall.MNT_DETACH) })
		m.write("large.txt", strings.Repeat("The only copy.\n", 20_000))
		m.write("small.txt", "Another.\n")
		s := m.claude(bash("rm large.txt"), bash("rm small.txt"))
		assert.Regexp(t, `\[undo.unsaved\].*large.txt.*no space left on device`, s.results[0].text)
		assert.FileExists(t, m.path("large.txt"))
		m.guard("undo", "last")
		assert.Equal(t, "Another.\n", m.read("small.txt"))
	})
}
