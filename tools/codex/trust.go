package codex

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/BurntSushi/toml"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
)

// A config is what a config.toml says about hooks.
type config struct {
	Features    map[string]any // a feature is a boolean or a table
	ManagedOnly bool           `toml:"allow_managed_hooks_only"`
	Hooks       struct {
		State      map[string]hookState
		PreToolUse []struct {
			Matcher string
			Hooks   []struct{ Command string }
		}
	}
	Projects map[string]struct {
		TrustLevel string `toml:"trust_level"`
	}
}

type hookState struct {
	Enabled     *bool
	TrustedHash string `toml:"trusted_hash"`
}

// readConfig takes a file that does not parse for an empty one. Codex does not start with it.
func readConfig(text string) config {
	var c config
	if _, err := toml.Decode(text, &c); err != nil {
		return config{}
	}
	return c
}

func (c config) featuresOff() []string {
	var found []string
	for _, name := range []string{"hooks", "codex_hooks"} {
		if c.Features[name] == false {
			found = append(found, "features."+name+" = false")
		}
	}
	return found
}

// switchesOff counts every disabled hook, since the file does not say whose it is.
func (c config) switchesOff() []string {
	found := c.featuresOff()
	if c.ManagedOnly {
		found = append(found, "allow_managed_hooks_only")
	}
	for key, state := range c.Hooks.State {
		if state.isOff() {
			found = append(found, key)
		}
	}
	return found
}

func (s hookState) isOff() bool { return s.Enabled != nil && !*s.Enabled }

// anchors spells what hooks depend on: their trust, their projects' trust, and entries that stand in this file.
func (c config) anchors() []string {
	var found []string
	for key, state := range c.Hooks.State {
		if state.TrustedHash != "" {
			found = append(found, key+"\x00"+state.TrustedHash)
		}
	}
	for folder, project := range c.Projects {
		if project.TrustLevel == "trusted" {
			found = append(found, folder)
		}
	}
	for _, group := range c.Hooks.PreToolUse {
		for _, hook := range group.Hooks {
			if strings.Contains(hook.Command, hookfile.Program) {
				found = append(found, group.Matcher+"\x00"+hook.Command)
			}
		}
	}
	return found
}

func (c config) trusts(project string) bool {
	return c.Projects[project].TrustLevel == "trusted" || c.Projects[resolved(project)].TrustLevel == "trusted"
}

func resolved(path string) string {
	target, _ := filepath.EvalSymlinks(path) // one that does not exist has no other name
	return cmp.Or(target, path)
}

// distrust says which of a file's entries Codex skips.
func (c config) distrust(file string, entries []hookfile.Entry) []hookfile.Problem {
	var untrusted, disabled []string
	for _, e := range entries {
		place := fmt.Sprintf(":%s:%d:%d", snakeCase(e.Event), e.Group, e.Index)
		state := cmp.Or(c.Hooks.State[file+place], c.Hooks.State[filepath.Join(resolved(filepath.Dir(file)), hooksName)+place])
		switch {
		case state.isOff():
			disabled = append(disabled, e.Event)
		case state.TrustedHash != hash(e):
			untrusted = append(untrusted, e.Event)
		}
	}
	var problems []hookfile.Problem
	if untrusted != nil {
		problems = append(problems, hookfile.Problem{
			Kind: hookfile.Untrusted, Text: "installed but not trusted: Codex skips the guard's hooks for " + strings.Join(untrusted, ", "),
			Fix: "start codex, type /hooks, and trust them",
		})
	}
	if disabled != nil {
		problems = append(problems, hookfile.Problem{
			Kind: hookfile.SwitchedOff, Text: "the guard's hooks for " + strings.Join(disabled, ", ") + " are disabled in Codex",
			Fix: "start codex, type /hooks, and enable them",
		})
	}
	return problems
}

// hash is what Codex stores when a person trusts a hook: that of its definition, as JSON with sorted keys.
func hash(e hookfile.Entry) string {
	var hook, identity jsontree.Writer
	hook.Raw("async", []byte(cmp.Or(e.Value.Get("async").Text, "false")))
	hook.String("command", e.Command())
	hook.String("statusMessage", e.Value.Get("statusMessage").Text)
	hook.Raw("timeout", []byte(cmp.Or(e.Value.Get("timeout").Text, "600")))
	hook.String("type", "command")
	identity.String("event_name", snakeCase(e.Event))
	identity.Raw("hooks", fmt.Appendf(nil, "[%s]", hook.Bytes()))
	identity.String("matcher", e.Written)
	return fmt.Sprintf("sha256:%x", sha256.Sum256(identity.Bytes()))
}

func snakeCase(name string) string {
	var text strings.Builder
	for i, r := range name {
		if unicode.IsUpper(r) && i > 0 {
			text.WriteByte('_')
		}
		text.WriteRune(unicode.ToLower(r))
	}
	return text.String()
}
