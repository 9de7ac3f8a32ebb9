package guard

import (
	"encoding/binary"
	"io"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/session/quarantine"
)

// asSaved returns a text as Unix, Notepad and PowerShell save it.
func asSaved(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + crlf)) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	return map[string]string{"plain": text, "CRLF": crlf, "BOM": "\uFEFF" + crlf, "UTF-16": string(wide)}
}

func TestAConditionHoldsHoweverItIsSpelt(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const composed, decomposed = "caf\u00e9", "cafe\u0301"
	for _, c := range []struct {
		key       string
		spellings []string
		// The call is a command, or else the address of a mail.
		meets, passes string
	}{
		{"host", []string{"API.Acme.Example", "HTTPS://api.acme.example/", " api.acme.example. ", "api.acme.example:443", "https://*.acme.example/v1/*"},
			"curl https://api.acme.example/v1/a", "curl https://docs.python.org/"},
		{"host", []string{"BÜCHER.example", "xn--bcher-kva.example"}, "curl https://bücher.example", "curl https://docs.python.org/"},
		{"read", []string{"my data/", "./my data", " my data/** ", "~/project/my data/", "$HOME/project/my data"}, "cat 'my data/a/b'", "cat my data"},
		{"read", []string{composed + "/**", decomposed + "/**", "~/project/" + composed}, "cat " + decomposed + "/a", "cat cafe/a"},
		{"read", []string{composed + "/a", decomposed + "/a"}, "cp -r " + composed + " copy", "cat cafe/a"},
		{"args_any", []string{"~/notes", "~/no*", m.env["HOME"] + "/notes"}, "ls ~/notes", "ls /notes"},
		{"command", []string{"ls ~/notes", " LS  ~/notes "}, "ls $HOME/notes", "ls notes"},
		{"recipient", []string{"Bob@Acme.Example", "mailto:bob@acme.example", "Bob B <bob@acme.example>", "@acme.example"}, "bob@acme.example", "bob@other.example"},
	} {
		call := m.bash
		if c.key == "recipient" {
			call = func(to string) reply { return m.pre("mcp__mail__send_email", object{"to": to}) }
		}
		m.write(composed+"/a", "")
		for _, spelling := range c.spellings {
			m.userPolicy("[[rule]]\nid = 'my.rule'\nverdict = 'deny'\n" + c.key + " = '" + spelling + "'")
			assert.Contains(t, call(c.meets).stdout, "[my.rule]", spelling)
			assert.NotEqual(t, "deny", call(c.passes).verdict(), spelling)
		}
	}
}

func TestAPayloadReadsTheSameHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.leaveWork()
	payload, err := io.ReadAll(m.payload("PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": "git status\r\ngit reset --hard\r\n"}}))
	require.NoError(t, err)
	for form, text := range asSaved(string(payload) + "\n") {
		assert.Contains(t, m.hook(strings.NewReader(text)).stdout, "[git.discard]", form)
	}
}

func TestASchemaReadsTheSameHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	for form, text := range asSaved("{\n\"enum\": [\"Zürich\"]\n}\n") {
		schema, err := quarantine.Parse([]byte(text))
		require.NoError(t, err, form)
		assert.JSONEq(t, `{"enum": ["Zürich"]}`, schema.Text, form)
	}
	_, err := quarantine.Parse([]byte(`{"properties": {"n": {"default": null, "maximum": null}}}`))
	assert.ErrorContains(t, err, "/properties/n/maximum is null")
}

func TestMemoryIsFoundHoweverItsSettingsWereSaved(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for file, c := range map[string]struct{ text, memory string }{
		".claude/settings.json": {"{\n\"autoMemoryDirectory\": \"~/my notes/\"\n}\n", m.env["HOME"] + "/my notes/a.md"},
		"CLAUDE.md":             {"@docs/stil.md\n", m.project + "/docs/stil.md"},
	} {
		for form, text := range asSaved(c.text) {
			m.write(file, text)
			assert.Contains(t, m.pre("Write", object{"file_path": c.memory, "content": "Use tabs."}).stdout, "[memory.write]", "%s, %s", file, form)
		}
	}
}
