package detect

import "strings"

const (
	rulePEMRSA     = "pem-rsa"
	rulePEMPKCS8   = "pem-pkcs8"
	rulePEMOpenSSH = "pem-openssh"
	rulePEMOther   = "pem-private-key"

	minKeyLine = 32
	// maxKeyGap is the most that may stand between two lines of a key: headers, or grep's file name and line number.
	maxKeyGap = 240
)

// readPEM reports the private key whose header or footer has the word PRIVATE at text[at:from]. A header alone is
// not a key: parsers and manuals are full of them. A key that is cut short at either end is one.
func (s *secretScan) readPEM(sh *shape, at, from int) (settled int) {
	start, end := spanBack(s.text, at, 32, isPEMLabelByte), spanUpTo(s.text, from, 16, isPEMLabelByte)
	edge, label, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(s.text[start:end], "+", " ")), " ")
	if !strings.Contains(label, "PRIVATE KEY") || byteAt(s.text, end) != '-' {
		return at
	}
	start, end = spanBack(s.text, start, 5, isDash), spanUpTo(s.text, end, 5, isDash)
	found := false
	switch edge {
	case "BEGIN":
		end, found = keyAfter(s.text, end)
	case "END":
		start, found = keyBefore(s.text, start)
	}
	if found {
		s.report(pemRule(label, sh.rule), start, end, nil, byFormat)
	}
	return end
}

// isPEMLabelByte allows "+", which is a space in a form.
func isPEMLabelByte(c byte) bool { return isUpperByte(c) || isDigitByte(c) || c == ' ' || c == '+' }

func isPEMBodyByte(c byte) bool { return isAlnumByte(c) || c == '+' || c == '/' || c == '=' }

func isDash(c byte) bool { return c == '-' }

func pemRule(label, other string) string {
	switch label {
	case "RSA PRIVATE KEY":
		return rulePEMRSA
	case "PRIVATE KEY", "ENCRYPTED PRIVATE KEY":
		return rulePEMPKCS8
	case "OPENSSH PRIVATE KEY":
		return rulePEMOpenSSH
	}
	return other
}

// keyAfter follows the base64 lines from the end of a header. It returns the end of the footer or, without one, of
// the last line.
func keyAfter(text string, at int) (end int, found bool) {
	end = at
	for breaks := 0; at < len(text) && at-end <= 2*maxKeyGap && (!found || breaks <= 4); {
		if strings.HasPrefix(text[at:], "----") {
			if footer := footerEnd(text, at); found && footer > 0 {
				return footer, true
			}
			break
		}
		run := spanOf(text, at, isPEMBodyByte)
		switch line := text[at:run]; {
		case line == "":
			if text[at] == '\n' {
				breaks++
			}
			run++
		case len(line) >= minKeyLine && (found || at-end <= maxKeyGap) && !wordy(line):
			// The first lines of an OpenSSH key are mostly zeros, so one good line is enough.
			end, breaks, found = run, 0, found || !madeUp(line) && !strings.HasPrefix(text[run:], "...")
		case breaks == 1 && strings.HasSuffix(line, "=") && byteAt(text, run) < ' ':
			end = run
		}
		at = run
	}
	return end, found
}

// keyBefore returns the start of the base64 lines that lead up to the footer at text[at:].
func keyBefore(text string, at int) (start int, found bool) {
	start = at
	for n := 0; ; n++ {
		margin := spanBack(text, start, maxKeyGap, func(c byte) bool { return c != '\n' })
		if margin == 0 || text[margin-1] != '\n' {
			return start, found
		}
		end := len(strings.TrimSuffix(text[:margin-1], "\r"))
		from := spanBack(text, end, maxKeyGap, isPEMBodyByte)
		line := text[from:end]
		if full := len(line) >= minKeyLine && !wordy(line); line == "" || !full && n > 0 { // only the last may be short
			return start, found
		}
		start, found = from, found || len(line) >= minKeyLine && looksRandom(line)
	}
}

// footerEnd returns the end of the footer at text[at:], or 0 if there is none.
func footerEnd(text string, at int) int {
	at = spanUpTo(text, at, 6, func(c byte) bool { return c == '-' || c == ' ' })
	if !strings.HasPrefix(text[at:], "END") {
		return 0
	}
	at = spanUpTo(text, at, 48, isPEMLabelByte)
	return spanUpTo(text, at, 5, isDash)
}
