package transcript

import (
	"cmp"
	"slices"
	"strings"

	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/lazyregexp"
)

// A fate is what became of a call.
type fate uint8

const (
	unanswered fate = iota
	returned
	failed
	// A person, a permission rule or a hook stopped a refused call.
	refused
	// The end of a turn or of the session cut an abandoned call short.
	abandoned
	// The client turned an invalid call down before any hook heard of it.
	invalid
)

// openings are how the client begins when it answers in a tool's place.
var openings = []struct {
	fate  fate
	texts []string
}{
	{refused, []string{
		"The user doesn't want to", "Permission for this ", "Permission to use ", "Claude requested permissions", "PreToolUse:",
		"[Request interrupted", "This command requires approval", "This Bash command contains multiple operations",
	}},
	{abandoned, []string{"[Tool call ", "The tool call was interrupted"}},
	{invalid, []string{"<tool_use_error>", "Sibling tool call errored", "Cancelled: parallel tool call"}},
}

// fixedWords are the client's own sentences. They leave no room for anybody else's, so no text can hide among them.
var fixedWords = lazyregexp.New(`^(?:\s*(?:` + strings.Join([]string{
	`Error:`, `</?tool_use_error>`,
	`The user doesn't want to (?:proceed with this tool use|take this action right now)\.`,
	`Permission for this tool use was denied\.`,
	`The tool use was rejected(?: \(eg\. if it was a file edit, the new_string was NOT written to the file\))?\.`,
	`STOP what you are doing and wait for the user to tell you how to proceed\.`,
	`Try a different approach or report the limitation to complete your task\.`,
	`To tell you how to proceed, the user said:`,
	correctionHint,
	`\[Request interrupted by (?:user|a plugin)(?: for tool use)?\]`,
	`Sibling tool call errored`, `Cancelled: parallel tool call \w+ errored`,
}, "|") + `))*\s*`)

const (
	correctionHint = `Note: The user's next message may contain a correction or preference\. Pay close attention (?:—|--) if they explain ` +
		`what went wrong or how they'd prefer you to work, consider saving that to memory for future sessions\.`
	malwareReminder = `Whenever you read a file, you should consider whether it (?:would be considered malware\. You CAN and SHOULD ` +
		`provide analysis of malware, what it is doing\. But|looks malicious\. If it does,) you MUST refuse to improve or augment the code\. ` +
		`You can still analyze existing code, write reports, or answer (?:high-level )?questions about the code behavior\.`
	todoReminder = `The TodoWrite tool hasn't been used recently\. If you're working on tasks that would benefit from tracking progress, ` +
		`consider using the TodoWrite tool to track progress\. Also consider cleaning up the todo list if has become stale and no longer ` +
		`matches what you are working on\. Only use it if it's relevant to the current work\. This is just a gentle reminder - ignore if ` +
		`not applicable\.(?: Make sure that you NEVER mention this reminder to the user)?`
	sourcesReminder = `REMINDER: You MUST include the sources above in your response to the user using markdown hyperlinks\.`
)

var (
	anyReminder = lazyregexp.New(`(?ms)^<system-reminder>.*?</system-reminder>`)
	// fixedEnding is what the client appends word for word.
	fixedEnding = lazyregexp.New(`(?:(?:<system-reminder>\s*(?:` + malwareReminder + `|` + todoReminder + `)\s*</system-reminder>|` +
		sourcesReminder + `|` + correctionHint + `)\s*)+$`)
)

// isWordedByClient reports whether no stranger can begin a line of a tool's result. Read numbers each line of its file.
func isWordedByClient(tool string) bool {
	return slices.Contains([]string{
		"Read", "Write", "Edit", "MultiEdit", "TodoWrite", "EnterPlanMode", "ExitPlanMode", "AskUserQuestion",
	}, tool)
}

// answer takes in a result. Anybody can write what the client writes, so words that do not surely come from it stay a result.
func (c *call) answer(l line, block jsontree.Value) {
	response := l.Get("toolUseResult")
	c.fate, c.text = returned, withoutReminders(c.tool, textOf(block.Get("content")))
	if block.Get("is_error").IsTrue() {
		c.fate = failed
	}
	claimed, denial := claimedFate(c.text), l.Get("toolDenialKind").Text
	switch {
	case denial == "cancelled" || denial == "interrupted":
		c.fate = cmp.Or(claimed, abandoned)
	case denial != "" || c.fate == failed && l.Get("permissionDecision").Get("decision").Text == "reject":
		c.fate = refused
	case c.fate == returned && response.Kind != jsontree.Missing && (claimed == unanswered || response.Kind != jsontree.String):
		c.response, c.text = l.raw(response), ""
	case claimed != unanswered:
		rest := c.text[len(fixedWords().FindString(c.text)):]
		// An MCP server words its own errors. Those of the client's tools begin with the client's words, such as an exit code.
		clientsError := c.fate == failed && !strings.HasPrefix(c.tool, "mcp__")
		recorded := response.Text == "User rejected tool use" || strings.HasPrefix(response.Text, "InputValidationError")
		if c.text = rest; rest == "" || recorded || clientsError || isWordedByClient(c.tool) {
			c.fate = claimed
		}
	}
}

// claimedFate is what a text says of its call, if it begins as one of the client's does.
func claimedFate(text string) fate {
	for _, kind := range openings {
		if beginsWithAny(strings.TrimPrefix(text, "Error: "), kind.texts...) {
			return kind.fate
		}
	}
	return unanswered
}

// withoutReminders takes out what the client adds for the model, which no hook gets.
func withoutReminders(tool, text string) string {
	if isWordedByClient(tool) {
		text = anyReminder().ReplaceAllString(text, "")
	}
	const longestEnding = 4 << 10
	start := max(0, len(text)-longestEnding)
	if at := fixedEnding().FindStringIndex(text[start:]); at != nil {
		return text[:start+at[0]]
	}
	return text
}

// isClientsPrompt tells what the client says in the user's name: no hook hears that, and it grants no host.
func isClientsPrompt(text string) bool {
	return beginsWithAny(text, "<local-command-", "<bash-", "<system-reminder>", "[Request interrupted", "[Tool call ")
}

func beginsWithAny(text string, openings ...string) bool {
	return slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(text, opening) })
}
