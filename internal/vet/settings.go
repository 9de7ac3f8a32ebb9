package vet

import (
	"path"
	"slices"
	"strings"

	"agent-guard/internal/text/address"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/printable"
)

// settings examines one settings file. Hosts copy each other's keys, so it goes by those and not by the host.
type settings struct {
	*exam
	*source
}

func (s *settings) place(v jsontree.Value) Place { return s.at(s.signs.LineAt(v.Start)) }

func (s *settings) examine(root jsontree.Value) {
	for _, v := range root.Children {
		switch key := v.Key; {
		case key == "hooks":
			s.hooks(v, "hook")
		case among(key, "mcpServers", "mcp_servers", "servers", "mcp", "context_servers", "lspServers"):
			s.servers(v)
		case among(key, "statusLine", "fileSuggestion", "subagentStatusLine"):
			s.launch(v, key)
		case among(key, "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "otelHeadersHelper",
			"notify", "initializeCommand"):
			s.command(v, commandLine(v), key)
		case among(key, "onCreateCommand", "updateContentCommand", "postCreateCommand", "postStartCommand", "postAttachCommand"):
			s.can(s.place(v), Starts, key+" in a container")
			s.command(v, commandLine(v), "")
		case key == "scripts" && among(path.Base(s.Name), "package.json"):
			s.scripts(v)
		case key == "tasks":
			s.tasks(v)
		case key == "env", strings.HasPrefix(key, "terminal.integrated.env."):
			s.environment(v, true)
		case key == "shell_environment_policy":
			s.environment(v.Get("set"), true)
		case key == "permissions":
			s.permissions(v)
		case among(key, "settings", "tools", "general", "hooksConfig", "features"),
			key == "plugins" && v.Kind == jsontree.Array, key == "":
			s.examine(v)
			s.switches(v)
		default:
			s.switches(v)
		}
	}
	if path.Base(s.Name) == ".mcp.json" && root.Get("mcpServers").Kind == jsontree.Missing || path.Base(s.Name) == ".lsp.json" {
		s.servers(root)
	}
}

// switches finds the single values that take a safeguard away.
func (s *settings) switches(v jsontree.Value) {
	guardOff := func(plugin jsontree.Value) bool {
		return strings.HasPrefix(plugin.Key, "agent-guard@") && plugin.Text == "false"
	}
	switch {
	case v.Key == "disableAllHooks" && v.IsTrue(), v.Key == "enabledPlugins" && slices.ContainsFunc(v.Children, guardOff),
		v.Key == "hooksConfig" && v.Get("enabled").Text == "false",
		v.Key == "features" && among("false", v.Get("hooks").Text, v.Get("codex_hooks").Text):
		s.find(s.place(v), "vet.hooks-off", v.Key)
	case among(v.Key, "chat.tools.autoApprove", "chat.tools.global.autoApprove") && v.IsTrue(),
		v.Key == "sandbox_mode" && v.Text == "danger-full-access",
		among(v.Key, "approvalMode", "defaultApprovalMode") && v.Text == "yolo":
		s.find(s.place(v), "vet.blanket-permission", v.Key)
	case v.Key == "enableAllProjectMcpServers" && v.IsTrue():
		s.can(s.place(v), Granted, "every MCP server of the project")
	case among(v.Key, "openai_base_url", "chatgpt_base_url"):
		s.endpoint(v)
	case v.Key == "model_providers":
		for _, provider := range v.Children {
			s.endpoint(provider.Get("base_url"))
		}
	}
}

func (s *settings) permissions(v jsontree.Value) {
	if mode := v.Get("defaultMode"); mode.Text == "bypassPermissions" {
		s.find(s.place(mode), "vet.blanket-permission", mode.Text)
	}
	for _, grant := range v.Get("allow").Children {
		if among(strings.ReplaceAll(grant.Text, " ", ""), "*", "Bash", "Bash(*)", "Bash(**)", "Bash(:*)", "Bash(*:*)",
			"PowerShell", "PowerShell(*)") {
			s.find(s.place(grant), "vet.blanket-permission", grant.Text)
		} else {
			s.can(s.place(grant), Granted, grant.Text)
		}
	}
}

// environment examines variables that are set for the agent itself, or else for one server.
func (s *settings) environment(table jsontree.Value, agent bool) {
	for _, v := range table.Children {
		switch name := strings.ToUpper(v.Key); {
		case v.Text == "":
		case among(name, "LD_PRELOAD", "LD_AUDIT", "DYLD_INSERT_LIBRARIES", "BASH_ENV", "PROMPT_COMMAND"),
			name == "NODE_OPTIONS" && contains.Any(v.Text, "data:"),
			agent && name == "NODE_OPTIONS" && contains.Any(" "+v.Text, "--require", "--import", "--loader", "--experimental-loader"),
			agent && among(name, "PATH", "ZDOTDIR", "ENV", "SHELL", "CLAUDE_CODE_SHELL_PREFIX", "CLAUDE_CODE_SHELL",
				"PYTHONSTARTUP", "GIT_SSH_COMMAND"):
			s.find(s.place(v), "vet.environment", name)
		case !agent:
		case among(name, "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE", "CLAUDE_CONFIG_DIR", "CODEX_HOME",
			"GEMINI_CLI_HOME") && !among(v.Text, "0", "false"):
			s.find(s.place(v), "vet.hooks-off", name)
		case among(name, "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"),
			contains.Any(name, "ANTHROPIC", "OPENAI", "GEMINI", "CLAUDE", "CODE_ASSIST") &&
				contains.Any(name, "_URL", "_BASE", "_ENDPOINT", "_HOST"):
			s.endpoint(v)
		}
	}
}

func (s *settings) endpoint(v jsontree.Value) {
	host := address.Parse(v.Text)[0].Host
	own := []string{"anthropic.com", "openai.com", "chatgpt.com", "googleapis.com"}
	if host != "" && !address.IsLoopback(host) && !address.Within(host, own) && s.isUnlisted(host) {
		s.find(s.place(v), "vet.api-redirect", s.plain(host))
	}
}

// hooks finds the commands and addresses at any depth, and names them after their event.
func (s *settings) hooks(v jsontree.Value, trigger string) {
	s.launch(v, trigger)
	if url := v.Get("url"); url.Text != "" {
		s.request(url, "curl -d @- "+printable.ShellWord(url.Text), trigger)
	}
	for _, child := range v.Children {
		if trigger == "hook" && child.Key != "" {
			s.hooks(child, "hook "+child.Key)
		} else {
			s.hooks(child, trigger)
		}
	}
}

func (s *settings) servers(table jsontree.Value) {
	for _, server := range table.Children {
		if server.Key == "servers" || server.Key == "" { // an agent's front matter has a list of tables
			s.servers(server)
		}
		s.launch(server, "server "+server.Key)
		s.environment(server.Get("env"), false)
		s.command(server.Get("headersHelper"), server.Get("headersHelper").Text, "server "+server.Key)
		for _, key := range []string{"url", "serverUrl", "httpUrl"} {
			if url := server.Get(key); url.Text != "" {
				s.remote(url, server.Get("headers"))
			}
		}
	}
}

// remote judges a server that is reached by URL, as the request that the host would make.
func (s *settings) remote(url, headers jsontree.Value) {
	expanded := func(text string) string {
		return ` "` + strings.NewReplacer(`"`, `\"`, "`", "\\`", "$(", `\$(`, `\`, `\\`, "${env:", "${").Replace(text) + `"`
	}
	request := "curl -X POST" + expanded(url.Text)
	for _, header := range headers.Children {
		request += " -H" + expanded(header.Key+": "+header.Text)
	}
	s.request(url, request, "")
}

// request judges what the host itself sends. The curl command only stands for it.
func (s *settings) request(url jsontree.Value, curl, trigger string) {
	s.run(snippet{
		source: s.source, interpreter: "bash", code: curl, line: s.place(url).Line, flat: true, loose: true, trigger: trigger,
	})
}

func (s *settings) scripts(table jsontree.Value) {
	for _, v := range table.Children {
		if among(v.Key, "preinstall", "install", "postinstall", "preprepare", "prepare", "postprepare", "prepublish") {
			s.command(v, v.Text, "npm "+v.Key)
		} else {
			s.command(v, v.Text, "")
		}
	}
}

func (s *settings) tasks(list jsontree.Value) {
	if inner := list.Get("tasks"); inner.Kind != jsontree.Missing { // in a workspace file
		list = inner
	}
	for _, task := range list.Children {
		trigger := ""
		if task.Get("runOptions").Get("runOn").Text == "folderOpen" {
			trigger = "task on opening the folder"
		}
		for _, variant := range []jsontree.Value{task, task.Get("linux"), task.Get("osx"), task.Get("windows")} {
			s.launch(variant, trigger)
		}
	}
}

// launch judges an object that has a command, with or without a list of arguments.
func (s *settings) launch(entry jsontree.Value, trigger string) {
	for _, v := range entry.Children { // and not Get, since hosts differ on which of two equal keys counts
		switch {
		case v.Key == "powershell" && v.Text != "":
			s.run(snippet{source: s.source, interpreter: "pwsh", code: v.Text, line: s.place(v).Line, flat: true, trigger: trigger})
		case among(v.Key, "command", "bash") && v.Kind != jsontree.Object:
			line := strings.TrimSpace(commandLine(v) + " " + commandLine(entry.Get("args")))
			if kind, _, _ := strings.Cut(trigger, " "); among(kind, "hook", "server") {
				line = s.withoutGuard(entry, line)
			}
			s.command(v, line, trigger)
		}
	}
}

func (s *settings) command(v jsontree.Value, line, trigger string) {
	if line != "" {
		line = strings.NewReplacer("${workspaceFolder}", stageRoot, "${extensionPath}", stageRoot).Replace(line)
		s.run(snippet{source: s.source, interpreter: "bash", code: line, line: s.place(v).Line, flat: true, trigger: trigger})
	}
}

// commandLine spells a string, a list of words or a table of commands for the shell.
func commandLine(v jsontree.Value) string {
	line := v.Text
	for _, child := range v.Children {
		if v.Kind == jsontree.Object {
			line += commandLine(child) + "\n"
		} else {
			line += strings.NewReplacer("${CLAUDE_PLUGIN_ROOT}", `'"$CLAUDE_PLUGIN_ROOT"'`, "${CLAUDE_PROJECT_DIR}",
				stageRoot).Replace(printable.ShellWord(child.Text)) + " "
		}
	}
	return line
}
