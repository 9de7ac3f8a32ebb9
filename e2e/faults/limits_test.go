package faults

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/scripts/benchmark/limits/probe"
)

func documented(t *testing.T) map[string]int {
	t.Helper()
	values, err := probe.Documented("../../docs/limits.md")
	require.NoError(t, err)
	return values
}

// memoryCap is 512 MiB of data, reserved or used. Go dies with a trace when it is refused more.
const memoryCap = "ulimit -d 524288"

func TestJustPastEachLimitTheAnswerNamesIt(t *testing.T) {
	t.Parallel()
	values := documented(t)
	for _, limit := range probe.Limits() {
		t.Run(limit.Name, func(t *testing.T) {
			value := values[limit.Name]
			require.Positive(t, value, "docs/limits.md has no such row")
			m := newMachine(t)
			t.Cleanup(func() { _ = os.RemoveAll(m.project) })
			scene := &probe.Scene{Home: m.home, Project: m.project}
			run := limit.Build(scene, value+1)
			require.NoError(t, scene.Err)
			m.limits = memoryCap
			got := m.process(strings.NewReader(run.Stdin), run.Args...).run()
			if strings.Contains(got.text, "within its deadline") { // on a busy machine; check has none
				require.Equal(t, "deny", got.verdict())
				assert.Contains(t, m.process(strings.NewReader(run.Stdin), "check").run().text, limit.Says(value))
				return
			}
			text := got.text[max(0, len(got.text)-1000):]
			assert.Equal(t, limit.Answer, got.verdict(), text)
			assert.True(t, strings.Contains(got.text, limit.Says(value)), "%q is not in: %s", limit.Says(value), text) //nolint:testifylint // the whole is megabytes
		})
	}
}

func TestTheDocumentedLimitsAreTheConstants(t *testing.T) {
	t.Parallel()
	constants := map[string]string{
		"The hook's time": "guard/hook.go deadline",
		"The host's wait for the hook, as `install` sets it":         "host/hookfile/launch.go TimeoutSeconds * time.Second",
		"Files in one `denylist.d`":                                  "../rules/sources.go maxDropIns",
		"The wait for a lock":                                        "sys/disk/file.go LockWait",
		"Steps of such a program":                                    "analysis/inline/analyze.go MaxSteps",
		"Git's time for one answer":                                  "sys/git/command.go Timeout",
		"Combinations of a command's variables":                      "analysis/shell/choices.go maxCombinations",
		"Names beneath a folder that is deleted or moved":            "analysis/effects/read.go maxSampled",
		"Nesting of variables and includes in make and just":         "analysis/recipes/recipes.go maxDepth",
		"A git configuration file":                                   "sys/git/repo.go maxFileSize",
		"Files that one search result is traced to":                  "guard/shown.go maxShown",
		"An env file whose settings are told from its secrets":       "scan/inspect/settings.go maxCredentialFile",
		"Files of a project that are searched for a source of code":  "session/contain/project_sources.go maxConsulted",
		"A file that is searched for a source of code":               "session/contain/project_sources.go maxConsultedSize",
		"Downloads of one call that later sessions know of":          "session/contain/downloads.go maxRecorded",
		"Strings of a list whose name suggests a secret":             "../detect/secret_assign.go maxListed",
		"Bytes between a chosen password and its server or account":  "../detect/secret_connection.go maxConnection",
		"Files that memory imports":                                  "session/memory/files.go maxFiles",
		"A file that names a tool's [target](production.md)":         "analysis/effects/recorder.go MaxScriptSize",
		"Names of one kind in a target":                              "analysis/targets/resolve.go maxNames",
		"A memory file":                                              "session/memory/files.go maxFileSize",
		"Items that one session queues in a day":                     "session/inbox/inbox.go MaxItems",
		"A memory write that the inbox can apply":                    "session/inbox/inbox.go MaxContent",
		"A call as the inbox shows it":                               "guard/item.go maxShownInput",
		"A session's grants":                                         "session/ledger/ledger.go maxSize",
		"Hosts or grants that one event adds":                        "session/ledger/ledger.go maxAdded",
		"Destinations remembered from one text":                      "session/ledger/marks.go MaxMarked",
		"Secret values remembered":                                   "scan/remembered/remembered.go maxValues",
		"Secret values remembered from one result":                   "scan/remembered/remembered.go maxValues / 4",
		"The age of an approval that has not been used":              "session/inbox/approve.go GrantLasts",
		"The time since an item in the inbox was last tried":         "state/prune.go KeepFor",
		"Notifications of one kind in 15 minutes":                    "session/notify/deliver.go MaxInWindow",
		"The time that a notification's command runs":                "session/notify/deliver.go Patience",
		"The age of a ledger that has not changed":                   "state/prune.go KeepFor",
		"The time between the hook's note of a query and the query":  "session/query/ticket.go validFor",
		"Bytes in a page of an answer, without `limit`":              "mcp/page.go comfortable",
		"Things that could not be worked out, in a log entry":        "guard/record.go maxListed",
		"Files that one call must save":                              "undo/keep.go MaxFiles",
		"File names that one save looks through":                     "undo/stakes/survey.go MaxWalked",
		"A file in a stash that is dropped":                          "undo/copies.go maxHashed",
		"A file that is saved though no call is known to destroy it": "undo/keep.go SmallFile",
		"Such files in one save, together":                           "undo/keep.go maxWanted",
		"Files in a project without git":                             "undo/stakes/checkpoint.go MaxUnversioned",
		"Committed files whose modes one save notes":                 "undo/stakes/survey.go MaxExamined",
		"Ignored files in a checkpoint":                              "undo/stakes/checkpoint.go MaxIgnored",
		"Files that a pattern reads":                                 "analysis/effects/glob.go maxApart",
		"The time to read that content":                              "sys/unpack/unpack.go Timeout",
		"Archives and compressed streams inside one another":         "sys/unpack/unpack.go maxDepth",
		"A failed command's output":                                  "host/failedoutput/failedoutput.go MaxSize",
		"The age of a remembered value":                              "scan/remembered/remembered.go maxAge",
		"A subagent's reply, as kept for queries":                    "session/ledger/outputs.go MaxOutput",
		"All such replies in a session":                              "session/ledger/outputs.go maxOutputs",
		"Steps in the chain that `log ID` shows":                     "audit/history/story.go maxSteps",
	}
	values := documented(t)
	for name, place := range constants {
		file, expression, _ := strings.Cut(place, " ")
		assert.Equal(t, evaluate(t, "../../internal/"+file, expression), values[name], name)
	}
	covered := slices.Collect(maps.Keys(constants))
	for _, limit := range probe.Limits() {
		covered = append(covered, limit.Name)
	}
	assert.ElementsMatch(t, covered, slices.Collect(maps.Keys(values)), "each row has a probe or a constant")
}

// evaluate works out an expression that starts with one of a file's constants, which need not be exported for it.
func evaluate(t *testing.T, file, expression string) int {
	t.Helper()
	parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
	require.NoError(t, err)
	name, rest, _ := strings.Cut(expression, " ")
	for node := range ast.Preorder(parsed) {
		if spec, ok := node.(*ast.ValueSpec); ok && spec.Names[0].Name == name {
			expression = "(" + types.ExprString(spec.Values[0]) + ")" + rest
		}
	}
	result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, strings.NewReplacer("time.Second", "1e9", "time.Minute", "60e9", "time.Hour", "3600e9").Replace(expression))
	require.NoError(t, err, file)
	value, _ := constant.Int64Val(constant.ToInt(result.Value))
	return int(value)
}
