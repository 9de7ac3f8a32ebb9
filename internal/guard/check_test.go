package guard

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/host/hosts"
	"agent-guard/internal/state"
)

func TestCheckChangesNothingForAnyCapturedPayload(t *testing.T) {
	m := newMachine(t)
	m.ownProcess()
	t.Setenv("CLAUDE_ENV_FILE", m.path("environment"))
	m.userPolicy("private = ['data/**']")
	m.bash("ls")
	m.userPolicy("private = ['other/**']") // so that the cache is out of date
	before := m.state()
	for _, host := range hosts.Names() {
		files, err := filepath.Glob("../../testdata/fixtures/payloads/" + host + "/*.json")
		require.NoError(t, err)
		require.NotEmpty(t, files, host)
		for _, file := range files {
			payload, err := os.ReadFile(file)
			require.NoError(t, err)
			ev, err := ReadPayload(host, bytes.NewReader(payload))
			require.NoError(t, err, file)
			_, err = Check(ev)
			require.NoError(t, err, file)
		}
	}
	assert.Equal(t, before, m.state())
	assert.NoFileExists(t, m.path("environment"))
	assert.Len(t, state.At(m.places.State).List(state.Sessions), 1)
}
