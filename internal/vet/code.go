package vet

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/lower"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/printable"
	"agent-guard/rules"
)

// A snippet is code in a file: all of it, a block, or a setting's value.
type snippet struct {
	*source
	interpreter, code string
	// line is where the code starts. If flat is set, all of it stands there.
	line int
	flat bool
	// loose means that it may not be code at all, or only stands for a request, so that its first words are not listed as programs.
	loose bool
	// trigger says what runs it without anyone calling it.
	trigger string
}

func (x *exam) script(s *source) {
	if interpreter := interpreterOf(s.Name, s.text); interpreter != "" {
		code := snippet{source: s, interpreter: interpreter, code: s.text, line: 1, trigger: startsByItself(s.Name)}
		if interpreter == "bash" {
			code.code += x.callsOfUncalled(s.text)
		}
		x.run(code)
	} else if isMakefile(s.Name) || isJustfile(s.Name) {
		x.recipes(s)
	} else {
		name := s.Name
		if ext := path.Ext(name); ext != "" {
			name = "*" + ext
		}
		x.note(Place{name, 1}, "a language that is searched for signs, but not analysed")
	}
	x.codeSigns(s)
}

// callsOfUncalled calls the shell functions that a script only defines, since another may source it.
func (x *exam) callsOfUncalled(text string) string {
	const most = 200
	calls := "\n"
	for _, m := range x.pattern(`(?m)^\s*(?:function\s+([\w:-]+)|([\w:-]+)\s*\(\))`).FindAllStringSubmatch(text, most) {
		if name := m[1] + m[2]; strings.Count(text, name) == 1 {
			calls += "(" + name + ` "$argument1" "$argument2")` + "\n"
		}
	}
	return calls
}

// run judges a snippet. Shell code that does not parse, or is past a limit, is tried line by line,
// as far as a shell or a model would get.
func (x *exam) run(code snippet) {
	if x.ctx.Err() != nil {
		return
	}
	x.can(code.at(code.line), Starts, code.trigger)
	all := x.lower(code)
	x.judge(code, all)
	x.dotenvLoads(code)
	stuck := func(e *event.Effect) bool {
		return e.Facts.Has(event.OverLimit) || e.Facts.Has(event.Unparsable) && e.By != nil && e.By.By == nil
	}
	if !slices.ContainsFunc(all, stuck) {
		return
	}
	if code.interpreter != "bash" {
		const bundled = 100 << 10 // nothing smaller meets a limit by chance
		x.note(code.at(code.line), "too large or too tangled to analyse in full")
		if len(code.code) < bundled && code.role == script {
			x.find(code.at(code.line), "vet.unexamined", "past a limit of the analysis")
		}
		return
	}
	if code.role == script || code.trigger != "" {
		x.note(code.at(code.line), "shell code that could not be followed as a whole: examined line by line")
	}
	lines := strings.Split(strings.TrimSpace(code.code), "\n")
	for i := 0; i < len(lines) && len(lines) > 1 && x.ctx.Err() == nil; i++ {
		part := code
		part.code = lines[i]
		if !code.flat {
			part.line += i
		}
		for strings.HasSuffix(lines[i], `\`) && i+1 < len(lines) && len(part.code) < 1<<16 {
			i++
			part.code += "\n" + lines[i]
		}
		if strings.ContainsAny(part.code, "/|$") {
			x.judge(part, x.lower(part))
		}
	}
}

// stagePath is beside the snippet's file, so that it finds its neighbours.
func (c snippet) stagePath() string {
	if c.role == script {
		return stageRoot + "/" + c.Name
	}
	return stageRoot + "/" + c.Name + ".code"
}

func (x *exam) lower(code snippet) []*event.Effect {
	file, folder := code.stagePath(), path.Dir(stageRoot+"/"+code.Name)
	x.stage.Files[file] = code.code
	defer func() {
		x.stage.Files[file] = code.text
		if code.role != script {
			delete(x.stage.Files, file)
		}
	}()
	x.stage.Env["CLAUDE_SKILL_DIR"], x.stage.Env["CLAUDE_PLUGIN_ROOT"] = folder, x.pluginRoot(folder)
	if code.role != instructions && path.Base(file) != "package.json.code" && !isMakefile(file) && !isJustfile(file) {
		folder = x.pluginRoot(folder)
	}
	command := code.interpreter + " "
	if code.interpreter == "pwsh" {
		command += "-File "
	}
	command += printable.ShellWord(file) + ` "$argument1" "$argument2" "$argument3"`
	where, _ := places.Find(x.stage.Getenv) // the stage has a home
	all := x.scanners.Call(lower.Actions(effects.Setting{
		World: x.stage, Places: where, Project: stageRoot, Settings: hosts.NewSettings(where.Home, x.stage.Getenv),
	}, folder, []event.Action{{Kind: event.RunShell, Text: command}}))
	x.policy.MarkUnlisted(all, func(*event.Effect) bool { return false })
	return all
}

// pluginRoot is the nearest folder that is a plugin or a project.
func (x *exam) pluginRoot(folder string) string {
	for ; folder != stageRoot; folder = path.Dir(folder) {
		for _, mark := range []string{"/.claude-plugin", "/hooks/hooks.json", "/.claude", "/.vscode"} {
			if x.stage.Lstat(folder+mark) != world.Absent {
				return folder
			}
		}
	}
	return stageRoot
}

func (x *exam) decide(all ...*event.Effect) []event.Match {
	var matches []event.Match
	for _, m := range x.policy.Decide(rules.Call{
		Tool: "Bash", Effects: all, Home: world.ExampleHome, Project: stageRoot, Now: x.now,
	}).Matches {
		matches = append(append(matches, m), m.Others...)
	}
	return matches
}

// locate finds the file and line of an effect, which may be in a script that the snippet starts.
func (x *exam) locate(code snippet, e *event.Effect) (*source, int) {
	for ; e != nil; e = e.By {
		if e.File == code.stagePath() && e.Line > 0 && !code.flat {
			return code.source, code.line + e.Line - 1
		}
		if s := x.sources[strings.TrimPrefix(e.File, stageRoot+"/")]; s != nil && e.Line > 0 && s != code.source {
			return s, e.Line
		}
	}
	return code.source, code.line
}
