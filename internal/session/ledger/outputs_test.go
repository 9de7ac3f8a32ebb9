package ledger

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"agent-guard/internal/state"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOutputsAreBoundedAndOutliveATornLine(t *testing.T) {
	t.Parallel()
	l := Open(state.At(t.TempDir()), "session", "", time.Now())
	defer l.Close()
	require.NoError(t, os.WriteFile(l.path(outputsEnding), []byte(`{"v":1,"number":9,"labels":0,"text":"to`), 0o600))
	const count = maxOutputs/MaxOutput + 5
	for i := range count {
		l.KeepOutput(Output{From: fmt.Sprint(i), To: Main, Text: strings.Repeat("x", MaxOutput+1)})
	}
	kept, err := l.Outputs()
	require.NoError(t, err)
	require.NoError(t, l.Err)
	assert.InDelta(t, count/2, len(kept), 5)
	for i, o := range kept {
		assert.Equal(t, int64(count-len(kept)+i+1), o.Number)
		assert.Equal(t, MaxOutput+1, o.Size)
	}
}
