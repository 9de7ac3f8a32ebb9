package scan

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/canary"
	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/text/tokentest"
)

func token(seed int) string { return tokentest.Token("github-classic", seed) }

func scanText(t *testing.T, name, text string) Report {
	t.Helper()
	canaries, err := canary.Open(t.TempDir())
	require.NoError(t, err)
	s := &Scanner{Kinds: []event.FindingKind{event.Secret}, Secrets: detect.NewSecrets(), Canaries: canaries}
	require.NoError(t, s.Stream(name, t.TempDir(), strings.NewReader(text)))
	return s.Report()
}

func placesIn(report Report) (found []string) {
	for _, f := range report.Findings {
		found = append(found, fmt.Sprintf("%d:%d", f.Line, f.Column))
	}
	return found
}

func wide(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestEncodings(t *testing.T) {
	t.Parallel()
	text := "first\nsecond\né = " + token(1) + "\n"
	for i, variant := range []string{
		text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), "\x00" + text,
		wide("\ufeff"+text, binary.LittleEndian), wide("\ufeff"+text, binary.BigEndian),
		wide("\ufeff"+text+strings.Repeat("more\n", windowSize/4), binary.LittleEndian),
	} {
		assert.Equal(t, []string{"3:5"}, placesIn(scanText(t, "f", variant)), "variant %d", i)
	}
	assert.Equal(t, map[Reason]int{Binary: 1}, scanText(t, "f", "\x7fELF\x02\x01\x00\x00\x00").Skipped)
}

func TestEachSecretIsFoundOnceAtWindowEdges(t *testing.T) {
	t.Parallel()
	for _, edge := range []int{windowSize - 2*margin, windowSize - margin, windowSize} {
		for _, at := range []int{edge - 40, edge - 20, edge} {
			line := strings.Repeat(" ", at) + token(1) + strings.Repeat(" ", 3*margin)
			assert.Equal(t, []string{fmt.Sprintf("1:%d", at+1)}, placesIn(scanText(t, "f", line)))
			assert.Equal(t, []string{fmt.Sprintf("%d:1", at+1)}, placesIn(scanText(t, "f", strings.ReplaceAll(line, " ", "\n"))))
		}
	}
}

func TestBaselineAndComments(t *testing.T) {
	t.Parallel()
	entry, err := json.Marshal(scanText(t, "a.go", token(1)).Findings[0])
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "baseline")
	read := func(content string) (*Baseline, error) {
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		return ReadBaseline(path)
	}
	text := "\n\n  moved " + token(1) + "\n" + token(2) + " // " + AllowComment + "\n" + token(3)
	found := detect.NewSecrets().Find(text)
	require.Len(t, found, 3)
	for _, content := range []string{string(entry), "[\n" + string(entry) + "\n]", wide("\ufeff"+string(entry)+"\r\n", binary.LittleEndian)} {
		baseline, err := read(content)
		require.NoError(t, err)
		assert.Equal(t, found[2:], baseline.Filter("a.go", text, found))
		assert.Len(t, baseline.Filter("b.go", text, found), 2)
		decoy := []event.Finding{{Kind: event.Canary, Start: found[1].Start, End: found[1].End}}
		assert.Equal(t, decoy, baseline.Filter("a.go", text, decoy))
	}
	for content, want := range map[string]string{"\n" + token(1): ":2: not a finding", `{"path":"a"}`: "no fingerprint", `{"fingerprint":"v2:00"}`: "newer format"} {
		_, err := read(content)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), token(1))
	}
}

func TestFileNamedAfterASecret(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "[REDACTED:github-classic].txt", scanText(t, token(1)+".txt", token(1)).Findings[0].Path)
}

func TestAdded(t *testing.T) {
	t.Parallel()
	for diff, want := range map[string][]Run{
		"--- a/f\n+++ b/a b\t\n@@ -1 +1,2 @@\n-old\n\\ No newline\n+++ b/fake\n+two\n@@ -7,0 +9 @@ func\n+nine\n": {
			{Path: "a b", Line: 1, Text: "++ b/fake\ntwo\n"}, {Path: "a b", Line: 9, Text: "nine\n"},
		},
		"+++ \"b/\\303\\251\\n\xff\"\n@@ -1 +1,2 @@\n context\n+x\n": {{Path: "é\n\xff", Line: 2, Text: "x\n"}},
		"commit abc\n    subject\n\ndiff --cc f\n+++ b/f\n@@@ -1,1 -1,1 +1,2 @@@\n- ours\n+ theirs\n++new\n": {
			{Path: MessagePath, Line: 1, Text: "subject\n\n", Commit: "abc"}, {Path: "f", Line: 2, Text: "new\n", Commit: "abc"},
		},
		"+++ b/w\n@@ -0,0 +1 @@\n+" + wide("\ufeffwide\n", binary.BigEndian): {{Path: "w", Line: 1, Text: "wide\n"}},
		"Binary files /dev/null and b/i.png differ\n":                        {{Path: "i.png", Binary: true}},
		"+++ /dev/null\n@@ -1 +0,0 @@\n-gone\n":                              nil,
	} {
		var runs []Run
		require.NoError(t, Added(strings.NewReader(diff), func(run Run) { runs = append(runs, run) }))
		assert.Equal(t, want, runs)
	}
	require.ErrorContains(t, Added(strings.NewReader("@@ -0,0 +1,2 @@\n+a\n"), func(Run) {}), "middle of a hunk")
	require.ErrorContains(t, Added(strings.NewReader("@@ nonsense\n"), func(Run) {}), "line 1")
}
