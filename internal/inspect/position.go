package inspect

import (
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
)

// byPosition finds the values that stand where a command takes a password, however plain they look.
// For a log, masking too much costs little.
func byPosition(text string) []event.Finding {
	var found []event.Finding
	previous, shortOption := "", ""
	for start := 0; start < len(text); {
		length := strings.IndexAny(text[start:], " \t\n")
		if length < 0 {
			length = len(text) - start
		}
		word := text[start : start+length]
		if from, to := secretPart(previous, word, shortOption); from < to && !isReference(word[from:to]) {
			found = append(found, event.Finding{Kind: event.Secret, Rule: "password", Start: start + from, End: start + to})
		}
		switch word {
		case "mysql", "mysqldump", "mariadb", "sshpass", "login", "mongosh":
			shortOption = "-p"
		case "redis-cli":
			shortOption = "-a"
		case "&&", "||", "|", ";":
			shortOption = ""
		}
		if word != "" {
			previous = word
		}
		start += length + 1
	}
	return found
}

// secretPart returns the span of a word that is a password. shortOption is the one that the program at hand uses for it.
func secretPart(previous, word, shortOption string) (from, to int) {
	name, _, assigns := strings.Cut(word, "=")
	_, rest, isURL := strings.Cut(word, "://")
	switch colon, at := strings.IndexByte(rest, ':'), strings.LastIndexByte(rest, '@'); {
	case isURL && 0 <= colon && colon < at && !strings.Contains(rest[:at], "/"):
		return len(word) - len(rest) + colon + 1, len(word) - len(rest) + at
	case assigns && detect.SecretName(strings.TrimLeft(name, `-"'`)):
		return len(name) + 1, len(word)
	case shortOption != "" && strings.HasPrefix(word, shortOption):
		return len(shortOption), len(word)
	case strings.HasPrefix(word, "-"):
	case previous == "-u" || previous == "--user":
		if colon := strings.IndexByte(word, ':'); colon > 0 {
			return colon + 1, len(word)
		}
	case previous != "" && previous == shortOption, strings.HasPrefix(previous, "--") && !strings.Contains(previous, "=") && detect.SecretName(previous[2:]):
		return 0, len(word)
	}
	return 0, 0
}

func isReference(value string) bool {
	value = strings.Trim(value, `"'`)
	return value == "" || value[0] == '$' || value == "…" || strings.HasPrefix(value, "[REDACTED:")
}
