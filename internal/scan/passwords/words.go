package passwords

import "strings"

// ArgumentSeparator joins words that a shell has already split, so that they are not split again.
const ArgumentSeparator = " \t "

// A word is a span of the whole text, as it is written.
type word struct {
	text  string
	start int
}

func (w word) from(offset int) word { return word{w.text[offset:], w.start + offset} }
func (w word) upTo(offset int) word { return word{w.text[:offset], w.start} }

// inside leaves out the quotes around a word.
func (w word) inside() word {
	if n := len(w.text); n > 1 && isQuote(w.text[0]) && w.text[n-1] == w.text[0] {
		return w.upTo(n - 1).from(1)
	}
	return w
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// A command is the words between two operators.
type command struct {
	words []word
	// piped means that the command before it feeds it, and document is the text after its line if it has "<<".
	piped    bool
	document word
}

// split reads text roughly as a shell would. It takes any text, since a log holds commands that do not parse, and prose.
func split(text word) []command {
	if strings.Contains(text.text, ArgumentSeparator) && !strings.Contains(text.text, "\n") {
		var words []word
		for part := range strings.SplitSeq(text.text, ArgumentSeparator) {
			words, text.start = append(words, word{part, text.start}), text.start+len(part)+len(ArgumentSeparator)
		}
		return []command{{words: words}}
	}
	commands, lineStart, ending := make([]command, 1, 8), 0, ""
	for text.text != "" {
		last := &commands[len(commands)-1]
		switch c := text.text[0]; {
		case c == ' ' || c == '\t' || c == '\r':
			text = text.from(1)
		case strings.HasPrefix(text.text, "\\\n"):
			text = text.from(2)
		case strings.IndexByte("|;&()`\n", c) >= 0:
			text = text.from(1)
			if c == '\n' && ending != "" {
				body, _, _ := strings.Cut(text.text, "\n"+ending)
				for i := lineStart; i < len(commands); i++ {
					commands[i].document = text.upTo(len(body))
				}
			}
			if c == '\n' {
				lineStart, ending = len(commands), ""
			}
			commands = append(commands, command{
				piped: c == '|' && len(last.words) > 0 && !strings.HasPrefix(text.text, "|") || c == '\n' && last.piped && last.words == nil,
			})
		default:
			next := text.upTo(wordEnd(text.text))
			count := len(last.words)
			if count > 0 && last.words[count-1].text == "<<" || len(next.text) > 2 && next.text[:2] == "<<" && next.text[2] != '<' {
				ending = strings.Trim(next.text, `<-"'`)
			}
			last.words, text = append(last.words, next), text.from(len(next.text))
		}
	}
	return commands
}

// maxQuoted keeps an apostrophe in prose from making one word of all that follows.
const maxQuoted = 4 << 10

func wordEnd(text string) int {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case isQuote(c):
			for j := i + 1; j < min(len(text), i+maxQuoted); j++ {
				if text[j] == c {
					i = j
					break
				} else if text[j] == '\\' && c == '"' {
					j++
				}
			}
		case strings.IndexByte(" \t\r\n|;&()`", c) >= 0:
			return i
		}
	}
	return len(text)
}
