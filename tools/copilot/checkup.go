package copilot

import "agent-guard/internal/host/hookfile"

func checkup() hookfile.Checkup {
	return hookfile.Checkup{
		Payload:         `{"sessionId":SESSION,"timestamp":0,"cwd":FOLDER,"toolName":"bash","toolArgs":{"command":COMMAND}}`,
		Decision:        []string{"permissionDecision"},
		ProjectVariable: "COPILOT_PROJECT_DIR", Shell: "/bin/bash",
		Package: "@github/copilot", Tested: "1.0.102",
	}
}
