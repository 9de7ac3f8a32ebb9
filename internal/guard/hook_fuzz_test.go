package guard

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"agent-guard/event"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/textfile"
)

// FuzzHook gives a payload to each host's adapter and the whole pipeline, in an imagined world.
func FuzzHook(f *testing.F) {
	for i, host := range hosts.Names() {
		files, err := filepath.Glob("../../testdata/fixtures/payloads/" + host + "/*.json")
		require.NoError(f, err)
		require.NotEmpty(f, files, host)
		for _, file := range files {
			data, err := os.ReadFile(file)
			require.NoError(f, err)
			f.Add(uint8(i), data)
		}
	}
	w := world.Example()
	f.Fuzz(func(t *testing.T, n uint8, data []byte) {
		host, folder := hosts.Names()[int(n)%len(hosts.Names())], t.TempDir()
		var stdout, stderr bytes.Buffer
		code := -1
		h := &hook{
			host: host, world: w, places: places.Places{Home: w.Getenv("HOME"), System: folder, Config: folder, State: folder},
			stdin: bytes.NewReader(data), stdout: &stdout, stderr: &stderr, deadline: 60 * deadline, exit: func(status int) { code = status },
		}
		h.run()
		payload, err := hosts.Parse(host, textfile.UTF8(data), w.Getenv)
		if onlyWarns := code == 1 && err != nil && payload.Event.Kind != event.PreTool; !onlyWarns {
			require.Contains(t, []int{0, 2}, code)
		}
		require.NotContains(t, stdout.String()+stderr.String(), "an internal error")
		require.NotContains(t, stderr.String(), "\x1b")
		require.True(t, stdout.Len() == 0 || json.Valid(stdout.Bytes()), stdout.String())
		if err != nil && payload.Event.Kind == event.PreTool {
			require.Contains(t, stdout.String()+stderr.String(), "denied")
		} else if err != nil {
			require.Contains(t, readText(t, folder+"/audit.jsonl"), ruleFailure)
		}
	})
}
