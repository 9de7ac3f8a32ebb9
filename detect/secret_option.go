package detect

import "strings"

// maxCommand is how far before an option its program is sought.
const maxCommand = 200

// readShortOption judges the value of the " -p" or " -a" at text[at:], if its program takes a password that way.
func (s *secretScan) readShortOption(at int) {
	from := at + len(" -p")
	a := assignment{link: colonLink, start: skipBlanks(s.text, from), nameStart: at}
	glued := a.start == from
	if isQuoteByte(byteAt(s.text, a.start)) {
		a.readValue(s.text)
	} else {
		a.value = s.text[a.start:spanOf(s.text, a.start, isInlineValueByte)]
	}
	if len(a.value) < minPassword || a.value[0] == '-' || !takesPassword(s.text, at, glued) || isReference(a.value) {
		return
	}
	if isRandomSecret(&a, passwordName) {
		s.report(ruleGeneric, a.start, a.end(), nil, byEntropy)
	} else if s.inResult && isChosenSecret(&a, passwordName) {
		s.report(ruleNamedValue, a.start, a.end(), nil, byKeyName)
	}
}

// readAfterPhrase judges the string after SQL's IDENTIFIED BY or PowerShell's ConvertTo-SecureString, which end at from.
func (s *secretScan) readAfterPhrase(at, from int) {
	if !isQuoteByte(byteAt(s.text, from)) {
		return
	}
	statement := s.text[max(0, at-maxCommand):at]
	if s.text[at] != '-' && !containsAnyCase(statement, "user ") && !containsAnyCase(statement, "grant ") {
		return
	}
	a := assignment{start: from}
	a.readValue(s.text)
	s.reportIfRandom(&a)
}

// reportIfRandom reports a value that stands in a password's place, if it is random.
func (s *secretScan) reportIfRandom(a *assignment) {
	if !isReference(a.value) && !isPublicValue(a.value) && isRandomSecret(a, passwordName) {
		s.report(ruleGeneric, a.start, a.end(), nil, byEntropy)
	}
}

// takesPassword goes by the nearest program before the option at text[at:], since one command may run another.
func takesPassword(text string, at int, glued bool) bool {
	letter := text[at+2]
	command := text[spanBack(text, at, maxCommand, func(c byte) bool { return c != '\n' && c != ';' && c != '|' && c != '&' }):at]
	for end := len(command); end > 0; {
		start := spanBack(command, end, maxCommand, isNameByte)
		switch command[start:end] {
		case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlsh", "mariadb", "mariadb-dump", "mariadb-admin":
			if glued { // after a space stands the database
				return letter == 'p'
			}
		case "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport":
			return letter == 'p'
		case "sshpass":
			return letter == 'p' && end == len(command)
		case "login":
			if strings.HasSuffix(command[:start], "docker ") || strings.HasSuffix(command[:start], "podman ") {
				return letter == 'p'
			}
		case "redis-cli", "valkey-cli":
			return letter == 'a'
		}
		end = start - 1
	}
	return false
}
