package rules

import (
	"slices"
	"strings"
)

// readAttendance reads how the person is reached. That is theirs to say: a project's file must not start a program.
func (p *parser) readAttendance(root table) {
	for _, key := range []string{"notify", "inbox"} {
		if root.Has(key) && p.scope == Project {
			root.Failf(key, "[%s] belongs in the user's or the system's policy, and not in a project's", key)
		}
	}
	inbox, notify := root.child("inbox"), root.child("notify")
	inbox.only("sdk_dialog")
	p.sdkDialog = inbox.toggle("sdk_dialog")

	notify.only("command")
	p.notify = notify.Texts("command")
	const example = `as in command = ["~/bin/tell-me", "--urgent"]`
	switch program := strings.Join(p.notify[:min(1, len(p.notify))], ""); {
	case !root.Has("notify"):
	case strings.TrimSpace(program) == "":
		notify.Fail("command", "[notify] needs a program, "+example)
	case strings.Contains(program, " ") && (notify.IsText("command") || !strings.Contains(program, "/")):
		notify.Fail("command", "no shell reads command, so give the program and each argument as an item of a list, "+example)
	case strings.Contains(program, "/") && program[0] != '/' && !strings.HasPrefix(program, "~/"):
		notify.Fail("command", "the program's path must start with / or ~/, "+example)
	}
}

// NotifyCommands returns the programs that tell the person, with their arguments. The system's and the user's both run.
func (p *Policy) NotifyCommands() (commands [][]string) {
	for _, l := range p.layers {
		if len(l.notify) > 0 && !slices.ContainsFunc(commands, func(other []string) bool { return slices.Equal(other, l.notify) }) {
			commands = append(commands, l.notify)
		}
	}
	return commands
}

func (p *Policy) sdkDialog() (setting, *loaded) {
	value, from := p.effective(func(l *layer) setting { return l.sdkDialog }, false, settingOn, settingOff)
	if from.sdkDialog == "" {
		value = settingOff
	}
	return value, from
}

// AsksInApps reports whether an app on a host's SDK gets the guard's questions, for a dialog of its own.
func (p *Policy) AsksInApps() bool {
	value, _ := p.sdkDialog()
	return value == settingOn
}

func (p *Policy) attendanceItems() []Item {
	value, from := p.sdkDialog()
	items := []Item{from.item("setting", "inbox.sdk_dialog")}
	items[0].Value, items[0].Locked = value, from.locked
	for _, l := range p.layers {
		if len(l.notify) > 0 {
			item := l.item("setting", "notify.command")
			item.Value = l.notify[0] // an argument may be a webhook's address, which an agent must not learn
			items = append(items, item)
		}
	}
	return items
}
