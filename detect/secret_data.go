package detect

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"agent-guard/internal/text/contains"
)

// inData reports whether a stands as it would in structured data, rather than in code or prose.
func (s *secretScan) inData(a *assignment) bool {
	if a.link == memberLink {
		return true
	}
	end := a.end()
	if a.quoted {
		if !isQuoteByte(byteAt(s.text, end)) {
			return false
		}
		end++
	}
	next := byteAt(s.text, skipBlanks(s.text, end))
	endsLine := next == '\n' || next == '\r' || next == '#'
	before := byteAt(s.text, a.nameStart-1)
	switch {
	case a.link == spaceLink && isDirective(a.name):
		return true
	case a.isOption():
		return isUnlikeWord(a.value) && classifyName(a.name) == passwordName
	case a.link == spaceLink: // .netrc, or a server's settings
		head := s.text[max(0, a.nameStart-maxName):a.nameStart]
		return endsLine && (strings.Contains(head, "machine ") && strings.Contains(head, "login ") ||
			isUnlikeWord(a.value) && !touchesMarker(s.text, a.nameStart, a.start) && startsDataLine(s.text, a.nameStart) &&
				classifyName(a.name) == passwordName)
	case a.link >= looseLink:
		return false
	case a.link == tagLink:
		return before == '<' && strings.HasPrefix(s.text[end:], "</")
	case a.link == colonLink && a.quotedName:
		return endsLine || a.quoted && strings.IndexByte(",}/", next) >= 0
	case a.envStyle():
		return byteAt(s.text, end) != ',' && next != ')' && (a.quoted || !isQuoteByte(byteAt(s.text, end)) || isQuoteByte(before))
	case a.link == tightLink && !a.quoted && (strings.IndexByte("?&;", before) >= 0 || strings.HasPrefix(a.name, "--")):
		return true
	case a.link == tightLink && before == ':': // .npmrc
		return endsLine
	case a.link == tightLink && before == ' ' && !a.quoted && !startsDataLine(s.text, a.nameStart): // logfmt, libpq
		return byteAt(s.text, end) <= ' ' && next != ')' && byteAt(s.text, a.nameStart-2) != ','
	}
	return endsLine && !a.quotedName && startsDataLine(s.text, a.nameStart) && !hasAnyPrefix(a.name, "self.", "this.") &&
		(a.link != equalLink || !a.quoted || before != '\t' || isDigitByte(byteAt(s.text, a.nameStart-2)))
}

// isChosenSecret reports whether a value that does not look random is still a secret, and not a word of the program.
func isChosenSecret(a *assignment, kind nameKind) bool {
	v := a.value
	if isFixture(v) || isVersion(v) || isHexNumber(v) || strings.Contains(v, `\u`) || len(a.name) > 8 && strings.Contains(v, a.name) ||
		encodesFixture(v) || echoesName(a) || kind == tokenName && isBarePrefix(v) {
		return false
	}
	digits, letters := anyByte(v, isDigitByte), anyByte(v, isLetterByte)
	if !letters {
		return kind == passwordName && len(v) >= 6 && allBytes(v, isDigitByte)
	}
	if a.envStyle() {
		return (kind == passwordName || len(v) >= 8) && !isConstantName(v) &&
			(digits || kind == passwordName || !strings.Contains(v, " "))
	}
	if strings.Contains(v, " ") {
		return kind == passwordName && a.quoted && isPassphrase(v)
	}
	if isConstantName(v) || isVersionedLabel(v) || isForeignWord(v) || !a.quoted && isCodeWord(v) {
		return false
	}
	if a.name == "secret" && !a.quoted && strings.Contains(v, "-") && !anyByte(v, isUpperByte) {
		return false // in Kubernetes and its charts, the name of a Secret
	}
	symbols := strings.ContainsAny(v, "!@#$%^&*+")
	if hasSecretWord(v) && !symbols && (!digits || kind != passwordName && !a.quoted) {
		return false // the name of a secret, a field or a label
	}
	phrase := strings.Count(v, "-") >= 2
	if kind == passwordName {
		word := len(v) >= 8 && allBytes(v, isLowerByte) && (a.quoted || a.link == colonLink || a.link == blockLink)
		return digits || symbols || phrase || word || len(v) >= 8 && oddness(v) >= 0.5
	}
	return len(v) >= 8 && (digits || phrase && !strings.EqualFold(a.name, "token"))
}

// isValidationRule reports whether v says what a password must be like, as "required|min:8" does.
func isValidationRule(v string) bool {
	if !strings.ContainsAny(v, "|,:=") {
		return false
	}
	for rule := range strings.FieldsFuncSeq(v, func(r rune) bool { return r == '|' || r == ',' }) {
		name := rule[:spanOf(rule, 0, func(c byte) bool { return isLetterByte(c) || c == '_' })]
		argument := rule[len(name):]
		switch strings.ToLower(name) {
		case "required", "nullable", "sometimes", "optional", "omitempty", "confirmed", "string", "required_with", "required_if":
			if argument == "" || argument[0] == ':' {
				return true
			}
		case "min", "max", "between", "size", "len", "minlength", "maxlength", "min_length", "max_length":
			if len(argument) > 1 && strings.IndexByte(":=[", argument[0]) >= 0 &&
				allBytes(strings.TrimSuffix(argument[1:], "]"), isDigitByte) {
				return true
			}
		}
	}
	return false
}

// isPattern reports whether v is a regular expression. Each sign is too long to turn up in a generated password.
func isPattern(v string) bool {
	return strings.ContainsAny(v, `([{\`) &&
		contains.Any(v, "(?=.", "(?!.", "(?:", "(?i)", "(?P<", "[A-Z", "[a-z", "[0-9", `[\w`, `[\\w`, `[^\`, `\d{`, `\w{`, `\S{`, `\w+`, `\S+`, "^.{")
}

// isForeignWord reports whether v is a word with letters beyond ASCII, as the translations of "Password" are.
func isForeignWord(v string) bool {
	return anyByte(v, func(c byte) bool { return c >= utf8.RuneSelf }) && !anyByte(v[1:], isUpperByte) &&
		!strings.ContainsFunc(v, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
}

// isVersionedLabel reports whether v names an event, a route or a template, as "password_reset_v2" does.
func isVersionedLabel(v string) bool {
	words := strings.FieldsFunc(v, func(r rune) bool { return strings.ContainsRune("_-.:/", r) })
	named := false
	for _, word := range words {
		version := word[0]|0x20 == 'v' && len(word) <= 3 && allBytes(word[1:], isDigitByte)
		if !version && !allBytes(word, isLowerByte) && word != "2fa" && word != "oauth2" {
			return false
		}
		named = named || word == "password" || word == "secret" || word == "token" || word == "auth" || word == "key"
	}
	return named && len(words) > 1
}

// isPassphrase tells four random words from a label or a message, which has capitals and short words.
func isPassphrase(v string) bool {
	words := strings.Fields(v)
	return len(words) >= 4 && !hasSecretWord(v) &&
		!slices.ContainsFunc(words, func(w string) bool { return len(w) < 4 || !allBytes(w, isLowerByte) })
}

// isCodeWord reports whether a bare value reads as a variable or a type.
func isCodeWord(v string) bool {
	v = strings.Trim(v, "&*?!:@")
	if strings.ContainsAny(v, "()[]{}<>|") {
		return oddness(v) < randomOddness
	}
	if !allBytes(v, isIdentByte) || isDigitByte(byteAt(v, 0)) {
		return false
	}
	if !anyByte(v, isDigitByte) {
		return !allBytes(v, isLowerByte) && (len(v) < 8 || oddness(v) < 0.5)
	}
	return hasSecretWord(v) && len(v)-spanBack(v, len(v), 3, isDigitByte) < 2 ||
		contains.Any(strings.ToLower(v), "int8", "int16", "int32", "int64", "b64", "base64", "utf8", "sha1", "sha256", "md5",
			"25519", "x509")
}

func isVersion(v string) bool {
	v = strings.TrimLeft(v, "^~<>=v")
	major := spanOf(v, 0, isDigitByte)
	return major > 0 && major < 4 && byteAt(v, major) == '.'
}
