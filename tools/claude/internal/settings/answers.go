package settings

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
)

// dialogEvent fires when the client is about to ask, the guard's questions included. A hook's reply can say yes.
const dialogEvent = "PermissionRequest"

// answerers spells each hook in a file that could answer the guard's questions in a person's place.
func answerers(root jsontree.Value) []string {
	var found []string
	for _, group := range hookfile.Items(root.Get("hooks").Get(dialogEvent)) {
		matcher := group.Get("matcher").Text
		for _, hook := range hookfile.Items(group.Get("hooks")) {
			if !onlyDialogTools(matcher) && mayReply(hook) {
				found = append(found, "hooks."+dialogEvent+"["+matcher+"]="+target(hook))
			}
		}
	}
	return found
}

// target leaves out what does not change a hook's answer, such as its timeout.
func target(hook jsontree.Value) string {
	var parts []string
	for _, key := range []string{"type", "command", "args", "if", "url", "prompt", "server", "tool", "input"} {
		parts = append(parts, hookfile.Canonical(hook.Get(key)))
	}
	return strings.Join(parts, ",")
}

// onlyDialogTools reports whether a matcher names only tools that the guard has no questions about.
func onlyDialogTools(matcher string) bool {
	return !slices.ContainsFunc(strings.Split(strings.Trim(matcher, "^$()"), "|"), func(tool string) bool {
		return !slices.Contains([]string{"AskUserQuestion", "EnterPlanMode", "ExitPlanMode"}, strings.TrimSpace(tool))
	})
}

// mayReply is false for a hook that the client does not wait for, or that plainly prints nothing.
func mayReply(hook jsontree.Value) bool {
	command := hook.Get("command").Text
	switch {
	case hook.Get("type").Text != "command":
		return true
	case hook.Get("async").IsTrue(), hook.Get("asyncRewake").IsTrue():
		return false
	case hook.Get("args").Kind == jsontree.Array:
		return !onlyNotifies(append([]string{command}, hook.Get("args").Texts()...))
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	return err != nil || slices.ContainsFunc(script.Stmts, mayPrint)
}

func mayPrint(statement *syntax.Stmt) bool {
	if sendsOutputAway(statement.Redirs) {
		return false
	}
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		return mayPrint(command.X) && command.Op != syntax.Pipe || mayPrint(command.Y)
	case *syntax.CallExpr:
		return len(command.Args) > 0 && !onlyNotifies(hookfile.Words(command))
	default:
		return true
	}
}

// sendsOutputAway reports whether the first of a command's redirections takes its output, and none brings it back.
func sendsOutputAway(redirections []*syntax.Redirect) bool {
	ofOutput := func(r *syntax.Redirect) bool { return r.N == nil || r.N.Value == "1" }
	if len(redirections) == 0 || !ofOutput(redirections[0]) || slices.ContainsFunc(redirections[1:], ofOutput) {
		return false
	}
	file := hookfile.Literal(redirections[0].Word)
	switch redirections[0].Op {
	case syntax.DplOut:
		return file == "2"
	case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll:
		mayBeOutput := strings.Contains(file, "/dev/") || strings.Contains(file, "/proc/") || strings.HasSuffix(file, "$")
		return !mayBeOutput || file == "/dev/null" || file == "/dev/tty"
	default:
		return false
	}
}

func onlyNotifies(words []string) bool {
	switch path.Base(words[0]) {
	case "afplay", "aplay", "paplay", "pw-play", "say", "spd-say", "notify-send", "terminal-notifier", "exit", "true", ":",
		"test", "[":
		return true
	case "osascript":
		notification := regexp.MustCompile(`^display notification( ("[^"]*"|with title|subtitle|sound name))+$`)
		return len(words) == 3 && words[1] == "-e" && notification.MatchString(words[2])
	}
	return false
}
