package targets

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/wildcard"
)

// first returns what the first of some sources that has anything yields. targets.toml explains how they are written.
func (r *resolver) first(sources []string, every bool) []value {
	for _, source := range sources {
		if values := r.from(source, every); values != nil {
			return values
		}
	}
	return nil
}

func (r *resolver) from(source string, every bool) (values []value) {
	form, rest, _ := strings.Cut(source, ":")
	switch {
	case source[0] == '-':
		return r.fromOptions(strings.Fields(source), every)
	case source[0] == '$':
		return r.variable(strings.FieldsFunc(source, func(c rune) bool { return c == '$' || unicode.IsSpace(c) }), 0)
	case source[0] == '=':
		for _, text := range r.filledIn(source[1:]) {
			values = append(values, value{text: text})
		}
	case form == "given":
		for _, given := range r.Given[rest] {
			values = append(values, r.revealed(given, "")...)
		}
	case form == "switched":
		if to, ok := r.Recorder.Switched[r.switchKey(rest)]; ok {
			r.unsure = r.unsure || to.Unsure
			return []value{{text: to.Text, origin: to.Origin}}
		}
	case readerOf(form) != nil:
		return r.fromFile(form, rest, every)
	default:
		return r.fromOperands(strings.Fields(source))
	}
	return values
}

func (r *resolver) switchKey(template string) string {
	machine := ""
	if r.Site.Machine != nil {
		machine = "on " + r.Site.Machine.Host + ": "
	}
	return machine + strings.Join(r.filledIn(template), " ")
}

// filledIn puts the names that have been found in the place of each {kind}. It returns nothing if there is none.
func (r *resolver) filledIn(template string) (texts []string) {
	before, rest, _ := strings.Cut(template, "{")
	kind, after, closed := strings.Cut(rest, "}")
	if !closed {
		return []string{template}
	}
	for _, text := range r.standsFor(kind) {
		for _, end := range r.filledIn(after) {
			texts = append(texts, before+strings.ReplaceAll(text, "…", flow.Hole)+end)
		}
	}
	return texts
}

func (r *resolver) standsFor(kind string) (found []string) {
	if needed, isTest := strings.CutSuffix(kind, "?"); isTest && r.found(needed) != nil {
		return []string{""}
	}
	switch kind {
	case "here-or-above":
		for folder := r.Site.Dir; path.IsAbs(folder) && len(folder) > 1; folder = path.Dir(folder) {
			found = append(found, folder)
		}
	case "here":
		found = []string{r.Site.Dir}
	case "pulumi-hash": // of the project's file, by which Pulumi tells apart projects of one name
		found = []string{fmt.Sprintf("%x", sha1.Sum([]byte(r.locate("Pulumi.yaml"))))} //nolint:gosec // it is only a name
	case "docker-hash":
		for _, context := range r.found("context") {
			found = append(found, fmt.Sprintf("%x", sha256.Sum256([]byte(context))))
		}
	case "from-top":
		if folder, top := r.folders(); folder != top {
			found = []string{strings.TrimPrefix(strings.TrimPrefix(folder, top+"/"), r.Recorder.Places.Home+"/")}
		}
	default:
		return r.found(kind)
	}
	return found
}

func (r *resolver) fromOptions(spellings []string, every bool) (values []value) {
	for _, option := range r.Options {
		is := func(spelling string) bool { return wildcard.Match(spelling, option.Name) || spelling == option.Written }
		if option.Value.Text == "" || !slices.ContainsFunc(spellings, is) {
			continue
		}
		if !every {
			values = nil
		}
		values = append(values, r.revealed(option.Value, option.Written)...)
	}
	return values
}

// fromOperands returns the operands that stand where a pattern has "@". One that may be an option's value leaves a doubt.
func (r *resolver) fromOperands(pattern []string) (values []value) {
	const maxOperands = 40
	r.unsure = r.unsure || len(r.Run.Operands) > maxOperands
	captured, _ := capture(pattern, r.Run.Operands[:min(len(r.Run.Operands), maxOperands)])
	for _, operand := range captured {
		if r.unsure = r.unsure || operand.MaybeValue; !operand.MaybeValue || len(captured) == 1 {
			values = append(values, value{text: operand.Text})
		}
	}
	return values
}

// capture matches the start of the operands. "**" passes over any number, "@PATTERN" takes one, and "@..." as many as it can.
func capture(pattern []string, operands []event.Operand) ([]event.Operand, bool) {
	if len(pattern) == 0 {
		return nil, true
	}
	word, captures := strings.CutPrefix(pattern[0], "@")
	if word == "..." && len(pattern) == 1 {
		return operands, true
	}
	if word == "**" || word == "..." {
		for count := range len(operands) + 1 {
			if rest, ok := capture(pattern[1:], operands[count:]); ok && captures {
				return slices.Concat(operands[:count], rest), true
			} else if ok {
				return rest, true
			}
		}
		return nil, false
	}
	if len(operands) == 0 {
		return nil, false
	}
	// What may be an option's value is passed over, if the pattern fits without it.
	if operands[0].MaybeValue {
		if later, ok := capture(pattern, operands[1:]); ok && (!captures || later != nil) {
			return later, true
		}
	}
	rest, ok := capture(pattern[1:], operands[1:])
	if !ok || word != "" && !wildcard.Match(word, operands[0].Text) {
		return nil, false
	}
	if captures {
		rest = slices.Concat(operands[:1], rest)
	}
	return rest, true
}

// folders returns the command's folder, and the top of its work tree or else of the project.
func (r *resolver) folders() (folder, top string) {
	if r.Site.Machine != nil {
		return r.Site.Dir, r.Recorder.Project
	}
	if repo := r.Recorder.Repo(r.Site); repo != nil && repo.Root != r.Recorder.Places.Home {
		return r.Recorder.Resolve(r.Site, "."), repo.Root
	}
	return r.Site.Dir, r.Recorder.Project
}

// locate returns where a tool finds a file. One that is named without "./" is also looked for above, within the project.
func (r *resolver) locate(file string) string {
	home, _ := r.Assigned("HOME")
	file = places.Expand(file, cmp.Or(home.Text, r.Recorder.Places.Home))
	if path.IsAbs(file) || strings.HasPrefix(file, "./") || strings.Contains(file+r.Site.Dir, flow.Hole) {
		return r.Site.Abs(strings.TrimPrefix(file, "./"))
	}
	for folder, top := r.folders(); places.Within(folder, top) && len(folder) > 1; folder = path.Dir(folder) {
		if r.Recorder.IsFile(r.Site, path.Join(folder, file)) {
			return path.Join(folder, file)
		}
	}
	return r.Site.Abs(file)
}

// shown spells a file's path for a person.
func (r *resolver) shown(file string) string {
	if inside, ok := strings.CutPrefix(path.Clean(file), r.Recorder.Project+"/"); ok {
		return flow.Display(inside)
	}
	if inside, ok := strings.CutPrefix(file, r.Recorder.Places.Home+"/"); ok {
		return "~/" + flow.Display(inside)
	}
	return flow.Display(file)
}

// consult returns a file's text. One that cannot be known or read leaves the target in doubt.
func (r *resolver) consult(file string) string {
	site := r.Site
	site.Machine = nil
	text, err := r.Recorder.Consult(site, file)
	if err != nil {
		r.fail(file, err)
	}
	isUsers := text != "" && strings.HasPrefix(file, r.Recorder.Places.Home+"/.")
	r.unsure = r.unsure || !flow.Literal(text).Known() || r.Site.OtherHome && isUsers
	return text
}

func (r *resolver) fail(file string, err error) {
	r.unsure, r.fault = true, r.shown(file)+" cannot be read: "+err.Error()
}

// fromFile reads a source such as "yaml:{config}#contexts/name={context}/context/cluster".
func (r *resolver) fromFile(format, source string, every bool) (values []value) {
	if r.Site.Machine != nil {
		return nil
	}
	files, keys, _ := strings.Cut(source, "#")
	keyPaths := r.filledIn(strings.ReplaceAll(keys, "/", "\x00")) // a name may have a slash
	for _, list := range r.filledIn(files) {
		for file := range strings.SplitSeq(list, ":") { // as in KUBECONFIG
			for _, keyPath := range keyPaths {
				if file != "" && (values == nil || every) {
					values = append(values, r.inFile(format, r.locate(file), strings.Split(keyPath, "\x00"))...)
				}
			}
		}
	}
	return values
}

func (r *resolver) inFile(format, file string, keys []string) (values []value) {
	text := r.consult(file)
	if text == "" || text == flow.Hole {
		return nil
	}
	texts, err := readerOf(format)(r.Recorder, text, keys)
	if err != nil {
		r.fail(file, err)
	}
	for _, found := range texts {
		if format == "code" { // a manifest is named for what it holds, and not for where that goes
			values = append(values, r.evaluated(value{text: found, origin: r.shown(file)})...)
		} else if found != "" {
			values = append(values, value{text: found, origin: r.shown(file), hint: path.Base(file)})
		}
	}
	return values
}
