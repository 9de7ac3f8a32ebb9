package guard

import (
	"path/filepath"
	"strings"
	"testing"

	"agent-guard/internal/undo"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// startingWork leaves files that are committed, changed, staged, untracked and ignored, with several modes and links.
const startingWork = `mkdir -p docs/deep uploads/empty; echo guide > docs/guide.md; echo deep > docs/deep/a.txt; echo run > run.sh; chmod 755 run.sh
ln -s docs/guide.md guide; git add -A; git commit -qm more; git branch old HEAD~1; chmod 644 README.md; chmod 750 docs/deep
echo changed >> src/main.py; echo staged >> docs/guide.md; git add docs/guide.md; echo draft > notes.md; chmod 640 notes.md
echo new > 'src/new file.py'; echo photo > uploads/1.png; printf 'rows\0' > dev.sqlite; ln -s nowhere dangling`

func someCommand(t *rapid.T) string {
	file := rapid.SampledFrom([]string{
		"src/main.py", "src/util.py", "README.md", "docs/guide.md", "docs/deep/a.txt", "run.sh", "guide", "notes.md", "'src/new file.py'",
		"uploads/1.png", "dev.sqlite", "dangling", "fresh.txt",
	})
	folder := rapid.SampledFrom([]string{"src", "docs", "docs/deep", "uploads", "made"})
	command := rapid.SampledFrom([]string{
		"rm -f F", "rm -rf D", "rm -f D/*", "echo new > F", "echo more >> F", ": > F", "truncate -s 2 F", "sed -i s/e/E/ F", "cp F G", "mv F G",
		"mv F D/", "mv D E", "cp -r D E", "cp -rT D E", "ln -sfn F G", "ln -f F G", "chmod 600 F", "chmod +x F", "chmod -R o= D", "mkdir -p D",
		"find D -type f -delete", "find . -name '*.md' -exec rm {} +", "rm -f F; mkdir F", "rm -rf D; ln -s uploads D", "gzip -f F",
		"git reset -q --hard", "git reset -q --hard old", "git reset -q", "git checkout -q -- .", "git checkout -q HEAD -- F", "git restore F",
		"git restore --source=old D", "git checkout -qf old", "git checkout -q old", "git clean -fdq", "git clean -fdxq", "git add -A",
		"git commit -qam work", "git stash -q", "git stash -qu", "git stash pop -q", "git stash drop -q", "git rm -qf F", "git rm -qr D", "git mv -f F G",
		"git show HEAD:README.md > F",
	}).Draw(t, "command")
	words := strings.Fields(command)
	for i, word := range words {
		switch name := strings.TrimRight(word, "/*;"); name {
		case "F", "G":
			words[i] = file.Draw(t, "file") + word[1:]
		case "D", "E":
			words[i] = folder.Draw(t, "folder") + word[1:]
		}
	}
	command = strings.Join(words, " ")
	if rapid.IntRange(0, 4).Draw(t, "hidden") == 0 {
		return `helper "` + command + `"`
	}
	return command
}

func TestUndoingASessionRestoresEveryByteAndMode(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(random *rapid.T) {
		w := newWorkshop(t)
		w.person(startingWork)
		before := picture(random, w.project)
		w.runs("allow", "touch fresh.txt")
		for _, command := range rapid.SliceOfN(rapid.Custom(someCommand), 1, 8).Draw(random, "commands") {
			if rapid.IntRange(0, 3).Draw(random, "turn") == 0 {
				w.prompt("Go on.")
			}
			asked, _ := w.run(command)
			random.Log(command, "→", asked.ruling())
		}
		for _, step := range w.restore(undo.Request{Session: w.session}).Steps {
			require.NoError(random, step.Fault, step.Path)
		}
		after := picture(random, w.project)
		for name, was := range before {
			require.Equal(random, was, after[name], name)
		}
	})
}

func TestAFileWhoseNameAFolderHasTakenComesBack(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person("echo draft > notes.md")
	w.runs("allow", `helper "rm notes.md"`)
	w.person("mkdir notes.md; echo kept > notes.md/inside") // no call is known to make a folder
	w.undoSession()
	assert.Equal(t, "draft\n", w.text("notes.md"))
	aside, _ := filepath.Glob(w.path("notes.md.replaced-*/inside"))
	assert.Len(t, aside, 1)
}
