package event

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryFactHasItsNameAndIsDocumented(t *testing.T) {
	assert.Equal(t, []string{"in-project", "recursive", "shown", "sent", "uploads", "secret", "session-locked"},
		(InProject | Recursive | Shown | Sent | Uploads | HasSecret | SessionLocked).Names())
	manual, err := os.ReadFile("../docs/policy.md")
	require.NoError(t, err)
	for _, name := range (^Facts(0)).Names() {
		assert.Contains(t, string(manual), "`"+name+"`")
	}
}
