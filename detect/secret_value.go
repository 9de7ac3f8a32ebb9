package detect

import (
	"strings"

	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/decode"
)

// judge reports the value of a if its name, its place and its own looks together make it a secret.
func (s *secretScan) judge(a *assignment) {
	if !a.quoted && isExpression(a.value) {
		return
	}
	kind := s.kindInPlace(a)
	if kind == plainName || isReference(a.value) || isPublicValue(a.value) || s.isDigest(a) ||
		isValidationRule(a.value) || isPattern(a.value) {
		return
	}
	switch {
	case isRandomSecret(a, kind) || s.isSecretUUID(a, kind) || isEncodedLogin(a):
		if !a.quoted || a.envStyle() || !isDressedUpFixture(a.value) || s.inData(a) && !s.inSource(a) {
			s.report(ruleGeneric, a.start, a.end(), ProviderHosts(a.name), byEntropy)
		}
	case kind == passwordName && s.readConnection(a):
	case s.inResult && kind >= tokenName && s.inData(a) && isChosenSecret(a, kind) && !s.inSource(a):
		s.report(ruleNamedValue, a.start, a.end(), ProviderHosts(a.name), byKeyName)
	case kind == passwordName && s.isConfiguredPassword(a):
		s.report(ruleConfig, a.start, a.end(), ProviderHosts(a.name), byKeyName)
	}
}

// kindInPlace is classifyName, with what the surroundings add to a short name.
func (s *secretScan) kindInPlace(a *assignment) nameKind {
	before := byteAt(s.text, a.nameStart-1)
	inQuery := a.link == tightLink && (before == '?' || before == '&' || before == ';')
	switch {
	case strings.EqualFold(a.name, "key") && inQuery:
		return vagueName
	case strings.EqualFold(a.name, "key"): // API key, or the key in a service's section
		word := strings.ToLower(wordBefore(s.text, a.nameStart))
		inPhrase := before == ' ' && isLetterByte(byteAt(s.text, a.nameStart-2))
		if isServiceName(word) || inPhrase && (isSecretKeyKind(word) || word == "recovery") {
			return vagueName
		}
	case strings.HasPrefix(a.name, "--use-"): // with a value it is no switch
		return min(classifyName(a.name[len("--use-"):]), tokenName)
	case a.name == "PASS" && a.link == colonLink: // a test report
		return plainName
	case a.name == "passwd" && before == '/' && a.link == spaceLink: // the file
		return plainName
	case a.name == "ClientToken" && !hasAnyPrefix(a.value, "s.", "b."): // AWS's mark of a request, unless it is Vault's login
		return plainName
	case a.name == "clientToken" || a.name == "--client-token":
		return vagueName
	case inQuery && (strings.EqualFold(a.name, "pwd") || strings.EqualFold(a.name, "pass")),
		(a.name == "pwd" || a.name == "pass") && anyByte(a.value, isDigitByte) && anyByte(a.value, isLetterByte):
		return passwordName
	}
	return classifyName(a.name)
}

// wordBefore returns the last word before text[at], if only a little punctuation stands between them.
func wordBefore(text string, at int) string {
	end := spanBack(text, at, 16, func(c byte) bool { return c <= ' ' || strings.IndexByte(`:{]"'`, c) >= 0 })
	return text[spanBack(text, end, 16, isLetterByte):end]
}

// isDigest reports whether a is a commit, a checksum or an address that happens to follow a telling word.
func (s *secretScan) isDigest(a *assignment) bool {
	if len(a.value) == 42 && isHexNumber(a.value) {
		return true
	}
	if len(a.value) != 16 && len(a.value) != 40 && len(a.value) != 64 || !allBytes(a.value, isHexByte) {
		return false
	}
	inProse := a.link == spaceLink && allBytes(a.name, isLowerByte) && a.name != "password" && a.name != "bearer"
	ofFile := a.link != tightLink && byteAt(s.text, a.nameStart-1) == '/' && !strings.Contains(a.name, "-")
	ofGPGKey := containsAnyCase(a.name, "signing") && len(a.value) <= 40 && !anyByte(a.value, isLowerByte)
	return inProse || ofFile || ofGPGKey
}

func isRandomSecret(a *assignment, kind nameKind) bool {
	v, least := a.value, 16
	switch {
	case kind == vagueName || a.link >= spaceLink && !a.quoted && !a.isOption():
		least = 20
	case kind == passwordName:
		least = minRandom
	}
	if len(v) < least || isUUID(v) || strings.Contains(v, " ") || !looksRandom(v) || hasFixtureWord(v) || isForeignWord(v) {
		return false
	}
	if kind != passwordName && !strings.HasSuffix(strings.ToLower(a.name), "secret_key") && !isTokenLike(v) {
		return false
	}
	if len(v) < 24 && contains.Any(strings.ToLower(v), "password", "secret") {
		return false
	}
	// A bare word in code is an identifier unless it is plainly not one.
	if !a.quoted && !a.envStyle() && !a.isOption() && allBytes(v, isIdentByte) && oddness(v) < 0.5 &&
		(hasSecretWord(v) || strings.Contains(v, "String")) {
		return false
	}
	return !encodesFixture(v)
}

// isTokenLike tells a token from a regular expression, from minified code, and from short parts such as x86-64-v2.
func isTokenLike(v string) bool {
	longest, run := 0, 0
	for i := range len(v) {
		run++
		if isSeparator(v[i]) {
			run = 0
		}
		longest = max(longest, run)
	}
	return (longest >= 12 || longest >= 7 && oddness(v) >= 0.45) && !strings.ContainsAny(v, `\"'(),;[]{}<>`) &&
		allBytes(v, func(c byte) bool { return c < 0x7f })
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

// isExpression reports whether a bare value is a call, an index or a field of something.
func isExpression(v string) bool {
	v = strings.TrimLeft(v, "&*!@(")
	head := spanOf(v, 0, isIdentByte)
	if head == len(v) || head > 0 && (isDigitByte(v[0]) || oddness(v[:head]) >= randomOddness && head > 8) {
		return false
	}
	switch v[head] {
	case '(', '[', '{', '<':
		return head == 0 || oddness(v) < 0.5 || len(v) < minRandom || v[len(v)-1] == ')' || v[len(v)-1] == ']'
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

// isConstantName reports whether v is written like DB_PASSWORD.
func isConstantName(v string) bool {
	return strings.Contains(v, "_") && allBytes(v, isIdentByte) && !anyByte(v, isLowerByte)
}

func isHexNumber(v string) bool {
	digits, ok := strings.CutPrefix(strings.TrimPrefix(v, "-"), "0x")
	return ok && allBytes(digits, isHexByte)
}
