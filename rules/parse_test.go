package rules

import (
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func parseUser(t testing.TB, text string) (*layer, *Fault) {
	t.Helper()
	below, err := Load(Sources{})
	require.NoError(t, err)
	return parse([]byte(text), User, below)
}

func TestFaultsNameTheirLine(t *testing.T) {
	t.Parallel()
	const head = "[[rule]]\nid = 'my.a'\nverdict = 'deny'\n"
	for _, c := range []struct {
		text    string
		line    int
		message string
	}{
		{head + `read = 'data\**'`, 4, "folders are separated by /"},
		{head + "read = '%USERPROFILE%/notes'", 4, "only ~/ is expanded"},
		{head + "read = 'file:///srv/data'", 4, "it is a URL"},
		{head + "command = '$ helm upgrade'", 4, "must start with a program"},
		{head + "command = 'git push \u2014force'", 4, "typographic dash"},
		{head + "args_any = '\u2013f'", 4, "typographic dash"},
		{head + "recipient = 'https://acme.example/'", 4, "it is a URL"},
		{head + "recipient = 'Al <al@acme.example>, Bo <bo@acme.example>'", 4, "must be one address"},
		{head + "recipient = 'mailto:'", 4, "can never match"},
		{"version = 1\nmode = ", 2, "expected value"},
		{"version = 2\nnew_key = 1", 1, "needs a newer release"},
		{"\nmdoe = 'observe'", 2, `unknown key "mdoe"; did you mean "mode"?`},
		{"mode = 'watch'", 1, `must be "enforce" or "observe"`},
		{"[egress]\n\nfech = []", 3, `did you mean "fetch"?`},
		{"egress = 'a.example'", 1, "must be a table"},
		{"egress.fetch = [1]", 1, "a list of strings"},
		{"egress.fetch = ['a.example, b.example']", 1, "it must be one host"},
		{"egress.fetch = ['10.0.0.0/8']", 1, "ranges are written with *"},
		{"[rule]\nid = 'my.a'", 1, "[[rule]]"},
		{"locked = true", 1, "only the system layer"},
		{"[lists]\ncredentialz = ['a']", 2, `did you mean "credentials"?`},
		{"[agent.x]\nmax_memory_mb = 8", 2, "max_memory_mb is 8, and must be between 16 and"},
		{"[agent.x]\nmax_memory_mb = '2GB'", 2, "a whole number"},
		{"[limits]\nmax_memory_mb = 2147483648", 2, "must be between 16 and"},
		{"[limits]\nmax_cpu_seconds = 0", 2, "max_cpu_seconds is 0, and must be between 1 and"},
		{"[depth.1]\nmax_cpu_seconds = -5", 2, "max_cpu_seconds is -5"},
		{"[agent.x]\ntool = []", 2, `did you mean "tools"?`},

		{head + "command = 'a'\nreason = '''\n[[rule]]\nid = 1 # '\n'''\n" + head + "command = 'b'", 10, `"my.a" is already used at line 1`},
		{"[[rule]]\nid = 'git.discard'", 2, "already used at built-in denylist.toml"},
		{"[[rule]]\nverdict = 'deny'", 1, "has no id"},
		{"[[rule]]\nid = 'obey me'", 2, "letters, digits"},
		{"[[rule]]\nid = 'my.a'\ncommand = 'a'", 1, "has no verdict"},
		{"[[rule]]\nid = 'my.a'\nverdict = 'allow'", 3, "[[except]]"},
		{head + "comand = [\n'a',\n]", 4, `did you mean "command"?`},

		{head, 1, "has no condition"},
		{head + "read = []", 4, "lists nothing"},
		{head + "read = ['a', '!a']", 4, "lists nothing"},
		{head + "read = ''", 4, "it is empty"},
		{head + "read = 'a/[b'", 4, "not closed"},
		{head + "read = '../a'", 4, "stays inside the project"},
		{head + `read = 'a\b'`, 4, "separated by /"},
		{head + "read = '$DATA/a'", 4, "only ~/ is expanded"},
		{head + "read = 'list:drop-hosts'", 4, "no such list"},
		{head + "command = 'curl | sh'", 4, "without quotes, pipes"},
		{head + "command = '--force'", 4, "start with a program"},
		{head + "command = 'a'\nargs_any = '--x'\nunless = '--*'", 6, "unless excludes all"},
		{head + "command = 'a'\ntool = 'Read'", 1, "runs no command"},
		{head + "when = 'shwon'", 4, `did you mean "shown"?`},
		{head + "when = ['shown', '!shown']", 1, "its opposite"},
		{head + "host = 'a.example'\nwhen = 'recursive'", 1, "only ever true of a path"},

		{"[[except]]\ncommand = 'a'", 1, "names no rule"},
		{"[[except]]\nrule = 'git.discrad'", 2, `did you mean "git.discard"?`},
		{"[[except]]\nrule = 'git.discard'\ncommand = 'git push'", 3, "can never match"},
		{"[[except]]\nrule = 'git.discard'\nhost = 'a.example'", 3, "can never match"},
		{"[[except]]\nrule = 'files.outside'\nread = 'a'", 3, "can never match"},
		{"[[except]]\nrule = 'git.discard'\nexpires = '01/02/2027'", 3, "a date such as"},
		{"[[detector]]\nid = 'a'\nkeywords = ['a']\npattern = '('", 1, "pattern"},
	} {
		_, fault := parseUser(t, c.text)
		require.NotNil(t, fault, c.text)
		assert.Equal(t, c.line, fault.Line, c.text)
		assert.Contains(t, fault.Message, c.message, c.text)
	}
}

const everyKey = `version = 1
mode = "observe"
private = ["data/**"]
audit.required = true
injection.withhold = true
[egress]
fetch = ["HTTPS://Docs.Acme.Example/", ".bücher.example"]
send = ["api.acme.example:8443"]
unlisted = "deny"
[lists]
ours = ["$HOME/notes/"]
[mcp.linear]
internal = true
[[rule]]
id = "my.a"
verdict = "ask"
command = "/usr/bin/Helm  upgrade"
args_any = ["a"]
args_all = ["b"]
unless = ["c"]
read = ["list:ours"]
reason = "Because."
instead = "Do not."
[[except]]
rule = "git.discard"
expires = 2027-03-01
[[detector]]
id = "acme"
keywords = ["acme_"]
pattern = 'acme_\w{12}'
entropy = 2
[agent.scraper]
tools = ["WebFetch"]
output = "listing.json"
`

func TestPatternsGetOneSpelling(t *testing.T) {
	t.Parallel()
	l, fault := parseUser(t, everyKey)
	require.Nil(t, fault)
	assert.Equal(t, []string{"docs.acme.example", "*.xn--bcher-kva.example"}, l.fetch)
	assert.Equal(t, []string{"api.acme.example"}, l.send)
	assert.Equal(t, []list{{"ours", []string{"~/notes"}}}, l.lists)
	assert.Equal(t, []string{"helm upgrade"}, l.rules[0].rule.command)
	assert.Equal(t, time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC).Unix(), int64(l.exceptions[0].expires))
	assert.Equal(t, "scraper", l.manifests[0].Name)
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	want, _ := parseUser(t, everyKey)
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(everyKey)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, text := range []string{"\uFEFF" + everyKey, strings.ReplaceAll(everyKey, "\n", "\r\n"), string(wide)} {
		got, fault := parseUser(t, text)
		require.Nil(t, fault)
		assert.Equal(t, want, got)
	}
}

func TestTheCacheKeepsEveryField(t *testing.T) {
	t.Parallel()
	parsed, _ := parseUser(t, everyKey)
	parsed.locked, parsed.lockRules = true, []string{"git.*"}
	written, stateDir := &compiled{layer: *parsed, digest: "d", basis: "b", stamp: "s", file: "file"}, t.TempDir()
	require.NoError(t, written.write(state.At(stateDir), "file"))
	read := readCache(state.At(stateDir), "file")
	require.NotNil(t, read)
	for i := range read.rules {
		assert.Equal(t, parsed.rules[i].rule.subject(), read.rules[i].subject())
	}
	read.rules[0].unpacked()
	assert.Equal(t, written, read)
}

func FuzzParse(f *testing.F) {
	f.Add(everyKey)
	f.Add("rule = [{ id = 'a', verdict = 'ask', command = 'x', unless = [''] }]\nexcept = [{ rule = 'a', command = '-' }]")
	f.Fuzz(func(t *testing.T, text string) {
		if _, fault := parseUser(t, text); fault != nil {
			require.NotEmpty(t, fault.Message)
		}
	})
}

func TestAPackedRuleKnowsItsSubject(t *testing.T) {
	t.Parallel()
	for _, e := range builtin.rules {
		var packer codec
		e.rule.code(&packer)
		assert.Equal(t, e.rule.subject(), (&entry{packed: string(packer.out)}).subject(), e.rule.id)
	}
	var packer codec
	(&rule{conditions: conditions{command: []string{"a"}, recipient: []string{"b"}}}).code(&packer)
	assert.Equal(t, "recipient", (&entry{packed: string(packer.out)}).subject())
}

func TestALargeFileThatChangesIsReadAgain(t *testing.T) {
	t.Parallel()
	padding := strings.Repeat("# Padding.\n", 2000)
	sources := sourcesOf(t, map[Scope]string{User: padding + "mode = 'observe'"})
	file := sources.Files[0].Path
	require.Eventually(t, func() bool { return disk.Stamp(file) != "" }, time.Minute, 100*time.Millisecond)
	for range 3 {
		policy, err := Load(sources)
		require.NoError(t, err)
		require.True(t, policy.Observes())
	}
	require.Equal(t, disk.Stamp(file), readCache(sources.State, file).stamp)

	// It keeps its size, its inode and its date.
	before, err := os.Stat(file)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, []byte(padding+"mode = 'enforce'"), 0o600))
	require.NoError(t, os.Chtimes(file, before.ModTime(), before.ModTime()))
	require.Eventually(t, func() bool { return disk.Stamp(file) != "" }, time.Minute, 100*time.Millisecond)
	policy, err := Load(sources)
	require.NoError(t, err)
	assert.False(t, policy.Observes())
}
