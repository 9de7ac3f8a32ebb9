package programs

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
)

// otherRuntime covers programs that run code in a language which is not analysed. What is known is that the
// code runs, and that the literal which follows "system(" or the like is a shell command.
func otherRuntime(c *call) {
	a := c.parsed()
	if name := programName(a.operand(0)); c.name == "php" && among(name, "artisan", "console") {
		c.start(slices.Concat([]flow.Value{flow.Literal(name)}, a.operands[1:]))
		return
	}
	code := flow.Concat(a.values("-e"), "\n")
	if !a.has("-e") {
		files := append(a.values("-pkg"), a.operands...)
		code = c.input(files[:min(1, len(files))])
	}
	if code.Text == flow.Hole {
		code.From.Mark(event.Executed)
	}
	if c.name == "mshta" {
		downloader(c)
	}
	commands := spawnedLiterals(code.Text)
	for _, command := range commands {
		c.interpret(flow.Literal(command))
	}
	if host := literalAfter(code.Text, "fsockopen("); host != "" {
		connection := c.socket(flow.Literal(host))
		if commands != nil {
			connection.Mark(event.Executed)
		}
	}
	why := "what " + c.name + " runs is not analysed"
	if code.Text == "" || code.File == "" && !code.Known() && !a.has("-e") {
		c.opaque(why)
	} else {
		c.unanalysed(why, code.File)
		c.printUnknown(c.Stdin.From)
	}
}

func spawnedLiterals(code string) []string {
	var commands []string
	for _, spawner := range []string{"system(", "exec(", "passthru(", "popen(", "proc_open(", "os.execute("} {
		// A call that stands within a string is only text.
		if before, _, _ := strings.Cut(code, spawner); strings.Count(before, `"`)%2 == 0 && strings.Count(before, "'")%2 == 0 {
			if command := literalAfter(code, spawner); command != "" {
				commands = append(commands, command)
			}
		}
	}
	return commands
}

func literalAfter(code, start string) string {
	_, rest, _ := strings.Cut(code, start)
	if rest = strings.TrimSpace(rest); rest == "" || rest[0] != '"' && rest[0] != '\'' {
		return ""
	}
	literal, _, _ := strings.Cut(rest[1:], rest[:1])
	return literal
}
