package hosts

// A claim is a row of the table in docs/hosts.md. A host that it does not name has the control as prose only.
type claim struct {
	control Control
	title   string
	hosts   gaps
}

// gaps says for each host what is missing there.
type gaps map[string]string

const whole = ""

// TestControls in e2e reads these, and fails for one that it cannot show in the real client.
func claims() []claim {
	const (
		failed   = "The output of a call that failed cannot be rewritten."
		unended  = "A failed call is redacted only if it is a shell command that ends by itself. What a command in a skill prints reaches no hook."
		running  = "What a command prints while it is still running reaches no hook."
		attached = "A file that a prompt names with @ is attached without a tool call."
		queued   = "The host cannot ask, so the call is denied and waits in the inbox."
	)
	return []claim{
		{
			Commands, "Commands", except(gaps{
				"codex": "What is typed into a running command fires no hook, so opening a shell or another known prompt needs a yes.",
			}),
		},
		{FileWrites, "File writes and patches", except(nil)},
		{Credentials, "Reading credentials", except(gaps{
			"claude": attached, "gemini": attached, "copilot": attached, "opencode": attached, "cursor": attached,
		})},
		{Egress, "Network destinations", except(gaps{
			"codex":   "Its hosted web search fires no hook.",
			"copilot": "Shown for commands. Its fetch tool is translated, but does not exist offline.",
			"cursor":  "Its documentation names no event for its own web tools.",
		})},
		{SecretsOut, "Secrets sent to MCP tools", except(nil)},
		{
			Redaction, "Secrets redacted from results",
			except(gaps{
				"claude": unended, "codex": running, "gemini": attached, "copilot": failed,
				"opencode": "What a slash command or a shell command of your own prints reaches no plugin.",
				"cursor":   "Only the result of an MCP tool can be rewritten.",
			}),
		},
		{Injection, "Injection flagged in results", except(gaps{
			"codex": running, "cursor": "The result of a file read may reach the hook without the file's text.",
		})},
		{Trifecta, "Ways out after untrusted content", except(nil)},
		{Memory, "Memory gate", except(nil)},
		{Subagents, "Subagent manifests and quarantine", gaps{
			"claude": whole, "opencode": "A reply that does not fit its schema is withheld at once, without another try.",
		}},
		{Canaries, "Canaries", except(nil)},
		{Questions, "Asking before a call", except(gaps{"codex": queued, "gemini": queued, "opencode": queued, "cursor": queued})},
		{Undo, "Saving files for undo", except(nil)},
		{SelfProtection, "The guard's files and hooks", except(nil)},
		{FailClosed, "Blocking when the binary is missing", except(nil)},
	}
}

// except claims a control for every host that has a hook: whole, but for the gaps given.
func except(known gaps) gaps {
	all := gaps{}
	for _, host := range Names() {
		all[host] = known[host]
	}
	return all
}
