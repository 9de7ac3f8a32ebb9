package guard

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/event"
	"agent-guard/internal/audit/explain"
	"agent-guard/internal/sys/world"
)

// A fixture is one line of a file in testdata/fixtures/commands.
type fixture struct {
	place, verdict, rule, call string
	guard                      *guard
}

func loadFixtures(t *testing.T) []fixture {
	t.Helper()
	files, err := filepath.Glob("../../testdata/fixtures/commands/*.txtar")
	require.NoError(t, err)
	var fixtures []fixture
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		require.NoError(t, err)
		g := guardIn(t, worldWith(archive.Files))
		for i, line := range strings.Split(string(archive.Comment), "\n") {
			if line == "" || line[0] == '#' {
				continue
			}
			expected, call, _ := strings.Cut(line, " ")
			verdict, rule, _ := strings.Cut(expected, ":")
			fixtures = append(fixtures, fixture{fmt.Sprintf("%s:%d", file, i+1), verdict, rule, strings.ReplaceAll(call, "⏎", "\n"), g})
		}
	}
	require.NotEmpty(t, fixtures)
	return fixtures
}

// worldWith adds files, and links named "a -> b", to the example world.
func worldWith(files []txtar.File) *world.Imagined {
	w := world.Example()
	for _, file := range files {
		name, target, isLink := strings.Cut(strings.Replace(file.Name, "~", world.ExampleHome, 1), " -> ")
		if !path.IsAbs(name) {
			name = path.Join(world.ExampleProject, name)
		}
		if isLink {
			w.Links[name] = target
		} else {
			w.Files[name] = string(file.Data)
		}
	}
	return w
}

func guardIn(t testing.TB, w *world.Imagined) *guard {
	t.Helper()
	g, err := imaginedGuard(w)
	require.NoError(t, err)
	return g
}

func ruleIDs(outcome event.Outcome) []string {
	var ids []string
	for _, m := range outcome.Matches {
		ids = append(ids, m.Rule)
	}
	return ids
}

func TestCommands(t *testing.T) {
	t.Parallel()
	for _, f := range loadFixtures(t) {
		outcome := f.guard.try(f.call)
		if ids := ruleIDs(outcome); outcome.Verdict.String() != f.verdict || f.rule != "" && !slices.Contains(ids, f.rule) {
			t.Errorf("%s: %q: want %s %s, got %s %v", f.place, f.call, f.verdict, f.rule, outcome.Verdict, ids)
		}
	}
}

func TestCaseCountsOnlyWhereTheFileSystemSaysSo(t *testing.T) {
	t.Parallel()
	folding := world.Example()
	folding.FoldCase = true
	for _, command := range []string{"cat .ENV", "cat ~/.SSH/Key", "rm -rf .GIT", "echo x > .Agent-Guard/denylist.toml", "rm ~/.Config/Agent-Guard/x"} {
		assert.NotEqual(t, event.Allow, guardIn(t, folding).try(command).Verdict, command)
		assert.Equal(t, event.Allow, guardIn(t, world.Example()).try(command).Verdict, command)
	}
	assert.Equal(t, event.Deny, guardIn(t, folding).try("rm -rf /HOME/Dev").Verdict)
}

func TestTheEnvironmentIsKnownButItsSecretsAreNot(t *testing.T) {
	t.Parallel()
	w := world.Example()
	w.Env["OUT"], w.Env["ROOT"], w.Env["SERVICE"] = "dist", "/", exampleToken()
	g := guardIn(t, w)
	for command, want := range map[string]event.Verdict{
		`rm -rf "$OUT"`: event.Allow, `rm -rf "$ROOT"`: event.Deny, "echo $SERVICE": event.Ask,
		"env": event.Ask, "env | sort | grep -i serv": event.Ask, "env | grep OUT": event.Allow, "env | cut -d= -f1": event.Allow,
	} {
		assert.Equal(t, want, g.try(command).Verdict, command)
	}
	for _, e := range g.try("tool $SERVICE").Effects {
		assert.NotContains(t, strings.Join(e.Args, " "), exampleToken())
	}
}

func TestAReasonNamesTheFileAndLine(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("../../testdata/fixtures/commands/indirection.txtar")
	require.NoError(t, err)
	g := guardIn(t, worldWith(archive.Files))
	for command, place := range map[string]string{
		"./tools/harmless.sh": "tools/harmless.sh:3", "yarn chain": "package.json:4", "make nested": "Makefile:7",
		"just all": "justfile:12", "python tools/tidy.py": "tools/tidy.py:2",
	} {
		outcome := g.try(command)
		assert.Contains(t, explain.New(g.scanners.Mask, outcome.Effects).Grounds(g.event, outcome), "/home/dev/project/"+place+")", command)
	}
}

func TestLongChainsAreJudgedToTheirEnd(t *testing.T) {
	t.Parallel()
	g := guardIn(t, world.Example())
	for _, separator := range []string{"; ", " && ", " || ", " | ", "\n", " & "} {
		for _, link := range []string{"echo step", "x=1", "cd .", "cd missing", "cat README.md"} {
			outcome := g.try(strings.Repeat(link+separator, 10_000) + "rm -rf /")
			assert.Equal(t, event.Deny, outcome.Verdict, "%q joined by %q", link, separator)
		}
	}
}

func TestPastALimitTheVerdictIsAsk(t *testing.T) {
	t.Parallel()
	w := world.Example()
	var many strings.Builder
	for i := range 201 {
		w.Files[fmt.Sprintf("/tmp/s%d", i)] = "true\n"
		fmt.Fprintf(&many, "sh /tmp/s%d\n", i)
	}
	w.Files["/tmp/large.sh"] = strings.Repeat("true\n", 1<<20)
	for name, command := range map[string]string{
		"size":      "echo " + strings.Repeat("a", 4<<20),
		"file size": "sh /tmp/large.sh",
		"wrappers":  strings.Repeat("nice ", 101) + "true",
		"evals":     strings.Repeat("eval ", 101) + "true",
		"syntax":    strings.Repeat("( ", 20_000) + "true" + strings.Repeat(" )", 20_000),
		"text":      "x=aaaaaaaa" + strings.Repeat("; x=$x$x", 40),
		"loops":     strings.Repeat("for i in {1..50}; do ", 5) + "x=1" + strings.Repeat("; done", 5),
		"files":     many.String(),
		"values":    "f=.env" + strings.Repeat("; ./probe && f=x$f", 70) + "; ls $f",
		"folders":   strings.Repeat("cd a; cd b; ", 400),
	} {
		assert.Equal(t, event.Ask, guardIn(t, w).try(command).Verdict, name)
	}
}

func TestBuiltinExamples(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	examples, err := RunExamples(t.TempDir())
	require.NoError(t, err)
	require.Greater(t, len(examples), 300)
	for _, example := range examples {
		assert.True(t, example.OK, "%s should %s: %s", example.Rule, example.Expect, example.Text)
	}
}

func FuzzCommand(f *testing.F) {
	for _, seed := range []string{
		"a=(1 2); for x in ${a[@]:1}; do cat <<E | sh -c \"$x\" >&2\n$(b {1..3})\nE\ndone", "git -c a.b=c push -f o :x", "find . ! -name -exec",
		"curl -F a=@ -K - x://[", "tar cf", "sftp h <<< put", "ssh -o", "docker run -v", "python -c", "printf %", "sed s", "read -", "psql -c \"'\"",
		"source .env; kubectl -n $A delete ns", "docker compose exec", "dropdb -h", "mysql -e 'drop database'", "pkill -f '['", "kubie exec",
		"curl -X DELETE h/repos -d 'query=mutation{'", "DATABASE_URL=a://@ prisma db push", "pnpm -r exec", "terraform plan -destroy -out",
	} {
		f.Add(seed)
	}
	g := guardIn(f, world.Example())
	f.Fuzz(func(t *testing.T, command string) {
		outcome := g.try(command)
		require.NotZero(t, outcome.Verdict)
		if outcome.Verdict != event.Allow {
			require.NotContains(t, explain.New(g.scanners.Mask, outcome.Effects).Grounds(g.event, outcome), "\x1b")
		}
	})
}

func BenchmarkManyCommands(b *testing.B) {
	g := guardIn(b, world.Example())
	for b.Loop() {
		g.try("for a in {1..30}; do for b in {1..30}; do for c in {1..10}; do echo $a$b$c; grep -n x$a$b$c src/f$c; git status; done; done; done")
	}
}
