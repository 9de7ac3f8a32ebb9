package targets

import (
	"os"
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/text/words"
)

// maxReferences is how deep the variables of a file may refer to one another.
const maxReferences = 3

func variableValue(name, text, file, shownFile string) value {
	v := value{text: text, origin: "$" + name, hint: name + " " + path.Base(file), secret: effects.IsSecretVariable(name, text)}
	if file != "" {
		v.origin += " in " + shownFile
	}
	return v
}

// variable returns one of some variables as the tool would see it: set by the call, inherited, or loaded from a file.
func (r *resolver) variable(names []string, depth int) []value {
	var inherited []value
	for _, name := range names {
		assigned, set := r.Assigned(name)
		if assigned.Text != "" {
			return r.revealed(assigned, "$"+name)
		}
		if text := r.Recorder.World.Getenv(name); text != "" && !set && inherited == nil && r.Site.Machine == nil {
			inherited = []value{variableValue(name, text, "", "")}
		}
	}
	for _, file := range r.Site.EnvFiles {
		if inherited != nil && !file.Overrides {
			continue
		}
		if values := r.inDotenv(file, names, depth); values != nil {
			r.unsure = r.unsure || file.Partly
			return values
		}
	}
	if inherited != nil {
		return inherited
	}
	for _, file := range r.envFiles() {
		if values := r.inDotenv(effects.EnvFile{Path: file}, names, depth); values != nil {
			return values
		}
	}
	return nil
}

// envFiles lists those that the tool loads itself, the weightiest first. An option that names one replaces the others.
func (r *resolver) envFiles() (files []string) {
	if r.ignoresFiles || r.Site.Machine != nil {
		return nil
	}
	for _, source := range r.tool.Dotenv {
		for _, v := range r.from(source, true) {
			for file := range strings.SplitSeq(v.text, ",") {
				files = append(files, r.locate(file))
			}
		}
		if files != nil && source[0] == '-' {
			break
		}
	}
	return files
}

func (r *resolver) inDotenv(file effects.EnvFile, names []string, depth int) []value {
	text := file.Text
	if text == "" && file.Path == flow.Hole {
		r.unsure = true
	} else if text == "" {
		text = r.consult(file.Path)
	}
	if strings.HasSuffix(file.Path, ".xml") || strings.HasSuffix(file.Path, ".xml.dist") {
		text = variablesInXML(text)
	}
	if text == "" {
		return nil
	}
	settings, err := r.Recorder.Parsed("dotenv", text, parseDotenv)
	r.unsure = r.unsure || err != nil // the tools pass over a line that they do not understand, each in its own way
	for _, name := range names {
		if text := settings.Get(name).Text; text != "" {
			return []value{variableValue(name, r.expanded(text, file, depth), file.Path, r.shown(file.Path))}
		}
	}
	return nil
}

// expanded fills in the references to variables in a value of a file.
func (r *resolver) expanded(text string, file effects.EnvFile, depth int) string {
	const maxExpanded = 8 << 10
	if len(text) > maxExpanded || !r.Recorder.Step(strings.Count(text, "$")) {
		return flow.Hole
	}
	return os.Expand(text, func(reference string) string {
		name, fallback, hasFallback := strings.Cut(strings.Replace(reference, ":-", "-", 1), "-")
		if depth == maxReferences {
			return flow.Hole
		}
		values := r.variable([]string{name}, depth+1)
		if values == nil {
			values = r.inDotenv(file, []string{name}, depth+1)
		}
		switch {
		case values == nil && hasFallback:
			return fallback
		case values == nil, values[0].secret && !parseAddress(values[0].text).valid:
			return flow.Hole
		}
		return values[0].text
	})
}

// revealed looks behind a word's holes, where the analysis keeps secrets and what it has not read.
func (r *resolver) revealed(word flow.Value, origin string) (values []value) {
	if sourced := r.Recorder.SourceOf(word.Text); sourced.Name != "" {
		return []value{variableValue(sourced.Name, word.Text, sourced.File, r.shown(sourced.File))}
	}
	only := word.From.Only()
	if only != nil && only.Variable != "" && word.Known() {
		return []value{variableValue(only.Variable, word.Text, "", "")}
	}
	if word.Known() || strings.Contains(word.Text, "://") && flow.Literal(strings.Join(parseAddress(word.Text).hosts, "")).Known() {
		return []value{{text: word.Text, origin: origin, secret: effects.IsSecretVariable("", word.Text)}}
	}
	origins := word.From.Effects()
	r.Recorder.Step(len(origins))
	for _, e := range origins[:min(len(origins), maxNames)] {
		if e.Variable != "" {
			values = append(values, r.valueRead(e))
		} else if e.Kind == event.Read && isDotenv(e.Path) {
			values = append(values, r.pickedFrom(e.Path, origins)...)
		}
	}
	if only == nil || word.Text != flow.Hole {
		r.unsure = true
	}
	if values == nil {
		return []value{{text: word.Text, origin: origin}}
	}
	return values
}

func nothingAssigned(string) (flow.Value, bool) { return flow.Value{}, false }

// valueRead is what the shell got when it read a variable.
func (r *resolver) valueRead(read *event.Effect) value {
	if len(read.Data) == 1 {
		return variableValue(read.Variable, read.Data[0], read.File, r.shown(read.File))
	}
	shell := *r // it sees neither the command's own variables nor its files
	shell.Assigned, shell.ignoresFiles = nothingAssigned, true
	values := shell.variable([]string{read.Variable}, 0)
	r.unsure, r.fault = shell.unsure, shell.fault
	return append(values, variableValue(read.Variable, flow.Hole, "", ""))[0]
}

// pickedFrom returns the variables of a file that a filter names, as in $(grep DATABASE_URL .env | cut -d= -f2).
func (r *resolver) pickedFrom(file string, origins []*event.Effect) (values []value) {
	for _, e := range origins {
		for _, name := range variableNames(strings.Join(e.Args, " ")) {
			values = append(values, r.inDotenv(effects.EnvFile{Path: file}, []string{name}, 0)...)
		}
	}
	return values
}

func isDotenv(file string) bool {
	return words.Of(path.Base(file)).Has("env", "envrc", "vars", "secrets")
}

// EnvFilesBehind returns the files from which a word is made that holds assignments, as in export $(cat .env).
func EnvFilesBehind(word flow.Value) (files []effects.EnvFile) {
	for _, e := range word.From.Effects() {
		if e.Kind == event.Read && e.Path != "" && !e.Facts.Has(event.Remote) && isDotenv(e.Path) {
			files = append(files, effects.EnvFile{Path: e.Path, Overrides: true, Partly: true})
		}
	}
	return append(files, effects.EnvFile{Path: flow.Hole, Overrides: true})
}

// variableNames returns the words of a text that are written as the names of variables are.
func variableNames(text string) []string {
	return slices.DeleteFunc(strings.FieldsFunc(text, words.IsNotInName), func(word string) bool {
		return word != strings.ToUpper(word) || len(word) < len("DSN") || word[0] < 'A' || word == "ENV"
	})
}

// evaluated returns what an expression in a tool's settings stands for: the variable that it names, or else its last literal.
func (r *resolver) evaluated(expression value) []value {
	text := strings.TrimRight(expression.text, ",; ")
	if words.Of(text).Has("env", "getenv", "environ") || strings.Contains(text, "${") {
		if values := r.variable(variableNames(text), 0); values != nil {
			return values
		}
		if len(variableNames(text)) == 0 {
			r.unsure = true
		}
		quoted := strings.FieldsFunc(text, func(c rune) bool { return c == '"' || c == '\'' })
		if text = ""; len(quoted) > 1 {
			text = quoted[len(quoted)-1-len(quoted)%2]
		}
		if text == "" || slices.Contains(variableNames(text), text) {
			return nil
		}
	}
	if quote := text[:min(1, len(text))]; strings.ContainsAny(quote, "\"'`") {
		text, _, _ = strings.Cut(text[1:], quote)
	} else if text == "" || strings.ContainsAny(quote, "{[") {
		return nil
	} else if text, _, _ = strings.Cut(text, " #"); strings.ContainsAny(text, "( ") {
		text = flow.Hole
	}
	expression.text, expression.secret = text, effects.IsSecretVariable("", text)
	return []value{expression}
}
