package guard

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/audit"
	"agent-guard/internal/state"
	"agent-guard/internal/text/tokentest"
)

func (m *machine) recordOf(command string) audit.Record {
	m.t.Helper()
	m.bash(command)
	for record, err := range audit.ReadBackward(m.t.Context(), state.At(m.places.State), audit.Filter{}) {
		require.NoError(m.t, err)
		return record
	}
	require.FailNow(m.t, "nothing was logged")
	return audit.Record{}
}

func TestTheLogSaysWhereACallGoes(t *testing.T) {
	t.Parallel()
	const cluster = "context shop-prod (from --context): production, since the name of its context says so"
	for command, want := range map[string]audit.Reach{
		"ls; curl localhost:3000":                                            {},
		"curl https://pypi.org/a https://pypi.org/b":                         {Fetched: []string{"pypi.org"}},
		"curl -d a=b https://dev:hunter2@a.example/x?k=v":                    {Sent: []string{"a.example"}},
		`curl "$(./address)"`:                                                {Fetched: []string{"…"}},
		"aws s3 ls":                                                          {Services: []string{"aws"}},
		"kubectl --context shop-prod get pods":                               {Production: []string{cluster}},
		"curl https://" + tokentest.Token("anthropic-api", 1) + ".a.example": {},
	} {
		assert.Equal(t, want, newMachine(t).recordOf(command).Reach, command)
	}
}

func TestWhereACallGoesIsBoundedAndKeepsProduction(t *testing.T) {
	t.Parallel()
	var command strings.Builder
	for n := range 2 * maxHosts {
		fmt.Fprintf(&command, "curl https://h%d.example; kubectl --context c%[1]d scale deploy/a --replicas 1; ", n)
	}
	record := newMachine(t).recordOf(command.String() + "kubectl --context shop-prod scale deploy/a --replicas 1")
	assert.Len(t, record.Fetched, maxHosts)
	require.Len(t, record.Targets, maxListed)
	assert.Equal(t, record.Targets[:1], record.Production)
}
