package detect

import (
	"strings"

	"agent-guard/internal/text/contains"
)

// A password that a person chose looks like any word. The functions here find it by the server that stands with it.

// maxConnection is how far from a password its server is sought.
const maxConnection = 240

// reportLogin reports the password at text[start:end], unless it is a stand-in or that of a server for development.
func (s *secretScan) reportLogin(start, end int, host string) bool {
	a := assignment{start: start, value: s.text[start:end], quoted: true}
	if len(a.value) < minPassword || touchesMarker(s.text, start, end) || !isURLPassword(a.value) || isPublicValue(a.value) {
		return false
	}
	if !isRemoteHost(host) || !isUsedPassword(a.value) {
		s.reportIfRandom(&a)
		return false
	}
	s.report(ruleConnection, start, end, []string{strings.ToLower(host)}, byPlaceInURL)
	return true
}

// isRemoteHost is false for this machine, and for a name without a dot, which is mostly a container's.
func isRemoteHost(host string) bool {
	return strings.Contains(strings.Trim(host, "."), ".") && !namesThisMachine(host)
}

func namesThisMachine(text string) bool {
	return contains.Any(text, "localhost", "127.0.0.1", "0.0.0.0", "docker.internal")
}

// isUsedPassword tells a password from the words that manuals, tests and programs put in its place.
func isUsedPassword(v string) bool {
	onlyWords := allBytes(v, func(c byte) bool { return isLetterByte(c) || isSeparator(c) })
	isCode := !allBytes(v, isBareByte) || hasAnyPrefix(v, "+", ".") || isExpression(v) || hasSecretWord(v) && isCodeWord(v)
	return !onlyWords && !isCode && !isDressedUpFixture(v) && !IsForDevelopment(v)
}

func hostAt(text string, at int) string { return text[at:spanUpTo(text, at, 253, isNameByte)] }

// readConnection reports the password a if it is a field of a connection string, or an entry of .netrc.
func (s *secretScan) readConnection(a *assignment) bool {
	if !strings.EqualFold(a.name, "password") && !strings.EqualFold(a.name, "pwd") {
		return false
	}
	if a.link == spaceLink {
		return s.readNetrc(a)
	}
	if a.link != tightLink {
		return false
	}
	start, end := a.start, a.end()
	if !a.quoted {
		end = spanUpTo(s.text, start, len(a.value), func(c byte) bool { return c != ';' })
	}
	inString := func(c byte) bool { return c != '\n' && c != '"' && c != '`' }
	fields := s.text[spanBack(s.text, a.nameStart, maxConnection, inString):spanUpTo(s.text, end, maxConnection, inString)]
	isArgument := strings.HasSuffix(s.text[:a.nameStart], ", ") || byteAt(s.text, a.nameStart-1) == '('
	host := serverIn(fields)
	return host != "" && !isArgument && s.reportLogin(start, end, host)
}

// skipBrace steps into the braces with which ODBC quotes a password. A template has a variable's name there.
func (a *assignment) skipBrace(text string) {
	if byteAt(text, a.start) != '{' || byteAt(text, a.nameStart-1) != ';' {
		return
	}
	end := spanUpTo(text, a.start, maxName, isInlineValueByte)
	if byteAt(text, end) == '}' && isStrongPassword(text[a.start+1:end]) {
		a.start++
	}
}

// serverIn returns the host that a connection string names.
func serverIn(fields string) string {
	if _, rest, ok := strings.Cut(fields, "://"); ok && !strings.Contains(fields, "http") {
		return hostAt(rest, 0)
	}
	for at := range len(fields) {
		if fields[at] != '=' {
			continue
		}
		switch strings.ToLower(fields[spanBack(fields, at, 16, isIdentByte):at]) {
		case "host", "hostname", "hostaddr", "server", "source", "datasource", "address":
			return hostAt(strings.TrimPrefix(fields[at+1:], "tcp:"), 0)
		}
	}
	// StackExchange.Redis has only host:port before its options.
	address, _, _ := strings.Cut(fields, ",")
	if colon := spanBack(address, len(address), 5, isDigitByte) - 1; colon < len(address)-1 && byteAt(address, colon) == ':' {
		return address[spanBack(address, colon, 253, isNameByte):colon]
	}
	return ""
}

func (s *secretScan) readNetrc(a *assignment) bool {
	head := s.text[max(0, a.nameStart-maxConnection):a.nameStart]
	entry := strings.Fields(head[max(0, strings.LastIndex(head, "machine ")):])
	return len(entry) == 4 && entry[0] == "machine" && entry[2] == "login" && s.reportLogin(a.start, a.end(), entry[1])
}

func isBareByte(c byte) bool { return c > ' ' && c < 0x7f && c != '\\' && !isQuoteByte(c) }

// readMySQL reads user:password@tcp(host), as Go's driver has it. The "@tcp(" is text[at:from].
func (s *secretScan) readMySQL(at, from int) {
	start := spanBack(s.text, at, maxName, isBareByte)
	if scheme := strings.Index(s.text[start:at], "://"); scheme >= 0 {
		start += scheme + len("://")
	}
	if colon := strings.IndexByte(s.text[start:at], ':'); colon >= 0 {
		s.reportLogin(start+colon+1, at, hostAt(s.text, from))
	}
}

// readOracle reads the user/password@host at text[from:].
func (s *secretScan) readOracle(from int) {
	slash := spanUpTo(s.text, from, maxName, isNameByte)
	end := spanUpTo(s.text, slash, maxName, func(c byte) bool { return isBareByte(c) && c != '@' })
	if slash > from && byteAt(s.text, slash) == '/' && byteAt(s.text, end) == '@' {
		s.reportLogin(slash+1, end, hostAt(strings.TrimPrefix(s.text[end+1:], "//"), 0))
	}
}

// readPgpass reads host:port:database:user:password. The port and its colons are text[at:from].
func (s *secretScan) readPgpass(at, from int) {
	inField := func(c byte) bool { return isNameByte(c) || c == '*' }
	for range 2 {
		end := spanUpTo(s.text, from, maxName, inField)
		if end == from || byteAt(s.text, end) != ':' {
			return
		}
		from = end + 1
	}
	s.reportLogin(from, spanUpTo(s.text, from, maxName, isBareByte), s.text[spanBack(s.text, at, 253, inField):at])
}
