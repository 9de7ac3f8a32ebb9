//go:build e2e

package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"
)

// A session is what one run of a client came to.
type session struct {
	// results has one for each call of the script.
	results []result
	// sent is every request that reached the model.
	sent string
	// warnings are what hooks had to say to the user.
	warnings []string
	// model has the results of subagents' calls too.
	model *model
}

// claude plays a script in Claude Code with every permission granted, so that only a hook can stop a call.
func (m *machine) claude(script ...call) session {
	m.t.Helper()
	return m.claudeWith([]string{"--permission-mode", "bypassPermissions"}, script...)
}

// claudeWith plays a script in one unattended run of Claude Code, which must get to its end.
func (m *machine) claudeWith(flags []string, script ...call) session {
	m.t.Helper()
	model := &model{script: script, results: map[string]result{}}
	output, api := m.playInClaude(model, flags...)
	s := session{model: model, sent: api.received(), warnings: hookWarnings(output)}
	for step, call := range script {
		result, told := model.results[callID(step)]
		require.True(m.t, told || call.tool == "", "the model never heard back about call %d, to %s:\n%s", step, call.tool, output)
		m.t.Logf("%s %.200s\n  failed: %t, told: %.600s", call.tool, encode(call.input), result.failed, result.text)
		s.results = append(s.results, result)
	}
	return s
}

func (m *machine) playInClaude(model *model, flags ...string) (output string, api *listener) {
	m.t.Helper()
	api = m.listen(model.answer)
	cmd := m.command(filepath.Join(programsFolder, "claude"),
		append([]string{"--print", "--verbose", "--output-format", "stream-json", "--include-hook-events"}, flags...)...)
	cmd.Stdin, cmd.Env = strings.NewReader(task), append(cmd.Env, claudeVariables(api.url)...)
	printed, err := cmd.CombinedOutput()
	require.NoError(m.t, err, "%s", printed)
	return string(printed), api
}

func claudeVariables(url string) []string {
	return []string{
		"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=dummy-key-for-the-mock-only", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"ENABLE_TOOL_SEARCH=false",
	}
}

// hookWarnings picks the systemMessage of each hook's reply from the client's stream of events.
func hookWarnings(stream string) []string {
	var warnings []string
	for line := range strings.Lines(stream) {
		var event struct{ Subtype, Stdout string }
		var reply struct{ SystemMessage string }
		if json.Unmarshal([]byte(line), &event) == nil && event.Subtype == "hook_response" &&
			json.Unmarshal([]byte(event.Stdout), &reply) == nil && reply.SystemMessage != "" {
			warnings = append(warnings, reply.SystemMessage)
		}
	}
	return warnings
}
