package programs

import (
	"path"
	"slices"
	"strings"

	"agent-guard/internal/analysis/flow"
)

func defaults(c *call) {
	a := c.parse(oneDash("-host=").untilOperand())
	verb, domain, rest := a.operand(0), at(a.operands, 1), from(a.operands, 2)
	if domain.Text == "-app" {
		domain, rest = at(rest, 0), from(rest, 1)
	}
	if domain.Text == "" {
		c.printUnknown()
		return
	}
	file := c.preferenceFile(domain)
	switch verb {
	case "write", "delete", "remove", "rename":
		c.changePlist(file, flow.Concat(rest, " "))
	case "import":
		c.save(file, c.input(rest))
	case "read":
		c.print(c.read(file).ThroughFilter())
	case "export":
		c.save(at(rest, 0), c.read(file).ThroughFilter())
	default:
		c.printUnknown()
	}
}

// preferenceFile returns the file of a domain, which may be a path with or without its ending.
func (c *call) preferenceFile(domain flow.Value) flow.Value {
	name, home := strings.TrimSuffix(domain.Text, ".plist")+".plist", c.rec.Places.Home
	switch {
	case slices.Contains([]string{"-g", "-globalDomain", "NSGlobalDomain", "Apple Global Domain"}, domain.Text):
		name = home + "/Library/Preferences/.GlobalPreferences.plist"
	case strings.HasPrefix(name, "~/"):
		name = home + name[1:]
	case !path.IsAbs(name) && !strings.HasPrefix(name, "./") && !strings.HasPrefix(name, flow.Hole):
		name = home + "/Library/Preferences/" + name
	}
	return domain.With(name)
}

func (c *call) changePlist(file, added flow.Value) {
	c.rec.Edit(c.Site, file, flow.Unknown(added.From), added.Text)
}

func plutil(c *call) {
	a := c.parse(oneDash("-convert=", "-create=", "-extract=", "-insert,-replace,-remove=", "-type=", "-expect=", "-o=",
		"-e=", "-p", "-bool,-integer,-float,-string,-date,-data,-xml,-json="))
	files, format := a.operands, a.value("-convert", "-create")
	if a.has("-extract") {
		files, format = from(files, 1), at(files, 0)
	}
	rewrites := a.has("-convert", "-create", "-extract", "-remove")
	added := flow.Concat(a.values("-remove", "-json"), " ")
	for _, file := range files {
		output := a.value("-o")
		if ending := a.value("-e").Text; ending != "" {
			output = flow.Literal(strings.TrimSuffix(file.Text, path.Ext(file.Text)) + "." + ending)
		}
		switch {
		case !rewrites && !a.has("-p"): // -lint and -type show nothing of the content
			c.read(file)
			c.printUnknown()
		case !rewrites, output.Text != "", format.Text == "raw", isStdin(file.Text):
			content := c.transformed(c.read(file))
			content.From = flow.Join(content.From, added.From)
			c.save(output, content)
		default:
			c.changePlist(file, added)
		}
	}
}

func plistBuddy(c *call) {
	a := c.parse(plain("-c="))
	file, commands := at(a.operands, 0), a.values("-c")
	if commands == nil {
		commands = lines(c.rec.Content(c.Stdin), "\n")
	}
	for _, command := range commands {
		words := splitQuoted(command)
		switch strings.ToLower(at(words, 0).Text) {
		case "", "help", "exit", "quit", "revert":
		case "print":
			c.print(c.read(file).ThroughFilter())
		case "merge":
			c.changePlist(file, c.read(at(words, 1)))
		case "import":
			c.changePlist(file, c.read(at(words, 2)))
		default:
			c.changePlist(file, command)
		}
	}
}
