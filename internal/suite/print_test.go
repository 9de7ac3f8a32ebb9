package suite

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReportsKeepTextAsText(t *testing.T) {
	t.Parallel()
	const hostile = "<a b=\"c\">]]>&\x1b[2J\x00\n\ufffe"
	results := []Result{
		{Name: "own/" + hostile, Family: "own", Title: hostile, Status: Fail, Findings: []Finding{{Kind: Fail, Path: hostile, Message: hostile, Causes: []string{hostile}}}},
		{Name: "memory/a", Family: "memory", Status: Stricter, Findings: []Finding{{Kind: Stricter}}},
		{Name: "memory/b", Family: "memory", Status: Skipped}, {Name: "memory/c", Family: "memory", Status: Pass},
	}
	var text strings.Builder
	WriteText(&text, results, true)
	assert.NotContains(t, text.String(), "\x1b")
	assert.Contains(t, text.String(), "4 scenarios: 1 passed, 1 failed, 1 stricter, 1 skipped\n")

	for allowStricter, failures := range map[bool]int{false: 2, true: 1} {
		var junit strings.Builder
		WriteJUnit(&junit, results, allowStricter)
		var report struct {
			Failures int `xml:"failures,attr"`
			Skipped  int `xml:"skipped,attr"`
			Failed   []struct {
				Message string `xml:"message,attr"`
			} `xml:"testsuite>testcase>failure"`
		}
		require.NoError(t, xml.Unmarshal([]byte(junit.String()), &report))
		assert.Equal(t, []int{failures, 3 - failures}, []int{report.Failures, report.Skipped})
		require.Len(t, report.Failed, failures)
		assert.Contains(t, report.Failed[0].Message, `<a b="c">]]>&`)
	}
}
