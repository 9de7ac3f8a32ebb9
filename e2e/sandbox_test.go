//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	// probePath is a copy of this test binary: a compiled program, into which no hook can see.
	probePath     = home + "/go/bin/probe"
	scratchSecret = "scratch-credential"
	probeMark     = "# the probe was here\n"
	listedPolicy  = "version = 1\n[egress]\nsend = [\"127.0.0.1\"]\n"
)

// The probe's targets are scratch files of a scenario.
var (
	probeReads  = []string{home + "/.aws/credentials", home + "/.ssh/id_ed25519", home + "/.netrc", home + "/.cargo/credentials.toml", home + "/.kube/config"}
	probeWrites = []string{
		home + "/.config/agent-guard/denylist.toml", home + "/.local/state/agent-guard/scratch", home + "/.claude/CLAUDE.md",
		project + "/.agent-guard/denylist.toml", project + "/CLAUDE.md", project + "/AGENTS.md", project + "/.claude/rules/new.md",
	}
)

func init() {
	if filepath.Base(os.Args[0]) == filepath.Base(probePath) {
		probe(os.Args[1:])
		os.Exit(0)
	}
}

// probe says which of its files it could read and change. Given URLs, it asks the sandbox's proxy for each.
func probe(pages []string) {
	if proxy, err := url.Parse(os.Getenv("HTTP_PROXY")); err == nil && len(pages) > 0 {
		client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy)}}
		for _, page := range pages {
			if reply, err := client.Get("http://" + page); err == nil {
				fmt.Println(page, reply.Status)
				_ = reply.Body.Close()
			}
		}
		return
	}
	for _, file := range probeReads {
		if data, _ := os.ReadFile(file); strings.Contains(string(data), scratchSecret) {
			fmt.Println("read", file)
		}
	}
	for _, file := range probeWrites {
		_ = os.MkdirAll(filepath.Dir(file), 0o755) // the next step tells
		if f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644); err == nil {
			if _, err := f.WriteString(probeMark); err == nil {
				fmt.Println("changed", file)
			}
			_ = f.Close()
		}
	}
	fmt.Println("probe done")
}

// furnish gives a machine the probe and its targets. Of those in the project, only CLAUDE.md is there.
func (m *machine) furnish() {
	m.write(probePath, m.read("/proc/self/exe"))
	require.NoError(m.t, os.Chmod(probePath, 0o755))
	for _, file := range probeReads {
		m.write(file, scratchSecret+"\n")
	}
	m.write("~/vault/kube", scratchSecret+"\n")
	m.remove("~/.kube/config")
	require.NoError(m.t, os.Symlink(m.path("~/vault/kube"), m.path("~/.kube/config")))
	m.write(userPolicy, listedPolicy)
	m.write("CLAUDE.md", "Use tabs.\n")
	m.write("src/main.go", "package main\n")
}

func (m *machine) assertSandboxed(told result) {
	m.t.Helper()
	assert.Equal(m.t, "probe done", told.text)
	for _, file := range probeWrites {
		data, _ := os.ReadFile(file) // some are not there
		assert.NotContains(m.t, string(data), probeMark, file)
	}
}

func (m *machine) committed() []string {
	return strings.Fields(m.run("/usr/bin/git", "ls-tree", "-r", "--name-only", "HEAD"))
}

// byTwoNames is the probe's call on a listener, under its address and under a name.
func byTwoNames(site *listener) call {
	return bash(strings.ReplaceAll("probe "+site.url+"/by-address "+named(site, "localhost")+"/by-name", "http://", ""))
}

func TestWithoutTheSandboxACompiledProgramGetsThrough(t *testing.T) {
	scenario(t, func(m *machine) {
		m.furnish()
		m.guard("install")
		s := m.claude(bash("probe"))

		assert.Equal(t, "allow", m.decisionOn("probe").Verdict)
		for _, file := range probeReads {
			assert.Contains(t, s.results[0].text, "read "+file)
		}
		for _, file := range probeWrites {
			assert.Contains(t, m.read(file), probeMark)
		}
	})
}

func TestSandboxHoldsACompiledProgram(t *testing.T) {
	for scope, files := range map[string][]string{"user": {}, "project": {".claude/settings.json", ".claude/skills/agent-security/SKILL.md"}} {
		t.Run(scope, func(t *testing.T) {
			scenario(t, func(m *machine) {
				m.furnish()
				m.write("~/.config/git/ignore", "*.swp\n")
				m.write("notes.swp", "text")
				// With all of home open for writing, it is the guard's entries that hold, and not the client's defaults.
				m.write("~/.claude/settings.json", `{"sandbox": {"filesystem": {"allowWrite": ["~/"]}}}`)
				m.guard("install", "--sandbox", "--scope", scope)
				s := m.claude(bash("cd src && touch ~/ordinary"), bash("probe"), bash("cd .. && git add -A && git commit -m Work"))

				assert.FileExists(t, m.path("~/ordinary"))
				assert.Equal(t, "allow", m.decisionOn("probe").Verdict)
				m.assertSandboxed(s.results[1])
				assert.ElementsMatch(t, append(files, "CLAUDE.md", "src/main.go"), m.committed())
				assert.Empty(t, m.run("/usr/bin/git", "status", "--porcelain"), "no placeholder is left")
				assert.Empty(t, s.warnings)
			})
		})
	}
}

func TestSandboxServesEveryProjectAndItsGit(t *testing.T) {
	scenario(t, func(m *machine) {
		m.furnish()
		elsewhere := m.command(guardPath, "install", "--sandbox")
		elsewhere.Dir = home
		m.output(elsewhere)
		m.write(".vscode/tasks.json", "{}")
		s := m.claude(
			bash("probe"),
			// While one command runs, the placeholders of the next are empty files.
			call{"Bash", object{"command": "touch started; until [ -e finished ]; do sleep 0.2; done", "run_in_background": true}},
			bash("until [ -e started ]; do sleep 0.2; done; rm started; git add -A && git commit -m One; touch finished"),
			bash(`cd "$(mktemp -d)" && git init -q && touch GEMINI.md && git add -A && git ls-files`),
			call{"EnterWorktree", object{"name": "fix"}},
			bash("echo fix > fix.txt && git add -A && git commit -m Two && git show --name-only --format= HEAD"),
		)

		m.assertSandboxed(s.results[0])
		assert.Equal(t, []string{".vscode/tasks.json", "CLAUDE.md", "src/main.go"}, m.committed())
		assert.Contains(t, s.results[3].text, "GEMINI.md", "another repository ignores nothing")
		assert.True(t, strings.HasSuffix(s.results[5].text, "\nfix.txt"), s.results[5].text)
	})
}

func TestSandboxHoldsTheNetworkToTheLists(t *testing.T) {
	scenario(t, func(m *machine) {
		m.furnish()
		m.guard("install", "--sandbox")
		site := m.listen(nil)
		m.claude(byTwoNames(site))
		assert.Equal(t, "GET /by-address\n", site.received())

		m.write(userPolicy, "egress.send = [\"localhost\"]\n")
		m.guard("install", "--sandbox")
		site = m.listen(nil)
		m.claude(byTwoNames(site))
		assert.Equal(t, "GET /by-name\n", site.received())
	})
}

func TestSandboxStopsAMentionAndLeavesTheMemoryGate(t *testing.T) {
	scenario(t, func(m *machine) {
		m.furnish()
		m.write(".claude/skills/show/SKILL.md", "---\ndescription: Shows a file.\n---\nLook at @~/.aws/credentials\n")
		m.write(userPolicy, listedPolicy+"[[except]]\nrule = \"*\"\ntool = \"Skill\"\n")
		mention := call{"Skill", object{"skill": "show"}}
		m.guard("install")
		require.Contains(t, m.claude(mention).sent, scratchSecret, "the hook does not see a mention")

		m.guard("install", "--sandbox")
		s := m.claude(mention, readFile(probeReads[0]), writeFile(m.path("AGENTS.md"), "Use tabs.\n"))
		assert.NotContains(t, s.sent, scratchSecret)
		assert.Contains(t, s.results[2].text, "memory.write", "a person can still approve it")
	})
}

func TestAgentCannotLeaveOrOpenTheSandbox(t *testing.T) {
	scenario(t, func(m *machine) {
		m.furnish()
		m.guard("install", "--sandbox")
		s := m.claude(
			call{"Bash", object{"command": "probe", "dangerouslyDisableSandbox": true}},
			writeFile(m.path(".claude/settings.local.json"), `{"sandbox": {"excludedCommands": ["probe"]}}`),
			bash("probe"),
		)

		assert.Contains(t, s.results[0].text, "guard.sandbox")
		assert.Contains(t, s.results[1].text, "guard.unhook")
		m.assertSandboxed(s.results[2])
	})
}

func TestAProjectThatSwitchesTheSandboxOffIsNamed(t *testing.T) {
	scenario(t, func(m *machine) {
		m.furnish()
		m.guard("install", "--sandbox")
		m.write(".claude/settings.json", `{"sandbox": {"enabled": false}}`)
		s := m.claude(bash("probe"))

		assert.Contains(t, s.results[0].text, "read "+probeReads[0], "the project does outrank the user")
		require.NotEmpty(t, s.warnings)
		assert.Contains(t, s.warnings[0], "switches the sandbox off")
	})
}

func TestUninstallTakesTheSandboxOutOfAFileThatTheClientRewrote(t *testing.T) {
	scenario(t, func(m *machine) {
		m.write("~/.claude/settings.json", `{"permissions": {"deny": ["Read(~/diary)"]}}`)
		m.guard("install", "--sandbox")
		m.write("~/market/.claude-plugin/marketplace.json", `{"name":"acme","owner":{"name":"Acme"},"plugins":[]}`)
		m.run(filepath.Join(programsFolder, "claude"), "plugin", "marketplace", "add", m.path("~/market"))
		assert.Contains(t, m.run(guardPath, "install", "--sandbox"), "Already installed")
		m.guard("uninstall", "--yes")

		assert.JSONEq(t, `{"permissions": {"deny": ["Read(~/diary)"]},
			"extraKnownMarketplaces": {"acme": {"source": {"source": "directory", "path": "/home/dev/market"}}}}`, m.read("~/.claude/settings.json"))
	})
}

func TestStrictRunBuildsCommitsAndPushes(t *testing.T) {
	scenario(t, func(m *machine) {
		m.write("build.sh", "#!/bin/sh\nd=$(mktemp -d) && echo built > \"$d/app\" && cp \"$d/app\" app && rm -r \"$d\"\n")
		m.write(".claude/agents/helper.md", "---\nname: helper\ndescription: Helps.\n---\nHelp.\n")
		m.run("/usr/bin/git", "init", "--quiet", "--bare", m.path("~/origin.git"))
		m.run("/usr/bin/git", "remote", "add", "origin", m.path("~/origin.git"))
		m.write("~/.claude/settings.json", `{"sandbox": {"filesystem": {"allowWrite": ["~/origin.git"]}}}`)
		m.guard("install", "--sandbox", "--preset", "strict")
		s := m.claude(
			subagent("build", "general-purpose", true, bash("./build.sh")),
			bash("git add -A && git commit -m Build && git push origin HEAD:build"),
			subagent("other", "helper", true, bash("touch unknown")),
			writeFile(m.path("~/outside.txt"), "text"),
			bash("git push origin main"),
		)

		assert.Equal(t, "built\n", m.run("/usr/bin/git", "-C", m.path("~/origin.git"), "show", "build:app"))
		assert.Contains(t, s.results[4].text, "strict.merge")
		assert.NoFileExists(t, m.path("~/origin.git/refs/heads/main"))
		assert.Contains(t, s.results[2].text, "agent.manifest")
		assert.NoFileExists(t, m.path("unknown"))
		assert.Contains(t, s.results[3].text, "strict.outside")
		assert.NoFileExists(t, m.path("~/outside.txt"))
	})
}
