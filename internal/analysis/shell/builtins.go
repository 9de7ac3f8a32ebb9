package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/programs"
)

// builtin runs a command that changes the shell itself, and reports whether name is one.
func (s *Shell) builtin(name string, args []flow.Value) (doubt, bool) {
	switch name {
	case "cd", "pushd", "eval", "source", ".", "trap", "set", "unset", "alias", "read":
		programs.NoteBuiltin(s.rec, s.site, name, args)
	}
	switch name {
	case "cd", "chdir", "pushd", "popd":
		return s.changeFolder(name, operands(args)), true
	case "command", "builtin", "time", "noglob", "nocorrect", "!", "--", "-", "repeat":
		return s.prefixed(name, args)
	case "eval":
		text := flow.Concat(withoutDashes(args), " ")
		s.rec.Unsettled = s.rec.Unsettled || strings.HasPrefix(text.Text, flow.Hole) || strings.HasPrefix(text.Text, "export "+flow.Hole)
		s.evaluate(text, "", 0)
	case "source", ".":
		s.source(withoutDashes(args))
	case "return":
		s.leaveLoops(name, nil)
		// What follows a return that is sure to be reached is still judged, but may have set nothing.
		if last := len(s.active) - 1; last >= 0 && s.active[last].branches == s.branches {
			s.active[last].returned = min(s.active[last].returned, len(s.trail))
		}
	case "exit", "break", "continue":
		s.leaveLoops(name, args)
	case "wait":
		s.tally.waits++
	case "false":
	case "read", "mapfile", "readarray":
		s.read(name, args)
	default:
		return noDoubt, s.setsState(name, args)
	}
	return len(s.trail), true
}

// setsState covers the builtins that cannot fail.
func (s *Shell) setsState(name string, args []flow.Value) bool {
	switch name {
	case ":", "true":
	case "trap":
		if args = withoutDashes(args); len(args) > 1 && !strings.HasPrefix(args[0].Text, "-") &&
			!slices.Contains(s.lookup(traps), args[0]) {
			s.setList(traps, append(slices.Clip(s.lookup(traps)), args[0]))
		}
	case "set":
		s.set(args)
	case "shift":
		count, err := strconv.Atoi(first(args).Text)
		if err != nil {
			count = 1
		}
		items := s.items(positional)
		s.setList(positional, items[max(0, min(count, len(items))):])
	case "unset":
		for _, word := range operands(args) {
			s.setList(word.Text, nil)
			s.put(functionPrefix+word.Text, nil)
		}
	case "alias":
		for _, word := range operands(args) {
			if alias, text, ok := strings.Cut(word.Text, "="); ok {
				s.setValue(aliasPrefix+alias, word.With(text))
			}
		}
	case "getopts":
		s.setValue(first(args[min(1, len(args)):]).Text, flow.Unknown())
		s.setValue("OPTARG", flow.Unknown(flow.Origins(s.items(positional))))
	case "printf":
		if len(args) < 2 || args[0].Text != "-v" {
			return false
		}
		s.setValue(args[1].Text, programs.Format(args[2:]))
	default:
		return false
	}
	return true
}

func withoutDashes(args []flow.Value) []flow.Value {
	if first(args).Text == "--" {
		return args[1:]
	}
	return args
}

// operands skips the options at the start.
func operands(args []flow.Value) []flow.Value {
	for len(args) > 0 && len(args[0].Text) > 1 && args[0].Text[0] == '-' {
		if args[0].Text == "--" {
			return args[1:]
		}
		args = args[1:]
	}
	return args
}

// prefixed covers the words that run the rest of the command in this same shell.
func (s *Shell) prefixed(name string, args []flow.Value) (doubt, bool) {
	rest := operands(args)
	switch options := flow.Concat(args[:len(args)-len(rest)], "").Text; {
	case name == "time" && strings.ContainsAny(options, "fo"):
		return noDoubt, false // the program, with options of its own
	case name == "command" && strings.Contains(options, "v") && !strings.Contains(options, "--"),
		name == "command" && strings.Contains(options, "V"):
		s.print(flow.Literal(programs.Locate(s.rec.World.Executable(), first(rest).Text) + "\n"))
		return len(s.trail), true
	case name == "repeat":
		rest = rest[min(1, len(rest)):]
	}
	if len(rest) == 0 || !s.enter() {
		return len(s.trail), true
	}
	defer s.leave()
	return s.command(rest, name != "command" && name != "builtin"), true
}

func (s *Shell) changeFolder(name string, args []flow.Value) doubt {
	mark, site, target := len(s.trail), s.here(), first(s.globbed(args))
	stack := s.lookup(folderStack)
	switch {
	case name == "popd" && len(stack) == 0, len(args) > 0 && target.Text == "":
		return mark
	case name == "popd":
		target = stack[0]
		s.setList(folderStack, stack[1:])
	case len(args) == 0:
		target = s.value("HOME")
	case target.Text == "-":
		target = s.value("OLDPWD")
	}
	if name == "pushd" {
		s.setList(folderStack, slices.Concat([]flow.Value{flow.Literal(site.Dir)}, stack[:min(len(stack), MaxNesting)]))
	}
	folder := site.Abs(target.Text)
	if strings.Contains(folder, flow.AnyDepth) || len(folder) > maxFolderLength {
		folder = flow.Hole
	} else if !strings.HasPrefix(folder, flow.Hole) {
		folder = path.Clean(folder)
	}
	s.setValue("OLDPWD", flow.Literal(site.Dir))
	s.setValue(workingFolder, flow.Literal(folder))
	// From one unknown folder to another, it makes no difference whether cd fails.
	lost := strings.HasPrefix(site.Dir, flow.Hole) && strings.HasPrefix(folder, flow.Hole)
	if site.Machine == nil && !lost && !s.rec.IsFolder(site, folder) {
		return mark // "cd gone; rm -rf *" runs where it stood
	}
	return noDoubt
}

// maxFolderLength is the kernel's limit on a path.
const maxFolderLength = 4096

func (s *Shell) source(args []flow.Value) {
	if len(args) == 0 {
		return
	}
	site, file := s.here(), s.globbed(args[:1])[0]
	if number, ok := site.Descriptor(file.Text); ok && number == 0 {
		programs.NoteInput(s.rec, site, "source", s.stdin())
		if s.stdin().Text == "" {
			return
		}
	}
	resolved := s.rec.Resolve(site, file.Text)
	if isUsersSetup(site.Abs(file.Text), s.rec.Places.Home) && !s.rec.Drafted(resolved) {
		s.rec.Opaque(site, "the user's own start-up file")
		return
	}
	if len(args) > 1 {
		defer s.restore([]change{{positional, s.variables[positional]}})
		s.setList(positional, args[1:])
	}
	loading := s.loading
	s.loading = true
	for _, text := range s.rec.Versions(site, file) {
		if s.visible(traces) != nil {
			s.output(2).Write(text)
		}
		s.rec.Unsettled = s.rec.Unsettled || !text.Known() && (text.File == "" || s.rec.IsFile(site, text.File) || !file.Known())
		s.evaluate(text, resolved, 0)
	}
	s.loading = loading
}

// isUsersSetup names the files that every new shell of the user runs anyway. Writing one asks.
func isUsersSetup(file, home string) bool {
	switch strings.TrimPrefix(path.Clean(file), home+"/") {
	case ".bashrc", ".bash_profile", ".profile", ".zshrc", ".zprofile", ".zshenv", ".nvm/nvm.sh", ".sdkman/bin/sdkman-init.sh",
		".asdf/asdf.sh", ".rvm/scripts/rvm", "/etc/profile":
		return true
	}
	return false
}

func (s *Shell) set(args []flow.Value) {
	if len(args) == 0 {
		s.printEnvironment()
	}
	for i := 0; i < len(args); i++ {
		word := args[i].Text
		if word == "--" || word == "" || word[0] != '-' && word[0] != '+' {
			s.setList(positional, s.globbed(withoutDashes(args[i:])))
			return
		}
		if strings.HasSuffix(word, "o") && i+1 < len(args) {
			i++
			word += map[string]string{"errexit": "e", "allexport": "a", "xtrace": "x"}[args[i].Text]
		}
		for letter, option := range map[string]string{"e": exitsOnError, "a": exportsAll, "x": traces} {
			if strings.Contains(word, letter) && word[0] == '-' {
				s.setList(option, nil)
			} else if strings.Contains(word, letter) {
				s.put(option, nil)
			}
		}
	}
}

func (s *Shell) printEnvironment() { s.print(programs.EnvironmentListing(s.rec, s, s.here())) }

func (s *Shell) read(name string, args []flow.Value) {
	input := s.stdin()
	var names []string
	for i := 0; i < len(args); i++ {
		word := args[i].Text
		switch text, namesDescriptor := descriptorOption(word); {
		case !strings.HasPrefix(word, "-"):
			names = append(names, word)
		case namesDescriptor:
			if text == "" {
				i++
				text = first(args[min(i, len(args)):]).Text
			}
			if number, ok := effects.DescriptorNumber(text); ok {
				input = s.input(number)
			}
		case strings.ContainsAny(word[len(word)-1:], "dnNpi"), name == "read" && strings.HasSuffix(word, "t"):
			i++
		}
	}
	programs.NoteInput(s.rec, s.here(), name, input)
	if input.Text == "" {
		input.Text = flow.Hole
	}
	if !input.Known() && !neverDries(input) {
		s.tally.pause += schedulePause // it waits for what comes
	}
	if name != "read" {
		var items []flow.Value
		for line := range strings.Lines(input.Text) {
			items = append(items, input.With(strings.TrimSuffix(line, "\n")))
		}
		s.setList(append(names, "MAPFILE")[0], items)
		return
	}
	if names == nil {
		names = []string{"REPLY"}
	}
	line, _, _ := strings.Cut(input.Text, "\n")
	for i, variable := range names {
		text := strings.TrimSpace(line)
		if end := strings.IndexAny(text, s.value("IFS").Text); i < len(names)-1 && end >= 0 {
			text, line = text[:end], text[end+1:]
		}
		value := input.With(text)
		if len(names) == 1 {
			value = partOf(input, text)
		}
		if i == 0 && len(names) > 1 && s.value("IFS").Text == "=" {
			value.From = nil // a name without its value
		}
		s.setValue(variable, value)
	}
}
