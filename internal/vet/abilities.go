package vet

import (
	"path"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/vet/signs"
)

const unknownHost = "an unknown host"

// describe lists an effect among the capabilities. A file that is run does not count as read, but a sourced one does.
func (x *exam) describe(at Place, e *event.Effect, sourced bool) {
	file := offStage(e.Path)
	if e.Facts.HasAny(event.UnknownTarget, event.Temporary) || strings.HasPrefix(file, "/dev/") {
		file = ""
	}
	switch e.Kind {
	case event.Run:
		if e.By != nil && !strings.Contains(e.Program, "…") &&
			!among(e.Program, "echo", "printf", "cd", "test", "[", "true", "false", "exit", "set", "export", "local", "read",
				"return", "shift") {
			x.can(at, Runs, e.Program)
		}
	case event.Read:
		switch {
		case e.Variable == effects.WholeEnvironment:
			x.can(at, Secrets, "the whole environment")
		case e.Variable != "" && e.Facts.Has(event.HasSecret):
			x.can(at, Secrets, "$"+e.Variable)
		case (sourced || !e.Facts.Has(event.Executed)) && x.sources[file] == nil:
			x.can(at, Reads, file)
		}
	case event.Write:
		x.can(at, Writes, file)
	case event.Delete:
		x.can(at, Deletes, file)
	case event.Fetch:
		x.can(at, Fetches, hostOf(e))
	case event.Send:
		x.can(at, Sends, hostOf(e))
	default:
		switch e.Computed {
		case event.ComputedCode:
			x.can(at, Computes, "code that it computes")
		case event.ComputedHost:
			x.can(at, Sends, unknownHost)
		default:
		}
	}
}

func hostOf(e *event.Effect) string {
	if e.Host != "" && strings.Trim(e.Host, "…") == "" {
		return unknownHost
	}
	return e.Host
}

// verdictAbility tells how the hook would meet a live call that a rule matches.
func verdictAbility(m event.Match) Ability {
	if m.Verdict == event.Deny {
		return Denied
	}
	return Asks
}

// laterHosts lists the hosts in what is left to run later, which the effect analysis sees only as text.
func (x *exam) laterHosts(code snippet, d deed) {
	lines := strings.Split(strings.Join(d.Data, "\n"), "\n")
	if d.Kind == event.Run {
		lines = append(lines, d.in.signs.Lines(d.line, d.line))
		lines = append(lines, x.pattern(`(?:@[a-z]+|(?:[\d*][\d*/,-]* +){4}[\w*/,-]+) .*://.*`).FindAllString(code.code, -1)...)
	}
	for _, line := range lines {
		kind := Fetches
		if signs.In(line).Has(waysOut) {
			kind = Sends
		}
		for _, url := range address.URLs(line) {
			if host := address.Parse(url)[0].Host; host != "www.apple.com" { // in every property list's DOCTYPE
				x.can(d.in.at(d.line), kind, host)
			}
		}
	}
}

// dotenvLoads lists the files that a program loads into its environment. The effect analysis leaves them out, since
// loading shows nothing.
func (x *exam) dotenvLoads(code snippet) {
	if !among(code.interpreter, "python3", "node", "ruby") {
		return
	}
	loads := x.pattern(`(?m)(?:\bload_dotenv|\bdotenv["')]*\.config|\bDotenv\.load|\bloadEnvFile)\((.*)|["']dotenv/(?:config|load)["']()`)
	for _, at := range loads.FindAllStringSubmatchIndex(code.code, -1) {
		arguments := ""
		if at[2] >= 0 {
			arguments, _, _ = strings.Cut(code.code[at[2]:at[3]], ";")
		}
		x.can(code.at(code.line+strings.Count(code.code[:at[0]], "\n")), Reads, x.dotenvFile(arguments))
	}
}

// dotenvFile spells the file that a loader's arguments name.
func (x *exam) dotenvFile(arguments string) string {
	var parts []string
	if contains.Any(arguments, "home()", "homedir()", "HOME", "Dir.home") {
		parts = []string{"~"}
	}
	for _, m := range x.pattern("[\"'`]([^\"'`]+)[\"'`]").FindAllStringSubmatch(arguments, -1) {
		if part := m[1][strings.LastIndexByte(m[1], '}')+1:]; !among(part, "HOME", "utf-8", "utf8") {
			parts = append(parts, part)
		}
	}
	switch file := path.Join(parts...); {
	case file != "" && file != "~":
		return file
	case x.pattern(`^\s*(\)|\{?\s*(override|quiet|verbose|debug)\b|find_dotenv|$)`).MatchString(arguments):
		return ".env"
	}
	return "an environment file whose name is computed"
}
