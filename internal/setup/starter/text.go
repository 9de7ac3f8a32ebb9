package starter

import (
	"fmt"
	"strconv"
	"strings"

	"agent-guard/internal/text/printable"
	"agent-guard/internal/text/wildcard"
)

// In the file, a comment has a space after its "#", and a suggestion has none.
const (
	opening = `# This project's policy for agent-guard. It adds to the built-in rules.
# To take a suggestion, remove the # before it. Then run: agent-guard policy test
version = 1
`
	aboutProduction = `
# An agent must ask before it changes production. A name with "prod" or "live" in it is recognised
# without being listed. Add your other production hosts, clusters, accounts, apps and databases.
[environment.production]
`
	exampleRule = `
# This rule denies every change to production, instead of asking.
#[[rule]]
#id = "project.hands-off-production"
#verdict = "deny"
#environment = "production"
#when = ["changes"]
#reason = "Changes to production go through CI."
#instead = "Open a pull request."
#match = ["kubectl --context shop-prod apply -f app.yaml"]
#pass = ["kubectl --context shop-prod get pods"]
`
	aboutHosts = `
# The hosts that an agent may use without asking. Public registries, well-known documentation and this
# repository's own remotes need no entry. These lists count only after you run: agent-guard trust
[egress]
`
	aboutDisposable = `
# An agent may drop or wipe a disposable target without asking. This also needs trust.
#[environment.disposable]
`
	aboutServers = `
# MCP servers. "private" says that a server's results are private data. "internal" says that it is your
# team's own system, so that sending data to it is no leak. "internal" needs trust.
`
)

// Text returns the policy file.
func (d *Draft) Text() string {
	var text strings.Builder
	text.WriteString(opening + aboutProduction)
	writeList(&text, "targets", d.Production, "main-cluster")
	text.WriteString(exampleRule + aboutHosts)
	text.WriteString("# It may read from these.\n")
	writeList(&text, "fetch", d.Fetch, "docs.acme.example")
	text.WriteString("# It may also send data to these.\n")
	writeList(&text, "send", d.Send, "api.acme.example")
	if len(d.Disposable) > 0 {
		var names []string
		for _, entry := range d.Disposable {
			names = append(names, pattern(entry.Name))
		}
		fmt.Fprintf(&text, "%s#targets = [%s]  # on this machine\n", aboutDisposable, strings.Join(names, ", "))
	}
	before := aboutServers
	for _, server := range d.Servers {
		fmt.Fprintf(&text, "%s[mcp.%s]  # %s\n#private = true\n#internal = true\n", before, key(server.Name), printable.Line(server.Origin))
		before = "\n"
	}
	return text.String()
}

func writeList(text *strings.Builder, key string, entries []Entry, example string) {
	if len(entries) == 0 {
		entries = []Entry{{Name: example, Origin: "an example"}}
	}
	fmt.Fprintf(text, "%s = [\n", key)
	for _, entry := range entries {
		mark := "#"
		if entry.Active {
			mark = ""
		}
		fmt.Fprintf(text, "  %s%s,  # %s\n", mark, pattern(entry.Name), printable.Line(entry.Origin))
	}
	text.WriteString("]\n")
}

func key(name string) string {
	if isPlain(name) && !strings.Contains(name, ".") {
		return name
	}
	return pattern(name)
}

// pattern returns a TOML string that matches only this name. Unlike a TOML encoder, it also escapes what an editor would not show.
func pattern(name string) string {
	var text strings.Builder
	for _, r := range wildcard.Escape(name) {
		switch {
		case r == '"' || r == '\\':
			text.WriteString(`\` + string(r))
		case strconv.IsPrint(r):
			text.WriteRune(r)
		default:
			fmt.Fprintf(&text, `\U%08X`, r)
		}
	}
	return `"` + text.String() + `"`
}
