package programs

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/inline"
	"agent-guard/internal/text/contains"
)

var nodePreloads = []string{
	"-r,--require=", "--experimental-loader,--loader,--import=",
}

// preloadCommand returns a command that runs only the code which an interpreter's variable has it load, if there is any.
func preloadCommand(holds meaning, value flow.Value) []flow.Value {
	var program string
	var a *arguments
	switch holds {
	case perlCode:
		return []flow.Value{flow.Literal("perl"), flow.Literal("-e"), value}
	case perlOptions:
		program, a = "perl", plain("-m,-M=?", "-I=?").parse(dashed(value))
	case rubyOptions:
		program, a = "ruby", plain("-r=", "-I=").parse(dashed(value))
	default:
		program, a = "node", plain(nodePreloads...).parse(splitQuoted(value))
	}
	if !a.has("-M", "-r", "--require", "--import") {
		return nil
	}
	argv := []flow.Value{flow.Literal(program)}
	for _, o := range a.options {
		if strings.HasPrefix(o.name, "--") && o.value.Text != "" {
			argv = append(argv, o.value.With(o.name+"="+o.value.Text))
		} else if o.value.Text != "" {
			argv = append(argv, o.value.With(o.name+o.value.Text))
		}
	}
	return append(argv, flow.Literal("-e"), flow.Literal("1"))
}

// dashed splits options at white space, whatever the quotes. The first dash may be left out.
func dashed(value flow.Value) []flow.Value {
	return lines(value.With("-"+strings.TrimLeft(value.Text, "- \t")), " \t\n")
}

// preload judges the modules that an interpreter loads before its program. Installed ones are not followed.
func (c *call) preload(language inline.Language, modules, folders []flow.Value) {
	for _, module := range modules {
		switch name := strings.TrimPrefix(module.Text, "file://"); {
		case language == inline.Perl: // -Mtext stands for "use text;"
			if strings.ContainsAny(name, "; ({`"+flow.Hole) {
				c.runInline(source{language: language, text: module.With("use " + name + ";")})
			}
			c.preloadFile(language, strings.ReplaceAll(name, "::", "/"), folders)
		case strings.HasPrefix(name, "data:"):
			c.runInline(source{language: language, text: module.With(dataOf(name))})
		case strings.Contains(name, "://"):
			c.runScript(language, []flow.Value{module})
		case strings.HasPrefix(name, ".") || strings.HasPrefix(name, "/"):
			c.preloadFile(language, name, []flow.Value{{}})
		default:
			c.preloadFile(language, name, folders)
		}
	}
}

func (c *call) preloadFile(language inline.Language, name string, folders []flow.Value) {
	// Yarn's map of packages and an editor's debugger are installed code too.
	if contains.Any(name, ".pnp.", "js-debug") {
		return
	}
	ending := map[inline.Language]string{inline.JavaScript: ".js", inline.Ruby: ".rb", inline.Perl: ".pm"}[language]
	for _, folder := range folders {
		if folder.Text != "" {
			folder.Text += "/"
		}
		names := []string{folder.Text + name, folder.Text + name + ending}
		i := slices.IndexFunc(names, func(file string) bool { return c.rec.IsFile(c.Site, file) })
		if i >= 0 && !isInstalled(c.rec.Resolve(c.Site, names[i])) {
			c.runScript(language, []flow.Value{flow.Literal(names[i])})
		}
	}
}

// dataOf returns the content of a data: URL.
func dataOf(address string) string {
	kind, content, _ := strings.Cut(address, ",")
	if unescaped, err := url.PathUnescape(content); err == nil {
		content = unescaped
	}
	if !strings.HasSuffix(kind, ";base64") {
		return content
	}
	data, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(content, "=")) // what decodes is judged
	return string(data)
}

// runStartUpFiles judges what the environment has a shell run before its commands.
func (c *call) runStartUpFiles(shell string, interactive bool) {
	c.runStartUpFile("BASH_ENV", c.shell.Getenv("BASH_ENV"))
	if folder := c.shell.Assigned("ZDOTDIR"); shell == "zsh" && folder.Text != "" {
		c.runStartUpFile("ZDOTDIR", folder.With(folder.Text+"/.zshenv"))
		if interactive {
			c.runStartUpFile("ZDOTDIR", folder.With(folder.Text+"/.zshrc"))
		}
	}
	if !interactive {
		return
	}
	c.runStartUpFile("ENV", c.shell.Assigned("ENV"))
	if command := c.shell.Assigned("PROMPT_COMMAND"); command.Text != "" {
		c.runForProgram(command, Assignment{Name: "PROMPT_COMMAND"})
	}
}

func (c *call) runStartUpFile(variable string, file flow.Value) {
	switch {
	case strings.ContainsAny(file.Text, "$`"): // the shell expands the name first
		c.runForProgram(file.With(`. "`+file.Text+`"`), Assignment{Name: variable})
	case file.Text != "":
		c.runShellFile(file, nil)
	}
}
