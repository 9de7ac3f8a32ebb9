package programs

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
)

// storingVerbs are the subcommands, or parts of them, by which any program is taken to keep what it is given.
var storingVerbs = []string{
	"set", "hset", "mset", "put", "create", "update", "upgrade", "apply", "patch", "replace", "edit", "add", "insert", "import",
	"install", "write", "store", "save", "upload", "push", "deploy", "modify", "change", "reset", "rotate", "annotate", "bulk",
	"configure", "variables", "encrypt",
}

// subcommandDepth is how far among the operands a subcommand may stand, with the values of options before it.
const subcommandDepth = 6

// noteStored has the words, input and files of a command that stores them checked for a redaction marker.
func (c *call) noteStored() {
	operands := c.run.Operands[:min(len(c.run.Operands), subcommandDepth)]
	if len(operands) == 0 || !slices.ContainsFunc(operands, isStoringVerb) || effects.IsConversation(c.name, operands[0].Text) {
		return
	}
	c.rec.NoteStored(c.run, append(slices.Clip(c.args), c.Stdin)...)
	previous := ""
	for _, word := range c.args {
		// As in --from-file=key=FILE, value=@FILE and file://FILE.
		name := word.Text[strings.LastIndexAny(word.Text, "=@")+1:]
		name = strings.TrimPrefix(strings.TrimPrefix(name, "file://"), "fileb://")
		if name != "" && !isOption(name) && flow.Literal(name).Known() {
			c.rec.NoteStoredFile(c.Site, c.run, name, among(previous, "-f", "-k", "--filename", "--kustomize"))
		}
		previous = word.Text
	}
}

func isStoringVerb(operand event.Operand) bool {
	if strings.ContainsAny(operand.Text, " ./") {
		return false
	}
	for part := range strings.FieldsFuncSeq(strings.ToLower(operand.Text), func(r rune) bool { return r == '-' || r == ':' }) {
		if slices.Contains(storingVerbs, part) {
			return true
		}
	}
	return false
}
