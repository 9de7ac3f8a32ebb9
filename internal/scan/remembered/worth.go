package remembered

import (
	"slices"
	"strings"

	"agent-guard/detect/fingerprint"
)

// everyday holds the words of default passwords and of settings that only look like credentials.
var everyday = []string{
	"a", "access", "account", "adm", "admin", "administrator", "api", "app", "application", "auth",
	"authentication", "authorization", "azure", "bar", "basic", "baz", "bearer", "change", "client", "config",
	"credentials", "data", "database", "db", "debug", "default", "demo", "dev", "devel", "develop", "development",
	"disabled", "docker", "elastic", "enabled", "env", "environment", "false", "file", "foo", "for", "guest",
	"hello", "here", "in", "insecure", "is", "jwt", "key", "keyboard", "keychain", "keyring", "letmein", "local",
	"localhost", "login", "long", "mariadb", "master", "me", "minio", "minioadmin", "mock", "mongo", "mongodb",
	"my", "mypassword", "mysecret", "mysecretpassword", "mysql", "neo", "nil", "no", "none", "not", "null",
	"oauth", "of", "off", "on", "only", "optional", "pass", "passw", "passwd", "passphrase", "password", "please",
	"postgres", "postgresql", "private", "prod", "production", "pwd", "qwerty", "rabbitmq", "random", "rd",
	"real", "redis", "required", "root", "rootpassword", "sa", "secret", "secretkey", "secure", "server",
	"service", "session", "set", "some", "ssw", "ssword", "stage", "staging", "string", "strong", "super",
	"supersecret", "test", "testing", "testpassword", "the", "this", "to", "token", "true", "undefined", "unsafe",
	"unset", "use", "user", "username", "value", "very", "web", "welcome", "world", "yes",
}

const counting = "01234567890"

// endings are those of host and file names.
var endings = []string{
	"com", "org", "net", "io", "dev", "app", "co", "cloud", "internal", "local", "lan", "test", "de", "uk",
	"json", "pem", "key", "txt", "yml", "yaml",
}

// worthKeeping reports whether text, which stands where a credential belongs, is one. Every later match is a denial,
// so a value that could turn up in honest work is not worth it.
func worthKeeping(text string) bool {
	if len(text) < fingerprint.Window || isPlaceholder(text) || isAddress(text) {
		return false
	}
	if looksRandom(text) {
		return true
	}
	words := strings.FieldsFunc(text, func(c rune) bool { return !isLetter(c) && c < 0x80 })
	var rare []string
	for _, word := range words {
		for _, part := range camelParts(word) {
			if len(part) > 1 && !isEveryday(part) && !isEveryday(word) {
				rare = append(rare, part)
			}
		}
	}
	digits := strings.Map(func(c rune) rune {
		if isDigit(c) {
			return c
		}
		return -1
	}, text)
	symbols := strings.ContainsFunc(text, func(c rune) bool { return !inName(c) && c != ' ' })
	switch {
	case len(rare) == 0 && len(words) == 0:
		return len(digits) >= 16 // longer than a timestamp
	case len(rare) == 0:
		return len(digits) >= 5 && !strings.Contains(counting, digits) || len(words) >= 4 && digits != ""
	case digits != "" || symbols:
		return true
	case text == strings.ToUpper(text) && strings.Contains(text, "_"):
		return false // the name of a variable
	}
	return len(rare) >= 3 || len(rare[0]) >= 15
}

func isEveryday(word string) bool { return slices.Contains(everyday, strings.ToLower(word)) }

func camelParts(word string) (parts []string) {
	start := 0
	for i := 1; i < len(word); i++ {
		if class(word[i]) == upper && class(word[i-1]) == lower {
			parts, start = append(parts, word[start:i]), i
		}
	}
	return append(parts, word[start:])
}

func isPlaceholder(text string) bool {
	lowered := strings.ToLower(text)
	contains := func(part string) bool { return strings.Contains(lowered, part) }
	if slices.ContainsFunc([]string{
		"${", "$(", "{{", "[redacted", "xxxxx", "***", "...", "…", "•", "example", "placeholder", "changeme",
	}, contains) {
		return true
	}
	first, last := text[0], text[len(text)-1]
	if first == '<' && last == '>' || first == '[' && last == ']' || first == '%' && last == '%' ||
		first == '$' && text == strings.ToUpper(text) || strings.Trim(text, text[:1]) == "" {
		return true
	}
	return !looksRandom(text) &&
		slices.ContainsFunc([]string{
			"your", "change", "replace", "todo", "dummy", "fake", "sample", "insert", "getenv", "environ", "process.env",
		}, contains)
}

// isAddress recognises paths, URLs, hosts, mail addresses, regions and dates: they say where a secret is, or when.
func isAddress(text string) bool {
	if strings.Contains(text, "://") || strings.HasPrefix(text, "arn:") || strings.HasPrefix(text, "./") ||
		strings.HasPrefix(text, "../") || strings.HasPrefix(text, "~/") || text[1:3] == `:\` {
		return true
	}
	if len(text) < 20 && strings.Trim(text, "0123456789.:") == "" && strings.Contains(text, ".") ||
		text[4] == '-' && strings.Trim(text, "0123456789-:.+TZ ") == "" {
		return true
	}
	if text[0] == '/' {
		return !looksRandom(text) // one AWS key in 64 begins with a slash
	}
	if text != strings.ToLower(text) {
		return false
	}
	name, _, _ := strings.Cut(text, ":")
	if dot := strings.LastIndexByte(name, '.'); dot > 0 {
		return slices.Contains(endings, name[dot+1:])
	}
	parts := strings.Split(text, "-")
	return len(parts) <= 4 && len(parts) > 1 && slices.ContainsFunc([]string{"east", "west", "north", "south", "central"},
		func(direction string) bool { return strings.HasPrefix(parts[1], direction) }) && isDigit(rune(text[len(text)-1]))
}

// isLoneCredential judges a line with no name beside it: the file's name or the text itself must vouch for it.
func isLoneCredential(line, file string) bool {
	if strings.ContainsAny(line, " \t") || strings.IndexByte(`#;[{<"'-`, line[0]) >= 0 || isKeyPreamble(line) || !worthKeeping(line) {
		return false
	}
	if len(line) >= 16 && looksRandom(line) {
		return true
	}
	if line == strings.ToUpper(line) || strings.ContainsAny(line, "/=:") {
		return false
	}
	return len(line) >= 12 && line != strings.ToLower(line) && strings.ContainsFunc(line, isDigit) ||
		slices.ContainsFunc([]string{"pass", "token", "secret"}, func(word string) bool { return strings.Contains(file, word) })
}

const (
	other = iota
	lower
	upper
	digit
)

func class(c byte) int {
	switch {
	case isDigit(rune(c)):
		return digit
	case !isLetter(rune(c)):
		return other
	case c&0x20 != 0:
		return lower
	}
	return upper
}

// looksRandom counts how often one kind of character gives way to another, which words seldom do.
func looksRandom(text string) bool {
	changes := 0
	for i := 1; i < len(text); i++ {
		if a, b := class(text[i-1]), class(text[i]); a != b && a != other && b != other && (a != upper || b != lower) {
			changes++
		}
	}
	return changes >= 4 && changes*5 >= len(text)
}

func isBase64(text string) bool {
	return !strings.ContainsFunc(strings.TrimRight(text, "="), func(c rune) bool {
		return !isLetter(c) && !isDigit(c) && c != '+' && c != '/'
	})
}

func isLetter(c rune) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c rune) bool  { return '0' <= c && c <= '9' }
