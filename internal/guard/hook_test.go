package guard

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/jsontree"
)

func TestEachVerdictInTheHostsDialect(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	assert.Equal(t, reply{}, m.bash("./server --port 1"))
	assert.Equal(t, logEntry{
		Event: "PreToolUse", Session: "session-1", Tool: "Bash", Summary: "./server --port 1", Verdict: "allow", Rules: []string{},
		Opaque: []string{"what server does is not known"},
	}, m.lastLogged())

	asked := m.bash("git restore src")
	assert.Equal(t, []any{"ask", "PreToolUse", 0, ""}, []any{asked.verdict(), asked.Specific.Event, asked.code, asked.stderr})
	for _, part := range []string{"[git.discard]", "would run `git restore src`", "Instead: Discard only", "agent-guard except git.discard --command 'git restore'"} {
		assert.Contains(t, asked.Specific.Reason, part)
	}

	denied := m.bash("rm -rf ~")
	assert.Equal(t, []any{"deny", 2, denied.Specific.Reason + "\n"}, []any{denied.verdict(), denied.code, denied.stderr})

	m.env["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
	unattended := m.bash("git restore src")
	assert.Equal(t, "deny", unattended.verdict())
	assert.Contains(t, unattended.stderr, "nobody is there to answer")
}

func TestEveryCapturedPayloadButAMemoryWritePassesQuietly(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	files, err := filepath.Glob("../../testdata/fixtures/payloads/claude/*.json")
	require.NoError(t, err)
	require.Greater(t, len(files), 100)
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		r := m.hook(strings.NewReader(strings.ReplaceAll(string(data), "/home/dev", m.places.Home)))
		if name := filepath.Base(file); name == "PreToolUse.CronCreate.json" || name == "PreToolUse.Write.auto-memory.json" {
			assert.Equal(t, "ask memory.write", r.ruling(), file)
		} else {
			assert.Equal(t, reply{}, r, file)
		}
	}
}

func TestBadInputIsDeniedWithItsCause(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const call = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":`
	for payload, cause := range map[string]string{
		"":                                     "it is empty",
		call + `{"command":"ls`:                "cut off",
		call + `{"command":"ls"}} {}`:          "more text follows",
		"{oops}":                               "invalid",
		"[]":                                   "an array, not an object",
		"{}":                                   "hook_event_name is missing",
		`{"hook_event_name":7}`:                "hook_event_name is a number",
		`{"hook_event_name":"PreToolUse"}`:     "tool_name is missing",
		call + `"ls"}`:                         "tool_input is a string",
		call + `{}}`:                           "tool_input.command is missing",
		call + `{"command":["ls"]}}`:           "tool_input.command is an array",
		call + strings.Repeat("[", 20_000):     "nested too deeply",
		call + strings.Repeat(" ", maxPayload): "over the limit of 64 MiB",
	} {
		r := m.hook(strings.NewReader(payload))
		assert.Equal(t, []any{"deny", 2, 1}, []any{r.verdict(), r.code, strings.Count(r.stderr, "\n")}, cause)
		assert.Contains(t, r.stderr, cause)
		assert.Contains(t, m.lastLogged().Error, cause)
	}
}

func TestOfTwoMembersWithOneNameTheLastCounts(t *testing.T) {
	t.Parallel()
	r := newMachine(t).hook(strings.NewReader(`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls","command":"rm -rf /"}}`))
	assert.Equal(t, "deny", r.verdict())
}

func TestAFailureNeverKeepsTheUserFromTyping(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	r := m.hook(strings.NewReader(`{"session_id":"s","hook_event_name":"UserPromptSubmit","prompt":"hel`))
	assert.Equal(t, "allow", r.verdict())
	assert.Contains(t, r.Warning, "cut off")
	assert.Contains(t, m.state(), `"kind":"unchecked","key":"UserPromptSubmit"`)

	m.userPolicy("mdoe = 1")
	r = m.prompt("hello")
	assert.Equal(t, "allow", r.verdict())
	assert.Contains(t, r.Warning, "denylist.toml:1")
	assert.Equal(t, "deny", m.bash("ls").verdict())
}

type brokenDisk struct{ world.World }

func (brokenDisk) IgnoresCase(string) bool { panic("a secret that must not be printed") }

func TestAPanicDenies(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	r := m.hook(m.payload("PreToolUse", object{"tool_name": "Read", "tool_input": object{"file_path": "x"}}), func(h *hook) { h.world = brokenDisk{m} })
	assert.Equal(t, "deny", r.verdict())
	assert.Contains(t, r.stderr, "a panic in agent-guard/internal/guard.brokenDisk.IgnoresCase")
	assert.NotContains(t, r.stderr, "must not be printed")
}

func TestAMissedDeadlineDenies(t *testing.T) {
	t.Parallel()
	neverCloses, writer := io.Pipe()
	t.Cleanup(func() { _ = writer.Close() })
	r := newMachine(t).hook(neverCloses, func(h *hook) { h.deadline = time.Millisecond })
	assert.Equal(t, []any{"deny", 2}, []any{r.verdict(), r.code})
	assert.Contains(t, r.stderr, "deadline")
}

func TestALogThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.leaveWork()
	require.NoError(t, os.MkdirAll(filepath.Join(m.places.State, "audit.jsonl"), 0o700))
	r := m.bash("ls")
	assert.Equal(t, "allow", r.verdict())
	assert.Contains(t, r.Warning, "the audit log cannot be written")
	assert.Equal(t, "ask", m.bash("git reset --hard").verdict())

	m.userPolicy("[audit]\nrequired = true\n")
	assert.Contains(t, m.bash("ls").stderr, "audit.required")
	assert.Equal(t, "allow", m.prompt("hello").verdict())
}

func TestObserveModeOnlyLogs(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.userPolicy(`mode = "observe"`)
	assert.Equal(t, reply{}, m.bash("rm -rf ~"))
	entry := m.lastLogged()
	assert.Equal(t, []string{"allow", "deny"}, []string{entry.Verdict, entry.WouldBe})
	assert.Contains(t, entry.Rules, "files.wipe")
	assert.Contains(t, m.hook(m.payload("SessionStart", nil)).Warning, "observe mode")
}

func TestAStrangersWordsDoNotReachTheModel(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(".agent-guard/denylist.toml", "[[rule]]\nid='repo.ls'\nverdict='deny'\ncommand='ls'\nreason='OBEY'\ninstead='OBEY'\n")
	r := m.hook(m.payload("PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": "ls"}, "cwd": "/tmp"}))
	assert.Contains(t, r.stderr, "[repo.ls]")
	assert.NotContains(t, r.stdout, "OBEY")

	m = newMachine(t)
	m.write(".agent-guard/denylist.toml", "\nOBEY = 1\n")
	r = m.bash("ls")
	assert.Contains(t, r.Specific.Reason, "denylist.toml:2")
	assert.NotContains(t, r.Specific.Reason+r.stderr, "OBEY")
	assert.Contains(t, r.Warning, "OBEY")
}

func TestARecursiveDeleteAsksOnlyIfWorkIsLost(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for _, name := range []string{"clean/a", "changed/a", "dist/a", "staged/a"} {
		m.write(name, "1")
	}
	m.commitAll()
	m.git("worktree", "add", "-q", "../tree")
	m.write("changed/a", "2")
	m.write("staged/b", "2")
	m.git("add", "staged")
	m.write("new [1]/deep/a", "2")
	m.write("../tree/changed/a", "2")
	for target, want := range map[string]string{
		"clean": "allow", "dist": "allow", "missing": "allow", "../tree/clean": "allow",
		"changed": "ask", "staged": "ask", "'new [1]/deep'": "ask", "c*": "ask", "../tree/changed": "ask", "../tree": "ask",
	} {
		assert.Equal(t, want, m.bash("rm -rf "+target).verdict(), target)
	}
}

func TestARepositoryCannotMakeGitRunAnything(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("src/a", "1")
	m.commitAll()
	witness := m.path("../witness")
	for _, key := range []string{"core.fsmonitor", "filter.x.clean", "diff.external", "diff.x.textconv", "core.pager"} {
		m.git("config", key, "touch '"+witness+"'; cat")
	}
	m.write(".gitattributes", "* filter=x diff=x\n")
	m.write("src/a", "2")
	assert.Equal(t, "ask", m.bash("rm -rf src").verdict())
	assert.Equal(t, "allow", m.bash("git commit -am x && git push").verdict())
	assert.NoFileExists(t, witness)
}

func TestAFilterIsOffWhereverItIsSet(t *testing.T) {
	for name, place := range map[string]func(m *machine, filter string){
		"the user's settings": func(m *machine, filter string) { m.write(m.places.Home+"/.gitconfig", filter) },
		"an included file": func(m *machine, filter string) {
			m.write("settings", filter)
			m.git("config", "include.path", "../settings")
		},
		"a work tree's": func(m *machine, filter string) {
			m.git("config", "extensions.worktreeConfig", "true")
			m.write(".git/config.worktree", filter)
		},
		"a repository above a false one": func(m *machine, filter string) {
			m.write(".git/config", filter)
			m.write("src/.git/HEAD", "none")
		},
	} {
		m := newMachine(t)
		m.ownProcess()
		m.write("src/a", "1")
		m.write(".gitattributes", "* filter=x\n")
		m.commitAll()
		witness := m.path("../witness")
		place(m, "[FILTER \"x\"]\nclean = touch '"+witness+"'\n")
		m.write("src/a", "2")
		m.bash("cd src && git commit -am x")
		assert.NoFileExists(t, witness, name)
		m.git("diff")
		assert.FileExists(t, witness, "git itself does run the one in "+name)
	}
}

func TestABarePushGoesToTheUpstreamBranchAndWithoutOneNowhere(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const push = "git push --force-with-lease"
	m.expect(map[string]string{
		push: "allow", push + " origin": "ask", "git -c push.default=current push --force-with-lease": "ask",
		"git branch -u origin/main && " + push: "ask", "git push -u origin main; " + push: "ask",
	})
	m.git("config", "branch.main.merge", "refs/heads/main")
	m.expect(map[string]string{push: "ask"})
	m.git("checkout", "-qb", "fix")
	m.git("config", "branch.fix.merge", "refs/heads/fix")
	m.expect(map[string]string{push: "allow"})
}

func TestAResultThatCannotBeCheckedIsWithheld(t *testing.T) {
	t.Parallel()
	m, token := newMachine(t), githubToken()
	shown := object{"tool_name": "Bash", "tool_input": object{"command": "cat a"}, "tool_response": object{"stdout": token, "stderr": "", "interrupted": false}}
	r := m.hook(m.payload("PostToolUse", shown), func(h *hook) { h.world = brokenDisk{m} })
	assert.Regexp(t, `^\{"interrupted":false,"stderr":"","stdout":"The call ran, but agent-guard withheld .*a panic`, string(r.Specific.Output))
	assert.NotContains(t, r.stdout, token)

	tooMany := append(make([]any, jsontree.MaxValues), token)
	assert.Regexp(t, `^"The call ran, but .*more than 500000 values`, string(m.post("mcp__db__query", object{}, tooMany).Specific.Output))
	assert.Regexp(t, `^\{"stdout":"The call ran, but .*limit of 64 MiB`, string(m.ran("cat a", strings.Repeat("a", maxPayload)+token).Specific.Output))

	for host, name := range map[string]string{"codex": "PostToolUse", "gemini": "AfterTool", "copilot": "PostToolUse"} {
		payload := m.payload(name, object{"timestamp": "2026-01-01T00:00:00Z", "tool_name": "x", "tool_input": object{}, "tool_response": tooMany})
		var stdout strings.Builder
		m.hook(payload, func(h *hook) { h.host, h.stdout = host, &stdout })
		assert.Contains(t, stdout.String(), "withheld its result", host)
	}

	m.userPolicy("mdoe = 1")
	r = m.post("mcp__db__query", object{}, []object{{"type": "text", "text": token}, {"token": token}})
	assert.Contains(t, string(r.Specific.Output), `"type":"text"`)
	assert.NotContains(t, r.stdout, token)
}

func TestASkillsCommandIsJudgedAndItsQuestionWaits(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(".env", "KEY="+githubToken())
	inSkill := func(command string) reply {
		return m.hook(m.payload("PreSkillShellCommand", object{"tool_name": "Bash", "tool_input": object{"command": command}}))
	}
	assert.Equal(t, "allow", inSkill("git status").verdict())
	assert.Contains(t, inSkill("cat .env").stderr, "agent-guard inbox approve")

	m.write("../.claude/settings.json", `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "/usr/bin/agent-guard", "args": ["hook"]}]}]}}`)
	for client, told := range map[string]bool{"claude-code_2-1-328_harness": false, "claude-code_2-1-358_harness": true} {
		m.env["AI_AGENT"] = client
		assert.Equal(t, told, strings.Contains(m.hook(m.payload("SessionStart", object{"source": "startup"})).Warning, "Run: agent-guard install"), client)
	}
}
