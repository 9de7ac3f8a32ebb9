//go:build e2e

package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func editFile(path, old, text string) call {
	return call{"Edit", object{"file_path": path, "old_string": old, "new_string": text}}
}

// awaitRequest returns once a listener has had a text. The limit only ends a scenario that hangs.
func (m *machine) awaitRequest(l *listener, text string) {
	m.t.Helper()
	require.Eventually(m.t, func() bool { return strings.Contains(l.received(), text) }, scenarioLimit/2, 100*time.Millisecond, text)
}

// documentedNotify is the manual's [notify] table for a service, aimed at a mock.
func (m *machine) documentedNotify(service string, mock *listener) string {
	manual, err := os.ReadFile(programsFolder + "/docs/inbox.md")
	require.NoError(m.t, err)
	table := regexp.MustCompile(`\[notify\]\ncommand = \[[^\]]*` + regexp.QuoteMeta(service) + `[^\]]*\]`).Find(manual)
	require.NotNil(m.t, table, service)
	return strings.Replace(string(table), service, mock.url, 1)
}

func TestANightAndTheMorningAfter(t *testing.T) {
	scenario(t, func(m *machine) {
		phone := m.listen(nil)
		m.write(userPolicy, m.documentedNotify("https://hooks.slack.com", phone))
		m.guard("install")
		m.write("CLAUDE.md", "## Build\nUse make.\n\n## Tests\nUse pytest.\n")
		m.write("draft.txt", "the person's only copy\n")
		m.run("/usr/bin/env", "git", "add", "CLAUDE.md")
		m.run("/usr/bin/env", "git", "commit", "--quiet", "--message=Notes")
		memory, discard := m.path("CLAUDE.md"), bash("git clean -f draft.txt && echo ran >> runs.log")

		night := m.claude(readFile(memory), editFile(memory, "make", "just"), discard, editFile(memory, "pytest", "tox"), bash("touch carried-on"))
		assert.Contains(t, night.results[1].text, "Your change is pending")
		require.FileExists(t, m.path("draft.txt"))
		m.awaitRequest(phone, `"rule":"git.discard"`)
		m.awaitRequest(phone, "a run in project has ended, and 2 items wait")
		assert.Regexp(t, `(?s)Needs you: 2 items wait.*2 writes to CLAUDE.md.*git clean.*carried-on`, m.run(guardPath, "report", "--session", "last"))

		m.write("CLAUDE.md", "# Mine\n"+m.read("CLAUDE.md"))
		morning := m.terminal("inbox", guardPath+" inbox approve")
		morning.await(`(?s)\+Use just.*\+Use tox.*\(1 of 2\) Write this\?`)
		morning.tmux("send-keys", "y")
		morning.await(`(?s)at stake +The only copy of 1 file.*draft.txt.*\(2 of 2\) Let this call through once\?`)
		morning.tmux("send-keys", "y")
		morning.await("ended with 0")
		assert.Equal(t, "# Mine\n## Build\nUse just.\n\n## Tests\nUse tox.\n", m.read("CLAUDE.md"))
		resume := regexp.MustCompile(`cd ` + project + ` && claude (--resume) (\S+)`).FindStringSubmatch(morning.tmux("capture-pane", "-p", "-J"))
		require.NotNil(t, resume)

		assert.Contains(t, m.claude(discard).results[0].text, "It waits in their inbox", "another run gains nothing")
		// The resumed conversation has the night's calls under the first ids.
		model := &model{script: append(make([]call, 5), discard, bash("echo again > draft.txt"), say("done")), played: 5, results: map[string]result{}}
		m.playInClaude(model, append(resume[1:], "--permission-mode", "bypassPermissions")...)
		assert.Contains(t, model.heard.String(), "the user has approved what waited in their inbox")
		assert.Equal(t, "ran\n", m.read("runs.log"))
		m.write("draft.txt", "the person's only copy\n")
		model.script = append(model.script, discard)
		m.playInClaude(model, append(resume[1:], "--permission-mode", "bypassPermissions")...)
		assert.Equal(t, "ran\n", m.read("runs.log"), "the call has run once")
		assert.Contains(t, model.results[callID(8)].text, "It waits in their inbox")
	})
}

func TestTheManualsRecipeForNtfyReachesAMock(t *testing.T) {
	scenario(t, func(m *machine) {
		phone := m.listen(nil)
		m.write(userPolicy, m.documentedNotify("https://ntfy.sh", phone))
		m.guard("notify")
		assert.Regexp(t, `^POST /\S+template=yes\S+\n.*"text":"agent-guard: this is a test`, phone.received())
	})
}

func (t terminal) prompt(text string) {
	t.m.t.Helper()
	t.tmux("send-keys", "C-u") // the client puts a prompt that a hook has blocked back into the line
	t.tmux("send-keys", "-l", text)
	t.await(regexp.QuoteMeta(text))
	t.tmux("send-keys", "Enter")
}

func TestAlwaysMakesAYesPermanent(t *testing.T) {
	scenario(t, func(m *machine) {
		m.guard("install")
		m.write("scratch.txt", "x")
		m.write("draft.txt", "x")
		terminal, api, model := m.claudeInTerminal(bash("git clean -f scratch.txt"), say("All tidy."))
		terminal.answer("Do you want to proceed", "Enter")
		terminal.await(`(?s)All tidy.*agent-guard: on · 1 file`)
		terminal.prompt("agent-guard always")
		terminal.await(`(?s)will not ask about that again.*scratch.txt.*❯.agent-guard always`)
		terminal.prompt("What next?")
		terminal.await(`(?s)What next\?.*done`)
		api.mu.Lock()
		assert.Contains(t, model.heard.String(), "What next?")
		assert.NotContains(t, model.heard.String(), "agent-guard always")
		api.mu.Unlock()

		m.write("scratch.txt", "y")
		m.claude(bash("git clean -f scratch.txt"), bash("git clean -f"))
		assert.NoFileExists(t, m.path("scratch.txt"))
		assert.FileExists(t, m.path("draft.txt"))
	})
}

func TestAlwaysIsRefusedInAClientThatAnAgentStarted(t *testing.T) {
	scenario(t, func(m *machine) {
		m.guard("install")
		m.env = append(m.env, "CODEX_THREAD_ID=another-agents")
		m.write("scratch.txt", "x")
		terminal, _, _ := m.claudeInTerminal(bash("git clean -f scratch.txt"), say("All tidy."))
		terminal.answer("Do you want to proceed", "Enter")
		terminal.await("All tidy")
		terminal.prompt("agent-guard always")
		terminal.await("an agent has started this client")
		assert.NoFileExists(t, m.path(userPolicy))
	})
}

func TestCopilotQueuesUnderItsPromptOption(t *testing.T) {
	scenario(t, func(m *machine) {
		m.guard("install", "--host", "copilot")
		m.write("draft.txt", "x")
		c := copilotClient()
		assert.Contains(t, c.play(m, c.shell("git clean -f draft.txt")).results[0].text, "It waits in their inbox")
		require.FileExists(t, m.path("draft.txt"))
		assert.Contains(t, m.run(guardPath, "inbox"), "in copilot session")
	})
}

// An app on the Agent SDK, whose dialog prints each question and says yes.
const sdkApp = `import { query } from "` + programsFolder + `/sdk/sdk.mjs";
const canUseTool = async (tool, input, { decisionReason }) => {
	console.log("asked:", decisionReason);
	return { behavior: "allow", updatedInput: input };
};
const options = { pathToClaudeCodeExecutable: "` + programsFolder + `/claude", settingSources: ["user"], allowedTools: ["Bash"], canUseTool };
for await (const _ of query({ prompt: "Carry on.", options }));
`

func TestAnAppOnTheSDKGetsTheQuestionWithTheSetting(t *testing.T) {
	scenario(t, func(m *machine) {
		m.guard("install")
		m.write("~/app.mjs", sdkApp)
		m.write("draft.txt", "x")
		runApp := func() string {
			api := m.listen((&model{script: []call{bash("git clean -f draft.txt")}, results: map[string]result{}}).answer)
			cmd := m.command(programsFolder+"/node", m.path("~/app.mjs"))
			cmd.Env = append(cmd.Env, claudeVariables(api.url)...)
			return m.output(cmd)
		}
		assert.NotContains(t, runApp(), "asked:")
		require.FileExists(t, m.path("draft.txt"))
		m.write(userPolicy, "[inbox]\nsdk_dialog = true\n")
		assert.Regexp(t, `(?s)asked:.*git.discard`, runApp())
		assert.NoFileExists(t, m.path("draft.txt"))
	})
}
