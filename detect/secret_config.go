package detect

import (
	"strings"

	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/decode"
)

// isConfiguredPassword reports whether a is a chosen password in a file of settings. It must stand with an account or a
// server, and be one that a password rule would accept: test data and examples are full of lesser ones.
func (s *secretScan) isConfiguredPassword(a *assignment) bool {
	if !isStrongPassword(a.value) || !s.isSetting(a) {
		return false
	}
	near := strings.ToLower(s.text[max(0, a.nameStart-maxConnection):min(len(s.text), a.end()+maxConnection)])
	return contains.Any(near, "user", "login", "host", "server") && !namesThisMachine(serverOf(a.name, near)) && !isTestLogin(a.value, near)
}

// serverOf narrows the settings near a password to its own server's, if their names say which that is, as SMTP_HOST does.
func serverOf(name, near string) string {
	if family := strings.ToLower(name[:strings.LastIndexAny(name, "_.")+1]); family != "" {
		for line := range strings.Lines(near) {
			if contains.Any(line, family+"host", family+"server", family+"url") {
				return line
			}
		}
	}
	return near
}

// isTestLogin reports whether a password only counts on from a word beside it, as "Alice123!" does from alice.
func isTestLogin(password, near string) bool {
	stem, _, counts := strings.Cut(strings.ToLower(password), "123")
	return counts && strings.Count(near, stem) > 1
}

func isStrongPassword(v string) bool {
	classes := 0
	isSymbol := func(c byte) bool { return !isAlnumByte(c) }
	for _, in := range [...]func(byte) bool{isLowerByte, isUpperByte, isDigitByte, isSymbol} {
		if anyByte(v, in) {
			classes++
		}
	}
	return len(v) >= 8 && classes >= 3 && anyByte(v, isDigitByte) &&
		!hasSecretWord(v) && !isFixture(v) && !isCodeWord(v) && !isConstantName(v) && !isVersion(v) && isUsedPassword(v)
}

// isSetting reports whether a is a line, an element or an attribute of a file of settings, and no part of a program or a request.
func (s *secretScan) isSetting(a *assignment) bool {
	head := s.text[spanBack(s.text, a.nameStart, maxConnection, func(c byte) bool { return c != '\n' }):a.nameStart]
	_, lead := unindent(head)
	switch {
	case a.link == tagLink:
		return s.inData(a)
	case a.quoted && (strings.HasPrefix(lead, "<") || strings.HasPrefix(lead, "define(") || strings.Contains(lead, "LoginModule ")):
		return true
	case a.link == colonLink && a.quotedName && a.name == "PASSWORD", a.link == tightLink && strings.HasPrefix(a.name, "ansible_"):
		return true // Django's settings, and an inventory
	}
	return a.link < blockLink && (startsDataLine(s.text, a.nameStart) || lead == `"`) && s.inData(a) && !s.inSource(a)
}

// isEncodedLogin reports whether a is the base64 of user:password, as Docker and npm store it.
func isEncodedLogin(a *assignment) bool {
	if a.name != "auth" && a.name != "_auth" && !strings.EqualFold(a.name, "authorization") {
		return false
	}
	user, password, _ := strings.Cut(decode.Base64(a.value), ":")
	return user != "" && allBytes(user, isNameByte) && isStrongPassword(password) && !isPublishedSample(a.value)
}
