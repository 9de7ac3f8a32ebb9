package targets

import (
	"errors"
	"strings"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/text/frontmatter"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/outline"
)

// A reader returns what a file holds under some keys. Its error quotes nothing of the file.
type reader func(rec *effects.Recorder, text string, keys []string) ([]string, error)

// readerOf returns nil for a word that names no format.
func readerOf(format string) reader {
	switch format {
	case "yaml":
		return treeReader("plain YAML", frontmatter.YAML)
	case "json":
		return treeReader("JSON", outline.JSON)
	case "toml":
		return treeReader("TOML", outline.TOML)
	case "ini":
		return treeReader("INI", parseINI)
	case "code":
		return func(_ *effects.Recorder, text string, keys []string) ([]string, error) {
			return expressionsAt(text, keys), nil
		}
	case "line":
		return func(_ *effects.Recorder, text string, _ []string) ([]string, error) {
			line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
			return []string{strings.TrimSpace(line)}, nil
		}
	}
	return nil
}

func treeReader(format string, parse func(string) (jsontree.Value, error)) reader {
	return func(rec *effects.Recorder, text string, keys []string) ([]string, error) {
		tree, err := rec.Parsed(format, text, parse)
		if err != nil {
			err = errors.New("it is not " + format)
		}
		return textsAt(tree, keys), err
	}
}

// textsAt follows keys. "*" is each member, "name=x" the item whose name is x, and a last "?" the keys themselves.
func textsAt(tree jsontree.Value, keys []string) (texts []string) {
	if len(keys) == 0 {
		if tree.Kind == jsontree.String {
			return []string{tree.Text}
		}
		return nil
	}
	member, wanted, picks := strings.Cut(keys[0], "=")
	for _, child := range tree.Children {
		switch {
		case keys[0] == "?":
			texts = append(texts, child.Key)
		case keys[0] == "*", tree.Kind == jsontree.Object && child.Key == keys[0], picks && child.Get(member).Text == wanted:
			texts = append(texts, textsAt(child, keys[1:])...)
		}
	}
	return texts
}

// parseINI puts the settings before any section at the top. AWS writes "profile " before a section's name.
func parseINI(text string) (jsontree.Value, error) {
	tree := jsontree.Value{Kind: jsontree.Object}
	section := &tree
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if title, opens := strings.CutPrefix(line, "["); opens {
			title, _, _ = strings.Cut(strings.TrimPrefix(title, "profile "), "]")
			tree.Children = append(tree.Children, jsontree.Value{Kind: jsontree.Object, Key: strings.TrimSpace(title)})
			section = &tree.Children[len(tree.Children)-1]
		} else if key, text, sets := strings.Cut(line, "="); sets && line[0] != '#' && line[0] != ';' {
			setting := jsontree.Value{Kind: jsontree.String, Key: strings.TrimSpace(key), Text: strings.Trim(text, " \t\"'")}
			section.Children = append(section.Children, setting)
		}
	}
	return tree, nil
}

var errNotDotenv = errors.New("a line is no setting")

// parseDotenv returns the settings that it understands, also with an error. The libraries compile patterns at start-up.
func parseDotenv(text string) (tree jsontree.Value, err error) {
	tree.Kind = jsontree.Object
	for text != "" {
		line, rest, _ := strings.Cut(text, "\n")
		key, content, sets := strings.Cut(line, "=")
		key, content = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(key), "export ")), strings.TrimLeft(content, " \t")
		switch quote := content[:min(1, len(content))]; {
		case key == "" && !sets, strings.HasPrefix(key, "#"):
			sets = false
		case !sets, strings.ContainsAny(key, " \t\x00"), strings.Contains(content, "\x00"):
			err, sets = errNotDotenv, false
		case strings.ContainsAny(quote, "\"'`"):
			quoted := text[len(line)-len(content)+1:]
			if end := closingQuote(quoted, quote[0]); end >= 0 {
				var tail string
				if tail, rest, _ = strings.Cut(quoted[end+1:], "\n"); !strings.HasPrefix(strings.TrimSpace(tail)+"#", "#") {
					err = errNotDotenv
				}
				content = quoted[:end]
			} else {
				content, err = content[1:], errNotDotenv
			}
		default:
			content, _, _ = strings.Cut(content, " #")
		}
		if text = rest; sets {
			tree.Children = append(tree.Children, jsontree.Value{Kind: jsontree.String, Key: key, Text: strings.TrimSpace(content)})
		}
	}
	return tree, err
}

// variablesInXML writes those of PHPUnit's settings, such as <env name="A" value="b"/>, as lines of a file of variables.
func variablesInXML(text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		parts := strings.Split(strings.TrimSpace(line), `"`)
		if len(parts) > 4 && (parts[0] == "<env name=" || parts[0] == "<server name=") {
			lines.WriteString(parts[1] + "=" + parts[3] + "\n")
		}
	}
	return lines.String()
}

// closingQuote gives up after more than any key or certificate takes, so that many open quotes cost little.
func closingQuote(text string, quote byte) int {
	const longest = 16 << 10
	for i := 0; i < min(len(text), longest); i++ {
		if text[i] == quote {
			return i
		}
		if text[i] == '\\' && quote == '"' {
			i++
		}
	}
	return -1
}

// expressionsAt finds "key: expression" or "key = expression" in settings that are code, or YAML with code in it.
// Each key is looked for in the lines that are indented beneath the one before it.
func expressionsAt(text string, keys []string) []string {
	for offset := 0; offset < len(text); {
		line, _, _ := strings.Cut(text[offset:], "\n")
		offset += len(line) + 1
		expression, found := afterKey(line, keys[0])
		switch {
		case !found:
		case len(keys) == 1:
			return []string{strings.TrimSpace(expression)}
		default:
			end, outer := min(offset, len(text)), indentOf(line)
			for beneath := range strings.Lines(text[end:]) {
				if strings.TrimSpace(beneath) != "" && indentOf(beneath) <= outer {
					break
				}
				end += len(beneath)
			}
			return expressionsAt(expression+"\n"+text[min(offset, len(text)):end], keys[1:])
		}
	}
	return nil
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func afterKey(line, key string) (expression string, found bool) {
	before, after, found := strings.Cut(line, key)
	before, after = strings.TrimRight(before, " \t\"'"), strings.TrimLeft(after, " \t\"'")
	isComment := strings.ContainsAny(before, "#;") || strings.Contains(before, "//")
	if !found || isComment || before != "" && !strings.ContainsAny(before[len(before)-1:], "{,") || strings.IndexAny(after, ":=") != 0 {
		return "", false
	}
	return after[1:], true
}
