package detect

import (
	"net/url"
	"strings"
)

const (
	rulePostgres = "postgres-url"
	ruleMongo    = "mongodb-url"
	maxAuthority = 512
)

// readURL reports the password, or a token in the user's place, of the URL whose "://" is text[at:from].
func (s *secretScan) readURL(at, from int) {
	scheme := strings.ToLower(s.text[spanBack(s.text, at, 32, func(c byte) bool { return isAlnumByte(c) || c == '+' }):at])
	rule := urlRule(scheme)
	userinfo, host, ok := splitAuthority(s.text[from:], rule != ruleURL)
	if !ok || scheme == "" {
		return
	}
	var hosts []string
	if host != "" {
		hosts = []string{host}
	}
	user, password, _ := strings.Cut(userinfo, ":")
	start, end := from+len(user)+1, from+len(userinfo)
	isLocal := host == "127.0.0.1" || host == "::1" || host != "" && !strings.ContainsAny(host, ".:")
	if isLocal && IsForDevelopment(password) {
		return
	}
	if isURLPassword(password) && password != user && !touchesMarker(s.text, start, end) {
		s.report(rule, start, end, hosts, byPlaceInURL)
	} else if isTokenAsUser(user, scheme) {
		s.report(rule, from, from+len(user), hosts, byPlaceInURL)
	}
}

func isURLPassword(v string) bool {
	if plain, err := url.PathUnescape(v); err == nil {
		v = plain
	}
	return len(v) > 2 && !isReference(v) && !isFixture(v) && !isConstantName(v)
}

func urlRule(scheme string) string {
	switch {
	case strings.Contains(scheme, "postgres"):
		return rulePostgres
	case strings.Contains(scheme, "mongodb"):
		return ruleMongo
	}
	return ruleURL
}

// splitAuthority reads "userinfo@host" from the start of s. People leave "#" and "?" in passwords unescaped, and in
// those of databases "/" too; but after what could be a host and port, these end the authority, as a client reads it.
func splitAuthority(s string, database bool) (userinfo, host string, ok bool) {
	colon, at := -1, -1
scan:
	for i := range min(len(s), maxAuthority) {
		switch c := s[i]; {
		case c <= ' ' || isQuoteByte(c) || c == '\\':
			break scan
		case c == ':' && colon < 0:
			colon = i
		case c == '@':
			at = i
		case c == '/' || c == '?' || c == '#':
			if colon < 0 || at >= 0 && c != '#' || c == '/' && !database || allBytes(s[colon+1:i], isDigitByte) {
				break scan
			}
			if at >= 0 && strings.Contains(s[at:i], ".") {
				break scan
			}
		case c == ';' && at < 0 && colon >= 0 && i > colon+1 && allBytes(s[colon+1:i], isDigitByte): // JDBC's properties
			break scan
		case (c == ',' || c == ';' || c == ')') && (colon < 0 || at >= 0 && strings.Contains(s[at:i], ".")):
			break scan
		}
	}
	if at <= 0 {
		return "", "", false
	}
	rest := s[at+1:]
	if strings.HasPrefix(rest, "[") {
		host = rest[1:spanUpTo(rest, 1, 45, func(c byte) bool { return isHexByte(c) || c == ':' || c == '.' })]
	} else {
		host = strings.TrimRight(rest[:spanUpTo(rest, 0, 253, isNameByte)], ".")
	}
	return s[:at], strings.ToLower(host), host != "" || hasAnyPrefix(rest, "$", "{", "/", "<")
}

// isTokenAsUser reports whether user is a token, as in https://TOKEN@host. Sentry's DSNs put a public key of 32 hex
// digits there.
func isTokenAsUser(user, scheme string) bool {
	return strings.Contains(scheme, "http") && len(user) >= 20 && allBytes(user, isNameByte) && looksRandom(user) &&
		!hasFixtureWord(user) && !isUUID(user) && (len(user) != 32 || !allBytes(user, isHexByte))
}
