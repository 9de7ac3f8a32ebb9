package passwords

import (
	"regexp"
	"strings"
	"sync"
)

// quotedValue has a group for each way in which a value is quoted inside a shell's own quotes.
const quotedValue = `(?:'(?:\\''|"'"')(.*?)'(?:\\''|"'"')|\\"(.*?)\\"|'((?:[^']|'')+)'|"((?:[^"\\]|\\.)+)"`

// statement finds passwords in SQL, in JSON and in calls. It is compiled only for a text that may hold one.
var statement struct {
	sync.Once
	*regexp.Regexp
}

func compileStatement() {
	statement.Regexp = regexp.MustCompile(`(?i)identified\s+(?:with\s+\S+\s+)?by\s+(?:password\s+)?` + quotedValue + `|([^\s;'"]+))` +
		`|(?:(?:user|role|login)\s[^;\n]{0,200}?\bpassword\s*=?|set\s+password\s+(?:for\s+\S+\s*)?=(?:\s*password\s*\()?|\bpassword\s*[=(]` +
		`|(?:password|passwd|\bpwd|passphrase)\\?["']?\s*:|changeUserPassword\([^,]*,)\s*e?` + quotedValue + `)`)
}

func (f *finder) statements(text string) {
	lower := strings.ToLower(text)
	if !strings.Contains(lower, "passw") && !strings.Contains(lower, "identified") && !strings.Contains(lower, "pwd:") &&
		!strings.Contains(lower, `pwd"`) &&
		!strings.Contains(lower, "passphrase") {
		return
	}
	statement.Do(compileStatement)
	for _, match := range statement.FindAllStringSubmatchIndex(text, -1) {
		for group := match[2:]; len(group) > 0; group = group[2:] {
			if group[0] >= 0 {
				f.mask(word{text[group[0]:group[1]], group[0]})
			}
		}
	}
}
