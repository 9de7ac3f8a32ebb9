package replay

import (
	"regexp"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/host"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/lazyregexp"
)

// tellers are the commands that print the address of their folder's remote, each with the line in which it does.
var tellers = []struct{ command, line func() *regexp.Regexp }{
	{lazyregexp.New(`\bgit (?:push|pull|fetch)\b`), lazyregexp.New(`(?m)^(?:To|From) (\S+)$`)},
	{lazyregexp.New(`\bgit remote\b`), lazyregexp.New(`(?m)^\S+\t(\S+) \((?:fetch|push)\)$`)},
	{
		lazyregexp.New(`\bgh (?:pr|issue) (?:create|comment|edit)\b`),
		lazyregexp.New(`(?m)^(https://[^/\s]+/[^/\s]+/[^/\s]+)/(?:pull|issues)/\d+\S*$`),
	},
}

var (
	changesRemotes = lazyregexp.New(`\bremote +(?:add|set-url)\b|(?i:\.(?:push)?(?:url|insteadof)[ =])|\bgh repo (?:create|fork|set-)`)
	goesElsewhere  = lazyregexp.New(`\b(?:cd|pushd|GH_REPO|GIT_DIR)\b|\s(?:-C|-R|--repo|--git-dir)`)
)

// remotesShown are those that git and gh have printed of their own accord. One that a call chose may be an attacker's.
func remotesShown(c *host.Conversation) (urls []string) {
	for _, step := range c.Steps {
		payload, err := hosts.WithHistory().Parse(step.Payload, step.Getenv)
		ev := payload.Event
		if err != nil || len(ev.Actions) != 1 || ev.Actions[0].Kind != event.RunShell { // an error becomes a gap when it is played
			continue
		}
		command := strings.ReplaceAll(ev.Actions[0].Text, "cd "+c.Project+" ", "")
		if changesRemotes().MatchString(command) {
			break
		}
		if places.Within(ev.Cwd, c.Project) && !goesElsewhere().MatchString(command) {
			urls = append(urls, remotesIn(command, ev.Result)...)
		}
	}
	return urls
}

func remotesIn(command string, result []event.Field) (urls []string) {
	for _, teller := range tellers {
		if !teller.command().MatchString(command) {
			continue
		}
		for _, field := range result {
			for _, match := range teller.line().FindAllStringSubmatch(field.Text, -1) {
				urls = append(urls, match[1])
			}
		}
	}
	return slices.DeleteFunc(urls, func(url string) bool {
		a, isRemote := address.ParseRemote(url)
		return !isRemote || strings.Contains(strings.ToLower(command), strings.Trim(effects.RepositoryPath(a.Path), "/"))
	})
}
