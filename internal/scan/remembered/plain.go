package remembered

import (
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/internal/text/words"
)

// IsPlain reports whether a line of a credential file is plainly no secret: a blank, a remark, or a setting such as PORT=3000.
// A line that leaves any doubt is not.
func IsPlain(line string) bool { return isPlain(strings.TrimSpace(line), "=") }

// IsSpent reports whether a line that a tool has printed of a credential file holds no secret, or only the marker of one.
func IsSpent(line, file string) bool {
	line = withoutPrefix(line, strings.ToLower(file))
	for {
		before, rest, marked := strings.Cut(line, "[REDACTED:")
		_, after, closed := strings.Cut(rest, "]")
		if !marked || !closed {
			break
		}
		line = before + after
	}
	line = strings.Trim(line, " \t\r\n,{}")
	isFrame := strings.HasPrefix(line, "-----") && strings.HasSuffix(line, "-----") || strings.Trim(line, "-[]") == ""
	return isFrame || isPlain(strings.TrimPrefix(line, "- "), "=:")
}

func isPlain(line, separators string) bool {
	if strings.ContainsAny(line, "\r\x00") {
		return false
	}
	if remark, isRemark := strings.CutPrefix(line, "#"); isRemark {
		return isPlainRemark(strings.TrimLeft(remark, "# \t"))
	}
	if line == "" || line[0] == '[' && line[len(line)-1] == ']' {
		return isPlainText(line)
	}
	at := strings.IndexAny(line, separators)
	if at < 0 {
		return false
	}
	name := strings.Trim(strings.TrimPrefix(line[:at], "export "), " \t\"'")
	quoted := strings.TrimSpace(line[at+1:])
	value, rest := readValue(quoted, false)
	if strings.HasPrefix(quoted, "#") && strings.HasSuffix(line[:len(line)-len(quoted)], " ") {
		value, rest = "", quoted
	}
	rest = strings.TrimSpace(rest)
	return name != "" && strings.TrimFunc(name, inName) == "" && isPlainName(name) && OpenQuote(quoted) == "" && isPlainValue(name, value) &&
		(rest == "" || rest[0] == '#' && isPlain(rest, separators) && (value != "" || !holdsSecrets(name) || strings.Count(rest, " ") > 2))
}

// OpenQuote returns the mark with which a value begins, if the value goes on in the next line.
func OpenQuote(value string) string {
	if mark := value[:min(1, len(value))]; strings.ContainsAny(mark, "\"'`") && strings.Count(value, mark) == 1 {
		return mark
	}
	return ""
}

// isPlainName tells a name from the last line of base64, which also ends in an equals sign.
func isPlainName(name string) bool {
	if isDigit(rune(name[0])) { // as in a hex dump
		return false
	}
	return name == strings.ToUpper(name) && (strings.Contains(name, "_") || len(name) <= 16) || isPlainText(name)
}

// isPlainRemark also judges a setting that has been commented out, and a sentence that tells a password.
func isPlainRemark(remark string) bool {
	if name, _, assigns := strings.Cut(strings.TrimPrefix(remark, "export "), "="); assigns && name != "" &&
		strings.TrimFunc(strings.TrimSpace(name), inName) == "" {
		return isPlain(remark, "=")
	}
	said := strings.Fields(remark)
	return !endsInSecret(said) && !slices.ContainsFunc(said, func(word string) bool {
		return !isPlainWord(strings.Trim(word, "!?.,;:()*#=\"'`"))
	})
}

// endsInSecret knows "old password: plum" and "the password is plum".
func endsInSecret(said []string) bool {
	last := len(said) - 1
	if last < 1 || strings.Contains(said[last], "://") {
		return false
	}
	link := said[last-1]
	return strings.ContainsAny(link, ":=") && holdsSecrets(strings.TrimRight(link, ":=")) ||
		last > 1 && (link == "is" || link == "was" || link == "=") && holdsSecrets(said[last-2])
}

func holdsSecrets(name string) bool {
	parts := words.Of(name)
	if isPublic(name) {
		return parts.Has("secret", "password", "private")
	}
	return telling(name) || keyLike(name) || parts.Has("webhook", "mnemonic", "passcode") ||
		parts.EndsIn("pin", "phrase", "secrets", "passwords", "keys", "creds", "credential", "hash", "signature", "license", "otp", "totp")
}

func isPlainValue(name, value string) bool {
	switch lowered := strings.ToLower(value); {
	case value == "", lowered == "true", lowered == "false", isReference(value), detect.IsPublicKey(name, value),
		value[0] == '#' && len(value) <= 9 && strings.Trim(lowered[1:], "0123456789abcdef") == "" && !holdsSecrets(name):
		return true
	case holdsSecrets(name):
		return isPlaceholder(value) && isPlainText(value) && !strings.Contains(value, "://")
	case words.Of(name).EndsIn("id", "uuid") && !words.Of(name).Has("secret", "session", "key", "role") && isUUID(lowered):
		return true
	case isPublic(name), strings.HasSuffix(name, "SENTRY_DSN"),
		words.Of(name).Has("firebase") && words.Of(name).EndsIn("id", "bucket", "domain"):
		return len(detect.NewSecrets().Find(name+"="+value)) == 0
	case strings.Count(value, " ") >= 3 && strings.Trim(value, "abcdefghijklmnopqrstuvwxyz ") == "": // a passphrase, or a wallet's seed
		return false
	}
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ' ' || r == ',' }) {
		if !isPlainWord(word) {
			return false
		}
	}
	return true
}

func isUUID(value string) bool {
	return len(value) == 36 && strings.Count(value, "-") == 4 && strings.Trim(value, "0123456789abcdef-") == ""
}

func isReference(value string) bool {
	name, braced := strings.CutPrefix(value, "${")
	if braced {
		name = strings.TrimSuffix(name, "}")
	} else if name = strings.TrimPrefix(value, "$"); name == value {
		return false
	}
	return name == strings.ToUpper(name) && !strings.ContainsFunc(name, words.IsNotInName) && !looksRandom(name)
}

// isPlainWord judges a value under a name that tells nothing: a word, a number, a path or an address.
func isPlainWord(word string) bool {
	if _, rest, isURL := strings.Cut(word, "://"); isURL {
		return isPlainURL(rest)
	}
	isChosen := word != strings.ToLower(word) && word != strings.ToUpper(word) && strings.ContainsFunc(word, isDigit) &&
		!strings.ContainsAny(word, "/.") && worthKeeping(word)
	hasLogin := strings.Contains(word, ":") && strings.Contains(word, "@") || strings.Contains(word, "=") && !isPlain(word, "=")
	return !isChosen && !hasLogin && !strings.ContainsAny(word, "!#%^&;") && isPlainText(word)
}

func isPlainURL(rest string) bool {
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		_, password, _ := strings.Cut(rest[:at], ":")
		if password != "" && !isEveryday(password) && !isReference(password) {
			return false
		}
	}
	for _, pair := range strings.FieldsFunc(rest, func(r rune) bool { return r == '?' || r == '&' || r == ';' }) {
		if name, value, assigns := strings.Cut(pair, "="); assigns && !isPlainValue(name, value) {
			return false
		}
	}
	return isPlainText(rest)
}

// isPlainText reports whether each run of letters and digits is a word or a short number, or both in one, as in "utf8mb4".
func isPlainText(text string) bool {
	runs := 0
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isLetter(r) && !isDigit(r) }) {
		letters := strings.TrimFunc(run, isDigit)
		switch {
		case letters == "":
			if len(run) > 9 {
				return false
			}
		case letters != run && len(letters) > 2 && len(run)-len(letters) <= 2 && isPronounceable(letters):
		case strings.ContainsFunc(run, isDigit):
			if runs++; len(run) > 7 || runs > 2 {
				return false
			}
		case !isPronounceable(letters):
			return false
		}
	}
	return true
}

// isPronounceable tells words from letters that were drawn at random.
func isPronounceable(letters string) bool {
	parts := camelParts(letters)
	if strings.ContainsFunc(letters, isDigit) || len(parts) > 2 && len(letters) < 3*len(parts) {
		return false
	}
	for _, part := range parts {
		consonants := 0
		for _, letter := range strings.ToLower(part) {
			if consonants++; strings.ContainsRune("aeiouy", letter) {
				consonants = 0
			}
			if consonants > 5 || len(part) > 18 {
				return false
			}
		}
	}
	return true
}
