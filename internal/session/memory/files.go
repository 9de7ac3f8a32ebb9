// Package memory knows what a later run loads as instructions, beyond the names that the policy lists, and what a
// call proposes to put there.
package memory

import (
	"path"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/textfile"
)

const (
	maxFileSize = 4 << 20
	// maxHops is how far the host follows imports, and maxFiles bounds the work of one call.
	maxHops  = 5
	maxFiles = 500
)

// A Finder finds the files that are memory by another's word: imports, the targets of links, and folders that settings move.
type Finder struct {
	World         world.World
	Home, Project string

	// loaded holds real paths of files and folders, and visited the folders whose instructions have been read.
	loaded, visited map[string]bool
	automatic       []string
}

// config is where Claude Code keeps the user's files.
func (f *Finder) config() string {
	if moved := f.World.Getenv("CLAUDE_CONFIG_DIR"); path.IsAbs(moved) {
		return path.Clean(moved)
	}
	return f.Home + "/.claude"
}

func isChange(e *event.Effect) bool {
	return (e.Kind == event.Write || e.Kind == event.Delete) && !e.Facts.HasAny(event.Remote, event.Permissions, event.UnknownTarget)
}

// Alias gives a path in a configuration folder that was moved or linked the name that the policy knows it by.
func (f *Finder) Alias(all []*event.Effect) {
	config := ""
	for _, e := range all {
		if isChange(e) {
			if config == "" {
				config = f.real(f.config())
			}
			if rest, ok := strings.CutPrefix(e.Path, config+"/"); ok && config != f.Home+"/.claude" {
				e.Aliases, e.Facts = append(e.Aliases, f.Home+"/.claude/"+rest), e.Facts.Without(event.Temporary)
			}
		}
	}
}

// Mark gives the fact "memory" to each change of such a file.
func (f *Finder) Mark(all []*event.Effect) {
	for _, e := range all {
		if !isChange(e) || e.Facts.Has(event.Memory) {
			continue
		}
		f.start()
		for folder := path.Dir(e.Path); len(folder) > 1 && e.Facts.Has(event.InProject) && !f.visited[folder]; folder = path.Dir(folder) {
			f.visit(folder)
		}
		for name := e.Path; len(name) > 1; name = path.Dir(name) {
			if f.loaded[name] {
				e.Facts.Add(event.Memory)
			}
		}
	}
}

// scope is what one yes covers: the folder of the host's own memory of a project, or else the file.
func (f *Finder) scope(e *event.Effect) string {
	f.start()
	for _, name := range append([]string{e.Path}, e.Aliases...) {
		rest, inProjects := strings.CutPrefix(name, f.Home+"/.claude/projects/")
		if project, rest, _ := strings.Cut(rest, "/"); inProjects && strings.HasPrefix(rest, "memory/") {
			return "the memory of " + project
		}
		for _, folder := range f.automatic {
			if strings.HasPrefix(name, folder+"/") && path.Ext(name) == ".md" && !strings.Contains(name[len(folder):], "/.") {
				return folder
			}
		}
	}
	return e.Path
}

func (f *Finder) start() {
	if f.loaded != nil {
		return
	}
	f.loaded, f.visited = map[string]bool{}, map[string]bool{}
	for folder := f.Project; len(folder) > 1; folder = path.Dir(folder) {
		f.visit(folder)
	}
	for _, folder := range []string{f.config(), f.Project + "/.claude"} {
		for _, entry := range f.World.ReadDir(folder) {
			f.visitConfig(folder + "/" + entry.Name)
		}
	}
}

func (f *Finder) visit(folder string) {
	f.visited[folder] = true
	for _, name := range []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md"} {
		if f.World.Lstat(folder+"/"+name) != world.Absent {
			f.load(folder+"/"+name, 0)
		}
	}
}

func (f *Finder) visitConfig(file string) {
	switch name := path.Base(file); name {
	case "CLAUDE.md", "AGENTS.md":
		f.load(file, 0)
	case "settings.json", "settings.local.json":
		if text := f.text(file); strings.Contains(text, "autoMemoryDirectory") {
			if settings, _ := jsontree.Parse([]byte(text)); settings.Get("autoMemoryDirectory").Text != "" {
				folder := f.real(f.abs(settings.Get("autoMemoryDirectory").Text, f.Project))
				f.loaded[folder], f.automatic = true, append(f.automatic, folder)
			}
		}
	case "rules", "skills", "commands", "agents":
		f.loaded[f.real(file)] = true
		for _, entry := range f.World.ReadDir(file) {
			if name == "rules" && entry.Kind != world.Folder {
				f.load(file+"/"+entry.Name, 0)
			} else if entry.Kind == world.Link {
				f.loaded[f.real(file+"/"+entry.Name)] = true
			}
		}
	}
}

// load notes a file and what it imports, whether that is there yet or not.
func (f *Finder) load(file string, hops int) {
	target := f.real(file)
	if f.loaded[target] || len(f.loaded) > maxFiles || f.World.Lstat(target) == world.Folder {
		return
	}
	f.loaded[target] = true
	if hops == maxHops {
		return
	}
	for _, name := range Imports(f.text(target)) {
		f.load(f.abs(name, path.Dir(file)), hops+1)
	}
}

func (f *Finder) text(file string) string {
	text, _ := f.World.ReadFile(file, maxFileSize) // one that cannot be read names no other
	return textfile.String(text)
}

func (f *Finder) abs(name, folder string) string { return places.Resolve(name, f.Home, folder) }

func (f *Finder) real(file string) string { return world.Resolve(f.World, file) }

// Imports returns each @path that stands outside code.
func Imports(text string) []string {
	var names []string
	fenced := false
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~") {
			fenced = !fenced
		}
		if fenced || !strings.Contains(line, "@") {
			continue
		}
		for i, prose := range strings.Split(strings.ReplaceAll(line, `\ `, "\x00"), "`") {
			for word := range strings.FieldsSeq(prose) {
				if name, ok := strings.CutPrefix(strings.TrimLeft(word, "*_"), "@"); ok && i%2 == 0 {
					name, _, _ = strings.Cut(strings.ReplaceAll(name, "\x00", " "), "#")
					names = append(names, strings.TrimRight(name, ".,;:)*_"))
				}
			}
		}
	}
	return names
}
