package git

import (
	"context"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A scratch is a throw-away home, with a repository in its folder work, and one of this machine's gits.
type scratch struct {
	t                   *testing.T
	program, home, root string
}

func withEachGit(t *testing.T, name string, test func(s scratch)) {
	for program := range Programs {
		t.Run(name+" "+Version(program), func(t *testing.T) {
			home, err := filepath.EvalSymlinks(t.TempDir())
			require.NoError(t, err)
			s := scratch{t, program, home, home + "/work"}
			t.Setenv("HOME", home)
			for _, variable := range []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"} {
				t.Setenv(variable, "")
			}
			t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			all := programs
			programs = func(yield func(string) bool) { yield(program) }
			t.Cleanup(func() { programs = all })
			s.write("work/a.txt", "one\n")
			s.git("init -q -b main")
			test(s)
		})
	}
}

func (s scratch) write(name, text string) {
	name = filepath.Join(s.home, name)
	require.NoError(s.t, os.MkdirAll(filepath.Dir(name), 0o700))
	file, err := os.OpenFile(name, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o700)
	require.NoError(s.t, err)
	_, err = file.WriteString(strings.ReplaceAll(text, "@HOME", s.home))
	require.NoError(s.t, err)
	require.NoError(s.t, file.Close())
}

func (s scratch) git(args string) []string {
	cmd := exec.Command(s.program, strings.Fields("-c user.name=dev -c user.email=dev@acme.example "+args)...)
	cmd.Dir, cmd.Env = s.root, append(SourcesIn(os.Getenv).environment(), "PATH=/usr/bin:/bin")
	output, err := cmd.Output()
	require.NoError(s.t, err, args)
	return strings.Fields(string(output))
}

func TestRemotesAreWhereGitSaysTheyAre(t *testing.T) {
	const (
		own       = "work/.git/config"
		elsewhere = "[url \"https://b.example/\"]\ninsteadOf = https://a.example/\n"
		forPush   = "[url \"https://push.example/\"]\npushInsteadOf = https://a.example/\n"
	)
	for name, setup := range map[string]map[string]string{
		"nothing more":           {},
		"an inactive includeIf":  {".gitconfig": "[includeIf \"gitdir:~/other/\"]\npath = more\n", "more": elsewhere},
		"an active includeIf":    {".gitconfig": "[includeIf \"gitdir:~/work/\"]\npath = more\n", "more": elsewhere},
		"another branch's":       {own: "[includeIf \"onbranch:fix\"]\npath = ../../more\n", "more": elsewhere},
		"a path that is none":    {own: "[includes]\npath = ../../more\n", "more": elsewhere},
		"pushInsteadOf":          {own: forPush},
		"and a longer insteadOf": {own: forPush + "[url \"https://b.example/\"]\ninsteadOf = https://a.example/shop\n"},
		"and a pushurl":          {own: forPush + "[remote \"origin\"]\npushurl = https://a.example/other\n"},
		"and a second url":       {own: forPush + "[remote \"origin\"]\nurl = https://c.example/shop\n"},
		"two equal prefixes":     {own: elsewhere + strings.ReplaceAll(elsewhere, "b.example", "c.example")},
		"config.worktree":        {own: "[extensions]\nworktreeConfig\n", "work/.git/config.worktree": elsewhere},
		"one that is off":        {"work/.git/config.worktree": elsewhere},
		"the usual XDG file":     {".config/git/config": elsewhere},
		"XDG_CONFIG_HOME":        {"$XDG_CONFIG_HOME": "xdg", "xdg/git/config": forPush, ".config/git/config": elsewhere},
		"GIT_CONFIG_GLOBAL":      {"$GIT_CONFIG_GLOBAL": "global", "global": forPush, ".gitconfig": elsewhere},
	} {
		withEachGit(t, name, func(s scratch) {
			s.git("remote add origin https://a.example/shop")
			for file, text := range setup {
				if variable, ok := strings.CutPrefix(file, "$"); ok {
					s.t.Setenv(variable, s.home+"/"+text)
				} else {
					s.write(file, text)
				}
			}
			sources, repo := SourcesIn(os.Getenv), At(Disk{}, s.root)
			for _, read := range []func(*Repo) (Config, error){sources.Config, sources.Ask} {
				config, err := read(repo)
				require.NoError(s.t, err)
				assert.Equal(s.t, s.git("remote get-url --all origin"), config.RemoteURLs("origin", false))
				assert.Equal(s.t, s.git("remote get-url --all --push origin"), config.RemoteURLs("origin", true))
			}
		})
	}
}

func TestAPushLandsWhereGitSendsIt(t *testing.T) {
	for _, settings := range []string{
		"", "[push]\ndefault = upstream\n", "[push]\ndefault = current\n", "[remote \"origin\"]\npush = refs/heads/feat:refs/heads/live\n",
		"[remote \"origin\"]\npush = +refs/heads/*:refs/heads/dev/*\n",
	} {
		withEachGit(t, settings, func(s scratch) {
			s.write("work/.git/config", "[branch \"feat\"]\nremote = origin\nmerge = refs/heads/main\n"+settings)
			for _, args := range []string{"init -q --bare ../remote", "config remote.origin.url ../remote", "commit --allow-empty -m a", "branch feat"} {
				s.git(args)
			}
			config, err := SourcesIn(os.Getenv).Config(At(Disk{}, s.root))
			require.NoError(s.t, err)
			target := strings.TrimPrefix(config.PushTarget("origin", "feat"), "refs/heads/")
			assert.Contains(s.t, s.git("push --dry-run --porcelain origin feat"), "refs/heads/feat:refs/heads/"+target)
		})
	}
}

func TestNoSettingRunsAndNothingIsWritten(t *testing.T) {
	withEachGit(t, "", func(s scratch) {
		s.write("work/same.txt", "same\n")
		s.write("work/.gitattributes", "* filter=x diff=x\n")
		s.git("add .")
		s.git("commit -m a")
		s.write("run", "#!/bin/sh\necho \"$@\" >> @HOME/ran\ncat\n")
		s.write("work/.git/hooks/post-index-change", "#!/bin/sh\n@HOME/run hook\n")
		settings := "[hook \"x\"]\ncommand = @HOME/run\nevent = post-index-change\n[core]\nfsmonitor = @HOME/run\npager = @HOME/run\n" +
			"[filter \"x\"]\nclean = @HOME/run\n[diff \"x\"]\ntextconv = @HOME/run\n[diff]\nexternal = @HOME/run\n" +
			"[trace2]\nnormalTarget = @HOME/ran\n[extensions]\nworktreeConfig\n[includeIf \"gitdir:/\"]\npath = ~/more\n"
		for _, file := range []string{"work/.git/config", "work/.git/config.worktree", ".gitconfig"} {
			s.write(file, settings)
		}
		s.write("more", "[filter \"x\"]\nclean = @HOME/run\n")
		s.write("work/a.txt", "two\n")
		require.NoError(s.t, os.Remove(s.root+"/same.txt"))
		s.write("work/same.txt", "same\n") // so that the index is out of date

		before, repo := s.files(), At(Disk{}, s.root)
		for args, want := range map[string]string{
			"diff HEAD": "+two", "diff-index -p HEAD": "+two", "status --porcelain": " M a.txt", "log -p": "+one", "ls-files -m": "a.txt",
		} {
			printed, err := repo.Output(1<<20, strings.Fields(args)...)
			require.NoError(s.t, err)
			assert.Contains(s.t, printed, want)
		}
		assert.Equal(s.t, before, s.files())

		s.git("diff HEAD")
		assert.FileExists(s.t, s.home+"/ran", "a plain git does run them")
	})
}

func (s scratch) files() map[string]string {
	files := map[string]string{}
	require.NoError(s.t, filepath.WalkDir(s.home, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = Disk{}.ReadFile(name, maxFileSize)
		}
		return err
	}))
	return files
}

func TestTheStandInKeepsWhatGitNeedsToBeRight(t *testing.T) {
	withEachGit(t, "", func(s scratch) {
		s.git("add .")
		s.git("commit -m a")
		s.git("commit --allow-empty -m b")
		s.git("pack-refs --all")
		s.git("clone -q --depth=1 file://" + s.root + " ../shallow")
		s.git("worktree add -q ../second")
		s.write(".config/git/ignore", "mine\n")
		s.write("work/.git/info/exclude", "ours\n")
		for _, name := range []string{"mine", "ours", "new"} {
			s.write("second/"+name, "")
		}
		for folder, questions := range map[string]map[string]string{
			"second":  {"status --porcelain": "?? new\n", "log --format=%s": "b\na\n", "symbolic-ref HEAD": "refs/heads/second\n"},
			"shallow": {"log --format=%s": "b\n", "rev-parse --abbrev-ref @{upstream}": "origin/main\n"},
		} {
			for args, want := range questions {
				printed, err := At(Disk{}, s.home+"/"+folder).Output(1<<20, strings.Fields(args)...)
				require.NoError(s.t, err)
				assert.Equal(s.t, want, printed, args)
			}
		}
	})
}

func TestAGitThatIsTooOldSaysSo(t *testing.T) {
	withEachGit(t, "", func(s scratch) {
		s.write("work/.git/config", "[core]\nrepositoryFormatVersion = 1\n[extensions]\nfuture = true\n")
		repo := At(Disk{}, s.root)
		_, err := repo.Output(1<<20, "diff", "--cached")
		require.ErrorContains(s.t, err, s.program+" is too old for this repository")
		_, err = SourcesIn(os.Getenv).Ask(repo)
		require.ErrorContains(s.t, err, "future")
	})
}

func TestGitIsFoundWhereCondaAndNixPutItButNotInAProject(t *testing.T) {
	withEachGit(t, "", func(s scratch) {
		for _, name := range []string{".nix-profile", "miniforge3", "envs/a", "work/env", "stray"} {
			s.write(name+"/bin/git", "#!/bin/sh\necho "+name+"\n")
		}
		s.write("envs/a/conda-meta/history", "")
		s.write("work/env/conda-meta/history", "")
		s.t.Setenv("PATH", s.home+"/stray/bin:"+s.root+"/env/bin:"+s.home+"/envs/a/bin")
		var found []string
		for program := range Programs {
			if name, ok := strings.CutPrefix(program, s.home+"/"); ok {
				found = append(found, name)
			}
		}
		assert.Equal(s.t, []string{".nix-profile/bin/git", "miniforge3/bin/git", "envs/a/bin/git"}, found)

		s.write("broken", "#!/bin/sh\necho 'no developer tools' >&2; exit 1\n")
		programs = func(yield func(string) bool) { _ = yield(s.home+"/broken") && yield(s.program) }
		used, err := At(Disk{}, s.root).Stream(context.Background(), Command{Dir: s.root, Args: []string{"ls-files"}}, func(io.Reader) error { return nil })
		require.NoError(s.t, err)
		assert.Equal(s.t, s.program, used)
	})
}
