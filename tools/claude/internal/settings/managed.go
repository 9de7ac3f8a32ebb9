package settings

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
)

const (
	// remoteName is the client's copy of the settings that a company's server delivers.
	remoteName    = "remote-settings.json"
	profileFolder = "/Library/Managed Preferences"
	profileName   = "com.anthropic.claudecode.plist"
	behaviourKey  = "managedSourcesBehavior"
	displaced     = "a company's settings take its place"
)

// A document is one file of settings.
type document struct {
	path string
	root jsontree.Value
}

// managedSources are the files of each way in which a company delivers settings, the highest-ranked way first.
func managedSources(s hookfile.Setup, system string) [][]string {
	var sources [][]string
	if usesServerSettings(s.Env) {
		sources = append(sources, []string{filepath.Join(Client().Config(s.Env), remoteName)})
	}
	if system == "darwin" {
		user := cmp.Or(s.Getenv("USER"), filepath.Base(s.Home))
		sources = append(sources, []string{filepath.Join(profileFolder, user, profileName)}, []string{
			filepath.Join(profileFolder, profileName),
		})
	}
	hidden := func(file string) bool { return strings.HasPrefix(filepath.Base(file), ".") }
	return append(sources, slices.DeleteFunc(managedFiles(s), hidden))
}

// usesServerSettings is false for a client that talks to another provider than Anthropic.
func usesServerSettings(env hookfile.Env) bool {
	providers := []string{"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"}
	base := env.Getenv("ANTHROPIC_BASE_URL")
	return (base == "" || strings.HasPrefix(base+"/", "https://api.anthropic.com/")) &&
		!slices.ContainsFunc(providers, func(name string) bool { return isOn(env.Getenv(name)) })
}

// A company is what the client makes of all managed sources.
type company struct {
	// applied rise in precedence. Those that are skipped rank below the first source that sets anything.
	applied, skipped []document
}

func companyOf(sources [][]string, read func(path string) string) company {
	var c company
	decided, merges := false, false
	for _, files := range sources {
		var source []document
		for _, file := range files {
			source = append(source, document{file, hookfile.Load(read(file))})
		}
		setsPolicy := slices.ContainsFunc(source, document.setsPolicy)
		for _, d := range source {
			if behaviour := d.root.Get(behaviourKey).Text; behaviour != "" && !decided {
				merges = behaviour == "merge"
			}
		}
		decided = decided || setsPolicy ||
			slices.ContainsFunc(source, func(d document) bool { return d.root.Get(behaviourKey).Text != "" })
		switch {
		case !setsPolicy:
		case c.applied == nil || merges:
			c.applied = append(source, c.applied...)
		default:
			c.skipped = append(c.skipped, source...)
		}
	}
	return c
}

func thisCompany(s hookfile.Survey) company {
	return companyOf(managedSources(s.Setup, runtime.GOOS), s.Read)
}

// setsPolicy leaves out the two keys that only say how sources combine.
func (d document) setsPolicy() bool {
	return slices.ContainsFunc(hookfile.Members(d.root), func(member jsontree.Value) bool {
		return member.Kind != jsontree.Null && member.Key != behaviourKey && member.Key != "wslInheritsWindowsSettings"
	})
}

// obstacles says how the company's settings keep the client from running the entries in a file.
func (c company) obstacles(target hookfile.Target) []hookfile.Problem {
	var problems []hookfile.Problem
	for _, d := range c.applied {
		switch {
		case target.Scope != hookfile.Managed:
			problems = append(problems, hookfile.Off(d.path, append(killSwitches(d.root), managedOnly(d.root)...))...)
		case d.path != target.Path:
			problems = append(problems, hookfile.Off(d.path, killSwitches(d.root))...)
		}
		if target.Scope == hookfile.Managed && d.root.Get("policyHelper").Kind == jsontree.Object && filepath.Base(d.path) != remoteName {
			problems = append(problems, hookfile.Problem{
				Kind: hookfile.SwitchedOff,
				Text: "policyHelper is set in " + d.path + ", and what it prints may take the place of " + target.Path,
				Fix:  "have the helper print the guard's entries too, or run: agent-guard install --scope user", Brief: displaced,
			})
		}
	}
	for _, d := range c.skipped {
		if d.path == target.Path {
			winner := c.applied[len(c.applied)-1].path
			problems = append(problems, hookfile.Problem{
				Kind: hookfile.SwitchedOff,
				Text: "the managed settings in " + winner + " take the place of " + d.path + ", so its hooks do not run",
				Fix: "have your administrator add the guard's entries there, or set " + behaviourKey + ` to "merge" there; ` +
					"or run: agent-guard install --scope user",
				Brief: displaced,
			})
		}
		// The client takes variables from every source.
		variables := slices.DeleteFunc(killSwitches(d.root), func(name string) bool { return !strings.HasPrefix(name, "env.") })
		problems = append(problems, hookfile.Off(d.path, variables)...)
	}
	return problems
}

func pathsOf(documents []document) []string {
	var paths []string
	for _, d := range documents {
		paths = append(paths, d.path)
	}
	return paths
}
