package frontmatter

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestListsInEverySpelling(t *testing.T) {
	for _, tools := range []string{
		"Read, Bash(git add:*, ls)", `["Read", "Bash(git add:*, ls)"]`, "\n  - Read\n  - 'Bash(git add:*, ls)'", "\n- Read # to look\n- Bash(git add:*, ls)",
		`"Read, Bash(git add:*, ls)"`, ">-\n  Read\n  Bash(git add:*, ls)",
	} {
		fields := Parse([]byte("\uFEFF---\r\nname: 'a b'\r\ntools: " + tools + "\r\n---\r\ntools: body"))
		assert.Equal(t, []string{"Read", "Bash(git add:*, ls)"}, fields["tools"].List(), tools)
		assert.Equal(t, Field{"a b", 2}, fields["name"])
	}
}

func TestAFileWithoutAClosedBlockHasNone(t *testing.T) {
	for _, text := range []string{"", "name: a\n", "---\nname: a\n"} {
		assert.Nil(t, Parse([]byte(text)), text)
	}
}
