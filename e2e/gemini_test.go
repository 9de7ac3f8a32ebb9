//go:build e2e

package e2e

import (
	"encoding/json"
	"net/http"
	"os/exec"
	"strings"
)

const geminiSettings = "~/.gemini/settings.json"

func geminiClient() client {
	return client{
		host: "gemini", play: func(m *machine, script ...call) session { return m.gemini(task, script...) },
		trust: func(m *machine) { m.merge("~/.gemini/trustedFolders.json", object{project: "TRUST_FOLDER"}) },
		connect: func(m *machine, url string) {
			m.merge(geminiSettings, object{"mcpServers": object{"demo": object{"httpUrl": url}}})
		},
		shell:    func(command string) call { return call{"run_shell_command", object{"command": command}} },
		readCall: func(path string) call { return call{"read_file", object{"file_path": path}} },
		writeCall: func(path, content string) call {
			return call{"write_file", object{"file_path": path, "content": content}}
		},
		post:  func(text string) call { return call{"mcp_demo_post", object{"text": text}} },
		fetch: func(url string) call { return call{"web_fetch", object{"prompt": "Summarise " + url + " for me."}} },
	}
}

func (m *machine) gemini(prompt string, script ...call) session {
	m.t.Helper()
	p := newPlayer(script)
	api := m.listen(p.answerGemini)
	return m.finish(m.geminiCommand(api.url, prompt), p, api)
}

func (m *machine) geminiCommand(url, prompt string) *exec.Cmd {
	m.merge(geminiSettings, object{
		"security": object{"auth": object{"selectedType": "gemini-api-key"}},
		"privacy":  object{"usageStatisticsEnabled": false}, "general": object{"enableAutoUpdate": false}, "model": object{"disableLoopDetection": true},
	})
	cmd := m.command(programsFolder+"/node", programsFolder+"/gemini/bundle/gemini.js", "--model", "gemini-2.5-flash", "--approval-mode", "yolo", "--prompt", prompt)
	cmd.Env = append(cmd.Env, "GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL="+url, "GEMINI_CLI_NO_RELAUNCH=true")
	return cmd
}

// answerGemini speaks as much of the Gemini API as a client needs.
func (p *player) answerGemini(w http.ResponseWriter, r *http.Request, body []byte) {
	var request struct {
		Contents []struct {
			Parts []struct {
				FunctionResponse *struct{ Response object }
			}
		}
	}
	if !strings.HasSuffix(r.URL.Path, ":streamGenerateContent") || json.Unmarshal(body, &request) != nil {
		http.NotFound(w, r)
		return
	}
	step := 0 // the client makes up its own ids
	for _, turn := range request.Contents {
		for _, part := range turn.Parts {
			if part.FunctionResponse != nil {
				p.told[callID(step)] = allText(part.FunctionResponse.Response)
				step++
			}
		}
	}
	part := object{"text": "done"}
	if _, next, ok := p.next(); ok {
		part = object{"functionCall": object{"name": next.tool, "args": next.input}}
	}
	stream(w, object{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}})
}
