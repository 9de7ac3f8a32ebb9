package detect

import "strings"

const (
	rulePEMRSA     = "pem-rsa"
	rulePEMPKCS8   = "pem-pkcs8"
	rulePEMOpenSSH = "pem-openssh"

	minKeyLine = 32
	// maxKeyGap is the most that may stand between two lines of a key: headers, or grep's file name and line number.
	maxKeyGap = 240
)

// readPEM reports the private key whose header has the word PRIVATE at text[at:from]. A header alone is not a key:
// parsers and manuals are full of them. A key that is cut short is one.
func (s *secretScan) readPEM(sh *shape, at, from int) (settled int) {
	isLabel := func(c byte) bool { return isUpperByte(c) || isDigitByte(c) || c == ' ' || c == '+' }
	start, labelEnd := spanBack(s.text, at, 32, isLabel), spanUpTo(s.text, from, 16, isLabel)
	label := strings.TrimSpace(strings.ReplaceAll(s.text[start:labelEnd], "+", " ")) // "+" is a space in a form
	if !strings.HasPrefix(label, "BEGIN ") || !strings.Contains(label, "PRIVATE KEY") || byteAt(s.text, labelEnd) != '-' {
		return at
	}
	start = spanBack(s.text, start, 5, isDash)
	end, ok := keyBody(s.text, spanUpTo(s.text, labelEnd, 5, isDash))
	if ok {
		s.report(pemRule(label, sh.rule), start, end, nil, byFormat)
	}
	return end
}

func isDash(c byte) bool { return c == '-' }

func pemRule(label, other string) string {
	switch label {
	case "BEGIN RSA PRIVATE KEY":
		return rulePEMRSA
	case "BEGIN PRIVATE KEY", "BEGIN ENCRYPTED PRIVATE KEY":
		return rulePEMPKCS8
	case "BEGIN OPENSSH PRIVATE KEY":
		return rulePEMOpenSSH
	}
	return other
}

// keyBody follows the base64 lines from the end of a header. It returns the end of the footer or, without one, of
// the last of the lines that follow each other.
func keyBody(text string, at int) (end int, ok bool) {
	isDigit := func(c byte) bool { return isAlnumByte(c) || c == '+' || c == '/' || c == '=' }
	end = at
	for breaks := 0; at < len(text) && at-end <= 2*maxKeyGap; {
		if strings.HasPrefix(text[at:], "----") {
			if footer := footerEnd(text, at); ok && footer > 0 {
				return footer, true
			}
			break
		}
		run := spanOf(text, at, isDigit)
		if line := text[at:run]; len(line) >= minKeyLine && (ok || at-end <= maxKeyGap) && !wordy(line) {
			// The first lines of an OpenSSH key are mostly zeros, so one good line is enough.
			end, breaks, ok = run, 0, ok || !madeUp(line) && !strings.HasPrefix(text[run:], "...")
		} else if ok && breaks == 1 && run > at && strings.IndexByte("\r\n", byteAt(text, run)) >= 0 && text[run-1] == '=' {
			end = run
		}
		if byteAt(text, run) == '\n' {
			if breaks++; ok && breaks > 4 {
				break
			}
		}
		at = run + 1
		if byteAt(text, run) == '-' && run > 0 && strings.HasPrefix(text[run:], "----") {
			at = run
		}
	}
	return end, ok
}

// footerEnd returns the end of the footer at text[at:], or 0 if there is none.
func footerEnd(text string, at int) int {
	at = spanUpTo(text, at, 6, func(c byte) bool { return c == '-' || c == ' ' })
	if !strings.HasPrefix(text[at:], "END") {
		return 0
	}
	at = spanUpTo(text, at, 48, func(c byte) bool { return isUpperByte(c) || isDigitByte(c) || c == ' ' || c == '+' })
	return spanUpTo(text, at, 5, isDash)
}
