package vet

import (
	"path"
	"strings"

	"agent-guard/internal/analysis/recipes"
)

func isMakefile(file string) bool {
	file = strings.ToLower(file)
	return among(path.Base(file), "makefile", "gnumakefile") || path.Ext(file) == ".mk"
}

func isJustfile(file string) bool {
	file = strings.ToLower(file)
	return among(path.Base(file), "justfile", ".justfile") || path.Ext(file) == ".just"
}

// recipes judges every recipe of a Makefile or a justfile, by adding one that depends on them all.
func (x *exam) recipes(s *source) {
	const everything = "agent-guard-everything"
	steps, folder := 200_000, path.Dir(s.Name)
	request := recipes.Request{
		Dir: path.Join(stageRoot, folder), Targets: []string{everything},
		Exists:  func(string) bool { return false },
		Include: func(name string) string { return x.stage.Files[path.Join(stageRoot, folder, name)] },
		Step:    func(n int) bool { steps -= n; return steps > 0 && x.ctx.Err() == nil },
	}
	read, heads := recipes.Make, `(?m)^ *([^\s#=:][^\n#=:]*)::?(?:[^=:]|$)`
	if isJustfile(s.Name) {
		read, heads = recipes.Just, `(?m)^@?([\w-]+)[^\n]*:(?:[^=]|$)`
	}
	var text strings.Builder
	text.WriteString(s.text + "\n\n")
	for _, head := range x.pattern(heads).FindAllStringSubmatch(s.text, -1) {
		text.WriteString(everything + ": " + head[1] + "\n")
	}
	for _, command := range read(text.String(), request) {
		in := s
		if included := x.sources[path.Join(folder, command.File)]; command.File != "" && included != nil {
			in = included
		}
		x.run(snippet{source: in, interpreter: "bash", code: command.Text, line: command.Line, flat: true})
	}
	if steps <= 0 {
		x.find(s.at(1), "vet.unexamined", "past a limit of the analysis")
	}
}
