package hookfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/host/hookfile"
)

func TestStablePath(t *testing.T) {
	t.Parallel()
	const (
		cellar = "brew/Cellar/agent-guard/1.0/bin/agent-guard"
		store  = "nix/store/abc-agent-guard/bin/agent-guard"
		mise   = "home/.local/share/mise/installs/agent-guard/"
		plain  = "home/go/bin/agent-guard"
	)
	for name, c := range map[string]struct {
		file string
		// links are made in order, each from its first path to its second.
		links               [][2]string
		started, path, want string
	}{
		"no link":          {file: plain, started: plain, want: plain},
		"Homebrew":         {file: cellar, links: [][2]string{{"brew/bin/agent-guard", cellar}}, started: cellar, want: "brew/bin/agent-guard"},
		"an unlinked keg":  {file: cellar, links: [][2]string{{"brew/opt/agent-guard", "brew/Cellar/agent-guard/1.0"}}, started: cellar, want: "brew/opt/agent-guard/bin/agent-guard"},
		"another release":  {file: cellar, links: [][2]string{{"brew/bin/agent-guard", "brew"}}, started: cellar, path: "brew/bin", want: cellar},
		"a Nix profile":    {file: store, links: [][2]string{{"profile-3-link", "nix/store/abc-agent-guard"}, {"home/.nix-profile", "profile-3-link"}}, started: "profile-3-link/bin/agent-guard", want: "home/.nix-profile/bin/agent-guard"},
		"a build's result": {file: store, links: [][2]string{{"project/result", "nix/store/abc-agent-guard"}}, started: "project/result/bin/agent-guard", want: store},
		"mise": {
			file: mise + "1.0.2/agent-guard", links: [][2]string{{mise + "1", mise + "1.0.2"}, {mise + "latest", mise + "1.0.2"}},
			started: mise + "1/agent-guard", path: mise + "1.0.2", want: mise + "latest/agent-guard",
		},
		"a plain link":           {file: plain, links: [][2]string{{"tools/agent-guard", plain}}, started: "tools/agent-guard", want: "tools/agent-guard"},
		"a plain link on PATH":   {file: plain, links: [][2]string{{"tools/agent-guard", plain}}, started: plain, path: "tools", want: "tools/agent-guard"},
		"a link of another name": {file: plain, links: [][2]string{{"tools/ag", plain}}, started: "tools/ag", want: plain},
		"a file of another name": {file: "opt/agent-guard-1.0", links: [][2]string{{"tools/agent-guard", "opt/agent-guard-1.0"}}, started: "tools/agent-guard", want: "tools/agent-guard"},
		"a temporary link":       {file: plain, links: [][2]string{{"scratch/agent-guard", plain}}, started: "scratch/agent-guard", path: "scratch", want: plain},
	} {
		root, err := filepath.EvalSymlinks(t.TempDir())
		require.NoError(t, err)
		at := func(path string) string {
			require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, path)), 0o700))
			return filepath.Join(root, path)
		}
		require.NoError(t, os.WriteFile(at(c.file), nil, 0o700))
		require.NoError(t, os.WriteFile(at("project/.git/HEAD"), []byte("ref: refs/heads/main\n"), 0o600))
		for _, link := range c.links {
			require.NoError(t, os.Symlink(at(link[1]), at(link[0])))
		}
		env := map[string]string{"PATH": at(c.path), "TMPDIR": at("scratch")}
		setup := hookfile.Setup{Dir: at("project"), Env: hookfile.Env{Home: at("home"), Getenv: func(name string) string { return env[name] }}}
		assert.Equal(t, c.want, strings.TrimPrefix(hookfile.StablePath(at(c.started), setup), root+"/"), name)
	}
}

func TestIsVersioned(t *testing.T) {
	t.Parallel()
	const home = "/home/dev1.2"
	for folder, want := range map[string]bool{
		"/opt/homebrew/Cellar/agent-guard/HEAD/bin": true, "/nix/store/abc-agent-guard/bin": true, "/opt/agent-guard_0.1.0_linux_amd64": true,
		home + "/.asdf/installs/agent-guard/v2/bin": true, home + "/.asdf/installs/agent-guard/latest/bin": false,
		home + "/go/bin": false, "/usr/local/bin": false, "/opt/x86_64/bin": false, "/tmp/tmp.4Xa9/bin": false,
	} {
		assert.Equal(t, want, hookfile.IsVersioned(folder+"/agent-guard", home), folder)
	}
}
