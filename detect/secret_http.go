package detect

// readCookies reports the random values in a Cookie or Set-Cookie header. Their names say too little to go by.
func (s *secretScan) readCookies(at int) (settled int) {
	var a assignment
	if !s.inResult || !a.readLink(s.text, at) || a.link != colonLink {
		return at
	}
	at = spanUpTo(s.text, a.start, 2, func(c byte) bool { return c == '[' || isQuoteByte(c) })
	for {
		equals := spanOf(s.text, at, isNameByte)
		if byteAt(s.text, equals) != '=' {
			return equals
		}
		end := spanOf(s.text, equals+1, isInlineValueByte)
		if value := s.text[equals+1 : end]; len(value) >= minRandom && looksRandom(value) && !isReference(value) {
			s.report(ruleNamedValue, equals+1, end, nil, byKeyName)
		}
		if byteAt(s.text, end) != ';' {
			return end
		}
		at = skipBlanks(s.text, end+1)
	}
}

// readLogin reports a random password in the "user:password" that follows curl's -u.
func (s *secretScan) readLogin(at int) {
	at = spanUpTo(s.text, at, 1, isQuoteByte)
	colon := spanUpTo(s.text, at, maxName, func(c byte) bool { return isNameByte(c) || c == '@' })
	if byteAt(s.text, colon) != ':' {
		return
	}
	a := assignment{start: colon + 1, quoted: true}
	a.value = s.text[a.start:spanOf(s.text, a.start, isInlineValueByte)]
	if a.value == "" { // the key stands in the user's place
		a.start, a.value = at, s.text[at:colon]
	}
	s.reportIfRandom(&a)
}
