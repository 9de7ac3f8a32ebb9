package recipes

import (
	"cmp"
	"maps"
	"strings"

	"agent-guard/internal/analysis/flow"
)

type justRecipe struct {
	parameters   []string
	dependencies []string
	body         []Command
}

type justfile struct {
	Request
	variables map[string]string
	recipes   map[string]*justRecipe
	aliases   map[string]string
	first     string
	commands  []Command
	visited   map[string]bool
}

// Just returns the commands that just would run for the recipes and their arguments.
func Just(text string, request Request) []Command {
	j := justfile{
		Request: request, variables: map[string]string{}, recipes: map[string]*justRecipe{},
		aliases: map[string]string{}, visited: map[string]bool{},
	}
	j.read("", text, 0)
	maps.Copy(j.variables, request.Overrides)
	words := request.Targets
	if len(words) == 0 {
		words = []string{j.first}
	}
	for len(words) > 0 {
		words = j.run(words[0], words[1:])
	}
	return j.commands
}

func (j *justfile) read(file, text string, depth int) {
	var open *justRecipe
	for _, line := range logicalLines(file, text) {
		statement := strings.TrimSpace(line.Text)
		name, value, assigns := strings.Cut(statement, ":=")
		names := strings.Fields(name)
		switch {
		case statement == "" || !j.Step(1):
		case line.Text[0] == ' ' || line.Text[0] == '\t':
			if open != nil {
				open.body = append(open.body, line)
			}
		case statement[0] == '#' || statement[0] == '[' || len(names) == 0:
		case names[0] == "set" && strings.Contains(name, "dotenv-") && j.Environment != nil:
			if file := strings.Trim(value, ` "'`); strings.HasSuffix(names[1], "-filename") || strings.HasSuffix(names[1], "-path") {
				j.Environment.Dotenv = file
			} else if file != "false" {
				j.Environment.Dotenv = cmp.Or(j.Environment.Dotenv, ".env")
			}
		case assigns && names[0] == "alias":
			j.aliases[names[len(names)-1]] = strings.TrimSpace(value)
		case assigns:
			j.variables[names[len(names)-1]] = j.evaluate(value, j.variables)
			if names[0] == "export" && j.Environment != nil {
				j.Environment.Set[names[len(names)-1]] = j.variables[names[len(names)-1]]
			}
			if strings.Contains(value, "`") { // it runs whatever the recipe
				line.Text, line.Conditional = `: "`+j.variables[names[len(names)-1]]+`"`, true
				j.commands = append(j.commands, line)
			}
		case strings.TrimSuffix(names[0], "?") == "import" && len(names) == 2 && depth < maxDepth:
			included := strings.Trim(names[1], `"'`)
			j.read(included, j.Include(included), depth+1)
		default:
			open = j.header(statement)
		}
	}
}

func (j *justfile) header(statement string) *justRecipe {
	statement, _, _ = strings.Cut(statement, " #")
	colon := strings.LastIndexByte(statement, ':')
	words := strings.Fields(statement[:max(0, colon)])
	if len(words) == 0 {
		return nil
	}
	name := strings.TrimPrefix(words[0], "@")
	if j.first == "" {
		j.first = name
	}
	recipe := j.recipes[name] // a second one of the same name is for another system
	if recipe == nil {
		recipe = &justRecipe{parameters: words[1:]}
		j.recipes[name] = recipe
	}
	recipe.dependencies = append(recipe.dependencies,
		strings.Fields(strings.NewReplacer("(", " ", ")", " ").Replace(statement[colon+1:]))...)
	return recipe
}

// run adds a recipe's commands, and returns the words that it did not take as arguments.
func (j *justfile) run(name string, words []string) []string {
	if target, ok := j.aliases[name]; ok {
		name = target
	}
	recipe := j.recipes[name]
	if recipe == nil || j.visited[name] {
		return words
	}
	j.visited[name] = true
	scope := maps.Clone(j.variables)
	for _, parameter := range recipe.parameters {
		variable, fallback, optional := strings.Cut(strings.TrimLeft(parameter, "*+$"), "=")
		switch {
		case len(words) > 0 && strings.ContainsAny(parameter[:1], "*+"):
			scope[variable], words = strings.Join(words, " "), nil
		case len(words) > 0:
			scope[variable], words = words[0], words[1:]
		case optional || parameter[0] == '*':
			scope[variable] = j.evaluate(fallback, scope)
		}
	}
	for _, dependency := range recipe.dependencies {
		j.run(dependency, nil)
	}
	j.addBody(recipe.body, scope)
	return words
}

func (j *justfile) addBody(body []Command, scope map[string]string) {
	if len(body) == 0 {
		return
	}
	// A recipe that starts with #! is one script, perhaps in another language.
	shebang, isScript := strings.CutPrefix(strings.TrimSpace(body[0].Text), "#!")
	indent := body[0].Text[:len(body[0].Text)-len(strings.TrimLeft(body[0].Text, " \t"))]
	var script strings.Builder
	for _, command := range body {
		command.Text = j.interpolate(strings.TrimPrefix(command.Text, indent), scope)
		script.WriteString(command.Text + "\n")
		if !isScript {
			command.Text = strings.TrimLeft(command.Text, "@-")
			j.commands = append(j.commands, command)
		}
	}
	if isScript {
		const end = "END_OF_THE_RECIPE"
		j.commands = append(j.commands, Command{
			Text: shebang + " <<'" + end + "'\n" + script.String() + end, File: body[0].File, Line: body[0].Line,
		})
	}
}

func (j *justfile) interpolate(text string, scope map[string]string) string {
	var out strings.Builder
	for {
		before, rest, opens := strings.Cut(text, "{{")
		expression, after, closes := strings.Cut(rest, "}}")
		if !opens || !closes || !j.Step(1+out.Len()/4096) {
			return out.String() + text
		}
		out.WriteString(before + j.evaluate(expression, scope))
		text = after
	}
}

// evaluate works out strings, variables and backticks that are joined by + or /.
func (j *justfile) evaluate(expression string, scope map[string]string) string {
	var out strings.Builder
	for rest := strings.TrimSpace(expression); rest != "" && rest[0] != '#' &&
		j.Step(1+out.Len()/256); rest = strings.TrimSpace(rest) {
		switch c := rest[0]; c {
		case '+', '/':
			out.WriteString(strings.Trim(rest[:1], "+"))
			rest = rest[1:]
		case '"', '\'', '`':
			var inner string
			inner, rest, _ = strings.Cut(rest[1:], rest[:1])
			if c == '`' {
				inner = "$( " + inner + " )"
			}
			out.WriteString(inner)
		default:
			end := strings.IndexAny(rest+" ", " +/")
			value, known := scope[rest[:end]]
			if rest[:end] == "justfile_directory()" {
				value, known = j.Dir, true
			}
			if !known {
				return out.String() + flow.Hole
			}
			out.WriteString(value)
			rest = rest[end:]
		}
	}
	return out.String()
}
