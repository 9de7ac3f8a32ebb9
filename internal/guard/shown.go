package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/lower"
	"agent-guard/internal/sys/world"
)

// maxShown bounds the files that are looked up for one result.
const maxShown = 200

// alsoShown returns a read of each file that a result is likely to come from, though the call did not read it by name:
// what a search or a diff ran into, and what an unknown program was given. Credentials are left to the redaction.
func (g *guard) alsoShown(all []*event.Effect) []*event.Effect {
	if !slices.ContainsFunc(g.event.Result, func(f event.Field) bool { return f.Key != "mode" && strings.TrimSpace(f.Text) != "" }) ||
		!g.policy.LabelsPaths() && !g.session.Ledger.LabelsFiles() && g.session.Downloads.IsEmpty() {
		return nil
	}
	return g.filesBehind(all)
}

func (g *guard) filesBehind(all []*event.Effect) []*event.Effect {
	var files, searched []string
	for _, e := range all {
		switch {
		case e.Kind == event.Opaque && e.By != nil && e.By.Facts.Has(event.Shown):
			files = append(files, g.existing(strings.FieldsFunc(strings.Join(e.By.Args, " "), func(r rune) bool {
				return strings.ContainsRune(" '\"=(),", r)
			}))...)
		case e.Kind != event.Read || !e.Facts.Has(event.Shown) || e.Path == "":
		case strings.Contains(filepath.Base(e.Path), "*"):
			searched = append(searched, filepath.Dir(e.Path))
		case g.world.Lstat(e.Path) == world.Folder:
			searched = append(searched, e.Path)
		}
	}
	if searched != nil {
		named := g.existing(namesIn(g.event.Result))
		files = append(files, named...)
		if len(named) == 0 || len(named) == maxShown {
			files = append(files, searched...)
		}
	}
	return g.readsOf(files)
}

// namesIn takes the start of each line of a search's output, and the headers of a diff.
func namesIn(result []event.Field) (names []string) {
	for _, field := range result {
		for line := range strings.Lines(field.Text) {
			if strings.HasPrefix(line, "+++ b/") || strings.HasPrefix(line, "--- a/") {
				line = line[len("+++ b/"):]
			}
			name, _, _ := strings.Cut(strings.TrimRight(line, "\t\r\n"), ":")
			if len(name) < 300 && strings.ContainsAny(name, "./") && !strings.ContainsAny(name[:1], " \t+-") {
				names = append(names, name)
			}
		}
	}
	return slices.Compact(names)
}

func (g *guard) existing(names []string) (files []string) {
	for _, name := range names[:min(len(names), 10*maxShown)] {
		if !filepath.IsAbs(name) {
			name = filepath.Join(g.event.Cwd, name)
		}
		if len(files) < maxShown && g.world.Lstat(name) == world.File {
			files = append(files, name)
		}
	}
	return files
}

func (g *guard) readsOf(files []string) []*event.Effect {
	var actions []event.Action
	for _, file := range files {
		actions = append(actions, event.Action{Kind: event.ReadFile, Target: file})
	}
	reads := slices.DeleteFunc(lower.Actions(g.setting(), g.event.Cwd, actions).Effects, func(e *event.Effect) bool {
		return g.policy.ShownCredential(g.call([]*event.Effect{e})) != nil
	})
	for _, e := range reads {
		if g.world.Lstat(e.Path) == world.Folder {
			e.Facts.Add(event.Recursive)
		}
	}
	g.policy.Classify(g.call(reads))
	return reads
}
