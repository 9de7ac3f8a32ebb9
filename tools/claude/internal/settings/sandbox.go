package settings

import (
	"slices"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/policy/sandboxrules"
)

// The keys that make the sandbox.
const (
	keyEnabled     = "sandbox.enabled"
	keyRequired    = "sandbox.failIfUnavailable"
	keyExit        = "sandbox.allowUnsandboxedCommands"
	keyDenyRead    = "sandbox.filesystem.denyRead"
	keyAllowRead   = "sandbox.filesystem.allowRead"
	keyDenyWrite   = "sandbox.filesystem.denyWrite"
	keyAllowed     = "sandbox.network.allowedDomains"
	keyDenied      = "sandbox.network.deniedDomains"
	keyStrict      = "sandbox.network.strictAllowlist"
	keyManagedOnly = "sandbox.network.allowManagedDomainsOnly"
	keyRules       = "permissions.deny"
)

// Sandbox spells a sandbox for the file of a scope, on a system as GOOS names it.
func Sandbox(w sandboxrules.Rules, scope hookfile.Scope, system string) []hookfile.Setting {
	// Without the second a missing bubblewrap means no sandbox, and without the third bypassPermissions reaches any host.
	all := []hookfile.Setting{{Key: keyEnabled, Value: "true"}, {Key: keyRequired, Value: "true"}, {Key: keyStrict, Value: "true"}}
	if w.NoExit {
		all = append(all, hookfile.Setting{Key: keyExit, Value: "false"})
	}
	if w.FixedHosts && scope == hookfile.Managed {
		all = append(all, hookfile.Setting{Key: keyManagedOnly, Value: "true"})
	}
	// The Read and Edit tools and an @file mention go by the rules alone. A relative path has only a rule, which binds the shell too.
	var denyRead, denyWrite, rules []string
	for _, path := range w.Unreadable {
		rules = append(rules, rule("Read", path))
		if sandboxrules.IsFixed(path) {
			denyRead = append(denyRead, path)
		}
	}
	for _, path := range w.Sealed {
		rules = append(rules, rule("Edit", path))
	}
	for _, path := range slices.Concat(w.Sealed, w.Unwritable) {
		denyWrite = append(denyWrite, forShell(path, scope, system))
	}
	return append(all,
		hookfile.Setting{Key: keyDenyRead, Items: denyRead}, hookfile.Setting{Key: keyAllowRead, Items: w.Readable},
		hookfile.Setting{Key: keyDenyWrite, Items: denyWrite}, hookfile.Setting{Key: keyAllowed, Items: w.Allowed},
		hookfile.Setting{Key: keyDenied, Items: w.Denied}, hookfile.Setting{Key: keyRules, Items: rules})
}

// rule doubles the slash of an absolute path, since one slash starts at the settings file.
func rule(tool, path string) string {
	if strings.HasPrefix(path, "/") {
		path = "/" + path
	}
	return tool + "(" + path + ")"
}

// forShell names a file of whichever project a session is in. Outside a project's own settings, "./" would start at
// the settings folder, and an Edit rule would close the file to the memory gate as well.
func forShell(path string, scope hookfile.Scope, system string) string {
	name, relative := strings.CutPrefix(path, "./")
	switch {
	case !relative || scope == hookfile.Project:
		return path
	case system == "linux":
		return "/proc/self/cwd/" + name
	}
	return "/**/" + name
}
