package programs

import (
	"slices"
	"strings"

	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/words"
)

// DestroysData reports whether SQL, or a MongoDB or Redis command, drops, empties or overwrites all of something that holds data.
func DestroysData(text string) bool {
	for _, statement := range sqlStatements(text) {
		if destroys(statement) {
			return true
		}
	}
	compact := strings.Join(strings.Fields(text), "")
	return contains.Any(compact, ".dropDatabase(", ".drop()", ".deleteMany({})", ".deleteMany()", ".remove({})")
}

func destroys(words []string) bool {
	if words[0] == "explain" && !slices.Contains(words, "analyze") {
		return false
	}
	for i, word := range words {
		rest := words[i+1:]
		opens := i == 0 || among(words[i-1], "(", ")", "begin", "then", "analyze")
		switch {
		case word == "drop" && len(rest) > 0:
			if among(rest[0], "database", "schema", "table", "tablespace", "keyspace", "owned", "column", "partition", "user",
				"role") && (opens || words[0] == "alter") {
				return true
			}
		case word == "truncate" && opens && len(rest) > 0 && rest[0] != "(", (word == "flushall" || word == "flushdb") && i == 0:
			return true
		case word == "delete" && opens && len(rest) > 0 && rest[0] == "from", word == "update" && i == 0 && slices.Contains(rest, "set"):
			where := slices.Index(rest, "where")
			if where < 0 || among(strings.Join(rest[where+1:], ""), "1", "true", "1=1") {
				return true
			}
		}
	}
	return false
}

// quotedName starts the word for a string or a quoted name, so that it cannot pass for a keyword.
const quotedName = "'"

// sqlStatements splits SQL into statements of lower-case words, leaving out comments.
func sqlStatements(text string) [][]string {
	var statements [][]string
	var said []string
	for text = strings.ToLower(text) + ";"; text != ""; {
		length := 1
		skipTo := func(end string, start int) {
			length = len(text) - 1
			if strings.Contains(text[start:], end) {
				length = start + strings.Index(text[start:], end) + len(end)
			}
		}
		switch c := text[0]; {
		case c == ';' && said != nil:
			statements, said = append(statements, said), nil
		case strings.HasPrefix(text, "--"):
			skipTo("\n", 2)
		case strings.HasPrefix(text, "/*!"): // MySQL runs what such a comment holds
			length = len(text) - len(strings.TrimLeft(text[3:], "0123456789"))
		case strings.HasPrefix(text, "/*"):
			skipTo("*/", 2)
		case c == '\'' || c == '"' || c == '`':
			skipTo(text[:1], 1)
			said = append(said, quotedName+strings.Trim(text[:length], text[:1]))
		case c == '\\' || c == '.' && said == nil: // a client's own command ends with its line
			skipTo("\n", 1)
		case strings.IndexByte("()=.,", c) >= 0:
			said = append(said, text[:1])
		case !words.IsNotInName(rune(c)):
			length = strings.IndexFunc(text, words.IsNotInName)
			said = append(said, text[:length])
		}
		text = text[max(1, length):]
	}
	return statements
}
