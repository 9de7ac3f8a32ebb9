package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
)

const (
	settingsName = "settings.json"
	trustName    = "trustedFolders.json"
	timeout      = hookfile.TimeoutSeconds * 1000
)

// Client describes Gemini CLI's settings, for install, uninstall and the health check.
func Client() hookfile.Client {
	return hookfile.Client{
		Name: Name, Title: "Gemini CLI", BuiltinAgents: "generalist codebase_investigator cli_help browser_agent",
		Folder: ".gemini", Variable: "GEMINI_CLI_HOME", VariableIsHome: true, UserFile: settingsName,
		ProjectFile: ".gemini/" + settingsName,
		ManagedFile: "/etc/gemini-cli/" + settingsName, ManagedMacFile: "/Library/Application Support/GeminiCli/" + settingsName,
		Seed:          "{\n  \"$schema\": \"https://raw.githubusercontent.com/google-gemini/gemini-cli/main/schemas/settings.schema.json\"\n}\n",
		TakesComments: true, Hooks: hooks, Obstacles: obstacles, Checkup: checkup, Owns: owns, Unhooks: unhooks,
		Keys: hookfile.Keys{
			Harmless: "$schema ui.* model.* general.vimMode output.format",
			Grants:   "tools.allowed", Limits: "tools.exclude mcp.excluded",
		},
	}
}

// hooks pins variables, since a project's .env reaches hooks: BASH_ENV would run a script in the guard's place,
// and the others would move the user's policy and state. Those differ between users, so a shared file cannot pin them.
func hooks(launch hookfile.Launch, s hookfile.Setup) []hookfile.Hook {
	var env jsontree.Writer
	env.Raw("BASH_ENV", []byte(`""`))
	if s.Scope == hookfile.User {
		for _, name := range []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
			env.Raw(name, jsontree.AppendString(nil, s.Getenv(name)))
		}
	}
	return hookfile.Hooks([]hookfile.Event{
		{Name: "BeforeTool", Moment: hookfile.BeforeCall}, {Name: "AfterTool"}, {Name: "BeforeAgent"},
		{Name: "SessionStart", Moment: hookfile.SessionStart}, {Name: "SessionEnd"},
	}, func(hook *jsontree.Writer, event hookfile.Event) {
		hook.String("name", hookfile.Program)
		hook.String("command", launch.Line(event.Moment))
		hook.Int("timeout", timeout)
		hook.Raw("env", env.Bytes())
	})
}

func owns(path string, env hookfile.Env) bool {
	folder := filepath.Dir(path)
	if hookfile.EqualsAny(filepath.Base(path), settingsName, trustName, "system-defaults.json", "trusted_hooks.json") &&
		(Client().IsConfig(folder, env) || Client().IsManaged(folder)) {
		return true
	}
	return slices.ContainsFunc([]string{
		"GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH", "GEMINI_CLI_TRUSTED_FOLDERS_PATH",
	},
		func(variable string) bool { return hookfile.EqualsAny(path, env.Getenv(variable)) })
}

func unhooks(before, after string) bool {
	was, now := hookfile.LoadCommented(before), hookfile.LoadCommented(after)
	return hookfile.Gained(switchesOff(was), switchesOff(now)) || hookfile.Gained(anchors(now), anchors(was))
}

// anchors includes trusted folders, since no hook runs in any other.
func anchors(root jsontree.Value) []string {
	found := hookfile.Anchors(hookfile.EntriesFor(Name, root))
	for _, folder := range hookfile.Members(root) {
		if folder.Text == "TRUST_FOLDER" || folder.Text == "TRUST_PARENT" {
			found = append(found, folder.Key+"\x00"+folder.Text)
		}
	}
	return found
}

// switchesOff includes a hasty copy of the guard's entry: of two with one name and command Gemini runs only one.
func switchesOff(root jsontree.Value) []string {
	found := killSwitches(root)
	for _, folder := range hookfile.Members(root) {
		if folder.Text == "DO_NOT_TRUST" {
			found = append(found, folder.Key)
		}
	}
	for _, e := range hookfile.EntriesFor(Name, root) {
		if limit, err := strconv.ParseFloat(e.Value.Get("timeout").Text, 64); err == nil && limit < timeout {
			found = append(found, e.Anchor())
		}
	}
	return found
}

// killSwitches names the settings that stop the guard, whichever file registers it. Earlier releases had them in "hooks".
func killSwitches(root jsontree.Value) []string {
	var found []string
	for _, section := range []string{"hooksConfig", "hooks"} {
		if enabled := root.Get(section).Get("enabled"); enabled.Kind != jsontree.Missing && !enabled.IsTrue() {
			found = append(found, section+".enabled: false")
		}
		if slices.ContainsFunc(root.Get(section).Get("disabled").Children,
			func(v jsontree.Value) bool { return strings.Contains(v.Text, hookfile.Program) }) {
			found = append(found, section+".disabled: "+hookfile.Program)
		}
	}
	return found
}

func obstacles(s hookfile.Survey) []hookfile.Problem {
	c, setup := Client(), s.Setup
	var switchedOff []hookfile.Problem
	checksTrust := true
	for _, setup.Scope = range []hookfile.Scope{hookfile.User, hookfile.Project, hookfile.Managed} {
		target, err := c.Locate(setup)
		if err != nil {
			continue // there is no such file to be in the way
		}
		root := c.Load(s.Read(target.Path))
		if setup.Scope == hookfile.Managed && root.Get("hooksConfig").Get("enabled").IsTrue() { // it overrides the others
			switchedOff = slices.DeleteFunc(switchedOff, func(p hookfile.Problem) bool {
				return strings.HasPrefix(p.Text, "hooksConfig.enabled")
			})
		}
		switchedOff = append(switchedOff, hookfile.Off(target.Path, killSwitches(root))...)
		if enabled := root.Get("security").Get("folderTrust").Get("enabled"); enabled.Kind == jsontree.Bool &&
			setup.Scope != hookfile.Project {
			checksTrust = enabled.IsTrue()
		}
	}
	problems := slices.Concat(switchedOff, c.NotRoots(s.Target))
	if !trusted(s, checksTrust) {
		problems = append(problems, hookfile.Problem{
			Kind: hookfile.Untrusted,
			Text: "installed but not trusted: Gemini CLI runs no hook in an untrusted folder, and " + s.Dir + " is one",
			Fix:  "start gemini in each folder that you work in, and trust it",
		})
	}
	return problems
}

// trusted follows Gemini: the environment decides first, then the longest rule that holds the folder.
func trusted(s hookfile.Survey, checks bool) bool {
	switch forced := s.Getenv("GEMINI_CLI_TRUST_WORKSPACE"); {
	case forced == "false" || s.Getenv("GEMINI_RESTRICTED_MODE") == "true":
		return false
	case forced == "true" || !checks:
		return true
	}
	file := cmp.Or(s.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(Client().Config(s.Env), trustName))
	var longest jsontree.Value
	for _, rule := range hookfile.Members(hookfile.LoadCommented(s.Read(file))) {
		folder := rule.Key
		if rule.Text == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		if len(rule.Key) > len(longest.Key) && hookfile.Within(s.Dir, folder) {
			longest = rule
		}
	}
	return longest.Text == "TRUST_FOLDER" || longest.Text == "TRUST_PARENT"
}
