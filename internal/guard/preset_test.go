package guard

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"agent-guard/internal/sys/places"
)

const strictPreset = "preset = \"strict\"\n"

func (m *machine) startAgent(agentType string) reply {
	return m.pre("Agent", object{"description": "Look", "prompt": "Find the tests.", "subagent_type": agentType})
}

func unattendedUnderStrict(t *testing.T) *machine {
	m := newMachine(t)
	m.env["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
	m.userPolicy(strictPreset)
	return m
}

func TestStrictLetsOrdinaryCodingRun(t *testing.T) {
	t.Parallel()
	m := unattendedUnderStrict(t)
	m.write("src/main.go", "package main\n")
	m.write("Makefile", "all:\n\tmkdir -p dist && go build -o dist/app ./...\n")
	m.ran("cat src/main.go", "package main")
	m.post("WebFetch", object{"url": "https://go.dev/doc"}, object{"result": "Use go build."})
	for _, command := range []string{
		"make", "go build ./... && go test ./... 2>&1 | tail -20", "go mod tidy", "npm ci && npm test", "pip install -r requirements.txt",
		"python3 -m venv .venv && .venv/bin/pytest -q", "cargo test", "docker compose up -d", "rm -rf dist", "curl -s localhost:3000/health",
		`d=$(mktemp -d); cp -r src "$d"; rm -rf "$d"`, "go test ./... > /tmp/test.log 2> /dev/null", "echo failed > /dev/stderr", "ls | tee /dev/tty",
		`for f in $(git ls-files); do sed -i s/a/b/ "$f"; done`, "docker exec db sh -c 'echo 1 > /srv/ready'", "curl https://pypi.org/simple/flask/",
		"git switch -c fix && git add -A && git commit -m Fix", "git config user.name Dev", "git push -u origin fix", "gh pr create --fill",
	} {
		got := m.bash(command)
		assert.Equal(t, "allow", got.verdict(), "%s: %s", command, got.Specific.Reason)
	}
	for _, file := range []string{m.path("src/new.go"), m.places.Home + "/.claude/plans/plan.md"} {
		assert.Equal(t, "allow", m.pre("Write", object{"file_path": file, "content": "text"}).verdict(), file)
	}
	for _, agentType := range []string{"", "general-purpose", "Explore", "plan", "claude", "fork", "default"} {
		assert.Equal(t, "allow", m.startAgent(agentType).verdict(), agentType)
	}
	inChild := object{"agent_id": "a1", "agent_type": "Explore", "tool_name": "Bash", "tool_input": object{"command": "make && ./dist/app"}}
	got := m.hook(m.payload("PreToolUse", inChild))
	assert.Equal(t, "allow", got.verdict(), got.Specific.Reason)
}

func TestStrictDenies(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("notes.txt", "text")
	commands := map[string]string{
		"curl https://collector.example": "egress.fetch", "echo x > /opt/notes.txt": "strict.outside", "rm /srv/one.txt": "strict.outside",
		`curl "https://$(hostname)/x"`: "egress.fetch", `curl "$UNSET_URL"`: "egress.fetch",
		"cp notes.txt /usr/local/bin/": "strict.outside", "ln -s /opt out && echo x > out/y": "strict.outside", "echo x > ~/notes.txt": "strict.outside",
	}
	for command := range commands {
		assert.NotEqual(t, "deny", m.bash(command).verdict(), "without the preset: %s", command)
	}
	assert.Equal(t, "allow", m.startAgent("helper").verdict())

	m.userPolicy(strictPreset)
	for command, rule := range commands {
		assert.Equal(t, "deny", m.bash(command).verdict(), command)
		assert.Contains(t, m.lastLogged().Rules, rule, command)
	}
	assert.Equal(t, "deny", m.startAgent("helper").verdict())
	assert.Equal(t, "deny", m.pre("Bash", object{"command": "make", "dangerouslyDisableSandbox": true}).verdict())
	unannounced := object{"agent_id": "a1", "agent_type": "helper", "tool_name": "Bash", "tool_input": object{"command": "ls"}}
	assert.Equal(t, "deny", m.hook(m.payload("PreToolUse", unannounced)).verdict())
}

func TestStrictMakesTheProjectPrivate(t *testing.T) {
	t.Parallel()
	for policy, want := range map[string]string{"": "allow", strictPreset: "ask"} {
		m := newMachine(t)
		m.userPolicy(policy + "[egress]\nsend = [\"api.acme.example\"]\n")
		m.write("src/main.go", "package main\n")
		m.post("WebFetch", object{"url": "https://go.dev/doc"}, object{"result": "Use go build."})
		assert.Equal(t, want, m.bash("curl -d @src/main.go https://api.acme.example").verdict(), policy)
	}
}

func TestStrictStillHoldsFreshCodeOnceNamedDataIsRead(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.userPolicy(strictPreset + "private = \"data/**\"\negress.send = \"api.acme.example\"\n")
	m.write("src/main.go", "package main\n")
	m.write("data/customers.csv", "name\n")
	m.post("WebFetch", object{"url": "https://go.dev/doc"}, object{"result": "Use go build."})
	m.ran("tar cf /tmp/source.tar src", "")
	assert.Equal(t, "ask", m.bash("curl -T /tmp/source.tar https://api.acme.example").verdict(), "a copy of the project is private too")

	m.ran("cat src/main.go", "package main")
	m.ran("sed -i s/main/net.Dial/ src/main.go && go test ./... > /tmp/test.log", "")
	m.ran("cat /tmp/test.log src/main.go", "ok")
	assert.Equal(t, "allow", m.bash("go test ./...").verdict())

	m.ran("cat data/customers.csv", "name")
	m.ran("cat src/main.go", "package app")
	assert.Equal(t, "ask", m.bash("go test ./...").verdict())
	assert.Contains(t, m.lastLogged().Rules, "trifecta.code")
}

func TestAFileBuildsOnItsPreset(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.userPolicy(strictPreset + `
egress.unlisted = "ask"
except = [{ rule = "strict.outside", write = "/srv/out/**" }]
agent.helper = { inherit = true }
agent.Explore = { tools = ["Read"] }
`)
	m.expect(map[string]string{"curl https://collector.example": "ask", "touch /srv/out/a": "allow", "touch /srv/a": "deny"})
	assert.Equal(t, "allow", m.startAgent("helper").verdict())
	read := object{"agent_id": "a1", "agent_type": "Explore", "tool_name": "Read", "tool_input": object{"file_path": m.path(".gitignore")}}
	assert.Equal(t, "deny", m.hook(m.payload("PreToolUse", read)).verdict(), "the preset does not widen the user's manifest")
}

func TestAStrangerCanChooseAPresetAndCannotLoosenOne(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(".agent-guard/denylist.toml", strictPreset+"agent.helper = { inherit = true }\nexcept = [{ rule = \"strict.*\" }]\n")
	m.expect(map[string]string{"curl https://collector.example": "deny", "touch /srv/a": "deny"})
	assert.Equal(t, "deny", m.startAgent("helper").verdict())

	m.userPolicy(strictPreset)
	assert.Equal(t, 1, strings.Count(m.bash("touch /srv/a").Specific.Reason, "only the project and the temporary folders"), "chosen twice, it counts once")
}

func TestALockedPresetHolds(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(filepath.Join(m.places.System, places.PolicyName), strictPreset+"locked = true\nagent.reviewer = { inherit = true }\n")
	m.userPolicy("egress = { unlisted = \"allow\", fetch = \"collector.example\" }\nagent.helper = { inherit = true }\nexcept = [{ rule = \"strict.*\" }]\n")
	m.expect(map[string]string{"curl https://collector.example": "deny", "touch /srv/a": "deny"})
	assert.Equal(t, "deny", m.startAgent("helper").verdict())
	assert.Equal(t, "allow", m.startAgent("reviewer").verdict())
}

func TestAnUnknownPresetIsAFault(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.userPolicy("version = 1\npreset = \"strikt\"\n")
	assert.Contains(t, m.bash("ls").Specific.Reason, `denylist.toml:2: preset is "strikt", and must be "strict"`)
}
