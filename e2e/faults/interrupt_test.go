package faults

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// agreeing gives a process a terminal on which a person has typed yes.
func (m *machine) agreeing(args ...string) *process {
	keyboard, terminal, err := pty.Open()
	require.NoError(m.t, err)
	m.t.Cleanup(func() { _, _ = keyboard.Close(), terminal.Close() })
	_, err = keyboard.WriteString("y\n")
	require.NoError(m.t, err)
	p := m.process(terminal, args...)
	p.SysProcAttr.Setctty = true
	return p
}

// killAtWork kills a process as soon as it is seen to have changed a file or its folder, unless it ends first.
func (p *process) killAtWork(file string) {
	look := func() (sign [2]int64) {
		names, _ := os.ReadDir(filepath.Dir(file))
		if info, err := os.Stat(file); err == nil {
			sign = [2]int64{int64(len(names)), info.Size()}
		}
		return sign
	}
	before, ended := look(), make(chan error, 1)
	require.NoError(p.t, p.Start())
	go func() { ended <- p.Wait() }()
	for len(ended) == 0 {
		if look() != before {
			_ = p.Process.Kill()
			break
		}
	}
	<-ended
}

// interrupt cuts a verb short in two ways. The file must be as it was or as it should become, and running the verb again must finish the job.
func (m *machine) interrupt(file string, prepare func(), args ...string) {
	t := m.t
	prepare()
	old := m.read(file)
	require.Equal(t, 0, m.agreeing(args...).run().code)
	whole := m.read(file)
	require.NotEqual(t, old, whole)

	prepare()
	m.limits = "ulimit -f 8"
	got := m.agreeing(args...).run()
	m.limits = ""
	assert.Equal(t, 2, got.code)
	assert.Contains(t, got.text, "file too large")
	assert.Equal(t, old, m.read(file))
	drafts, _ := filepath.Glob(filepath.Dir(file) + "/." + filepath.Base(file) + "*")
	assert.Empty(t, drafts)

	for range 5 {
		prepare()
		m.agreeing(args...).killAtWork(file)
		now := m.read(file)
		require.True(t, now == old || now == whole, "it is torn, at %d bytes", len(now))
		got := m.agreeing(args...).run()
		require.Equal(t, 0, got.code, got.text)
		require.Equal(t, whole, m.read(file))
	}
}

func TestAnInterruptedInstallLeavesTheOldFileWhole(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	file := m.home + "/.claude/settings.json"
	m.interrupt(file, func() { m.write(file, `{"env": {"A": "`+strings.Repeat("x", 200_000)+`"}}`) }, "install", "--host", "claude")
}

func TestAnInterruptedApprovalLeavesTheOldFileWhole(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	file, old := m.project+"/CLAUDE.md", strings.Repeat("Be brief.\n", 5000)
	m.run("away", "1h")
	propose := func() {
		m.write(file, old)
		require.Contains(t, m.bash("echo 'Be kind.' >> CLAUDE.md").text, "waits in their inbox")
	}
	m.interrupt(file, propose, "inbox", "approve")

	// This is how it stands if the end comes between the write and the item's removal.
	propose()
	m.write(file, old+"Be kind.\n")
	assert.Contains(t, m.agreeing("inbox", "approve").run().text, "Written.")
}
