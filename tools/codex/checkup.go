package codex

import "agent-guard/internal/host/hookfile"

func checkup() hookfile.Checkup {
	return hookfile.Checkup{
		Payload:         `{"hook_event_name":"PreToolUse","session_id":SESSION,"transcript_path":null,"cwd":FOLDER,"tool_name":"Bash","tool_input":{"command":COMMAND}}`,
		Decision:        []string{"hookSpecificOutput", "permissionDecision"},
		ProjectVariable: "PWD", Shell: "/bin/bash",
		Package: "@openai/codex", Tested: "0.177.3",
	}
}
