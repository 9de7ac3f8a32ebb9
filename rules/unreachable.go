package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/tomlkeys"
	"agent-guard/internal/text/wildcard"
)

// contradiction says why conditions can never hold together, if it can tell.
func (c *conditions) contradiction() string {
	excluded := func(pattern string) bool {
		return slices.ContainsFunc(c.unless, func(unless string) bool { return wildcard.Match(unless, pattern) })
	}
	everyOne := func(patterns []string) bool {
		return len(patterns) > 0 && !slices.ContainsFunc(patterns, func(pattern string) bool { return !excluded(pattern) })
	}
	hasExcludedWord := func(command string) bool { return slices.ContainsFunc(strings.Fields(command)[1:], excluded) }
	switch {
	case slices.Contains(c.command, ""):
	case slices.ContainsFunc(c.argsAll, excluded), everyOne(c.argsAny), everyOne(c.host),
		everyOne(slices.Concat(c.read, c.write, c.delete, c.change)),
		len(c.command) > 0 && !slices.ContainsFunc(c.command, func(command string) bool { return !hasExcludedWord(command) }):
		return "unless excludes all that the other conditions ask for"
	}
	runsNothing := func(tool string) bool {
		return slices.Contains([]string{"read", "write", "edit", "grep", "glob", "webfetch", "websearch", "agent"}, strings.ToLower(tool))
	}
	if len(c.command) > 0 && len(c.tool) > 0 && !slices.ContainsFunc(c.tool, func(tool string) bool { return !runsNothing(tool) }) {
		return "the tool " + c.tool[0] + " runs no command"
	}
	ofPaths := event.FactsOf(event.InProject, event.Vital, event.Repository, event.GuardFile, event.HostSettings,
		event.Exists, event.Recursive,
		event.Moved, event.Appends, event.Permissions, event.OpensUp, event.Committable)
	for _, facts := range compileFacts(c.when).required {
		if !facts.IsEmpty() && facts.Minus(ofPaths).IsEmpty() &&
			(c.subject() == "host" || c.subject() == "variable" || c.subject() == "" && c.isAboutCommands()) {
			return fmt.Sprintf("%q is only ever true of a path; add read, write or delete", facts.Names()[0])
		}
	}
	for _, test := range c.when {
		if slices.Contains(c.when, "!"+test) {
			return fmt.Sprintf("when asks for both %q and its opposite", test)
		}
	}
	return ""
}

// rulesNamed returns the rules whose ids fit a pattern, and fails if there are none.
func (p *parser) rulesNamed(t table, key, pattern string) []*rule {
	var named []*rule
	for id, known := range p.ids {
		if wildcard.Match(pattern, id) {
			named = append(named, known.rule)
		}
	}
	if named == nil {
		t.Failf(key, "there is no rule %q, so this can never match%s", pattern,
			tomlkeys.Suggestion(pattern, slices.Sorted(maps.Keys(p.ids))))
	}
	return named
}

// canMeet reports whether one of the exception's commands can be one that the rule is about, or can start one.
func (x *exception) canMeet(r *rule) bool {
	vague := func(command string) bool { return command == "" || strings.HasPrefix(command, listPrefix) }
	if len(x.command) == 0 || len(r.command) == 0 || slices.ContainsFunc(slices.Concat(x.command, r.command), vague) {
		return true
	}
	for _, command := range x.command {
		words := strings.Fields(command)
		for _, own := range r.command {
			if overlap(words, strings.Fields(own)) {
				return true
			}
		}
		// A script or a task runner can start anything.
		starters := []string{
			"sudo", "ssh", "docker", "kubectl", "npm", "pnpm", "yarn", "bun", "npx", "make", "just", "sh", "bash", "zsh",
			"python", "python3", "node", "uv", "poetry", "xargs", "find",
		}
		if strings.Contains(words[0], ".") || slices.Contains(starters, words[0]) {
			return true
		}
	}
	return false
}

// canBeNarrowedBy reports whether what the rule stops can have a path, host or variable of the kind that key names.
func (r *rule) canBeNarrowedBy(key string) bool {
	changes := func(key string) bool { return key == "write" || key == "delete" || key == "change" }
	switch subject := r.subject(); {
	case subject == key, key == "host" && (slices.Contains(r.when, "sent") || len(r.environment) > 0):
		return true
	case subject != "":
		return changes(subject) && changes(key) && (subject == "change" || key == "change")
	case len(r.command) > 0:
		return key == "host" && slices.ContainsFunc(r.command, func(command string) bool {
			return strings.HasPrefix(command, "git push") || strings.HasPrefix(command, "gh ") || strings.HasPrefix(command, "ssh ")
		})
	}
	return true
}

// overlap reports whether one command can have both beginnings.
func overlap(a, b []string) bool {
	isOption := func(word string) bool { return !isSubcommand(word) }
	a, b = slices.DeleteFunc(slices.Clone(a), isOption), slices.DeleteFunc(slices.Clone(b), isOption)
	for i := range min(len(a), len(b)) {
		if a[i] == "**" || b[i] == "**" {
			return true
		}
		if a[i] != b[i] && !wildcard.Match(a[i], b[i]) && !wildcard.Match(b[i], a[i]) {
			return false
		}
	}
	return true
}
