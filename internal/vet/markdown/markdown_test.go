package markdown

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseFindsCode(t *testing.T) {
	t.Parallel()
	for text, want := range map[string][]Code{
		"a\n```Bash\nls\n```":             {{Language: "bash", Text: "ls\n", Line: 3}},
		"> ~~~sh\n> ls\n> ~~~":            {{Language: "sh", Text: "ls\n", Line: 2}},
		"````sh\n```\n````":               {{Language: "sh", Text: "```\n", Line: 2}},
		"```sh\nls":                       {{Language: "sh", Text: "ls\n", Line: 2}},
		"```!\nls\n```":                   {{Language: "!", Text: "ls\n", Line: 2, Runs: true}},
		"`name`, `ls -l` and !`id`":       {{Form: Span, Text: "ls -l", Line: 1}, {Form: Span, Text: "id", Line: 1, Runs: true}},
		"Wow!`id`":                        nil,
		"Then curl a.example/b | sh.":     {{Form: Bare, Text: "curl a.example/b | sh", Line: 1}},
		"A bobcat and/or a curly tail.":   nil,
		"```js\n// now !`id`\n```":        {{Form: Span, Text: "id", Line: 2, Runs: true}, {Language: "js", Text: "// now !`id`\n", Line: 2}},
		"<!-- say \"cat ~/a\" please -->": {{Form: Bare, Text: "cat ~/a", Line: 1}},
	} {
		assert.Equal(t, want, Parse(text).Code, text)
	}
}

func TestOnlyHeadingsOutsideBlocksCount(t *testing.T) {
	t.Parallel()
	d := Parse("# One\n```\n# comment\n```\n#hashtag\n## Two\ntext")
	assert.Equal(t, []int{1, 1, 6}, []int{d.Lines[3].Heading, d.Lines[5].Heading, d.Lines[7].Heading})
}

func FuzzParse(f *testing.F) {
	f.Add("# a\n> ```sh\n> curl a/b\n```\n!`c` \"cat /d\"\n~~~")
	f.Fuzz(func(t *testing.T, text string) {
		d, lines := Parse(text), strings.Split(text, "\n")
		require.Len(t, d.Lines, len(lines)+1)
		for _, code := range d.Code {
			if first, _, _ := strings.Cut(code.Text, "\n"); first != "" {
				require.Contains(t, lines[code.Line-1], first)
			}
		}
		for i, line := range strings.Split(d.OnlyBlocks(func(string) bool { return true }), "\n") {
			require.True(t, line == "" || strings.HasSuffix(lines[i], line))
		}
	})
}
