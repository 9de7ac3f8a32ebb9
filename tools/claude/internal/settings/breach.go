package settings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
)

// A leaf is one value under "sandbox", or one item of a list there.
type leaf struct {
	key   string
	value jsontree.Value
}

func (l leaf) String() string { return l.key + "=" + hookfile.Canonical(l.value) }

func leaves(key string, v jsontree.Value) []leaf {
	var all []leaf
	switch v.Kind {
	case jsontree.Missing:
	case jsontree.Object:
		for _, member := range hookfile.Members(v) {
			all = append(all, leaves(key+"."+member.Key, member)...)
		}
	case jsontree.Array:
		for _, item := range v.Children {
			all = append(all, leaf{key, item})
		}
	default:
		all = append(all, leaf{key, v})
	}
	return all
}

// sides sorts what a file says of the sandbox into what closes it and what opens it. A key that is not known here opens it
// unless it is false, since that is what the client's further keys do.
func sides(root jsontree.Value) (closing, opening []leaf) {
	for _, l := range leaves("sandbox", root.Get("sandbox")) {
		isFalse, name := l.value.Kind == jsontree.Bool && !l.value.IsTrue(), l.key[strings.LastIndexByte(l.key, '.')+1:]
		closes := false
		switch {
		case l.key == keyEnabled, l.key == keyRequired, l.key == keyStrict, strings.HasPrefix(name, "allowManaged"):
			closes = l.value.IsTrue()
		case l.key == keyExit:
			closes = isFalse
		case strings.HasPrefix(name, "den"), name == "ask", l.key == "sandbox.credentials.files", l.key == "sandbox.credentials.envVars":
			closes = l.value.Kind == jsontree.String || l.value.Kind == jsontree.Object
		case isFalse, name == "autoAllowBashIfSandboxed" && l.value.IsTrue():
			continue
		}
		if closes {
			closing = append(closing, l)
		} else {
			opening = append(opening, l)
		}
	}
	for _, l := range leaves(keyRules, hookfile.At(root, keyRules)) {
		if tool, path, _ := strings.Cut(l.value.Text, "("); tool != "Read" && tool != "Edit" {
			continue
		} else if strings.HasPrefix(path, "!") {
			opening = append(opening, l)
		} else {
			closing = append(closing, l)
		}
	}
	return closing, opening
}

// sandboxDigests returns the two sides for a digest. Only a file that the guard has put a sandbox in has one to lose.
func sandboxDigests(root jsontree.Value) (closings, openings []string) {
	closing, opening := sides(root)
	for _, l := range opening {
		openings = append(openings, l.String())
	}
	if hookfile.HasImposed(root) {
		for _, l := range closing {
			closings = append(closings, l.String())
		}
	}
	return digests(closings...), digests(openings...)
}

// Sandboxed lists the files with the guard's sandbox, among those that a session in a project loads.
func Sandboxed(env hookfile.Env, project string, read func(path string) string) []hookfile.Target {
	targets := []hookfile.Target{{Scope: hookfile.Project, Path: filepath.Join(project, Client().ProjectFile)}}
	for _, scope := range []hookfile.Scope{hookfile.User, hookfile.Managed} {
		if target, err := Client().Locate(hookfile.Setup{Env: env, Scope: scope}); err == nil {
			if target.Path == targets[0].Path { // a session in home has no project's file
				targets = nil
			}
			targets = append(targets, target)
		}
	}
	return slices.DeleteFunc(targets, func(t hookfile.Target) bool {
		text := read(t.Path)
		return !strings.Contains(text, `"`+hookfile.Program+`"`) || !hookfile.HasImposed(hookfile.Load(text))
	})
}

// SandboxObstacles says what keeps the sandbox in a file from standing as it was written. ours are the guard's own settings.
func SandboxObstacles(s hookfile.Survey, ours []hookfile.Setting) []hookfile.Problem {
	problems := SandboxSwitches(s)
	for _, file := range slices.Compact(slices.Concat(ownFiles(s.Setup), managedFiles(s.Setup))) {
		if keys := openedIn(s, file, ours); keys != nil {
			problems = append(problems, hookfile.Problem{
				Kind: hookfile.Weak, Scope: scopeOf(s.Setup, file),
				Text: file + " opens the sandbox further, with " + strings.Join(keys, ", "), Fix: "see that you want each",
			})
		}
	}
	if s.Target.Scope == hookfile.Project &&
		!slices.ContainsFunc(append(managedFiles(s.Setup), ownFiles(s.Setup)[0]), func(file string) bool {
			return hookfile.At(hookfile.Load(s.Read(file)), keyStrict).IsTrue()
		}) {
		problems = append(problems, hookfile.Problem{
			Kind: hookfile.Weak, Scope: hookfile.Project, Fix: "also run: agent-guard install --sandbox",
			Text: "Claude Code takes " + keyStrict +
				" from no project, so an unlisted host only asks, and under bypassPermissions is reached",
		})
	}
	return problems
}

func scopeOf(s hookfile.Setup, file string) hookfile.Scope {
	switch slices.Index(ownFiles(s), file) {
	case -1:
		return hookfile.Managed
	case 0:
		return hookfile.User
	}
	return hookfile.Project
}

// openedIn names the keys by which a file opens the sandbox, less those that the client ignores there.
func openedIn(s hookfile.Survey, file string, ours []hookfile.Setting) []string {
	root, own, scope := hookfile.Load(s.Read(file)), hookfile.Load(s.Text), scopeOf(s.Setup, file)
	if s.Target.Scope == hookfile.Managed && scope == hookfile.Project && hookfile.At(own, keyExit).Text == "false" {
		return nil
	}
	_, opening := sides(root)
	var keys []string
	for _, l := range opening {
		isOurs := slices.ContainsFunc(ours, func(one hookfile.Setting) bool {
			return one.Key == l.key && slices.Contains(one.Items, l.value.Text)
		})
		ignored := l.key == keyAllowed && (scope == hookfile.Project && s.Target.Scope != hookfile.Project ||
			scope != hookfile.Managed && hookfile.At(own, keyManagedOnly).IsTrue())
		if !isOurs && !ignored && !isSwitch(l) && !slices.Contains(keys, l.key) {
			keys = append(keys, l.key)
		}
	}
	return keys
}

func isSwitch(l leaf) bool {
	return l.key == keyEnabled || l.key == keyRequired || l.key == "sandbox.filesystem.disabled"
}

// SandboxSwitches finds the files that outrank the sandbox's and switch it off, and the faults for which the client drops that one.
func SandboxSwitches(s hookfile.Survey) []hookfile.Problem {
	files := slices.Concat(ownFiles(s.Setup), managedFiles(s.Setup))
	problems := Client().Ignored(s.Target.Path, fatalFaults(hookfile.Load(s.Text)))
	var decided []string
	for _, file := range slices.Backward(files[max(0, slices.Index(files, s.Target.Path)):]) {
		closing, opening := sides(hookfile.Load(s.Read(file)))
		for _, l := range opening {
			if isSwitch(l) && !slices.Contains(decided, l.key) {
				problems = append(problems, hookfile.Problem{
					Kind: hookfile.SwitchedOff, Scope: scopeOf(s.Setup, file),
					Text: l.key + " in " + file + " switches the sandbox off, in whole or in part",
					Fix:  "remove it; only a sandbox in managed settings holds against a project",
				})
			}
		}
		for _, l := range closing {
			decided = append(decided, l.key)
		}
	}
	return problems
}

// MissingPrograms names those that the client's sandbox needs on a system and would not find.
func MissingPrograms(s hookfile.Setup, system string) []string {
	if system != "linux" {
		return nil
	}
	var missing []string
	for _, need := range [...]struct{ program, key, name string }{
		{"bwrap", "bwrapPath", "bubblewrap"}, {"socat", "socatPath", "socat"},
	} {
		var places []string
		for _, folder := range filepath.SplitList(s.Getenv("PATH")) {
			places = append(places, filepath.Join(folder, need.program))
		}
		for _, file := range managedFiles(s) {
			if fixed := hookfile.Load(hookfile.Read(file)).Get("sandbox").Get(need.key).Text; fixed != "" {
				places = []string{fixed}
			}
		}
		if !slices.ContainsFunc(places, func(path string) bool {
			info, err := os.Stat(path)
			return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
		}) {
			missing = append(missing, need.name)
		}
	}
	return missing
}
