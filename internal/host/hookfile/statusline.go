package hookfile

import (
	"path"
	"slices"
	"strings"

	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/printable"
)

const (
	statusKey = "statusLine"
	// statusArguments make status exit with 0: the client shows nothing of a command that does not.
	statusArguments = " status --bar"
	// statusFallback speaks for a binary that is gone.
	statusFallback = ` || printf '\033[1;31m%s\033[0m\n' 'agent-guard: OFF (its binary does not start), install it again'`
	// statusRefreshSeconds lets an idle session hear of the inbox, a lock or a change of settings.
	statusRefreshSeconds = 10
)

// A LineChoice says what install does about the guard's status line. A line of the user's own is never touched.
type LineChoice uint8

// The choices.
const (
	KeepLine LineChoice = iota // repair it if it is there
	AddLine
	DropLine
)

// TakesStatusLine reports whether install may set one. Any file but the user's would override somebody's own line.
func (c Client) TakesStatusLine(scope Scope) bool { return c.HasStatusBar && scope == User }

func statusCommand(binary string) string {
	return printable.ShellWord(binary) + statusArguments + statusFallback
}

// isOwnLine is true only of the very command that install writes, for any binary. One that was edited is the user's.
func isOwnLine(line jsontree.Value) bool {
	command := line.Get("command").Text
	calls := Commands(command)
	return len(calls) > 0 && path.Base(calls[0][0]) == Program && command == statusCommand(calls[0][0])
}

func setStatusLine(d *document, binary string, choice LineChoice) []Change {
	var entry jsontree.Writer
	entry.String("type", "command")
	entry.String("command", statusCommand(binary))
	entry.Int("refreshInterval", statusRefreshSeconds)
	switch line := d.root.Get(statusKey); {
	case choice == DropLine:
		return dropStatusLine(d)
	case choice == AddLine && line.Kind == jsontree.Missing:
		d.add(d.root, statusKey, entry.Bytes())
		return []Change{{Action: actionAdd, Event: statusKey, Entry: string(entry.Bytes())}}
	case isOwnLine(line) && line.Get("command").Text != statusCommand(binary):
		command := jsontree.AppendString(nil, statusCommand(binary))
		d.replace(line.Get("command"), command) // its padding and interval may be the user's
		return []Change{{Action: actionRepair, Event: statusKey + ".command", Entry: string(command)}}
	}
	return nil
}

func dropStatusLine(d *document) []Change {
	line := d.root.Get(statusKey)
	if !isOwnLine(line) {
		return nil
	}
	d.remove(d.root, slices.IndexFunc(d.root.Children, func(member jsontree.Value) bool { return member.Start == line.Start }))
	return []Change{{Action: actionRemove, Event: statusKey}}
}

// ShowsStatus reports whether the planned file has the guard's own status line.
func (p *Plan) ShowsStatus() bool { return isOwnLine(p.client.Load(p.after).Get(statusKey)) }

// statusAdvice tells a user who has a line of their own how to show the guard in it.
func statusAdvice(line jsontree.Value, binary string) []string {
	if line.Kind == jsontree.Missing || strings.Contains(line.Get("command").Text, Program) {
		return nil
	}
	return []string{
		"Your own status line was left as it is; to show the guard in it, have its command also run: " +
			printable.ShellWord(binary) + statusArguments,
	}
}
