package places

import "slices"

// sessionVariables hold the id of the session whose agent started a shell.
var sessionVariables = []string{"CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "AGENT_GUARD_SESSION"}

// AgentVariables are those by which a host tells that an agent started a shell.
func AgentVariables() []string {
	return slices.Concat([]string{"CLAUDECODE", "AI_AGENT"}, sessionVariables,
		[]string{"CLAUDE_CODE_ENTRYPOINT", "CODEX_SANDBOX", "GEMINI_CLI", "COPILOT_CLI", "CURSOR_AGENT", "OPENCODE"})
}

// IsAgentVariable reports whether name is one of them.
func IsAgentVariable(name string) bool { return slices.Contains(AgentVariables(), name) }

// AgentSession returns the id of the session in which an agent started this process, if the host tells it.
func AgentSession(getenv func(string) string) string {
	for _, name := range sessionVariables {
		if id := getenv(name); id != "" {
			return id
		}
	}
	return ""
}
