package programs

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
)

// Which lines of a file a command shows or changes decides whether a secret is among them.
// Whatever is not understood here leaves the effect on the whole file.

// A dialect is a syntax of regular expressions.
type dialect uint8

const (
	basic dialect = iota
	extended
	perl
	fixed
)

// anyOf spells one Go regular expression that matches what any of some patterns does.
func (d dialect) anyOf(patterns []string) (pattern string, known bool) {
	var alternatives []string
	for _, one := range patterns {
		alternatives = append(alternatives, d.inGo(one))
	}
	return strings.Join(alternatives, "|"), alternatives != nil && !slices.Contains(alternatives, "")
}

// inGo spells a pattern as a Go regular expression, or returns nothing.
func (d dialect) inGo(pattern string) string {
	switch {
	case strings.ContainsAny(pattern, flow.Hole+"\n"):
		return ""
	case d == fixed:
		return regexp.QuoteMeta(pattern)
	case d == perl:
		return pattern
	}
	var out strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch c, next := pattern[i], pattern[min(i+1, len(pattern)-1)]; {
		case c == '[':
			length := bracketLength(pattern[i:])
			if length == 0 {
				return ""
			}
			out.WriteString(pattern[i : i+length])
			i += length - 1
		case c == '\\' && d == basic && strings.IndexByte("(){}|+?", next) >= 0:
			out.WriteByte(next)
			i++
		case c == '\\' && strings.IndexByte(`.*[]^$\/(){}|+?-=#sSwWb`, next) >= 0:
			out.WriteString(`\` + string(next))
			i++
		case c == '\\', d == extended && (c == '(' && next == '?' || c == '{' && next == ','):
			return ""
		case d == basic && strings.IndexByte("(){}|+?", c) >= 0:
			out.WriteString(`\` + string(c))
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// bracketLength measures the bracket expression that starts a pattern. It is 0 for one that Go would read otherwise.
func bracketLength(pattern string) int {
	if strings.HasPrefix(pattern, "[[:") {
		if end := strings.Index(pattern, ":]]"); end > 0 {
			return end + len(":]]")
		}
	}
	inside, _, closed := strings.Cut(pattern[1:], "]")
	if !closed || inside == "" || inside == "^" || strings.ContainsAny(inside, `\[`) {
		return 0
	}
	return len(inside) + len("[]")
}

// searchFilter describes the lines that a search prints.
func (c *call) searchFilter(a *arguments, patterns []flow.Value) (filter event.LineFilter, known bool) {
	syntax, known := map[string]dialect{"grep": basic, "egrep": extended, "fgrep": fixed, "rg": perl}[c.name]
	if !known {
		return filter, false
	}
	flags := ""
	for _, o := range a.options {
		switch {
		case among(o.name, "-E", "--extended-regexp") && c.name != "rg":
			syntax = extended
		case among(o.name, "-F", "--fixed-strings"):
			syntax = fixed
		case among(o.name, "-P", "--perl-regexp"):
			syntax = perl
		case among(o.name, "-i", "--ignore-case"):
			flags = "(?i)"
		case o.name == "--invert-match":
			filter.Invert = true
		case among(o.name, "-w", "-x") && !a.has("--invert-match"): // they only pick fewer
		case !among(o.name, "--regexp", "--only-matching", "--max-count", "--recursive", "-n", "--line-number", "-h", "-H", "-s", "-I", "--color"):
			return filter, false
		}
	}
	pattern, known := syntax.anyOf(flow.Texts(patterns))
	filter.Pattern = flags + pattern
	return filter, known
}

// headFilter describes the lines that head prints.
func headFilter(a *arguments) (filter event.LineFilter, known bool) {
	count := "10"
	if len(a.options) == 1 && a.has("--lines") {
		count = a.value("--lines").Text
	} else if len(a.options) > 0 {
		count = ""
		for _, o := range a.options { // as in -20
			count += strings.TrimPrefix(o.name, "-")
		}
	}
	last, err := strconv.Atoi(count)
	return event.LineFilter{First: 1, Last: last}, err == nil && last > 0
}

// sedFilter describes the lines that scripts touch, if each is one substitution, or prints or deletes what an address picks.
func sedFilter(a *arguments, scripts []flow.Value) (filter event.LineFilter, known bool) {
	syntax := basic
	if a.has("-E", "-r", "--regexp-extended") {
		syntax = extended
	}
	if slices.ContainsFunc(a.options, func(o option) bool {
		return !among(o.name, "--expression", "--in-place", "--quiet", "-E", "-r", "--regexp-extended")
	}) || a.has("--in-place") == a.has("--quiet") {
		return filter, false
	}
	if len(scripts) == 1 && a.has("--quiet") {
		if _, err := fmt.Sscanf(scripts[0].Text, "%d,%dp", &filter.First, &filter.Last); err == nil &&
			scripts[0].Text == fmt.Sprintf("%d,%dp", filter.First, filter.Last) {
			return filter, len(a.operands)+len(a.values("--expression")) <= 2 // the numbers run on through several files
		}
	}
	var patterns []string
	for _, script := range scripts {
		patterns = append(patterns, sedPattern(strings.TrimSuffix(script.Text, ";")))
	}
	pattern, known := syntax.anyOf(patterns)
	return event.LineFilter{Pattern: pattern}, known
}

func sedPattern(script string) string {
	if rest, addressed := strings.CutPrefix(script, "/"); addressed {
		pattern, command, _ := strings.Cut(rest, "/")
		if command = strings.TrimSpace(command); among(command, "d", "p") || sedPattern(command) != "" {
			return pattern
		}
		return ""
	}
	if len(script) < 2 || script[0] != 's' {
		return ""
	}
	parts := strings.Split(strings.ReplaceAll(script[2:], `\`+script[1:2], "\x00"), script[1:2])
	if len(parts) != 3 || strings.Trim(parts[2], "gp") != "" || strings.Contains(parts[0], "\x00") {
		return ""
	}
	return parts[0]
}

// narrow returns content of which only the lines that pass a filter go on.
func (c *call) narrow(content flow.Value, filter event.LineFilter) flow.Value {
	var piped []*event.Effect
	for _, e := range content.From.Effects() {
		switch {
		case e.Kind == event.Read && e.By == c.run && e.Path != "":
			e.Lines = append(e.Lines, filter)
		case e.Kind != event.Run || !keepsLinesAsTheyAre(e):
			piped = append(piped, e)
		}
	}
	if len(piped) == 1 && piped[0].Kind == event.Read && piped[0].Path == content.File && strings.Contains(content.File, ".env") {
		content.From = c.rec.ReadLines(c.Site, piped[0], filter)
	}
	return content
}

func keepsLinesAsTheyAre(run *event.Effect) bool {
	return among(run.Program, "cat", "grep", "egrep") && !slices.ContainsFunc(run.Options, func(option string) bool {
		option, _, _ = strings.Cut(option, "=")
		return run.Program == "cat" || !among(option, "-v", "--invert-match", "-E", "-i", "-e", "--regexp")
	})
}
