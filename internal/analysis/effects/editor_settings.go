package effects

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/outline"
	"agent-guard/internal/text/textfile"
)

// runningSettings are parts of the names of settings by which VS Code, or an editor made from it, runs a program
// unasked or lets an agent do so. They are in lower case.
var runningSettings = []string{
	"autoapprove", "allowautomatictasks", "yolo", "skippermissions", "permissionmode", "allowedcommands", "processwrapper",
	"security.workspace.trust", "terminal.integrated.profiles", "terminal.integrated.automationprofile",
	"terminal.integrated.shellargs", "terminal.integrated.shell.", "git.path", "mcp.servers",
	"initializecommand", // a development container runs this one outside itself
}

// runOnOpen is how a task asks to be started with the editor.
const runOnOpen = "folderopen"

// isEditorSettings reports whether a file holds such settings or tasks, of a project or of the user.
func isEditorSettings(e *event.Effect) bool {
	return !e.Facts.Has(event.Remote) && (isEditorFile(e.Path) || slices.ContainsFunc(e.Aliases, isEditorFile))
}

func isEditorFile(name string) bool {
	folder, file := path.Split(strings.ToLower(name))
	if file == "settings.json" || file == "tasks.json" {
		return slices.Contains([]string{".vscode", "user", "machine"}, path.Base(folder)) || strings.Contains(folder, "/user/profiles/")
	}
	return strings.HasSuffix(file, ".code-workspace") || strings.TrimPrefix(file, ".") == "devcontainer.json"
}

// makesEditorRun reports whether a change adds or alters something that the editor runs unasked.
func (r *Recorder) makesEditorRun(before string, after flow.Value, edit []string) bool {
	if !after.Known() {
		// The call's own words must tell, and any edit of a task that starts by itself may be of its command.
		return strings.Contains(strings.ToLower(before), runOnOpen) || namesRunningSetting(after.Text+strings.Join(edit, " ")) ||
			r.Step(len(r.result.Effects)) && slices.ContainsFunc(r.result.Effects, mayBringRunningSetting)
	}
	old, _ := runningParts(before) // what could not be read counts as new
	parts, err := runningParts(after.Text)
	if err != nil && namesRunningSetting(after.Text) {
		return true // the editor reads on after a fault
	}
	return slices.ContainsFunc(parts, func(part string) bool { return !slices.Contains(old, part) })
}

func mayBringRunningSetting(e *event.Effect) bool {
	downloaded := e.Kind == event.Fetch && e.Facts.Has(event.Copied)
	return downloaded || e.Facts.Has(event.Decodes) || namesRunningSetting(strings.Join(slices.Concat(e.Args, e.Data), " "))
}

func namesRunningSetting(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, runOnOpen) ||
		slices.ContainsFunc(runningSettings, func(name string) bool { return strings.Contains(text, name) })
}

// runningParts returns each value that has such an effect, after its full name.
func runningParts(text string) (parts []string, err error) {
	var visit func(name string, v jsontree.Value, running bool)
	visit = func(name string, v jsontree.Value, running bool) {
		name += "." + strings.ToLower(v.Key)
		running = running || namesRunningSetting(name) || startsItself(v) || slices.ContainsFunc(v.Children, startsOthers)
		if running && v.Text != "" && !isCautious(name, v.Text) {
			parts = append(parts, name+"="+v.Text)
		}
		for _, child := range v.Children {
			visit(name, child, running)
		}
	}
	document, err := outline.JSON(textfile.String(text))
	visit("", document, false)
	return parts, err
}

func startsItself(task jsontree.Value) bool {
	return strings.EqualFold(task.Get("runOptions").Get("runOn").Text, runOnOpen)
}

// startsOthers reports whether the tasks beside this one may run with it.
func startsOthers(task jsontree.Value) bool {
	return startsItself(task) && task.Get("dependsOn").Kind != jsontree.Missing
}

// isCautious reports whether a value is the one that grants nothing.
func isCautious(name, value string) bool {
	if strings.Contains(name, "security.workspace.trust") {
		return value == "true" || value == "prompt" || value == "always"
	}
	return slices.Contains([]string{"false", "off", "default", "plan"}, value)
}
