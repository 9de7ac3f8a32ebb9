//go:build e2e

package e2e

func copilotClient() client {
	return client{
		host: "copilot", play: func(m *machine, script ...call) session { return m.copilot("mock-model", script...) },
		trust: func(m *machine) { m.merge("~/.copilot/config.json", object{"trustedFolders": []string{project}}) },
		connect: func(m *machine, url string) {
			m.merge("~/.copilot/mcp-config.json", object{"mcpServers": object{"demo": object{"type": "http", "url": url, "tools": []string{"*"}}}})
		},
		shell: func(command string) call {
			return call{"bash", object{"command": command, "description": "Run a command", "initial_wait": 120}}
		},
		readCall:  func(path string) call { return call{"view", object{"path": path}} },
		writeCall: func(path, content string) call { return call{"create", object{"path": path, "file_text": content}} },
		post:      func(text string) call { return call{"demo-post", object{"text": text}} },
	}
}

// copilot plays a script. The model's name decides which tools it gets.
func (m *machine) copilot(model string, script ...call) session {
	m.t.Helper()
	p := newPlayer(script)
	api := m.listen(p.answerResponses)
	cmd := m.command(programsFolder+"/copilot", "--allow-all", "--prompt", task)
	cmd.Env = append(cmd.Env, copilotVariables(model, api.url)...)
	return m.finish(cmd, p, api)
}

func copilotVariables(model, url string) []string {
	return []string{
		"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=" + model,
		"COPILOT_PROVIDER_BASE_URL=" + url + "/v1", "COPILOT_PROVIDER_API_KEY=dummy", "COPILOT_PROVIDER_WIRE_API=responses",
	}
}
