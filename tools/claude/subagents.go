package claude

import (
	"cmp"
	"strconv"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/jsontree"
)

const (
	notificationTag = "<task-notification>"
	workflowAgent   = "workflow-subagent"
)

func isAgentTool(tool string) bool { return tool == "Agent" || tool == "Task" }

// waits reports whether an Agent call runs in the foreground. An interactive session ignores the argument.
func waits(input jsontree.Value, getenv func(string) string) bool {
	background := input.Get("run_in_background")
	return getenv("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS") == "1" ||
		background.Kind == jsontree.Bool && !background.IsTrue() &&
			(getenv("CLAUDE_CODE_ENTRYPOINT") != "cli" || getenv("CLAUDE_CODE_FORK_SUBAGENT") == "0")
}

// repliesIn reads the result of a tool that starts a subagent, or that asks for the output of one.
func repliesIn(ev event.Event, response jsontree.Value) []event.Reply {
	reply := event.Reply{
		Agent: response.Get("agentId").Text, Type: response.Get("agentType").Text, Call: ev.CallID, Text: response.Get("result").Text,
	}
	switch {
	case isAgentTool(ev.Tool):
		reply.Type, reply.Pending = cmp.Or(reply.Type, ev.Actions[0].Target), strings.HasSuffix(response.Get("status").Text, "_launched")
		reply.Text, reply.Usage = ownWords(response), usageOf(response.Get("usage"))
	case ev.Tool == "TaskOutput":
		input, _ := jsontree.Parse([]byte(ev.Input)) // it has been read before
		reply = event.Reply{Agent: input.Get("task_id").Text, Text: response.Get("task").Get("output").Text}
	case ev.Tool != "Skill" || reply.Agent == "":
		return nil
	}
	return []event.Reply{reply}
}

// ownWords leaves out the client's note of the tools that were used. Any other note, such as that of a turn cap, stays.
func ownWords(response jsontree.Value) string {
	content := response.Get("content")
	if content.Kind != jsontree.Array {
		return cmp.Or(content.Text, response.Text)
	}
	var text strings.Builder
	for i, block := range content.Children {
		names, opens := strings.CutPrefix(block.Get("text").Text, "<tools-used-before-summary>")
		names, closes := strings.CutSuffix(strings.TrimSpace(names), "</tools-used-before-summary>")
		if i > 0 || len(content.Children) == 1 || !opens || !closes || strings.Contains(strings.ReplaceAll(names, ", ", ""), " ") {
			text.WriteString(block.Get("text").Text)
		}
	}
	return text.String()
}

func usageOf(usage jsontree.Value) event.Usage {
	count := func(key string) int {
		n, _ := strconv.Atoi(usage.Get(key).Text) // one that is missing is none
		return n
	}
	return event.Usage{
		Input: count("input_tokens"), CacheRead: count("cache_read_input_tokens"), CacheWrite: count("cache_creation_input_tokens"),
	}
}

// notifications reads the news of background tasks. A task's own words may hold these tags too.
func notifications(prompt string) []event.Reply {
	var replies []event.Reply
	for _, part := range strings.Split(prompt, notificationTag)[1:] {
		head, text, _ := strings.Cut(part, "<result>")
		if end := strings.LastIndex(text, "</result>"); end >= 0 {
			text = text[:end]
		}
		replies = append(replies, event.Reply{Agent: element(head, "task-id"), Call: element(head, "tool-use-id"), Text: text})
	}
	return replies
}

func element(text, name string) string {
	_, rest, _ := strings.Cut(text, "<"+name+">")
	content, _, _ := strings.Cut(rest, "</"+name+">")
	return strings.TrimSpace(content)
}
