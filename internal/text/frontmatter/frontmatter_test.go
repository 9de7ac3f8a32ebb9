package frontmatter

import (
	"testing"

	"agent-guard/internal/text/jsontree"

	"github.com/stretchr/testify/assert"
)

func TestListsInEverySpelling(t *testing.T) {
	t.Parallel()
	for _, tools := range []string{
		"Read, Bash(git add:*, ls)", `["Read", "Bash(git add:*, ls)"]`, "\n  - Read\n  - 'Bash(git add:*, ls)'", "\n- Read # to look\n- Bash(git add:*, ls)",
		"[Read, Bash(git add:*, ls)]", `"Read, Bash(git add:*, ls)"`, ">-\n  Read\n  Bash(git add:*, ls)",
	} {
		fields := Parse("\uFEFF---\r\nname: 'a b'\r\ntools: " + tools + "\r\n---\r\ntools: body")
		assert.Equal(t, []string{"Read", "Bash(git add:*, ls)"}, fields.List("tools"), tools)
		assert.Equal(t, "a b", fields.Get("name").Text)
		assert.Equal(t, 3, fields.Line("tools"))
	}
}

func TestAFileWithoutAClosedBlockHasNone(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "name: a\n", "---\nname: a\n"} {
		assert.Equal(t, jsontree.Missing, Parse(text).Kind, text)
	}
}

func TestAKeyIsFoundAfterAValueThatIsNeverClosed(t *testing.T) {
	t.Parallel()
	for _, description := range []string{"'it is fine", `"quoted`, "[beta", "{a: b", `"quoted" and more`} {
		fields := Parse("---\ndescription: " + description + "\ntools:\n- Bash\nmode: all\n---\n")
		assert.Equal(t, []string{"Bash"}, fields.List("tools"), description)
		assert.Equal(t, "all", fields.Get("mode").Text, description)
		assert.Equal(t, 5, fields.Line("mode"), description)
	}
}

func TestAKeyIsFoundHoweverItIsSetOff(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"mode:\tall", "mode:all", "mode\t: all", "----\nmode: all", "---x: 1\nmode: all", "'mode':\t'all'"} {
		assert.Equal(t, "all", Parse("---\n"+body+"\n---\n").Get("mode").Text, body)
	}
	hooks := Parse("---\nhooks:\n  Stop:\n    -\tcommand:\tx\n    - {command:\ty}\n---\n").Get("hooks")
	var commands []string
	hooks.EachString(func(v jsontree.Value) { commands = append(commands, v.Key+"="+v.Text) })
	assert.Equal(t, []string{"command=x", "command=y"}, commands)
}

func TestAListKeepsItemsThatAreNotValidYAML(t *testing.T) {
	t.Parallel()
	for tools, want := range map[string][]string{
		"\n  - Bash(npm run test: *)\n  - Bash(git add:*)": {"Bash(npm run test: *)", "Bash(git add:*)"},
		` "Bash", "WebFetch"`:                              {"Bash", "WebFetch"},
		"\tBash, WebFetch\n# none: here":                   {"Bash", "WebFetch"},
		"":                                                 nil,
	} {
		assert.Equal(t, want, Parse("---\ntools:"+tools+"\nname: a\n---\n").List("tools"), tools)
	}
}
