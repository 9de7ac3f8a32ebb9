package detect

import (
	"strings"

	"agent-guard/internal/decode"
)

// judge reports the value of a if its name, its place and its own looks together make it a secret.
func (s *secretScan) judge(a *assignment) {
	if !a.quoted && isExpression(a.value) {
		return
	}
	kind := classifyName(a.name)
	if a.link == tightLink && kind < tokenName && strings.IndexByte("?&;", byteAt(s.text, a.nameStart-1)) >= 0 {
		switch strings.ToLower(a.name) { // in a query or a connection string, these mean what they say
		case "key":
			kind = vagueName
		case "pwd", "pass":
			kind = passwordName
		}
	}
	if kind == plainName || isReference(a.value) || isPublicValue(a.value) {
		return
	}
	if isRandomSecret(a, kind) {
		s.report(ruleGeneric, a.start, a.end(), ProviderHosts(a.name), byEntropy)
	} else if s.inResult && kind >= tokenName && s.inData(a) && isChosenSecret(a, kind) {
		s.report(ruleNamedValue, a.start, a.end(), ProviderHosts(a.name), byKeyName)
	}
}

func isRandomSecret(a *assignment, kind nameKind) bool {
	v, least := a.value, 16
	switch {
	case kind == vagueName || a.link == looseLink && !a.quoted:
		least = 20
	case kind == passwordName:
		least = minRandom
	}
	if len(v) < least || isUUID(v) || strings.Contains(v, " ") || !looksRandom(v) || hasFixtureWord(v) {
		return false
	}
	if kind != passwordName && !strings.HasSuffix(strings.ToLower(a.name), "secret_key") && !isTokenLike(v) {
		return false
	}
	if len(v) < 24 && containsAnyOf(strings.ToLower(v), "password", "secret") {
		return false
	}
	// A bare word in code is an identifier unless it is plainly not one.
	if !a.quoted && !a.envStyle() && allBytes(v, isIdentByte) && oddness(v) < 0.5 && hasSecretWord(v) {
		return false
	}
	return !encodesFixture(v)
}

// isTokenLike tells a token from a regular expression, from minified code, and from short parts such as x86-64-v2.
func isTokenLike(v string) bool {
	longest, run := 0, 0
	for i := range len(v) {
		if run++; isSeparator(v[i]) {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest >= 8 && !strings.ContainsAny(v, `\"'(),;[]{}<>`) && allBytes(v, func(c byte) bool { return c < 0x7f })
}

// encodesFixture reports whether v is the base64 of something like "user:password".
func encodesFixture(v string) bool {
	plain := strings.TrimSuffix(decode.Base64(v), "\n")
	if len(plain) < len(v)/2 || !allBytes(plain, func(c byte) bool { return c >= ' ' && c < 0x7f }) {
		return false
	}
	if _, password, ok := strings.Cut(plain, ":"); ok && plain[0] != '{' {
		plain = password
	}
	return isFixture(plain)
}

// inData reports whether a stands as it would in structured data, rather than in code or prose.
func (s *secretScan) inData(a *assignment) bool {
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
	case a.link == looseLink:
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
	}
	return endsLine && !a.quotedName && startsDataLine(s.text, a.nameStart) && !hasAnyPrefix(a.name, "self.", "this.") &&
		(a.link != equalLink || !a.quoted || before != '\t' || isDigitByte(byteAt(s.text, a.nameStart-2)))
}

// isChosenSecret reports whether a value that does not look random is still a secret, and not a word of the program.
func isChosenSecret(a *assignment, kind nameKind) bool {
	v := a.value
	if isFixture(v) || isVersion(v) || isHexNumber(v) || strings.Contains(v, `\u`) || len(a.name) > 8 && strings.Contains(v, a.name) ||
		encodesFixture(v) {
		return false
	}
	digits, letters := anyByte(v, isDigitByte), anyByte(v, isLetterByte)
	if !letters {
		return kind == passwordName && len(v) >= 6 && allBytes(v, isDigitByte)
	}
	if a.envStyle() {
		return (kind == passwordName || len(v) >= 8) && !isConstantName(v) && (digits || kind == passwordName || !strings.Contains(v, " "))
	}
	if strings.Contains(v, " ") {
		return containsAnyCase(a.name, "passphrase") && !hasSecretWord(v) && isLowerByte(v[0])
	}
	if isConstantName(v) || !a.quoted && isCodeWord(v) {
		return false
	}
	symbols := strings.ContainsAny(v, "!@#$%^&*+")
	if hasSecretWord(v) && !symbols && (!digits || kind != passwordName && !a.quoted) {
		return false // the name of a secret, a field or a label
	}
	phrase := strings.Count(v, "-") >= 2
	if kind == passwordName {
		word := len(v) >= 8 && allBytes(v, isLowerByte) && (a.quoted || a.link == colonLink)
		return digits || symbols || phrase || word
	}
	return len(v) >= 8 && (digits || phrase && !strings.EqualFold(a.name, "token"))
}

// isExpression reports whether a bare value is a call, an index or a field of something.
func isExpression(v string) bool {
	v = strings.TrimLeft(v, "&*!@(")
	head := spanOf(v, 0, isIdentByte)
	if head == len(v) || head > 0 && (isDigitByte(v[0]) || oddness(v[:head]) >= randomOddness && head > 8) {
		return false
	}
	switch v[head] {
	case '(', '[', '{', '<':
		return head == 0 || oddness(v) < 0.5 || len(v) < minRandom
	case '.', ':', '-', '?':
		rest := strings.TrimLeft(v[head:], ".:?->")
		joint := v[head : len(v)-len(rest)]
		if head == 0 || joint != "." && joint != "::" && joint != "->" && joint != "?." {
			return false
		}
		field := rest[:spanOf(rest, 0, isIdentByte)]
		return field != "" && !isDigitByte(field[0]) && (len(field) <= 8 || oddness(field) < randomOddness) &&
			(len(v) < 48 || oddness(v) < 0.5) && !hasNumberPart(rest)
	}
	return false
}

// hasNumberPart reports whether a part after a dot begins with a digit, as no field does.
func hasNumberPart(v string) bool {
	for i := 1; i < len(v); i++ {
		if v[i-1] == '.' && isDigitByte(v[i]) {
			return true
		}
	}
	return false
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
		return !allBytes(v, isLowerByte) || isFixture(v)
	}
	return hasSecretWord(v) && len(v)-spanBack(v, len(v), 3, isDigitByte) < 2 ||
		containsAnyOf(strings.ToLower(v), "int8", "int16", "int32", "int64", "b64", "base64", "utf8", "sha1", "sha256", "md5", "25519", "x509")
}

// isConstantName reports whether v is written like DB_PASSWORD.
func isConstantName(v string) bool {
	return strings.Contains(v, "_") && allBytes(v, isIdentByte) && !anyByte(v, isLowerByte)
}

func isVersion(v string) bool {
	v = strings.TrimLeft(v, "^~<>=v")
	major := spanOf(v, 0, isDigitByte)
	return major > 0 && major < 4 && byteAt(v, major) == '.'
}

func isHexNumber(v string) bool {
	digits, ok := strings.CutPrefix(strings.TrimPrefix(v, "-"), "0x")
	return ok && allBytes(digits, isHexByte)
}

func isUUID(v string) bool {
	return len(v) == 36 && v[8] == '-' && v[13] == '-' && v[18] == '-' && v[23] == '-' &&
		allBytes(v, func(c byte) bool { return isHexByte(c) || c == '-' })
}
