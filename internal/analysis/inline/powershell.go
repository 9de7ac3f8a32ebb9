package inline

import (
	"slices"
	"strings"
)

func (m *machine) powerShellVariable(name string) *value {
	if name == "$home" {
		return m.home()
	}
	if name == "$profile" {
		return m.concat(m.home(), str("/.config/powershell/Microsoft.PowerShell_profile.ps1"))
	}
	return m.global(name)
}

// output runs statements and gathers what they write, which is every value that is not assigned.
func (m *machine) output(statements []*node) *value {
	out := list()
	for _, n := range statements {
		if n.kind == nUnknown && n.text == "param" {
			m.bindScript(n.kids)
		} else if v := m.eval(n); n.kind != nAssign && (n.kind != nFunc || n.text == "") && v.given() &&
			(n.kind != nUnknown || len(statements) == 1) {
			out.items = append(out.items, v)
		}
	}
	if len(out.items) == 0 {
		return &value{kind: vNull}
	}
	return out.spaced()
}

// bindScript gives a script's arguments to its parameters.
func (m *machine) bindScript(params []*node) {
	c := &call{options: &value{kind: vDict}}
	for i := 0; i < len(m.Args); i++ {
		if name, ok := strings.CutPrefix(m.Args[i], "-"); ok && i+1 < len(m.Args) {
			i++
			c.options.set(strings.ToLower(name), str(m.Args[i]))
		} else {
			c.args = append(c.args, str(m.Args[i]))
		}
	}
	m.bind(tree(nFunc, tree(nList, params...)), c.args, c.options)
}

// An argument is a parameter's name, a value, or both.
type argument struct {
	flag  string
	value *value
}

func (m *machine) pipeline(n *node) *value {
	stages := n.kids
	if n.kind == nCommand {
		stages = []*node{n}
	}
	piped := &value{kind: vNull}
	for _, stage := range stages {
		if stage.kind != nCommand {
			piped = m.eval(stage)
			continue
		}
		name, args, input := m.eval(stage.kids[0]), m.commandArguments(stage.kids[1:]), piped
		m.locate(stage)
		piped = m.combine([]*value{name}, func(name []*value) *value { return m.command(name[0], args, input) })
	}
	return piped
}

func (m *machine) commandArguments(nodes []*node) []argument {
	var args []argument
	for _, n := range nodes {
		switch {
		case n.kind == nFlag && len(n.kids) == 0:
			args = append(args, argument{flag: n.text})
		case n.kind == nFlag:
			args = append(args, argument{n.text, m.eval(n.kids[0])})
		case n.kind == nSpread:
			splat := m.eval(n)
			m.spend(len(splat.keys) + len(splat.items))
			for _, key := range splat.keys {
				args = append(args, argument{key, splat.fields[key]})
			}
			for _, item := range splat.items {
				args = append(args, argument{value: item})
			}
		default:
			args = append(args, argument{value: m.eval(n)})
		}
	}
	return args
}

func (m *machine) command(target *value, args []argument, input *value) *value {
	if own := m.scope.find(strings.ToLower(m.text(target))); own != nil {
		target = own.value
	}
	written := m.path(target)
	name := strings.ToLower(written)
	if target.kind == vFunc {
		c, _ := bindArguments(cmdlet{}, args)
		m.scope.define("$input").value = input
		return m.run(target.fn, c.args, c.options)
	}
	if module, rest, ok := strings.Cut(name, "/"); ok && strings.HasPrefix(module, "microsoft.powershell.") {
		name = rest
	}
	name = resolveAlias(name)
	def := findCmdlet(name)
	c, understood := bindArguments(def, args)
	if c.options.get("whatif").truthy() {
		return unknown(nil)
	}
	if def.do == nil || !understood && isAlsoNative(written) {
		if def.do == nil && strings.Contains(name, "-") && !strings.ContainsAny(name, "/.") {
			written = name
		}
		return m.native(m.derived(written, target), args, input)
	}
	c.name, c.self, c.spec = name, input, def.spec
	return def.do(m, c)
}

// isAlsoNative reports whether a name is an alias only on Windows, and elsewhere a program with other options.
func isAlsoNative(name string) bool {
	switch name {
	case "rm", "rmdir", "cp", "mv", "cat", "ls", "curl", "wget", "tee", "sort", "sc":
		return true
	}
	return false
}

// bindArguments matches arguments with the parameters of def, and reports whether it knew them all.
func bindArguments(def cmdlet, args []argument) (c *call, understood bool) {
	c, understood = &call{options: &value{kind: vDict}}, true
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg.flag == "" {
			c.args = append(c.args, arg.value)
			understood = understood && !strings.HasPrefix(arg.value.text, "--")
			continue
		}
		name, isSwitch, ok := def.parameter(strings.ToLower(arg.flag))
		understood = understood && ok
		if arg.value == nil && !isSwitch && (ok || def.do == nil) && i+1 < len(args) && args[i+1].flag == "" {
			i++
			arg.value = args[i].value
		} else if arg.value == nil {
			arg.value = &value{kind: vNumber, text: "true"}
		}
		c.options.set(name, arg.value)
	}
	for name := range strings.FieldsSeq(def.positional) {
		if !c.options.get(name).given() && len(c.args) > 0 {
			c.options.set(name, c.args[0])
			c.args = c.args[1:]
		}
	}
	return c, understood
}

// parameter completes a name that may be abbreviated.
func (def cmdlet) parameter(written string) (name string, isSwitch, ok bool) {
	switch written {
	case "literalpath", "lp", "pspath":
		written = "path"
	case "wi":
		written = "whatif"
	case "ea", "ev", "wa", "ov":
		return written, false, true
	}
	if def.do == nil && written != "whatif" {
		return written, false, false
	}
	groups := [...]string{
		def.switches, def.positional + " " + def.named, "whatif confirm verbose debug",
		"erroraction errorvariable warningaction outvariable",
	}
	for _, exact := range [...]bool{true, false} {
		for i, group := range groups {
			for name := range strings.FieldsSeq(group) {
				if name == written || !exact && strings.HasPrefix(name, written) {
					return name, i%2 == 0, true
				}
			}
		}
	}
	return written, false, false
}

// native runs a program, or a cmdlet that is left for the caller's rules.
func (m *machine) native(program *value, args []argument, input *value) *value {
	words := []*value{program}
	for _, arg := range args {
		if arg.flag != "" {
			words = append(words, str("-"+arg.flag))
		}
		if arg.value != nil {
			words = append(words, m.flatten([]*value{arg.value})...)
		}
	}
	return m.combine(words, func(words []*value) *value { return m.runWords(words, input, "") })
}

func (m *machine) runWords(words []*value, input *value, dir string) *value {
	argv := m.texts(words)
	switch program := strings.ToLower(argv[0][strings.LastIndexByte(argv[0], '/')+1:]); strings.TrimSuffix(program, ".exe") {
	case "powershell", "pwsh":
		if result := m.nestedPowerShell(words[1:], input); result != nil {
			return result
		}
	case "cmd":
		if i := slices.IndexFunc(argv, func(s string) bool { return strings.EqualFold(s, "/c") || strings.EqualFold(s, "/k") }); i > 0 {
			return m.batch(words[i+1:])
		}
	}
	if strings.HasSuffix(strings.ToLower(argv[0]), ".exe") && !strings.Contains(argv[0], "/") {
		argv[0] = strings.ToLower(argv[0][:len(argv[0])-len(".exe")])
	}
	for i, arg := range argv {
		if strings.HasPrefix(arg, "~") || strings.HasPrefix(arg, `.\`) || strings.HasPrefix(arg, `..\`) ||
			m.Home != "" && strings.Contains(arg, m.Home+`\`) {
			argv[i] = m.path(str(arg))
		}
	}
	op := Op{Kind: Exec, Argv: argv, Dir: dir, From: m.flow(list(words...), input)}
	if input.given() {
		op.Input = m.text(input)
	}
	return unknown(m.start(op, nil).from)
}

// nestedPowerShell runs the command that is given to another PowerShell. It returns nil if that is a file.
func (m *machine) nestedPowerShell(args []*value, input *value) *value {
	for i := 0; i < len(args); i++ {
		text := strings.ToLower(m.text(args[i]))
		flag, isFlag := strings.CutPrefix(text, "-")
		is := func(name string) bool { return isFlag && flag != "" && strings.HasPrefix(name, flag) }
		switch {
		case args[i].kind == vFunc:
			return m.run(args[i].fn, nil, list())
		case text == "-":
			return m.runCode(input)
		case is("file"), strings.HasSuffix(text, ".ps1"):
			return nil
		case (is("encodedcommand") || flag == "ec") && i+1 < len(args):
			return m.runCode(m.fromUTF16(&call{args: []*value{m.decodeAs("base64", args[i+1])}}))
		case is("executionpolicy"), flag == "ep", is("windowstyle"), is("workingdirectory"), is("outputformat"), is("inputformat"):
			i++
		case !isFlag:
			return m.runCode(m.derived(m.joined(args[i:], " "), args[i:]...))
		}
	}
	if input.given() {
		return m.runCode(input)
	}
	return nil
}
