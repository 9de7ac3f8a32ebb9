package shell_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/lower"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
)

// A writer makes commands of printf, assignments, expansions, quoting and functions. They are safe to run: they have
// no redirection, and the only program that they name is probe, which prints its arguments.
// Lengths, arithmetic and replacements by a pattern are left out, since the analysis leaves a hole for each.
type writer struct{ *rand.Rand }

func (w writer) one(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w writer) several(most int, separator string, part func() string) string {
	parts := make([]string, 1+w.IntN(most))
	for i := range parts {
		parts[i] = part()
	}
	return strings.Join(parts, separator)
}

func (w writer) plain() string { return w.one("x", "ab", "a.b", "a/b/c.d", "-f", "Ab", "a:b", "12") }

func (w writer) parameter() string {
	name := w.one("a", "b", "c", "1", "2")
	switch w.IntN(6) {
	case 0:
		return "${" + name + w.one(":-", "-", ":+", "+") + w.one(w.plain(), `"$b"`, "$a", "") + "}"
	case 1:
		return "${" + name + w.one("#", "##", "%", "%%") + w.one("a", "*/", "/*", ".*", "*.", "?", "[ab]") + "}"
	case 2:
		return "${" + name + w.one("/a/x", "//a/x", "/b", "// /_", ":1", ":1:2", "^^", ",,", "^") + "}"
	case 3:
		return w.one("$*", "${list[*]}", "${list[1]}")
	}
	return "${" + name + "}"
}

func (w writer) expansion(depth int) string {
	if depth > 0 && w.IntN(4) == 0 {
		format := w.one("%s", "'%s '", `'%s\n'`, "%s-%s", "'<%s>'", "%%%s")
		return "$(printf " + format + " " + w.words(depth-1) + ")"
	}
	return w.parameter()
}

func (w writer) part(depth int) string {
	switch w.IntN(9) {
	case 6: // a list has its quotes to itself: beside another empty value, bash itself is not consistent
		return w.one("$@", `"$@"`, "${@:2}", `"${@:2}"`, "${list[@]}", `"${list[@]}"`, `"x${@}y"`)
	case 0:
		return w.one("''", `""`, "'a b'", `" x "`, "'$a'", `"\$a"`, `"a\b"`, `'"'`, `"'"`, `\ `, `\$`, `\\`, `\'`, `$'a\tb'`, `$'\x41\101'`)
	case 1, 2:
		return `"` + w.several(2, w.one("", " "), func() string { return w.expansion(depth) }) + `"`
	case 3, 4:
		return w.expansion(depth)
	case 5:
		return w.one("{a,b}", "{1..3}", "{,x}", "{a}", "x", "y")
	}
	return w.plain()
}

func (w writer) word(depth int) string {
	return w.several(2, "", func() string { return w.part(depth) })
}

func (w writer) words(depth int) string {
	return w.several(3, " ", func() string { return w.word(depth) })
}

func (w writer) statement(depth int) string {
	name := w.one("a", "b", "c")
	switch choice := w.IntN(12); {
	case choice < 3:
		return name + w.one("=", "=", "+=") + w.word(1)
	case choice == 3:
		return w.one("list=(", "list+=(") + w.words(1) + ")"
	case choice == 4:
		return w.one("set -- "+w.words(1), "shift", "export "+name+"="+w.part(0), "printf -v "+name+" %s "+w.word(0))
	case choice == 5 && depth > 0:
		function := fmt.Sprint("f", depth)
		return function + "() { " + w.one("", "local "+name+"="+w.part(0)+"; ") + w.block(depth-1) + "; }; " + function + " " + w.words(1)
	case choice == 6 && depth > 0:
		return w.one("( "+w.block(depth-1)+" )", "{ "+w.block(depth-1)+"; }")
	}
	return "probe " + w.words(1)
}

func (w writer) block(depth int) string {
	return w.several(3, "; ", func() string { return w.statement(depth) })
}

// command unsets only outside functions: that a callee's unset uncovers what a caller's local hid is not followed.
func (w writer) command() string {
	start := []string{
		"a=" + w.one("a/b.c", "'a b'", "''"), "b=" + w.one("ab", "' a  b '"), w.one("c=", "unset c"),
		"list=(x 'y z')", "set -- " + w.one("p", "p 'q r'"),
	}
	return strings.Join(append(start, w.block(2), "probe "+w.words(1)), "; ")
}

// argumentsInBash runs commands, each in a subshell, and returns what probe was given in each.
func argumentsInBash(t *testing.T, commands []string) []string {
	t.Helper()
	script := `probe() { printf '['; for argument; do printf '<%s>' "$argument"; done; printf ']'; }` + "\n"
	for _, command := range commands {
		script += "( " + command + " ); printf '\\0'\n"
	}
	bash := exec.Command("bash", "--norc", "--noprofile")
	bash.Dir, bash.Env, bash.Stdin = t.TempDir(), []string{"PATH=/nonexistent"}, strings.NewReader(script)
	out, err := bash.Output()
	require.NoError(t, err)
	return strings.Split(string(out), "\x00")
}

func argumentsDerived(t *testing.T, command string) string {
	t.Helper()
	w := world.Example()
	where, err := places.Find(w.Getenv)
	require.NoError(t, err)
	setting := effects.Setting{World: w, Places: where, Project: world.ExampleProject}
	var text strings.Builder
	for _, e := range lower.Actions(setting, "/empty", []event.Action{{Kind: event.RunShell, Text: command}}).Effects {
		if e.Program == "probe" {
			text.WriteString("[")
			for _, argument := range e.Args {
				text.WriteString("<" + argument + ">")
			}
			text.WriteString("]")
		}
	}
	return text.String()
}

func FuzzArgumentsEqualThoseOfBash(f *testing.F) {
	if err := exec.Command("bash", "-c", "(( BASH_VERSINFO >= 5 ))").Run(); err != nil {
		f.Skip("there is no bash 5")
	}
	for seed := range uint64(10) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		w := writer{rand.New(rand.NewPCG(seed, 0))}
		commands := make([]string, 300)
		for i := range commands {
			commands[i] = w.command()
		}
		for i, want := range argumentsInBash(t, commands)[:len(commands)] {
			assert.Equal(t, want, argumentsDerived(t, commands[i]), commands[i])
		}
	})
}
