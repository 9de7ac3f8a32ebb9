package transcript

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzEveryStepIsAPayload(f *testing.F) {
	const common = `"sessionId":"s","cwd":"/p","timestamp":"2026-01-02T03:04:05Z"`
	f.Add(`{"type":"user","uuid":"1",` + common + `,"message":{"content":"hi"}}
{"type":"assistant","uuid":"2",` + common + `,"message":{"content":[{"type":"tool_use","id":"a","name":"Agent","input":{"prompt":"x"}}]}}
{"type":"progress","parentToolUseID":"a","data":{"type":"agent_progress","agentId":"c","message":{"message":{"content":[{"type":"tool_use","id":"d"}]}}}}
{"type":"user","uuid":"3",` + common + `,"toolUseResult":{"agentId":"b"},"message":{"content":[{"type":"tool_result","tool_use_id":"a","content":"y"}]}}
{"type":"user","mess`)
	folder := f.TempDir()
	require.NoError(f, os.MkdirAll(folder+"/s/subagents", 0o700))
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"s.jsonl", "s/subagents/agent-b.jsonl"} {
			require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
		}
		sessions, err := Find([]string{folder})
		require.NoError(t, err)
		require.Len(t, sessions, 1)
		for _, step := range sessions[0].Read().Steps {
			require.True(t, json.Valid(step.Payload), string(step.Payload))
		}
	})
}
