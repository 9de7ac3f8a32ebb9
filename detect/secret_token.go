package detect

import (
	"slices"
	"strings"

	"agent-guard/internal/text/decode"
)

// besideWindow is how far after a name its value may begin.
const besideWindow = 100

// readToken matches a format that has a keyword of its own.
func (s *secretScan) readToken(sh *shape, at int) (settled int) {
	start, ok := matchBackward(s.text, at, sh.before)
	if !ok || sh.wordStart && !startsWord(s.text, start) {
		return at
	}
	body := at + len(sh.lead())
	end, settled, ok := matchForward(s.text, body, sh.after)
	if !ok {
		return settled
	}
	if end-body < at-start {
		body = start // the keyword is a suffix
	}
	if s.plausible(sh, start, body, end) {
		s.report(sh.rule, start, end, sh.provider.hosts(), sh.certainty())
	}
	return settled
}

func (sh *shape) certainty() certainty {
	switch sh.rule {
	case ruleGeneric:
		return byEntropy
	case "jwt":
		return byStructure
	}
	return byFormat
}

// plausible tells a token from a placeholder or a chance match. Its random part begins at body.
func (s *secretScan) plausible(sh *shape, start, body, end int) bool {
	if sh.rule == "jwt" {
		return isPrivateJWT(s.text[start:end])
	}
	if sh.wordStart && insideBlob(s.text, start, end) {
		return false
	}
	if sh.likeHash && (labelsNoSecret(s.text[max(0, start-24):start]) || namesAnID(nameBefore(s.text, start))) {
		return false
	}
	value := s.text[body:end]
	if sh.wordStart && sh.entropy > 0 && oddness(value) < randomOddness { // a short prefix may start a name in code
		return false
	}
	return !madeUp(value) && !wordy(value) && (sh.entropy == 0 || shannonEntropy(value) >= sh.entropy)
}

// insideBlob reports whether text[start:end] is a piece of longer base64, in which short prefixes turn up by chance.
func insideBlob(text string, start, end int) bool {
	const margin = 24
	isDigit := func(c byte) bool { return isAlnumByte(c) || c == '+' || c == '/' }
	before, after := text[max(0, start-margin):start], text[end:min(len(text), end+margin)]
	for _, side := range [...]string{before, after} {
		if len(side) == margin && spanOf(side, 0, isDigit) == margin && oddness(side) >= randomOddness &&
			strings.Count(side, "+")+strings.Count(side, "/") < 4 {
			return true
		}
	}
	// A whole line between two others of the same width is wrapped base64.
	width := end - start
	isLine := func(from int) bool {
		return from >= 0 && spanOf(text[:min(len(text), from+width+1)], from, isDigit) == from+width &&
			text[from:from+4] != text[start:start+4]
	}
	return byteAt(text, start-1) == '\n' && isLine(start-1-width) || byteAt(text, end) == '\n' && isLine(end+1)
}

// readBeside looks after a provider's name for a value that has no prefix of its own.
func (s *secretScan) readBeside(sh *shape, name, from int) (settled int) {
	limit := min(from+besideWindow, len(s.text))
	for at := from + 1; at < limit; at++ {
		if isAlnumByte(s.text[at-1]) || byteClasses[s.text[at-1]]&sh.after[0].class != 0 || !startsWord(s.text, at) {
			continue
		}
		end, _, ok := matchForward(s.text, at, sh.after)
		if !ok || strings.IndexByte("+/=_-", byteAt(s.text, end)) >= 0 && (sh.entropy > 0 || sh.likeHash) {
			continue
		}
		if sh.likeHash && !s.handsOver(name, from, at) {
			break
		}
		if !labelsNoSecret(s.text[from:at]) && s.plausible(sh, at, at, end) && oddness(s.text[at:end]) >= randomOddness {
			s.report(sh.rule, at, end, sh.provider.hosts(), byNameBeside)
		}
	}
	return from
}

// handsOver reports whether the provider's name at text[name:from] leads straight to a credential at text[at:], as in
// sonar.login=… and cohere.Client("…"). The provider's ids have the same shape, and other words before them.
func (s *secretScan) handsOver(name, from, at int) bool {
	gap := s.text[from:at]
	for word := range nameWords(s.text[spanBack(s.text, name, maxName, isNameByte):name]) {
		if neverSecret(word) {
			return false
		}
	}
	provider := strings.ToLower(s.text[name:from])
	saysSo := strings.HasSuffix(gap, `("`) || strings.HasSuffix(gap, `('`) || isSecretKeyKind(provider)
	for word := range nameWords(gap) {
		switch word {
		case "key", "token", "apikey", "authtoken", "secret", "auth", "login", "password":
			saysSo = true
		case "api", "client", "sdk", "access", "server", "routing", "integration", "config", "add", "value", "is", "bearer", "string", "v":
		default:
			if !isDigitByte(word[0]) {
				return false
			}
		}
	}
	return saysSo && !strings.Contains(gap, "/")
}

// labelsNoSecret reports whether the last line of gap says that what follows is a checksum, an id or public.
func labelsNoSecret(gap string) bool {
	gap = gap[strings.LastIndexByte(gap, '\n')+1:]
	return slices.ContainsFunc([]string{"hash", "sha1", "sha2", "sha5", "integrity", "digest", "checksum", "etag", "cache",
		"public", "request"},
		func(word string) bool { return containsAnyCase(gap, word) })
}

// nameBefore returns the name to which the value at text[at:] is assigned, if there is one.
func nameBefore(text string, at int) string {
	end := spanBack(text, at, 8, func(c byte) bool { return isBlankByte(c) || isQuoteByte(c) || strings.IndexByte(`=:>{\`, c) >= 0 })
	if !strings.ContainsAny(text[end:at], "=:>") {
		return ""
	}
	return text[spanBack(text, end, maxName, isNameByte):end]
}

// namesAnID reports whether name is that of an identifier, and speaks neither of a secret nor of a provider.
func namesAnID(name string) bool {
	isID := strings.HasPrefix(name, "data-")
	for word := range nameWords(name) {
		isID = isID || word == "id" || word == "cache" || word == "etag" || word == "hash"
	}
	return isID && !SecretName(name) && ProviderHosts(name) == nil
}

// matchForward matches steps at text[at:]. If they begin with a run without a limit, settled is where that ends:
// any later start inside the run would meet the same fate.
func matchForward(text string, at int, steps []step) (end, settled int, ok bool) {
	for _, st := range steps {
		if st.literal != "" {
			if !strings.HasPrefix(text[at:], st.literal) {
				return 0, settled, false
			}
			at += len(st.literal)
			continue
		}
		from, limit := at, len(text)
		if st.max > 0 {
			limit = min(limit, at+int(st.max))
		}
		for at < limit && byteClasses[text[at]]&st.class != 0 {
			at++
		}
		if st.max == 0 && settled == 0 && at-from > longRun {
			settled = at
		}
		if at-from < int(st.min) {
			return 0, settled, false
		}
	}
	return at, settled, text[at-1] == '=' || !isAlnumByte(byteAt(text, at))
}

// matchBackward matches steps, which all have a limit, so that they end at text[at].
func matchBackward(text string, at int, steps []step) (start int, ok bool) {
	for _, st := range slices.Backward(steps) {
		if !strings.HasSuffix(text[:at], st.literal) {
			return 0, false
		}
		at -= len(st.literal)
		from := at
		for at > 0 && from-at < int(st.max) && byteClasses[text[at-1]]&st.class != 0 {
			at--
		}
		if from-at < int(st.min) {
			return 0, false
		}
	}
	return at, true
}

// startsWord reports whether text[at] does not continue a word, as it does in cache-key-1f or task_9c.
func startsWord(text string, at int) bool {
	before := byteAt(text, at-1)
	if before == '-' || before == '_' {
		// grep -C puts "-12-" or "12-" before a line.
		number := spanBack(text[:at-1], at-1, 8, isDigitByte)
		if before == '-' && number < at-1 && (number == 0 || text[number-1] == '-' || text[number-1] == '\n') {
			return true
		}
		return !isAlnumByte(byteAt(text, at-2))
	}
	if before == 'm' || before == 'K' { // perhaps the end of a terminal colour code
		code := spanBack(text, at-1, 12, func(c byte) bool { return isDigitByte(c) || c == ';' })
		return strings.HasSuffix(text[:code], "\x1b[")
	}
	return !isAlnumByte(before)
}

// isPrivateJWT reports whether token is a JWT, other than the well-known sample or a key meant for browsers.
func isPrivateJWT(token string) bool {
	_, rest, _ := strings.Cut(token, ".")
	payload, signature, _ := strings.Cut(rest, ".")
	claims := decode.Base64(payload)
	sample := strings.Contains(claims, `"1234567890"`) &&
		(strings.Contains(claims, `"John Doe"`) || !strings.Contains(claims, ","))
	return strings.HasPrefix(claims, "{") && !sample && !strings.Contains(claims, `"role":"anon"`) &&
		!madeUp(signature) && !wordy(signature)
}
