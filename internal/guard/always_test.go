package guard

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/session/inbox"
	"agent-guard/internal/state"
)

const always = "agent-guard always"

// newShop has uncommitted work in two files, and a second repository like it at ../other.
func newShop(t *testing.T) actor {
	a := newActor(t)
	for _, project := range []string{a.path("../other"), a.project} {
		a.project = project
		a.write("src/a.js", "a\n")
		a.write("src/b.js", "b\n")
		a.write(".gitignore", ".env\ndist\n")
		a.git("init", "-q", "-b", "main")
		a.commitAll()
		a.write("src/a.js", "mine\n")
		a.write("src/b.js", "mine too\n")
		a.write("draft.txt", "unfinished\n")
	}
	a.write("~/.kube/config", "current-context: north\n")
	return a
}

func (a actor) hasUserPolicy() bool {
	_, err := os.Stat(a.places.Config + "/denylist.toml")
	return err == nil
}

func TestAlwaysCoversWhatWasApprovedAndNoMore(t *testing.T) {
	t.Parallel()
	deleting := func(repo string) step {
		return served("github delete_repository", object{"owner": "acme", "repo": repo}, "")
	}
	for _, c := range []struct {
		approved step
		beyond   []step
	}{
		{shell("git restore src/a.js"), []step{
			shell("git restore ."), shell("git restore src/b.js"), shell("git restore src/a.js src/b.js"), shell("git restore 'src/*.js'"),
			shell("git -C ../other restore src/a.js"), shell("cd $X && git restore src/a.js"), shell("git restore src/a.js $X"), shell("git reset --hard"),
			shell("git restore src/a.js/../b.js"), shell("git restore src/a.js :/"), shell("git restore src/a.js --pathspec-from-file=list"),
		}},
		{shell("git restore 'src/a*.js'"), []step{shell("git restore .")}},
		{shell("git push -f"), []step{shell("git switch -c other && git push -f")}},
		{shell("echo 'update a set b = 1 where c' | psql -h db.prod.acme.example"), []step{shell("echo 'update a set b = 2 where d' | psql -h db.prod.acme.example")}},
		{shell("echo 'kind: Pod' | kubectl delete -f -"), []step{shell("echo 'kind: Namespace' | kubectl delete -f -")}},
		{shell("git clean -fd"), []step{shell("git clean -fdx"), shell("git -C ../other clean -fd")}},
		{shell("git push --force origin fix"), []step{shell("git push --force origin main"), shell("git push --force origin fix main"),
			shell("cd ../other && git push --force origin fix")}},
		{shell("cd src && terraform destroy"), []step{shell("terraform destroy"), shell("cd $X && terraform destroy")}},
		{shell("git commit --no-verify -m 'Fix it'"), []step{shell("git push --no-verify")}},
		{shell("kubectl --context shop-prod apply -f k8s/"), []step{shell("kubectl --context bank-prod apply -f k8s/")}},
		{shell("kubectl delete ns shop"), []step{shell("kubectl delete ns bank"), shell("KUBECONFIG=/nowhere kubectl delete ns shop")}},
		{shell("psql -c 'drop table scratch'"), []step{shell("psql -c 'drop table users'"), shell("PGHOST=db.example psql -c 'drop table scratch'")}},
		{shell("echo 'drop table scratch' | psql"), []step{shell("echo 'drop table users' | psql")}},
		{shell("curl -X DELETE https://api.github.com/repos/acme/shop/releases/1"), []step{shell("curl -X DELETE https://api.github.com/repos/acme/shop")}},
		{page("https://docs.new.example/a", ""), []step{page("https://new.example", ""), shell("curl -d x https://docs.new.example")}},
		{deleting("scratch"), []step{deleting("shop")}},
	} {
		t.Run(c.approved.tool, func(t *testing.T) {
			t.Parallel()
			a := newShop(t)
			require.Equal(t, "ask", a.do(c.approved).verdict(), c.approved.input)
			r := a.prompt(always)
			assert.Equal(t, "block", r.Decision)
			require.Contains(t, r.stdout, "will not ask about that again", c.approved.input)
			policy := readText(t, a.places.Config+"/denylist.toml")
			assert.Equal(t, r, a.prompt(" Agent-Guard  always\n"))
			assert.Equal(t, policy, readText(t, a.places.Config+"/denylist.toml"), "it is added once")

			a.session, a.ahead = "next-year", 365*24*time.Hour
			a.rules("allow", c.approved)
			for _, s := range c.beyond {
				assert.Equal(t, "ask", a.try(s).verdict(), "%v\n%s", s.input, policy)
			}
			a.project = a.path("../other")
			a.env["CLAUDE_PROJECT_DIR"] = a.project
			assert.Equal(t, "ask", a.try(c.approved).verdict(), "in another project: %v", c.approved.input)
		})
	}
}

func TestAlwaysIsRefused(t *testing.T) {
	t.Parallel()
	restoring := shell("git restore src/a.js")
	afterYes := func(then func(a actor)) func(actor) {
		return func(a actor) {
			a.do(restoring)
			then(a)
		}
	}
	yesTo := func(s func(a actor) step) func(actor) {
		return func(a actor) { require.Equal(a.t, "ask", a.do(s(a)).verdict()) }
	}
	for name, c := range map[string]struct {
		before func(a actor)
		why    string
	}{
		"without a question":   {func(actor) {}, "asked you nothing"},
		"after a no":           {func(a actor) { a.try(restoring) }, "did not approve"},
		"after a yes and a no": {afterYes(func(a actor) { a.try(shell("git reset --hard")) }), "did not approve"},
		"for another call under the same id": {func(a actor) {
			a.bash("git reset --hard")
			a.ran("ls", "")
		}, "did not approve"},
		"in another session": {afterYes(func(a actor) { a.session = "another" }), "asked you nothing"},
		"unattended":         {afterYes(func(a actor) { a.env["CLAUDE_CODE_SESSION_ATTENDED"] = "0" }), "in an unattended session"},
		"while away": {afterYes(func(a actor) {
			require.NoError(a.t, inbox.SetAway(state.At(a.places.State), a.Now().Add(time.Hour)))
		}), "in an unattended session"},
		"scheduled": {afterYes(func(a actor) {
			a.rules("deny guard.people-only", step{"CronCreate", object{"cron": "* * * * *", "prompt": always}, nil})
		}), "may have written this"},
		"given to a client": {afterYes(func(a actor) {
			a.rules("deny guard.people-only", shell("echo 'agent-guard always' | claude --continue"))
		}), "may have written this"},
		"typed in pieces":   {afterYes(func(a actor) { a.do(shell("tmux send-keys -t 0 'agent-guard al'; tmux send-keys -t 0 ways")) }), "may have written this"},
		"pasted":            {afterYes(func(a actor) { a.do(shell("tmux -L x load-buffer words; tmux -L x paste-buffer")) }), "may have written this"},
		"a computed prompt": {afterYes(func(a actor) { a.do(shell(`claude --continue "$(./words)"`)) }), "may have written this"},
		"memory":            {yesTo(func(a actor) step { return a.writing("CLAUDE.md", "Be brief.\n") }), "memory.write protects"},
		"settings":          {yesTo(func(a actor) step { return a.writing(".claude/settings.json", `{"model": "x"}`) }), "guard.settings protects"},
		"a secret":          {yesTo(func(actor) step { return shell("gh auth token") }), "secret.show-token protects"},
		"a start-up file":   {yesTo(func(actor) step { return shell("echo 'alias l=ls' >> ~/.bashrc") }), "any code to run after the session"},
		"computed paths":    {yesTo(func(actor) step { return shell("git restore $(./choose)") }), "would cover only that call"},
		"what is computed":  {yesTo(func(actor) step { return shell("docker rm -f $(docker ps -aq)") }), "would cover only that call"},
		"an unknown target": {yesTo(func(actor) step { return shell(`rm -rf "$(./choose)"`) }), "would cover only that call"},
		"a project's rule": {yesTo(func(a actor) step {
			a.write(".agent-guard/denylist.toml", "[[rule]]\nid = \"team.ls\"\nverdict = \"ask\"\ncommand = \"ls\"\n")
			return shell("ls")
		}), "the project's own rule"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newShop(t)
			c.before(a)
			r := a.prompt(always)
			assert.Equal(t, "block", r.Decision)
			assert.Contains(t, r.stdout, c.why)
			assert.False(t, a.hasUserPolicy())
		})
	}
}

func TestAlwaysIsOnlyTheWholePromptOfAPerson(t *testing.T) {
	t.Parallel()
	a := newShop(t)
	a.do(shell("git restore src/a.js"))
	assert.Empty(t, a.prompt("What does agent-guard always do?").stdout)
	a.start("helper").notifies(always)
	assert.False(t, a.hasUserPolicy())
}

func TestTypingLongBeforeAQuestionDoesNotCount(t *testing.T) {
	t.Parallel()
	a := newShop(t)
	a.do(shell("tmux send-keys -t dev q"))
	a.ahead = typingCounts + time.Minute
	a.do(shell("git restore src/a.js"))
	assert.Contains(t, a.prompt(always).stdout, "will not ask about that again")
}

func TestAnExceptionKnowsItsProjectByTheRepository(t *testing.T) {
	t.Parallel()
	a := newShop(t)
	shop := a.project
	a.git("worktree", "add", "-q", a.path("../linked"))
	require.NoError(t, os.Symlink(shop, a.path("../alias")))
	a.write("vendor/lib/file", "")
	a.git("init", "-q", "vendor/lib")
	holdsIn := func(folder string) bool {
		a.project, a.env["CLAUDE_PROJECT_DIR"] = folder, folder
		return a.fetch("https://new.example").verdict() == "allow"
	}
	for project, want := range map[string][6]bool{
		shop: {true, true, true, true, false, false}, "~/project": {true, true, true, true, false, false}, "~": {},
		"~/*": {true, true, true, true, true, false}, "~/**": {true, true, true, true, true, true},
	} {
		a.userPolicy("[[except]]\nrule = \"egress.fetch\"\nproject = \"" + project + "\"\n")
		var got [6]bool
		for i, folder := range []string{"project", "project/src", "linked", "alias", "other", "project/vendor/lib"} {
			got[i] = holdsIn(a.path("~/" + folder))
		}
		assert.Equal(t, want, got, project)
	}
}
