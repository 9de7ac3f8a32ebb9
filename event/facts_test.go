package event

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryFactHasItsNameAndIsDocumented(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []string{"in-project", "recursive", "shown", "sent", "uploads", "secret", "session-locked"},
		FactsOf(InProject, Recursive, Shown, Sent, Uploads, HasSecret, SessionLocked).Names())
	manual, err := os.ReadFile("../docs/policy.md")
	require.NoError(t, err)
	for _, name := range FactNames() {
		assert.NotEmpty(t, name)
		assert.Contains(t, string(manual), "`"+name+"`")
	}
}
