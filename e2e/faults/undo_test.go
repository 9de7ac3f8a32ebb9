package faults

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"agent-guard/internal/sys/git/gittest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fill writes files of a size into the project, each with content of its own.
func (m *machine) fill(folder string, count, size int) map[string]string {
	files := map[string]string{}
	for i := range count {
		name := fmt.Sprintf("%s/%s/%d", m.project, folder, i)
		files[name] = strings.Repeat(fmt.Sprintf("%07d\n", i), size/8)
		m.write(name, files[name])
	}
	return files
}

func (m *machine) hasAll(files map[string]string) {
	m.t.Helper()
	for name, text := range files {
		require.True(m.t, m.read(name) == text, "%q differs", name) //nolint:testifylint // the whole is megabytes
	}
}

func (m *machine) undo(args ...string) {
	m.t.Helper()
	got := m.run(append([]string{"undo"}, args...)...)
	require.Equal(m.t, 0, got.code, got.text)
}

// saves makes a call until it is saved. On a busy machine a save may run out of time, and the next goes on from there.
func (m *machine) saves(command string) {
	m.t.Helper()
	for range 20 {
		got := m.bash(command)
		if got.verdict() == "allow" {
			return
		}
		require.Regexp(m.t, "too long|deadline|holds its lock", got.text)
	}
	m.t.Fatal("it is never saved")
}

func TestWithoutRoomACallAsksAndAnEarlierSaveStands(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	small, large := m.fill("small", 1, 80), m.fill("large", 1, 400_000)
	m.saves("rm small/0")
	for _, m.limits = range []string{"ulimit -f 64", noRoom} {
		got := m.bash("rm large/0")
		assert.Equal(t, "ask", got.verdict())
		assert.Regexp(t, `\[undo.unsaved\].*Not saved: \S+/large/0 \(400 KB\)\. The cause: .*file too large`, got.text)
		assert.Equal(t, "allow", m.bash("echo new > new.txt").verdict(), "nothing is lost by that")
	}
	assert.NoFileExists(t, m.state+"/undo/copies/draft")

	m.limits = ""
	m.saves("rm large/0")
	m.write(m.project+"/large/0", "later\n")
	require.NoError(t, os.RemoveAll(m.project+"/small"))
	m.limits = "ulimit -f 64"
	got := m.run("undo", "--session", "s")
	assert.Equal(t, 1, got.code)
	assert.Contains(t, got.text, "FAILED   large/0")
	assert.Equal(t, "later\n", m.read(m.project+"/large/0"))
	m.limits = ""
	m.undo("--session", "s")
	m.hasAll(small)
	m.hasAll(large)
}

// killOnce kills a process as soon as something has come about, unless it ends first. It reports whether it did.
func (p *process) killOnce(happened func() bool) bool {
	ended := make(chan error, 1)
	require.NoError(p.t, p.Start())
	go func() { ended <- p.Wait() }()
	for len(ended) == 0 && !happened() {
		time.Sleep(100 * time.Microsecond)
	}
	_ = p.Process.Kill()
	<-ended
	return !p.ProcessState.Exited()
}

func namesIn(folder string) int {
	entries, _ := os.ReadDir(folder)
	return len(entries)
}

func TestAHookThatIsKilledInMidSaveSpoilsNothing(t *testing.T) {
	t.Parallel()
	for name, count := range map[string]int{"copied": 600, "linked": 3000} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			files := m.fill("uploads", count, 16_000)
			killed := false
			for _, share := range []int{1, count / 3, count / 2} {
				p := m.process(strings.NewReader(m.command("rm uploads/*")), "hook")
				killed = p.killOnce(func() bool { return namesIn(m.state+"/undo/copies") >= share }) || killed
			}
			require.True(t, killed)
			m.saves("rm uploads/*")
			require.NoError(t, os.RemoveAll(m.project+"/uploads"))
			m.undo("last")
			m.hasAll(files)
			assert.NoFileExists(t, m.state+"/undo/copies/draft")
			assert.Regexp(t, " false\n$", m.read(m.state+"/undo/size"), "the store has been counted afresh")
		})
	}
}

func TestARestoreThatIsKilledIsFinishedByTheSameCommand(t *testing.T) {
	t.Parallel()
	for _, args := range []string{"last", "--session s", "uploads"} {
		t.Run(args, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			files := m.fill("uploads", 600, 16_000)
			m.saves("rm uploads/*")
			require.NoError(t, os.RemoveAll(m.project+"/uploads"))
			m.write(m.project+"/uploads/0", "made since\n")
			m.process(nil, strings.Fields("undo "+args)...).killOnce(func() bool { return namesIn(m.project+"/uploads") > 100 })
			for name, text := range files {
				if data, err := os.ReadFile(name); err == nil && string(data) != "made since\n" {
					require.Len(t, data, len(text), "%s is torn", name)
				}
			}
			if !strings.Contains(m.read(m.state+"/undo/saves/person.jsonl"), `"restored"`) {
				m.undo(strings.Fields(args)...)
			}
			m.hasAll(files)
			assert.Equal(t, len(files), namesIn(m.project+"/uploads"), "no draft is left")
			m.undo("uploads/0")
			m.hasAll(map[string]string{m.project + "/uploads/0": "made since\n"})
		})
	}
}

func TestParallelHooksSaveOrAskAndKeepToTheLimit(t *testing.T) {
	t.Parallel()
	const hooks, limit = 24, 1_000_000
	m := newMachine(t)
	m.write(m.policyFile(), "undo.max_size = '1MB'\n")
	files, verdicts := m.fill("uploads", hooks, 80_000), make([]string, hooks)
	var all sync.WaitGroup
	for i := range hooks {
		payload := strings.Replace(m.command(fmt.Sprint("rm uploads/", i)), `"session_id":"s"`, fmt.Sprintf(`"session_id":"s%d"`, i%3), 1)
		all.Go(func() { verdicts[i] = m.hook(payload).verdict() })
	}
	all.Wait()
	require.NoError(t, os.RemoveAll(m.project+"/uploads"))
	require.Subset(t, verdicts, []string{"allow", "ask"})
	for i, verdict := range verdicts {
		if name := fmt.Sprint(m.project, "/uploads/", i); verdict == "allow" {
			m.undo(name)
			m.hasAll(map[string]string{name: files[name]})
		}
	}
	var size int64
	require.NoError(t, filepath.Walk(m.state+"/undo", func(_ string, info os.FileInfo, err error) error {
		size += info.Size()
		return err
	}))
	assert.LessOrEqual(t, size, int64(limit))
}

func TestAStoreOnAnotherFileSystemCopiesWhatItCannotLink(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	other, err := os.MkdirTemp("/dev/shm", "undo") //nolint:usetesting // it must be on another file system
	if err != nil {
		t.Skip("there is no second file system")
	}
	t.Cleanup(func() { _ = os.RemoveAll(other) })
	files := m.fill("uploads", 1100, 80)
	require.ErrorIs(t, os.Link(m.project+"/uploads/0", other+"/link"), syscall.EXDEV)
	require.NoError(t, os.Symlink(other, m.home+"/.local"))
	m.saves("rm uploads/*")
	require.NoError(t, os.RemoveAll(m.project+"/uploads"))
	m.undo("last")
	m.hasAll(files)
}

func TestOddNamesComeBackAndStayText(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	files := map[string]string{}
	for _, name := range []string{
		"two words", "line\nbreak", "-rf", "\x1b[2Jclear", "100%25", `back\slash "quoted"`, "*", "[a]", "é", "e\u0301x", "…", ":(glob)x", "last", "tab\t", "\xff\xfe",
		strings.Repeat("n", 255),
	} {
		if file := m.project + "/odd/" + name; os.MkdirAll(filepath.Dir(file), 0o755) == nil && os.WriteFile(file, []byte(name), 0o644) == nil {
			files[file] = name // macOS takes no name that is not UTF-8
		}
	}
	gittest.Run(t, "git", m.project, []string{"HOME=" + m.home}, "init", "-q")
	gittest.Run(t, "git", m.project, []string{"HOME=" + m.home}, "commit", "-q", "--allow-empty", "-m", "Start")
	for _, command := range []string{"./program", "rm odd/*", "rm -r odd", "git clean -f odd/*", "cd odd && git clean -f '?*'"} {
		require.NoError(t, os.RemoveAll(m.state))
		assert.NotContains(t, m.bash(command).text, "undo.unsaved")
		require.NoError(t, os.RemoveAll(m.project+"/odd"))
		for _, args := range []string{"undo", "undo last --diff", "undo last"} {
			got := m.run(strings.Fields(args)...)
			require.Equal(t, 0, got.code, got.text)
			assert.NotRegexp(t, "\x1b|line\nbreak\n[^\\\\]", got.text)
		}
		m.hasAll(files)
	}
}

func TestAFileThatTheGuardCannotReadAsks(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.humble = true
	m.write(m.project+"/closed", "the only copy")
	require.NoError(t, errors.Join(os.Chmod(m.project+"/closed", 0), os.Chmod(m.home, 0o777)))
	got := m.bash("rm -f closed")
	assert.Equal(t, "ask", got.verdict())
	assert.Contains(t, got.text, "permission denied")
}

func TestADamagedCopyIsNeverPutBack(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.fill("notes", 1, 80)
	m.saves("echo new > notes/0")
	m.write(m.project+"/notes/0", "new\n")
	copies, _ := filepath.Glob(m.state + "/undo/copies/*")
	m.write(copies[0], strings.Repeat("x", 80))
	m.write(m.state+"/undo/saves/s.jsonl", m.read(m.state+"/undo/saves/s.jsonl")+`{"v":1,"id":"torn`)
	got := m.run("undo", "last")
	assert.Equal(t, 1, got.code)
	assert.Contains(t, got.text, "damaged")
	assert.Equal(t, "new\n", m.read(m.project+"/notes/0"))
}

func TestOnlyAPersonAtATerminalForgets(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.fill("notes", 3, 80)
	m.saves("rm notes/0 notes/1")
	m.saves("rm notes/2")
	assert.Contains(t, m.run("undo", "forget", "--all").text, "no terminal")
	for _, step := range []struct {
		what string
		left int
	}{{"notes/0", 2}, {m.run("undo").text[:8], 1}, {"--all", 0}} {
		got := m.agreeing("undo", "forget", step.what).run()
		require.Equal(t, 0, got.code, got.text)
		assert.Equal(t, step.left, namesIn(m.state+"/undo/copies"))
	}
	assert.Contains(t, m.run("undo").text, "Nothing is saved.")
}
