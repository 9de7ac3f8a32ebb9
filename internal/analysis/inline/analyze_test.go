package inline

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// An example is a program and its Ops in the notation of describe. The programs are only ever read.
type example struct{ source, want string }

// describe writes an Op as its kind and fields. "?" is Unknown, "<" leads From, "^" leads Auth and "!" is Printed.
func describe(op Op) string {
	kinds := strings.Fields("- shell exec chdir read write delete copy move chmod fetch send getenv stdin decode evaluate attach sql skipped")
	words := []string{kinds[op.Kind]}
	add := func(when bool, word string) {
		if when {
			words = append(words, word)
		}
	}
	add(op.Recursive, "-r")
	add(op.Append, "-a")
	add(op.Glob, "-g")
	add(op.Argv != nil, strings.Join(op.Argv, ","))
	add(op.Path != "", op.Path)
	add(op.Target != "", op.Target)
	add(op.Text != "", op.Text)
	add(op.Dir != "", "in "+op.Dir)
	add(op.Input != "", "given "+op.Input)
	add(op.From != nil, "<"+strings.Trim(fmt.Sprint(op.From), "[]"))
	add(op.Auth != nil, "^"+strings.Trim(fmt.Sprint(op.Auth), "[]"))
	add(op.Printed && op.Kind != Read, "!")
	return strings.NewReplacer(Unknown, "?", "\n", "~").Replace(strings.Join(words, " "))
}

func summary(ops []Op) string {
	lines := make([]string, len(ops))
	for i, op := range ops {
		lines[i] = describe(op)
	}
	return strings.Join(lines, " | ")
}

func check(t *testing.T, language Language, examples []example) {
	t.Helper()
	for _, e := range examples {
		ops, err := Analyze(Program{Language: language, Source: e.source, Args: []string{"one", "two"}, Home: "/h"})
		require.NoError(t, err, e.source)
		assert.Equal(t, e.want, summary(ops), e.source)
	}
}

func TestLines(t *testing.T) {
	t.Parallel()
	for language, source := range map[Language]string{
		Python:     "'''a\nb'''\nexec('\\n\\nos.remove(\"x\")')",
		JavaScript: "/* a\nb */\nfs.rmSync('x')",
		Perl:       "print <<E;\nE\nunlink 'x';",
		Ruby:       "x = %w[a\nb]\nFile.delete 'x'",
		Awk:        "BEGIN {\n# a\nsystem(\"x\") }",
		PowerShell: "<# a\nb #>\nrm x",
	} {
		ops, err := Analyze(Program{Language: language, Source: source})
		require.NoError(t, err)
		require.Len(t, ops, 1, source)
		assert.Equal(t, 3, ops[0].Line, source)
	}
}

func TestSyntaxThatIsSkippedIsReportedOnce(t *testing.T) {
	t.Parallel()
	for language, source := range map[Language]string{
		Python:     "x = 1\n? ?\nos.remove('x')\n?",
		JavaScript: "let x\n) )\nfs.rmSync('x')",
		Perl:       "1;\n];\nunlink 'x';",
		Ruby:       "x = 1\n}\nFile.delete 'x'",
		PowerShell: "$x = 1\n)\nrm x",
	} {
		ops, err := Analyze(Program{Language: language, Source: source})
		require.NoError(t, err)
		require.Equal(t, "delete x | skipped", summary(ops), source)
		assert.Equal(t, 2, ops[1].Line, source)
	}
}

func TestProgramFields(t *testing.T) {
	t.Parallel()
	for want, p := range map[string]Program{
		"getenv T !":         {Language: JavaScript, Source: "process.env.T", PrintsResult: true},
		"delete /p/bin/out":  {Language: JavaScript, Source: "fs.rmSync(path.join(__dirname, process.argv[2]))", Path: "/p/bin/x.js", Args: []string{"out"}},
		"delete -r /p/build": {Language: Python, Source: "from pathlib import Path\nshutil.rmtree(Path(__file__).resolve().parents[1] / 'build')", Path: "/p/bin/x.py"},
		"delete ?/x":         {Language: Ruby, Source: `File.delete("#{Dir.home}/x")`},
		"delete -r b":        {Language: PowerShell, Source: "param([string]$A, $Dir = 'd') rm -r $dir", Args: []string{"-Dir", "b"}},
	} {
		ops, err := Analyze(p)
		require.NoError(t, err)
		assert.Equal(t, want, summary(ops))
	}
}

func TestReadsArePrintedUnlessLoaded(t *testing.T) {
	t.Parallel()
	ops, err := Analyze(Program{Language: Python, Source: "open('a'); dotenv.dotenv_values(); print(dotenv.dotenv_values('b'))"})
	require.NoError(t, err)
	require.Len(t, ops, 3)
	assert.Equal(t, []bool{true, false, true}, []bool{ops[0].Printed, ops[1].Printed, ops[2].Printed})
}

func TestLimits(t *testing.T) {
	t.Parallel()
	for name, tail := range map[string]string{
		"size":     "#" + strings.Repeat("x", MaxSource),
		"nesting":  strings.Repeat("(", MaxNesting+1),
		"chain":    "a" + strings.Repeat("+a", MaxDepth+1),
		"eval":     "s = 'exec(s)'; exec(s)",
		"doubling": "s = 'ab'\n" + strings.Repeat("s += s\n", 40),
		"ops":      strings.Repeat("os.remove('y')\n", MaxOps),
	} {
		ops, err := Analyze(Program{Language: Python, Source: "os.remove('x')\n" + tail})
		require.ErrorIs(t, err, ErrLimit, name)
		assert.Equal(t, "delete x", describe(ops[0]), name)
	}
}

// Padding must not use up the analysis and so hide what follows.
func TestLongProgramsAreReadToTheEnd(t *testing.T) {
	t.Parallel()
	var calls strings.Builder
	for i := range 30 {
		fmt.Fprintf(&calls, "def f%d(x):\n  f%d(x); f%d(x)\n", i, i+1, i+1)
	}
	for name, padding := range map[string]string{
		"statements": strings.Repeat("x = str(y) + 'z'\n", 50_000),
		"branches":   "if a: pass\n" + strings.Repeat("elif b: x = c\n", 10_000),
		"calls":      calls.String() + "f0('a')\n",
		"loops":      "l = [1,2,3,4,5,6,7,8,9]\n[0" + strings.Repeat(" for a in l", 12) + "]\n",
	} {
		ops, err := Analyze(Program{Language: Python, Source: padding + "def go(p): os.remove(p)\nfor p in ['x', 'y']: go(p)"})
		require.NoError(t, err, name)
		assert.Equal(t, "delete x | delete y", summary(ops), name)
	}
}

func FuzzAnalyze(f *testing.F) {
	for i, examples := range [][]example{pythonExamples(), javaScriptExamples(), perlExamples(), rubyExamples(), awkExamples(), powerShellExamples()} {
		for _, e := range examples {
			f.Add(uint8(i), e.source)
		}
	}
	f.Fuzz(func(t *testing.T, n uint8, source string) {
		p := Program{Language: Python + Language(n%6), Source: source, Home: "/h"}
		ops, err := Analyze(p)
		if err != nil {
			require.ErrorIs(t, err, ErrLimit)
		}
		for i, op := range ops {
			require.LessOrEqual(t, op.Line, strings.Count(source, "\n")+1)
			require.Equal(t, op.Kind == Exec, len(op.Argv) > 0)
			for _, earlier := range append(op.From, op.Auth...) {
				require.Less(t, earlier, i)
			}
		}
		p.Source = printed(p.Language, source)
		ops, err = Analyze(p)
		require.NoError(t, err)
		require.Empty(t, ops, "a program that only prints the source")
	})
}

func printed(language Language, text string) string {
	switch language {
	case PowerShell:
		return "Write-Host '" + strings.ReplaceAll(text, "'", "''") + "'"
	case Perl, Ruby:
		return "print('" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "')"
	default:
		return `print("` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(text) + `")`
	}
}
