package claude

import (
	"bufio"
	"bytes"
	"context"
	"os"
	"path"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/jsontree"
)

// UsageOf adds up what an agent's transcript says of its requests to the model. The main thread has no id.
func (r records) UsageOf(ctx context.Context, agent string) (total event.Usage, requests int) {
	name := r.Transcript
	if agent != "" {
		name = r.folder() + "/subagents/agent-" + agent + ".jsonl"
	}
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || !path.IsAbs(name) || strings.Contains(agent, "/") {
		return total, 0
	}
	file, err := os.Open(name)
	if err != nil {
		return total, 0
	}
	defer func() { _ = file.Close() }()
	// Each block of a message has a line of its own, which repeats the usage.
	byMessage := map[string]event.Usage{}
	for lines := bufio.NewReader(file); err == nil && ctx.Err() == nil; {
		var line []byte
		if line, err = lines.ReadBytes('\n'); !bytes.Contains(line, []byte(`"usage"`)) {
			continue
		}
		entry, torn := jsontree.Parse(line)
		if message := entry.Get("message"); torn == nil && entry.Get("type").Text == "assistant" &&
			usageOf(message.Get("usage")) != (event.Usage{}) {
			byMessage[message.Get("id").Text] = usageOf(message.Get("usage"))
		}
	}
	for _, u := range byMessage {
		total = event.Usage{
			Input: total.Input + u.Input, CacheRead: total.CacheRead + u.CacheRead, CacheWrite: total.CacheWrite + u.CacheWrite,
		}
	}
	return total, len(byMessage)
}
