package faults

import (
	"regexp"
	"strconv"
	"testing"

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
