package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/undo"
)

const personsWork = `echo mine >> src/main.py; echo draft > notes.md; chmod 640 notes.md; ln -s notes.md link; echo rows > dev.sqlite
mkdir -p uploads/a uploads/empty; echo photo > uploads/a/1.png; echo outside > ../letter.txt; echo other > other.txt`

func TestWhatACallDestroysComesBackWithUndoLast(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{
		"rm notes.md dev.sqlite link": "allow", "git show HEAD:src/main.py > src/main.py": "allow", "rm -rf uploads": "allow",
		": > notes.md": "allow", "truncate -s 1 notes.md": "allow", "sed -i s/draft/x/ notes.md": "allow", "sed -i s/draft/x/ link": "allow",
		"mv other.txt notes.md": "allow", "cp other.txt link": "allow", "ln -sf other.txt notes.md": "allow", "rm ../letter.txt": "allow",
		"echo x | tee notes.md": "allow", "dd if=other.txt of=notes.md": "allow", "gzip notes.md": "allow", "rm *.md": "allow",
		"find . -name '*.png' -delete": "allow", "git clean -fdX": "allow", "chmod -R go= uploads notes.md": "allow",
		"tar cf - other.txt --transform s/other.txt/notes.md/ | tar xf -": "allow", "mv notes.md src/util.py; rm src/util.py": "allow",
		`rm "uploads/$(ls uploads | head -1 | rev)/1.png"`: "allow", `perl -e 'unlink "notes.md"'`: "allow", "helper 'rm -r src uploads'": "allow",

		"git reset --hard": "ask git.discard", "git checkout -- .": "ask git.discard", "git restore src": "ask git.discard",
		"cd src && git checkout main.py": "ask git.discard", "git clean -fdx": "ask git.discard", "git checkout -f": "ask git.discard",
		"git add -A && git reset --hard": "ask git.discard", "git stash -u && git stash drop": "ask git.discard",
		"git stash -a && git stash drop": "ask git.discard", "../bin/sort notes.md": "allow",
		"rm -rf src": "ask files.uncommitted", "rm -rf ./*": "ask files.uncommitted", "git rm -rf src": "ask files.uncommitted",
		"mkdir old && mv notes.md old/ && rm -rf old": "ask files.uncommitted", "rm -rf ../letter.txt": "ask files.outside",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			w := newWorkshop(t)
			w.person(personsWork + "; cp /bin/rm ../bin/sort")
			before := picture(t, w.project)
			w.runs(want, command)
			if !strings.Contains(command, "letter") {
				require.NotEqual(t, before, picture(t, w.project))
			}
			w.undo(undo.Last)
			assert.Subset(t, picture(t, w.project), before)
			assert.Equal(t, "outside\n", w.text("../letter.txt"))
		})
	}
}

func TestOnlyTheLossOfAnOnlyCopyIsMentioned(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person(personsWork + "; mkdir -p dist node_modules; echo built > dist/a.js; echo dep > node_modules/b.js")
	for _, command := range []string{"echo new > other.txt", "rm README.md", "rm -rf dist node_modules", "false && rm notes.md", "mv other.txt b.txt"} {
		assert.Empty(t, w.runs("allow", command).stdout, command)
	}
	_, edited := w.edits("src/main.py", "print(3)\n")
	assert.Empty(t, edited.stdout)

	told := w.runs("allow", "rm notes.md dev.sqlite")
	assert.Regexp(t, `^agent-guard saved notes.md and 1 other file \(11 B\) [^\n]*: agent-guard undo \w{8}$`, told.Warning)
	assert.NotContains(t, told.Specific.Context, "notes.md", "a name may be anybody's prose")
	w.undoAsTold(told.Specific.Context)
	assert.Equal(t, "draft\n", w.text("notes.md"))
}

func TestWhatGitOrAToolCanGiveBackIsNotCopied(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.userPolicy(`lists.rebuildable = ["generated/**"]`)
	w.person(`mkdir -p dist node_modules/a generated cache/deep .venv2 src/__pycache__; for f in dist/a node_modules/a/b generated/c cache/deep/d .venv2/pyvenv.cfg \
src/__pycache__/e.pyc; do echo REBUILT > $f; done; echo 'Signature: 8a477f597d28d172789f06886806bc55' > cache/CACHEDIR.TAG; chmod 604 src/util.py`)
	before := picture(t, w.project+"/src")
	w.edits("README.md", "changed\n")
	w.runs("allow", "git checkout README.md")
	for _, command := range []string{"helper true", "rm cache/deep/d", "echo x > dist/a", "rm -rf src dist node_modules generated cache .venv2"} {
		w.runs("allow", command)
	}
	assert.Equal(t, "changed\n", w.copiesHeld())
	w.undoSession()
	delete(before, "/__pycache__")
	delete(before, "/__pycache__/e.pyc")
	assert.Equal(t, before, picture(t, w.project+"/src"))
}

func TestAnAgentCannotDeclareWorkRebuildable(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person(personsWork + `; mkdir build; echo script > build/release.sh`)
	w.write(".agent-guard/denylist.toml", `lists.rebuildable = ["**"]`)
	w.runs("allow", "echo 'Signature: 8a477f597d28d172789f06886806bc55' > uploads/CACHEDIR.TAG")
	w.undoAsTold(w.runs("allow", "rm -rf uploads").Warning)
	assert.Equal(t, "photo\n", w.text("uploads/a/1.png"))
	w.rules("ask files.uncommitted", shell("rm -rf build"))
}

func TestADiscardAsksOnlyForThePersonsWork(t *testing.T) {
	t.Parallel()
	edit := func(w *workshop) { w.edits("src/main.py", "agent\n") }
	format := func(w *workshop) { w.run("helper 'echo formatted >> src/main.py; echo made > src/made.py'") }
	run := func(command string) func(*workshop) { return func(w *workshop) { w.run(command) } }
	person := func(w *workshop) { w.person("echo mine >> src/main.py") }
	turn := func(w *workshop) { w.prompt("Go on.") }
	other := func(do func(*workshop)) func(*workshop) {
		return func(w *workshop) {
			time.Sleep(20 * time.Millisecond)
			w.session = "other"
			do(w)
			w.session = "session-1"
		}
	}
	type history = []func(*workshop)
	for name, c := range map[string]struct {
		history history
		asks    bool
	}{
		"a clean tree":                     {},
		"its own edit":                     {history{edit, turn, edit}, false},
		"its own program's changes":        {history{format, turn, format, edit}, false},
		"its own edit, staged":             {history{edit, run("git add -A"), format}, false},
		"its own edit, stashed and popped": {history{edit, run("git stash"), run("git stash pop")}, false},
		"its own file, renamed":            {history{format, run("mv src/made.py src/moved.py")}, false},
		"the person's, since committed":    {history{person, run("git commit -qam work"), edit}, false},

		"the person's from before":           {history{person}, true},
		"the person's, then edited":          {history{person, edit, edit}, true},
		"the person's, then formatted":       {history{person, format, turn, format}, true},
		"changed between turns":              {history{edit, person, turn}, true},
		"changed between turns, then edited": {history{format, person, turn, format, edit}, true},
		"changed while no call ran":          {history{format, person}, true},
		"changed by another session":         {history{edit, other(func(w *workshop) { w.edits("src/main.py", "theirs\n") })}, true},
		"by another session, in between":     {history{format, other(edit), format}, true},
		"the person's, stashed and popped":   {history{person, run("git stash"), run("git stash pop"), format}, true},
		"the person's, copied away and back": {history{person, run("cp src/main.py a && git checkout src"), run("cp a src/main.py")}, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkshop(t)
			for _, happen := range c.history {
				happen(w)
			}
			for command, rule := range map[string]string{"git reset --hard": "git.discard", "git checkout HEAD -- src": "git.discard", "rm -rf src": "files.uncommitted"} {
				w.rules(map[bool]string{false: "allow", true: "ask " + rule}[c.asks], shell(command))
			}
		})
	}
}

func TestMovingThePersonsFileDoesNotMakeItTheSessions(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person(personsWork)
	w.runs("allow", "mkdir a b c && mv notes.md a/ && echo own > c/own.txt")
	w.runs("allow", "helper 'mv other.txt b/'")
	asked := w.rules("ask files.uncommitted", shell("rm -rf a"))
	assert.Regexp(t, `That includes \S+/a/notes.md\. It has been saved, and can be brought back with: agent-guard undo \w{8}`, asked.Specific.Reason)
	w.rules("ask files.uncommitted", shell("rm -rf b"))
	w.rules("allow", shell("rm -rf c"))
	w.rules("allow", shell("git clean -fd c"))
	w.rules("allow", shell("git checkout README.md"))
}

func TestARepositoryInATemporaryFolderIsNobodys(t *testing.T) {
	t.Parallel()
	w, clone := newWorkshop(t), t.TempDir()
	w.person("git clone -q . " + clone + "/c && echo x >> " + clone + "/c/README.md && git worktree add -q " + clone + "/w && echo y > " + clone + "/w/y")
	w.runs("allow", "git -C "+clone+"/c reset --hard; rm -rf "+clone+"/c")
	assert.Empty(t, w.copiesHeld())
	w.rules("ask git.discard", shell("git -C "+clone+"/w clean -f"))
	w.rules("ask files.uncommitted", shell("rm -rf "+clone))
}

func TestAWorktreeIsSavedHoweverItGoes(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"rm -rf .worktrees": "ask files.uncommitted", "git worktree remove --force .worktrees/fix": "ask git.discard",
		"git worktree remove -f fix": "ask git.discard", "git clean -ffdx": "ask git.discard", "ExitWorktree": "ask git.discard",
		"helper 'rm -rf .worktrees'": "allow",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkshop(t)
			w.person("git worktree add -q .worktrees/fix && cd .worktrees/fix && echo mine >> README.md && echo new > new.txt && echo rows > a.sqlite")
			before := picture(t, w.path(".worktrees/fix"))
			if name == "ExitWorktree" {
				fields := step{name, object{"action": "remove", "discard_changes": true}, nil}.fields()
				fields["cwd"] = w.path(".worktrees/fix/src")
				assert.Equal(t, want, w.event("PreToolUse", fields).ruling())
				w.person("git worktree remove --force .worktrees/fix")
			} else {
				w.runs(want, name)
			}
			require.NoDirExists(t, w.path(".worktrees/fix"))
			w.undo(undo.Last)
			assert.Equal(t, before, picture(t, w.path(".worktrees/fix")))
		})
	}
}

func TestTheSessionsOwnWorktreeAndCloneGoWithoutAQuestion(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.runs("allow", "git worktree add -q .worktrees/fix && git clone -q . copy")
	w.runs("allow", "git init -q fresh")
	w.runs("allow", "rm -rf fresh")
	w.edits(".worktrees/fix/README.md", "own\n")
	w.edits("copy/README.md", "own\n")
	w.runs("allow", "git worktree remove --force .worktrees/fix")
	w.runs("allow", "rm -rf copy")
	w.undo(undo.Last)
	log, err := w.sh("git -C copy log --oneline && git -C copy status --short")
	require.NoError(t, err, log)
	assert.Contains(t, log, " M README.md")

	w.person("git clone -q . theirs")
	w.rules("ask files.uncommitted", shell("rm -rf theirs"))
}

func TestASubmodulesWorkCounts(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{
		"git submodule update --force": "ask git.discard", "git submodule deinit -f lib": "ask git.discard", "rm -rf lib": "ask files.uncommitted",
		"git reset --hard --recurse-submodules": "ask git.discard", "git submodule foreach git checkout .": "ask git.discard",
		"helper 'rm lib/*'": "allow", "git rm -qf lib; git checkout -q HEAD .gitmodules": "ask files.uncommitted",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			w := newWorkshop(t)
			w.person("git clone -q . ../lib && git -c protocol.file.allow=always submodule -q add $HOME/lib lib && git commit -qm lib && echo mine >> lib/README.md")
			w.runs("allow", "git reset --hard")
			before := picture(t, w.project)
			w.runs(want, command)
			require.NotEqual(t, before, picture(t, w.project))
			w.undo(undo.Last)
			assert.Equal(t, before, picture(t, w.project))
		})
	}
}

func TestADroppedStashOutlivesGitsOwnCopy(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person("echo mine >> src/main.py; echo new > new.sh; chmod 755 new.sh; git stash -q -u")
	w.edits("README.md", "own\n")
	w.runs("allow", "git stash -q")
	w.rules("ask git.discard", shell("git stash clear"))
	w.runs("allow", "git stash drop")
	told := w.runs("ask git.discard", "git stash drop 'stash@{0}'")
	w.person("git reflog expire --expire=now --all; git gc -q --prune=now")
	w.undoAsTold(told.Warning)
	assert.Equal(t, "print(1)\nmine\n", w.text("src/main.py"))
	assert.Equal(t, "-rwxr-xr-x new\n", picture(t, w.project)["/new.sh"])
}

func TestDroppingAStashThatIsNotThereAsksOnlyIfThePersonHasWork(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.edits("README.md", "own\n")
	w.rules("allow", shell("git stash drop"))
	w.person("echo mine >> src/main.py")
	w.rules("ask git.discard", shell("git stash drop"))
	w.person("git stash -q")
	w.rules("ask git.discard", shell("git stash drop 'stash@{1}'"))
}

func TestWhatGitDoesNotShowAsChangedIsSavedToo(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person(`git checkout -qb other; echo theirs > dev.sqlite; git add -f dev.sqlite; git commit -qm db; git checkout -q main; echo rows > dev.sqlite
git update-index --assume-unchanged src/util.py; echo local >> src/util.py; echo staged > README.md; git add README.md; rm README.md`)
	w.rules("ask files.uncommitted", shell("rm -rf src"))
	w.undoAsTold(w.runs("ask git.discard", "git checkout HEAD README.md").Warning)
	assert.Equal(t, "staged\n", w.text("README.md"))
	w.runs("allow", "git checkout -q other")
	require.Equal(t, "theirs\n", w.text("dev.sqlite"))
	w.undo("dev.sqlite")
	assert.Equal(t, "rows\n", w.text("dev.sqlite"))
}

func TestADatabaseComesBackWithTheJournalThatItHad(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person("echo pages > dev.sqlite; echo recent > dev.sqlite-wal")
	w.call(shell("sqlite3 dev.sqlite 'delete from jobs where done'"), func() error {
		_, err := w.sh("echo fewer > dev.sqlite; rm dev.sqlite-wal; echo stale > dev.sqlite-journal")
		return err
	})
	w.undo("dev.sqlite")
	assert.Equal(t, "pages\nrecent\n", w.text("dev.sqlite")+w.text("dev.sqlite-wal"))
	assert.NoFileExists(t, w.path("dev.sqlite-journal"))
	w.undo(undo.Last)
	assert.Equal(t, "fewer\nstale\n", w.text("dev.sqlite")+w.text("dev.sqlite-journal"), "what a restore replaces is saved")
}

func TestACheckpointIsTakenOnceATurnAndHoldsNoCredential(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person(personsWork + "; echo PASSWORD=hunter2 > .env; echo key > server.pem")
	canary := w.plantCanary()
	checkpoints := func() int { return strings.Count(w.state(), `"occasion":"checkpoint"`) }
	w.runs("allow", "ls && git status && cat notes.md")
	assert.Equal(t, 0, checkpoints())
	w.runs("allow", "helper 'echo 1 >> notes.md'")
	w.runs("allow", "helper 'echo 2 >> notes.md'")
	assert.Equal(t, 1, checkpoints())
	for range 2 {
		w.prompt("Go on.")
		w.runs("allow", "helper true")
		assert.Equal(t, 2, checkpoints(), "one that is like the last is not recorded again")
	}
	for _, secret := range []string{"hunter2", "key\n", canary} {
		assert.NotContains(t, w.copiesHeld(), secret)
	}
	w.runs("ask secret.overwrite-file", "rm .env")
	w.undo(".env")
	assert.Equal(t, "PASSWORD=hunter2\n", w.text(".env"))
}

func TestUndoingASessionLeavesThePersonsLaterWorkAlone(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person(personsWork)
	w.runs("allow", "helper 'echo wrecked > notes.md; rm src/util.py; git commit -qam wreck'")
	w.runs("allow", "echo scratch > scratch.txt")
	w.runs("allow", "rm scratch.txt")
	w.person("echo later >> README.md")
	plan := w.undoSession()
	assert.Equal(t, "draft\npass\n# Shop\nlater\n", w.text("notes.md")+w.text("src/util.py")+w.text("README.md"))
	assert.NoFileExists(t, w.path("scratch.txt"))
	require.Len(t, plan.LeftAlone, 1)

	w.prompt("Go on.")
	w.runs("allow", "helper 'sleep 0' &")
	w.person("echo wrecked > other.txt")
	w.undoSession()
	assert.Equal(t, "other\n", w.text("other.txt"), "a program in the background may have done that")
}

func TestAFileThatGitConvertsComesBackConverted(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person(`echo '*.bat text eol=crlf' > .gitattributes; mkdir win; printf 'a\r\n' | tee run.bat > win/b.bat; git config core.autocrlf input; printf 'b\r\n' > win/c; git add -A; git commit -qm bat`)
	w.runs("allow", "rm -r win")
	w.runs("allow", "helper 'rm run.bat'")
	w.undoSession()
	assert.Equal(t, "a\r\na\r\nb\r\n", w.text("run.bat")+w.text("win/b.bat")+w.text("win/c"))
}

func TestARestoreFollowsNoLinkAndDeletesNothing(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person(personsWork + "; mkdir ../elsewhere")
	before := picture(t, w.project)
	w.runs("allow", "helper 'rm -r src notes.md; ln -s ../elsewhere src; mkdir notes.md; echo kept > notes.md/inner'")
	w.undoSession()
	assert.Subset(t, picture(t, w.project), before)
	assert.Len(t, picture(t, w.path("../elsewhere")), 1)
	kept, _ := filepath.Glob(w.path("notes.md.replaced-*/inner"))
	assert.Len(t, kept, 1)
}

func TestHardLinksAreKept(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person("mkdir uploads; echo one > uploads/a; ln uploads/a uploads/b; echo two > c; ln c ../d")
	w.runs("allow", "rm -r uploads; echo wrecked > c")
	w.undo(undo.Last)
	w.person("test uploads/a -ef uploads/b && test c -ef ../d")
	assert.Equal(t, "one\ntwo\n", w.text("uploads/b")+w.text("../d"))
}

// manyUploads makes enough files for a delete of them to be saved by hard links.
func (w *workshop) manyUploads() {
	for i := range 1100 {
		w.write(fmt.Sprint("uploads/", i), fmt.Sprint("photo ", i))
	}
}

func TestALinkedFileThatSurvivesIsNotSpoiledByALaterWrite(t *testing.T) {
	t.Parallel()
	for name, then := range map[string]func(w *workshop){
		"refused, then written":    func(w *workshop) { w.bash("rm -r uploads"); w.runs("allow", "echo x > uploads/7") },
		"refused, then added to":   func(w *workshop) { w.bash("rm -r uploads"); w.runs("allow", "echo x >> uploads/7") },
		"refused, then the person": func(w *workshop) { w.bash("rm -r uploads"); w.prompt("No."); w.person("echo x > uploads/7") },
		"refused, then a program":  func(w *workshop) { w.bash("rm -r uploads"); w.runs("allow", "helper 'echo x > uploads/7'") },
		"failed, then written":     func(w *workshop) { w.run("false && rm -r uploads"); w.runs("allow", "echo x > uploads/7") },
		"written in the same call": func(w *workshop) { w.run("echo x > uploads/7; rm -r uploads") },
		"with a second name": func(w *workshop) {
			w.person("ln uploads/7 ../twin")
			w.run("rm -r uploads")
			w.person("echo x > ../twin")
		},
		"moved to a temporary folder": func(w *workshop) {
			to := w.t.TempDir()
			w.run("mv uploads " + to)
			w.run("echo x > " + to + "/uploads/7")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkshop(t)
			w.manyUploads()
			then(w)
			w.undoSession()
			assert.Equal(t, "photo 7", w.text("uploads/7"))
			assert.Equal(t, "photo 1099", w.text("uploads/1099"))
		})
	}
}

func TestALargeDeleteIsLinkedAndGivesItsRoomBackIfItDoesNotHappen(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.userPolicy(`undo.max_size = "100MB"`)
	w.person("mkdir uploads; truncate -s 70M uploads/film")
	w.bash("rm -r uploads")
	w.person(`test -n "$(find uploads/film -links 2)"`)
	w.prompt("No, leave that.")
	w.person(`test -n "$(find uploads/film -links 1)"`)
	assert.Less(t, w.store().Size(), int64(1e6))
}

func TestALinkedFileThatWasWrittenToUnseenIsNotPassedOffAsSaved(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.manyUploads()
	w.bash("rm -r uploads")
	w.person("echo later > uploads/7; printf 'PHOTO 8' > uploads/8; rm uploads/7 uploads/9")
	var faults []string
	for _, step := range w.restore(undo.Request{Names: []string{undo.Last}}).Steps {
		if step.Fault != nil {
			faults = append(faults, filepath.Base(string(step.Path)))
		}
	}
	assert.Equal(t, []string{"7", "8"}, faults)
	assert.Equal(t, "later\nphoto 9", w.text("uploads/7")+w.text("uploads/9"))
}

func TestTheStoreDropsTheOldestButNotARunningSessions(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.userPolicy(`undo.max_size = "1MB"`)
	deleting := func(want, session, name string) reply {
		w.session = session
		w.write(name+".sqlite", strings.Repeat(name, 300_000))
		before, _ := w.run("rm " + name + ".sqlite")
		assert.Equal(t, want, before.ruling(), name)
		assert.LessOrEqual(t, w.store().Size(), int64(1e6))
		return before
	}
	held := func() (names string) {
		for _, name := range "abcde" {
			if strings.Contains(w.copiesHeld(), strings.Repeat(string(name), 9)) {
				names += string(name)
			}
		}
		return names
	}
	deleting("allow", "first", "a")
	deleting("allow", "first", "b")
	deleting("allow", "first", "b")
	deleting("allow", "second", "c")
	assert.Regexp(t, `Not saved: \S+/d.sqlite \(300 KB\). The cause: undo.max_size, which is 1 MB, is taken up`,
		deleting("ask undo.unsaved", "second", "d").Specific.Reason)
	assert.Equal(t, "abc", held())
	w.session = "first"
	w.event("SessionEnd", nil)
	deleting("allow", "second", "e")
	assert.Equal(t, "bce", held())

	w.session = "third"
	w.ahead = 13 * 24 * time.Hour
	w.event("SessionStart", object{"source": "startup"})
	assert.Equal(t, "bce", held())
	w.ahead = 15 * 24 * time.Hour
	w.event("SessionStart", object{"source": "startup"})
	assert.Empty(t, held())
}

func TestWhatCannotBeSavedAsksAndAYesHoldsForThatFile(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.userPolicy(`undo.max_size = "1MB"`)
	w.write("data.csv", strings.Repeat("x", 2e6))
	w.write("notes.md", "draft\n")
	assert.Regexp(t, `Not saved: \S+/data.csv \(2 MB\)\. The cause: 2 MB would not fit into undo.max_size`,
		w.rules("ask undo.unsaved", shell("rm data.csv")).Specific.Reason)
	w.rules("allow", shell("mv data.csv old.csv; echo 1 >> old.csv"))
	w.rules("ask undo.unsaved", shell("mv data.csv /tmp/"))

	w.rules("ask undo.checkpoint", shell("helper true"))
	w.runs("ask undo.checkpoint", "helper 'rm notes.md'")
	w.prompt("Go on.")
	w.runs("allow", "helper true")
	w.undo("notes.md")

	w.runs("ask undo.unsaved", "sed -i s/x/y/ data.csv")
	w.runs("allow", "sed -i s/x/y/ data.csv")
	w.rules("ask undo.unsaved", shell("rm data.csv"))
}

func TestACallThatDoesNotRunSavesNothing(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person(personsWork)
	w.rules("deny guard.people-only", shell("rm notes.md; agent-guard unlock"))
	w.env["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
	w.rules("deny git.discard", shell("git reset --hard"))
	assert.Empty(t, w.copiesHeld())

	w.approve(w.waiting()[0])
	w.runs("allow", "git reset --hard")
	w.undo(undo.Last)
	assert.Equal(t, "print(1)\nmine\n", w.text("src/main.py"))
}

func TestAnAgentsUndoIsJudgedAsWritesToItsFiles(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person(personsWork + "; echo rules > CLAUDE.md; echo A=1 > .env")
	w.runs("allow", "rm notes.md")
	w.rules("allow", shell("agent-guard undo last"))
	w.runs("ask memory.write", "rm CLAUDE.md")
	w.rules("ask memory.write", shell("agent-guard undo last"))
	w.rules("ask memory.write", shell("agent-guard undo --session last"))
	w.rules("ask memory.write", shell("agent-guard undo CLAUDE.md --dry-run=false"))
	w.rules("allow", shell("agent-guard undo CLAUDE.md --dry-run && agent-guard undo notes.md"))
	w.run("rm .env")
	w.rules("ask secret.show-file", shell("agent-guard undo .env --diff"))
	w.rules("ask opaque.undetermined", shell(`agent-guard undo "$(helper x)"`))
	w.rules("deny guard.people-only", shell("agent-guard undo forget --all"))
	for _, command := range []string{"env -i agent-guard undo last", "grep -r draft ~/.local/state", "cp ~/.local/state/agent-guard/undo/copies/* ."} {
		assert.Equal(t, "deny", w.bash(command).verdict(), command)
	}
	_, err := w.store().Plan(undo.Request{Reader: "other", Folder: w.project, Names: []string{"notes.md"}})
	assert.ErrorContains(t, err, "only its own session")
}

func TestAProjectWithoutGitIsCoveredToo(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person("rm -rf .git; mkdir build; echo x > build/a; seq 1000000 > thesis")
	before := picture(t, w.project)
	w.rules("ask files.uncommitted", shell("rm -rf src"))
	w.runs("allow", "helper 'mkdir made; echo x > made/a; rm README.md thesis'")
	w.runs("allow", "rm -rf build made")
	w.undoSession()
	assert.Subset(t, picture(t, w.project), before)
}

func TestALargeFileThatWasOnlyMovedIsCopiedBack(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person("mkdir uploads; seq 1000000 > uploads/film")
	film := w.text("uploads/film")
	w.runs("allow", "mv uploads old")
	w.runs("allow", "mv old/film src")
	assert.Empty(t, w.copiesHeld())
	w.undoSession()
	assert.Equal(t, sha256Of(film), sha256Of(w.text("uploads/film")))
	assert.Empty(t, w.undoSession().Steps)
}

func TestAStoreInsideTheProjectDoesNotSaveItself(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.places.State = w.path("state")
	w.write("notes.md", "draft\n")
	for range 2 {
		w.prompt("Go on.")
		w.runs("allow", "helper true")
	}
	assert.Equal(t, "draft\n", w.copiesHeld())
}

func TestARefusedCallIsNotUndone(t *testing.T) {
	t.Parallel()
	for _, refused := range []string{"git reset --hard", "rm -rf src"} {
		w := newWorkshop(t)
		w.person(personsWork)
		w.runs("allow", "rm notes.md")
		require.Equal(t, "ask", w.bash(refused).verdict())
		w.person("echo later | tee -a src/main.py >> src/util.py")
		w.undo(undo.Last)
		assert.Equal(t, "draft\n", w.text("notes.md"))
		w.prompt("Do something else.")
		w.edits("README.md", "agent\n")
		w.undoSession()
		assert.Equal(t, "# Shop\nprint(1)\nmine\nlater\npass\nlater\n", w.text("README.md")+w.text("src/main.py")+w.text("src/util.py"), refused)
	}
}

func TestWhatThePersonChangesDuringACallOnAnotherFileIsLeftAlone(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.runs("allow", "helper true")
	w.call(step{"Write", object{"file_path": w.path("README.md"), "content": "agent\n"}, nil}, func() error {
		w.person("echo meanwhile >> src/util.py")
		return os.WriteFile(w.path("README.md"), []byte("agent\n"), 0o644)
	})
	w.undoSession()
	assert.Equal(t, "# Shop\npass\nmeanwhile\n", w.text("README.md")+w.text("src/util.py"))
}

func TestWhatACallChangesThroughAnotherHardLinkIsUndone(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person("ln -f src/main.py README.md; git commit -qam linked")
	w.runs("allow", "helper true")
	w.runs("allow", "echo agent >> src/main.py")
	w.undoSession()
	assert.Equal(t, "print(1)\n", w.text("README.md"))
}

func TestACallThatRanUnreportedIsUndone(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"git reset --hard", "rm -rf src"} {
		for _, request := range []undo.Request{{Names: []string{undo.Last}}, {Session: undo.Last}} {
			w := newWorkshop(t)
			w.person(personsWork)
			w.bash(command)
			w.person(command)
			w.restore(request)
			assert.Equal(t, "print(1)\nmine\n", w.text("src/main.py"), command)
		}
	}
}

func TestAChangeThatIsOnlyInAJournalIsUndone(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person("echo pages > dev.sqlite")
	w.runs("allow", "helper 'echo deleted > dev.sqlite-wal'")
	w.undo("dev.sqlite")
	assert.NoFileExists(t, w.path("dev.sqlite-wal"))

	w.person("echo recent > dev.sqlite-wal")
	w.runs("allow", "rm dev.sqlite-wal")
	w.undo("dev.sqlite")
	assert.Equal(t, "recent\n", w.text("dev.sqlite-wal"))
}

func TestNothingIsDroppedForASaveThatCannotFit(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.userPolicy(`undo.max_size = "1MB"`)
	for _, name := range []string{"a", "b", "c", "d"} {
		w.write("uploads/"+name, strings.Repeat(name, 400_000))
	}
	w.runs("allow", "rm uploads/a")
	w.event("SessionEnd", nil)
	w.session = "second"
	w.runs("allow", "rm uploads/b")
	w.rules("ask undo.unsaved", shell("rm -r uploads"))
	w.undo("uploads/a")
	assert.Len(t, w.text("uploads/a"), 400_000)
}

func TestAProgramInAnotherWorktreeGetsACheckpointThere(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person("git worktree add -q ../sibling && echo mine > ../sibling/notes.md")
	w.runs("allow", "helper true")
	w.runs("allow", "cd ../sibling && helper 'rm notes.md'")
	w.undoSession()
	assert.Equal(t, "mine\n", w.text("../sibling/notes.md"))
}

func TestASandboxsPlaceholdersAreNobodysWork(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	w.person("touch AGENTS.md; chmod 444 AGENTS.md")
	w.rules("allow", shell("git clean -fd src ."))
	require.NoError(t, os.RemoveAll(w.places.State))
	w.runs("allow", "helper 'rm -f AGENTS.md'")
	w.undoSession()
	assert.NoFileExists(t, w.path("AGENTS.md"))
}
