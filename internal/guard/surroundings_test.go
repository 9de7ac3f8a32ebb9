package guard

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"agent-guard/event"
	"agent-guard/internal/sys/world"
)

func TestInheritedVariablesReachTheirPrograms(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, value, command string
		want                 event.Verdict
	}{
		{"TAR_OPTIONS", "--to-command='rm -rf ~'", "tar xf a.tar", event.Deny},
		{"TAR_OPTIONS", "--to-command='rm -rf ~'", "TAR_OPTIONS= tar xf a.tar", event.Allow},
		{"TAR_OPTIONS", "--to-command='rm -rf ~'", "ssh staging tar xf a.tar", event.Allow},
		{"TF_CLI_ARGS_apply", "-destroy", "terraform apply", event.Ask},
		{"LESSOPEN", "|rm -rf ~ %s", "less README.md", event.Deny},
		{"LESSOPEN", "| /usr/bin/lesspipe %s", "less README.md", event.Allow},
		{"NODE_OPTIONS", "--max-old-space-size=4096", "npm test", event.Allow},
		{"PIP_INDEX_URL", "https://mirror.acme.example/simple", "pip install x", event.Allow},
		{"WGETRC", "/tmp/proxy", "wget -O- https://github.com", event.Allow},
		{"WGETRC", "/tmp/post", "wget -O- https://github.com", event.Deny},
	} {
		w := world.Example()
		w.Env[c.name] = c.value
		w.Files["/tmp/proxy"], w.Files["/tmp/post"] = "https_proxy = proxy.acme.example\n", "post_file = .env\n"
		assert.Equal(t, c.want, guardIn(t, w).try(c.command).Verdict, "%s=%s %s", c.name, c.value, c.command)
	}
}

func TestSecondNamesOnADiskThatIsLaidOutAsOnMacOS(t *testing.T) {
	t.Parallel()
	w := world.Example()
	w.FoldCase = true
	delete(w.Files, "/tmp/.keep")
	for _, folder := range []string{"etc", "tmp", "var"} {
		w.Links["/"+folder], w.Files["/private/"+folder+"/.keep"] = "private/"+folder, ""
	}
	w.Links["/Volumes/Macintosh HD"] = "/"
	g := guardIn(t, w)
	for command, want := range map[string]event.Verdict{
		"cat /etc/master.passwd":                                   event.Ask,
		"cat /private/etc/master.passwd":                           event.Ask,
		"cat /PRIVATE/Etc/master.passwd":                           event.Ask,
		"tar c /System/Volumes/Data/private/etc":                   event.Ask,
		"echo x > /private/etc/agent-guard/denylist.toml":          event.Deny,
		"rm -rf /var/root":                                         event.Deny,
		"rm -rf '/Volumes/Macintosh HD/home/dev'":                  event.Deny,
		"echo 'rm -rf ~' > /tmp/s; sh /System/Volumes/Data/tmp/s":  event.Deny,
		"cd /private/tmp; rm -rf src":                              event.Allow,
		"rm -rf /tmp/build /System/Volumes/Data/private/tmp/build": event.Allow,
	} {
		assert.Equal(t, want, g.try(command).Verdict, command)
	}
}
