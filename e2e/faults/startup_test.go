package faults

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Every call pays for what a package does at start-up. Allocations tell that on any machine, as time would not.
func TestTheProjectsPackagesDoNoWorkAtStartUp(t *testing.T) {
	t.Parallel()
	p := newMachine(t).process(nil, "version")
	p.Env = append(p.Env, "GODEBUG=inittrace=1")
	trace := p.run().text
	require.Contains(t, trace, "init runtime")
	for _, found := range regexp.MustCompile(`init (agent-guard\S*) .* (\d+) allocs`).FindAllStringSubmatch(trace, -1) {
		allocations, err := strconv.Atoi(found[2])
		require.NoError(t, err)
		assert.Less(t, allocations, 40, found[1])
	}
}

// A new release of Go or of a library could undo what package startup does, and nothing would fail but the budget.
func TestLibrariesAreSparedTheirWorkAtStartUp(t *testing.T) {
	t.Parallel()
	p := newMachine(t).process(nil, "version")
	p.Env = append(p.Env, "GODEBUG=inittrace=1")
	trace := p.run().text
	assert.Regexp(t, `(?s)init agent-guard/internal/sys/startup .*init github.com/BurntSushi/toml/internal .*init mvdan.cc/sh/v3/syntax `, trace)
	assert.NotContains(t, trace, "fileutil")
	assert.NotContains(t, trace, "jsonschema")
}

func TestTimesAreShownInTheUsersZone(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	_, err := time.LoadLocation("Asia/Tokyo")
	require.NoError(t, err)
	policy := filepath.Join(m.home, ".config/agent-guard/denylist.toml")
	require.NoError(t, os.MkdirAll(filepath.Dir(policy), 0o700))
	require.NoError(t, os.WriteFile(policy, []byte("[[except]]\nrule = 'git.discard'\nexpires = 2999-01-02\n"), 0o600))
	p := m.process(nil, "except", "list")
	p.Env = append(p.Env, "TZ=Asia/Tokyo")
	assert.Contains(t, p.run().text, "2999-01-02 09:00 JST")
}
