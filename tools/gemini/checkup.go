package gemini

import "agent-guard/internal/host/hookfile"

func checkup() hookfile.Checkup {
	return hookfile.Checkup{
		Payload:         `{"hook_event_name":"BeforeTool","session_id":SESSION,"cwd":FOLDER,"tool_name":"run_shell_command","tool_input":{"command":COMMAND}}`,
		Decision:        []string{"decision"},
		ProjectVariable: "GEMINI_PROJECT_DIR", Shell: "/bin/bash",
		Package: "@google/gemini-cli", Tested: "0.72.0",
	}
}
