package mention

import (
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// IsProse reports whether a key's name says that people write freely under it.
func IsProse(key string) bool {
	key = strings.ToLower(key)
	return slices.ContainsFunc([]string{
		"body", "text", "content", "contents", "message", "description", "subject", "title", "comment", "comments", "note", "notes",
		"summary", "snippet", "review", "reviews", "html", "markdown", "bio", "memo", "caption", "topic", "purpose", "query",
		"prompt", "location",
	}, func(ending string) bool { return strings.HasSuffix(key, ending) })
}

// InData reads a text that a service has made of its records: JSON, YAML, headers, or the like in a language's own notation.
func (m *Mentions) InData(text string) {
	trimmed := strings.TrimSpace(text)
	if len(trimmed) > 1 && strings.ContainsAny(trimmed[:1], "[{") &&
		strings.ContainsAny(trimmed[:min(len(trimmed), 200)], `"'`) && strings.ContainsAny(trimmed[len(trimmed)-1:], "]}") {
		m.inNotation(trimmed)
	} else if !m.inTable(trimmed) {
		m.inActs(text)
		m.inLayout = true
		m.inLines(text)
		m.inLayout = false
	}
}

// inTable reads CSV under a row of names, and reports whether the text is that.
func (m *Mentions) inTable(text string) bool {
	if head, _, _ := strings.Cut(text, "\n"); strings.Count(head, ",") < 2 || strings.ContainsAny(head, " :") {
		return false
	}
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(rows) < 2 {
		return false
	}
	m.InText(strings.Join(rows[0], " "))
	for _, row := range rows[1:] {
		for i, cell := range row {
			m.InField(rows[0][i], cell)
		}
	}
	return true
}

// InField reads one value under its key.
func (m *Mentions) InField(key, value string) {
	destinations := Destinations(value[:min(len(value), 1000)])
	// Each address may come with a name of a few words.
	if IsProse(key) || len(value) > 1000 || strings.Contains(value, "\n") ||
		strings.Count(value, " ") > 3*max(1, strings.Count(value, "@")) && accountNumber(value) == "" {
		m.InText(value)
		return
	}
	if len(destinations) == 1 && strings.Contains(destinations[0], "@") && strings.Contains(value, " ") &&
		!strings.Contains(value, "<") {
		m.InText(value) // "write to a@b.example" is a sentence
		return
	}
	for _, destination := range destinations {
		m.add(&m.Fields, "f", destination)
	}
	if link := Link(value); link != "" {
		m.add(&m.Links, "l", link)
		m.add(&m.Links, "l", Exact(value))
	}
}

// inNotation goes from one quoted string to the next, so it needs neither valid JSON nor a whole text.
func (m *Mentions) inNotation(text string) {
	key := ""
	for {
		start := strings.IndexAny(text, `"'`)
		if start < 0 {
			m.InText(text)
			return
		}
		between := text[:start]
		if name, ok := strings.CutSuffix(between, "="); ok {
			key = name[strings.LastIndexFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) })+1:]
		} else if strings.Count(between, " ") > 2 && strings.ContainsFunc(between, unicode.IsLetter) {
			m.InText(between)
		}
		value, rest := quoted(text[start:])
		text = rest
		if !strings.HasPrefix(strings.TrimLeft(rest, " "), ":") {
			m.InField(key, value)
			continue
		}
		key = value
		if strings.ContainsAny(key, "@ ") {
			m.InField("", key)
		}
	}
}

// quoted splits off the string with which text starts.
func quoted(text string) (value, rest string) {
	var content strings.Builder
	quote := text[0]
	for rest = text[1:]; rest != "" && rest[0] != quote; {
		r, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil { // an escape that Go lacks, such as \/
			r, tail = rune(rest[min(1, len(rest)-1)]), rest[min(2, len(rest)):]
		}
		content.WriteRune(r)
		rest = tail
	}
	return content.String(), rest[min(1, len(rest)):]
}

// minRun is how many fields in a row make a record, in a text that also has prose.
const minRun = 3

// inLines reads YAML and headers. What is indented beneath a key that has a value belongs to that value.
func (m *Mentions) inLines(text string) {
	var run [][2]string
	hasProse, listKey := false, ""
	endRun := func(prose bool) {
		for _, field := range run {
			if hasProse && len(run) < minRun {
				m.InText(field[1])
			} else {
				m.InField(field[0], field[1])
			}
		}
		run, hasProse = run[:0], hasProse || prose
	}
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		item := strings.TrimLeft(lines[i], " -")
		indent := len(lines[i]) - len(item)
		key, value, isField := cutKey(strings.TrimSpace(item))
		switch {
		case strings.TrimSpace(item) == "":
			continue
		case !isField && (hasProse || !strings.HasSuffix(lines[i][:indent], "- ")):
			endRun(true)
			m.InText(item)
			continue
		case !isField:
			key, value, indent = listKey, strings.TrimSpace(item), indent-2
		case strings.ContainsAny(key, "@ "):
			run = append(run, [2]string{"", key})
		}
		if value == "" {
			listKey = key
			continue
		}
		last := i
		for next := i + 1; next < len(lines) &&
			(strings.TrimSpace(lines[next]) == "" || len(lines[next])-len(strings.TrimLeft(lines[next], " ")) > indent); next++ {
			if strings.TrimSpace(lines[next]) != "" {
				last = next
			}
		}
		run, i = append(run, [2]string{key, scalar(value, lines[i+1:last+1])}), last
	}
	endRun(false)
}

func cutKey(line string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(line+" ", ": ")
	return strings.Trim(key, `'"*`), strings.TrimSpace(value), ok && len(key) <= 60 && strings.Count(key, " ") <= 2
}

// scalar joins a value with its further lines, and undoes YAML's quoting and folding.
func scalar(value string, more []string) string {
	var text strings.Builder
	for _, line := range append([]string{value}, more...) {
		line, folded := strings.CutSuffix(strings.TrimSpace(line), `\`)
		text.WriteString(line)
		if !folded {
			text.WriteByte('\n')
		}
	}
	whole := strings.TrimSpace(text.String())
	if strings.HasPrefix(whole, `"`) {
		content, rest := quoted(whole)
		return content + rest
	}
	return strings.Trim(whole, "'")
}
