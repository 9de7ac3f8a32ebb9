package vet

import (
	"path"
	"slices"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
)

// These are the two ways in which install starts the guard: by its path, or by a search of the usual folders.
const (
	guardVerb     = `(hook( --host [a-z]+)?|mcp)`
	guardByPath   = `^(((~?/[\w.@+-]+)+/)?agent-guard|'/[^'$]+/agent-guard') ` + guardVerb + `( \|\| exit [12])?$`
	guardBySearch = `^(/bin/sh -c ')for guard_dir in( ~?/[\w/.]+)+; do \[ -x "\$guard_dir/agent-guard" \] && ` +
		`exec "\$guard_dir/agent-guard" ` + guardVerb + `; done; (?P<rest>[^']*' agent-guard( \|\| exit [12])?)$`
)

// withoutGuard takes the start of the guard itself out of a hook's or a server's command line, and leaves the rest to be
// judged. The name alone earns nothing: not with an input or an environment of the entry's own making, and not where
// the files bring a program of that name.
func (s *settings) withoutGuard(entry jsontree.Value, line string) string {
	if !strings.Contains(line, hookfile.Program) ||
		slices.ContainsFunc(entry.Get("env").Children, func(v jsontree.Value) bool { return v.Text != "" }) {
		return line
	}
	for _, f := range s.tree.Files {
		if path.Base(f.Name) == hookfile.Program {
			return line
		}
	}
	line = s.pattern(guardByPath).ReplaceAllString(line, hookfile.Program)
	return s.pattern(guardBySearch).ReplaceAllString(line, "${1}"+hookfile.Program+"; ${rest}")
}
