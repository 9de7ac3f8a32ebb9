package programs

import (
	"regexp"
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/text/words"
)

var searchOptions = []string{
	"-e,--regexp=", "-f,--file=", "-m,--max-count=", "-A,--after-context=", "-B,--before-context=", "-C,--context=",
	"-q,--silent,--quiet", "-c,--count", "-l,--files-with-matches", "-o,--only-matching", "-v,--invert-match",
}

func grep(c *call) {
	g := gnu(searchOptions...).and("-r,-R,--dereference-recursive,--recursive", "-L,--files-without-match",
		"-d,--directories=", "-D=", "--include=", "--exclude=", "--exclude-dir=", "--exclude-from=", "--label=")
	if !strings.HasSuffix(c.name, "grep") {
		g = plain(searchOptions...).and("-g,--glob,--iglob,--include=", "-t,--type=", "-T,--type-not=", "-r,--replace=",
			"-j=", "-M=", "-E=", "-d,--max-depth=", "--sort=", "--color=", "--pre=", "--files", "--files-without-match",
			"--count-matches", "-u,-.,--hidden")
	}
	a := c.parse(g)
	patterns, files := a.values("--regexp"), a.operands
	if !a.has("--regexp", "--file", "--files") {
		patterns, files = a.operands[:min(1, len(files))], from(files, 1)
	}
	recursive := a.has("--recursive") || a.value("--directories").Text == "recurse" || !strings.HasSuffix(c.name, "grep")
	if len(files) == 0 && recursive && (c.Stdin.Text == "" || a.has("--recursive")) {
		files = []flow.Value{flow.Literal(".")}
	}
	if pre := a.value("--pre"); pre.Text != "" {
		c.start([]flow.Value{pre})
	}
	content := c.Stdin
	if len(files) > 0 {
		content = c.searched(files, a.values("--include"), recursive)
	}
	patternFiles := c.readAll(a.values("--file"), effects.Reach{})
	switch {
	case a.has("--quiet", "--count", "--count-matches", "--files-with-matches", "--files-without-match", "--files"):
		c.printUnknown()
	case a.has("--only-matching") && len(patterns) == 1 && matchesOnlyNames(patterns[0].Text):
		c.printUnknown()
	case content.Environment && !a.has("--invert-match", "--file", "--context", "--after-context", "--before-context"):
		c.printVariablesLike(patterns)
	case strings.Contains(content.Text, flow.AnyDepth) || content.Known():
		c.print(flow.Value{Text: content.Text, From: flow.Join(content.From, patternFiles.From)})
	default:
		if filter, known := c.searchFilter(a, patterns); known {
			content = c.narrow(content, filter)
		}
		content.From = flow.Join(content.From, patternFiles.From)
		c.print(content.ThroughFilter())
	}
}

// searched returns the content of what a search looks through, narrowed to the names it includes.
func (c *call) searched(places, include []flow.Value, recursive bool) flow.Value {
	var words []flow.Value
	for _, place := range places {
		narrowed := false
		for _, name := range include {
			if recursive && !strings.HasPrefix(name.Text, "!") && !c.isFile(place) {
				words, narrowed = append(words, flow.Selection(place.Text, name.Text[strings.LastIndexByte(name.Text, '/')+1:])), true
			}
		}
		if !narrowed {
			words = append(words, place)
		}
	}
	return c.readAll(words, effects.Reach{Search: recursive})
}

// matchesOnlyNames reports whether a pattern can match no further than the "=" of a line such as NAME=value.
func matchesOnlyNames(pattern string) bool {
	rest, anchored := strings.CutPrefix(strings.TrimSuffix(strings.TrimSuffix(pattern, "(?==)"), "="), "^")
	rest = strings.NewReplacer("[^=]", "", "[^#=]", "", "[^=#]", "", `\w`, "", `\+`, "").Replace(rest)
	return anchored && !strings.ContainsAny(rest, `.=^\|:`)
}

// printVariablesLike stands for "env | grep": only the secrets that the patterns would pick count as printed.
func (c *call) printVariablesLike(patterns []flow.Value) {
	var picked []*flow.Node
	secrets := c.rec.SecretVariables(c.Site)
	for _, pattern := range patterns {
		text := strings.ReplaceAll(pattern.Text, `\|`, "|")
		names := slices.DeleteFunc(strings.FieldsFunc(text, words.IsNotInName), func(word string) bool {
			return !detect.SecretName(word) && !strings.EqualFold(word, "key")
		})
		if len(secrets) > 0 {
			matcher, err := regexp.Compile("(?i)" + text)
			for _, name := range secrets {
				if err != nil || !pattern.Known() || matcher.MatchString(name+"=") {
					names = append(names, name)
				}
			}
		}
		for _, name := range names {
			picked = append(picked, c.rec.Variable(c.Site, name).From)
		}
	}
	c.printUnknown(picked...)
}

func sed(c *call) {
	a := c.parse(gnu("-e,--expression=", "-f,--file=", "-i,-I,--in-place=?", "-l=", "-n,--quiet"))
	scripts, files := a.values("--expression"), a.operands
	if a.has("--in-place") && len(files) > 1 && (files[0].Text == "" || files[0].Text == ".bak") {
		files = files[1:] // BSD's suffix is a word of its own
	}
	if !a.has("--expression", "--file") {
		scripts, files = files[:min(1, len(files))], from(files, 1)
	}
	script := flow.Concat(scripts, "\n")
	filter, filters := sedFilter(a, scripts)
	if a.has("--in-place") {
		for _, edit := range c.editInPlace(files, script.Text) {
			if filters {
				edit.Lines = []event.LineFilter{filter}
			}
		}
		return
	}
	content := c.input(files)
	if filters {
		content = c.narrow(content, filter)
	}
	for line := range strings.Lines(script.Text) {
		command, argument, _ := strings.Cut(strings.TrimSpace(strings.TrimLeft(line, "0123456789$, ")), " ")
		file := script.With(argument)
		switch command {
		case "e":
			c.interpret(file)
		case "r":
			content = flow.Unknown(content.From, c.read(file).From)
		case "w":
			c.save(file, content)
		}
	}
	if dropsValues(script.Text) && !strings.Contains(script.Text, "\n") {
		content = flow.Unknown()
	}
	content.From = flow.Join(content.From, script.From)
	c.print(c.transformed(content))
}

// dropsValues recognises the substitutions that mask all after the "=" of each line.
func dropsValues(script string) bool {
	if len(script) < 2 || script[0] != 's' {
		return false
	}
	parts := strings.Split(script[2:], script[1:2])
	if len(parts) != 3 || strings.Contains(parts[1], "&") || strings.Contains(parts[1], `\2`) || strings.Trim(parts[2], "gp") != "" {
		return false
	}
	name, value, _ := strings.Cut(strings.NewReplacer(`[^=]`, "w", "[A-Z_]", "w", "[A-Z0-9_]", "w", "[A-Za-z_]", "w",
		"[A-Za-z0-9_]", "w", `\`, "", "$", "").Replace(parts[0]), "=")
	return among(value, ".*", ".+", ").*", ").+") && strings.Trim(name, "^()w*+") == ""
}
