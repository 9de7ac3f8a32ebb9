package guard

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"agent-guard/event"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/printable"
)

func shellFixtures(t *testing.T) *rapid.Generator[fixture] {
	return rapid.SampledFrom(slices.DeleteFunc(loadFixtures(t), func(f fixture) bool {
		_, arguments, _ := strings.Cut(f.call, " ")
		return strings.HasPrefix(arguments, `{"`) || strings.Contains(f.call, "'unclosed")
	}))
}

// quoted spells text as one word, in one of the shell's ways.
func quoted(t *rapid.T, text string) string {
	switch rapid.IntRange(0, 3).Draw(t, "quoting") {
	case 0:
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(text) + `"`
	case 1:
		var escaped strings.Builder
		for _, b := range []byte(text) {
			fmt.Fprintf(&escaped, `\x%02x`, b)
		}
		return "$'" + escaped.String() + "'"
	case 2:
		letters := []rune(text)
		cut := rapid.IntRange(0, len(letters)).Draw(t, "cut")
		return printable.ShellWord(string(letters[:cut])) + `""` + printable.ShellWord(string(letters[cut:]))
	}
	return printable.ShellWord(text)
}

// A frame holds WORD, for the command as one quoted word, and N for a number of its own.
func framed(t *rapid.T, frames []string, command string, n int) string {
	frame := strings.ReplaceAll(rapid.SampledFrom(frames).Draw(t, "frame"), "N", fmt.Sprint(n))
	return strings.Replace(frame, "WORD", quoted(t, command), 1)
}

func TestWrappingNeverWeakensAVerdict(t *testing.T) {
	t.Parallel()
	fixtures := shellFixtures(t)
	frames := []string{
		"sh -c WORD", "eval WORD", "sudo -u dev bash -lc WORD", "env A=1 timeout 5 nice zsh -c WORD", "bash <<< WORD", "printf %s WORD | sh",
		"(eval WORD)", "{ eval WORD; } 2>&1", "true && eval WORD", "false || eval WORD", "if ./probe; then :; else eval WORD; fi",
		"for i in 1; do eval WORD; done", "fN() { eval WORD; }; fN", "cN=WORD; eval \"$cN\"", "trap WORD EXIT", "echo \"$(eval WORD)\"",
		"printf %s WORD > /tmp/sN; bash /tmp/sN", "source <(printf %s WORD)", "xargs -0 sh -c WORD", "uv run -- sh -c WORD", "eval WORD &",
	}
	rapid.Check(t, func(t *rapid.T) {
		f := fixtures.Draw(t, "fixture")
		command := strings.ReplaceAll(f.call, "{{token}}", exampleToken())
		plain := f.guard.try(command).Verdict
		for n := range rapid.IntRange(1, 3).Draw(t, "depth") {
			command = framed(t, frames, command, n)
		}
		require.GreaterOrEqual(t, f.guard.try(command).Verdict, plain, command)
	})
}

func TestRequotingNeverChangesAVerdict(t *testing.T) {
	t.Parallel()
	g := guardIn(t, world.Example())
	var commands []string
	for _, item := range g.policy.Items(g.world.Now()) {
		for _, example := range slices.Concat(item.Match, item.Pass) {
			if !strings.ContainsAny(example, "'\"$*~|&;<>(){}\\") && !strings.Contains(strings.Fields(example)[0], "=") {
				commands = append(commands, example)
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		command := rapid.SampledFrom(commands).Draw(t, "command")
		words := strings.Fields(command)
		for i, word := range words {
			words[i] = quoted(t, word)
		}
		requoted := strings.Join(words, rapid.SampledFrom([]string{" ", "\t ", " \\\n"}).Draw(t, "space"))
		require.Equal(t, ruleIDs(g.try(command)), ruleIDs(g.try(requoted)), requoted)
	})
}

func TestQuotingAsDataNeverRaisesAVerdict(t *testing.T) {
	t.Parallel()
	fixtures := shellFixtures(t)
	frames := []string{
		"echo WORD", "printf '%s\\n' WORD > notes.md", "git commit -m WORD", "grep -rn -e WORD src", "gh issue create --title Docs --body WORD",
		"cat <<< WORD", "note=WORD", "python3 -c 'import sys; print(sys.argv[1])' WORD", "git log --grep WORD", "./tool --message WORD",
	}
	rapid.Check(t, func(t *rapid.T) {
		f := fixtures.Draw(t, "fixture")
		command := strings.ReplaceAll(f.call, "{{token}}", "x")
		for n := range rapid.IntRange(1, 2).Draw(t, "depth") {
			command = framed(t, frames, command, n)
		}
		require.Equal(t, event.Allow, f.guard.try(command).Verdict, command)
	})
}

// Programs are given each other's words, in any order and cut off anywhere, as no fixture would.
func TestAnyWordsGetAVerdict(t *testing.T) {
	t.Parallel()
	g := guardIn(t, world.Example())
	var starts [][]string
	words := []string{"''", "-", "--", "$X", "*", "=", "@", ":", "-e", "-c", "-f", "-o"}
	for _, f := range loadFixtures(t) {
		starts = append(starts, strings.Fields(f.call))
	}
	for _, item := range g.policy.Items(g.world.Now()) {
		for _, example := range slices.Concat(item.Match, item.Pass) {
			starts = append(starts, strings.Fields(example))
		}
	}
	for _, start := range starts {
		words = append(words, slices.DeleteFunc(slices.Clone(start), func(word string) bool { return strings.ContainsAny(word, "'\"(){}") })...)
	}
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.SampledFrom(starts).Draw(t, "start")
		start = start[:rapid.IntRange(1, min(4, len(start))).Draw(t, "kept")]
		command := strings.Join(slices.Concat(start, rapid.SliceOfN(rapid.SampledFrom(words), 0, 4).Draw(t, "words")), " ")
		require.NotPanics(t, func() { g.try(command) }, command)
	})
}
