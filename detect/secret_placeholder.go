package detect

import (
	"slices"
	"strings"

	"agent-guard/internal/text/contains"
)

// isReference reports whether v only says where the secret is: a variable, a template, a path or a marker.
func isReference(v string) bool {
	if v == "" || contains.Any(v, "${", "$(", "{{", "://", markerOpen, "…", "•") {
		return true
	}
	last := v[len(v)-1]
	if strings.IndexByte("<[{(", v[0]) >= 0 && strings.IndexByte(">]})", last) >= 0 || v[0] == last && (last == '%' || last == '@') {
		return true
	}
	mixedCase := anyByte(v, isLowerByte) && anyByte(v, isUpperByte)
	if v[0] == '$' && !mixedCase || hasFileExtension(v) ||
		hasAnyPrefix(v, "./", "../", "~/", "/tmp/", "/run/", "/var/", "/etc/", "/home/") {
		return true
	}
	// A generated password may hold any of the following by chance.
	if (len(v) >= minRandom || len(v) >= 8 && mixedCase) && oddness(v) >= 0.5 {
		return false
	}
	if v[0] == '$' {
		name := v[1:spanOf(v, 1, isIdentByte)]
		return len(name) == len(v)-1 || !anyByte(v, isDigitByte) || isConstantName(name)
	}
	return hasAnyPrefix(v, "/", "<", "[", "{", "%", "!", "*", "__", "--", "arn:", "env:", "vault:", "file:", "projects/", `C:\`) ||
		contains.Any(v, "#{", "%(", "%s", "%v", "{}", "<%") || last == '}' && strings.Contains(v, "{") ||
		strings.Count(v, "/") >= 2
}

func hasFileExtension(v string) bool {
	switch v[strings.LastIndexByte(v, '.')+1:] {
	case "json", "pem", "key", "txt", "yaml", "yml", "env", "p12", "pub", "js", "ts", "go", "py", "html", "png", "jpg",
		"pdf", "zip", "gz":
		return true
	}
	return false
}

// isPublicValue reports whether v is of a kind that is safe to show: a hash, a ciphertext or a publishable key.
func isPublicValue(v string) bool {
	if strings.HasPrefix(v, "eyJ") && strings.Count(v, ".") == 2 {
		return !isPrivateJWT(v)
	}
	return hasAnyPrefix(v, "pk_", "pk.", "pk-", "phc_", "sb_publishable_", "ssh-", "age1", "data:", "urn:", "-----",
		"$2a$", "$2b$", "$2y$", "$1$", "$5$", "$6$", "$y$", "$argon2", "$apr1$", "$scrypt$", "$pbkdf2", "pbkdf2", "{SHA}", "{SSHA}",
		"sha1-", "sha256-", "sha384-", "sha512-", "sha1:", "sha256:", "SHA256:", "sha512:", "md5:", "h1:",
		"ENC[", "ENC(", "encrypted:", "$ANSIBLE_VAULT")
}

// isFixture reports whether v is a stand-in such as "test-token", "my_secret_key", "password123" or "true".
func isFixture(v string) bool {
	// People type a password twice to make it long enough, so that alone is no sign of a placeholder.
	if half := v[:len(v)/2]; half == v[len(half):] && anyByte(half, isDigitByte) && !allBytes(half, isHexByte) {
		v = half
	}
	if madeUp(v) || hasFixtureWord(v) || isInstruction(v) ||
		containsAnyCase(v, "change") && contains.Any(strings.ToLower(v), "me", "this", "prod", "it") {
		return true
	}
	for word := range nameWords(v) {
		if !isFiller(word) && !isGluedFiller(word) {
			return false
		}
	}
	return allBytes(v, func(c byte) bool { return c < 0x80 })
}

// echoesName reports whether the value of a only says again what it is called, as in SMTP_PASSWORD=my-smtp-password.
func echoesName(a *assignment) bool {
	if !hasSecretWord(a.value) {
		return false
	}
	name := slices.Collect(nameWords(a.name))
	for word := range nameWords(a.value) {
		if !isFiller(word) && !slices.Contains(name, word) {
			return false
		}
	}
	return allBytes(a.value, isNameByte)
}

// isBarePrefix reports whether v is only how a provider's tokens begin, as "sk-proj-" is.
func isBarePrefix(v string) bool {
	return len(v) <= 16 && strings.IndexByte("-_", byteAt(v, len(v)-1)) >= 0 && !anyByte(v, isUpperByte)
}

// isInstruction reports whether v tells the reader what to put in its place, as "generate-with-openssl-rand" does.
func isInstruction(v string) bool {
	verb := spanOf(v, 0, isLetterByte)
	if verb == len(v) || !isSeparator(v[verb]) || oddness(v) >= randomOddness {
		return false
	}
	switch strings.ToLower(v[:verb]) {
	case "generate", "enter", "paste", "put", "choose", "pick", "set", "fill", "provide", "use", "add", "get", "ask", "must":
		return hasSecretWord(v) || containsAnyCase(v, "rand") || strings.Count(v, v[verb:verb+1]) >= 2 && hasSmallWord(v)
	}
	return hasSecretWord(v) && contains.Any(strings.ToLower(v), "characters", "chars") || hasAnyPrefix(v, "at-least-", "at_least_")
}

// hasSmallWord tells a sentence from a passphrase.
func hasSmallWord(v string) bool {
	for word := range nameWords(v) {
		switch word {
		case "a", "an", "the", "me", "this", "in", "with", "from", "for", "via", "be":
			return true
		}
	}
	return false
}

// isDressedUpFixture reports whether v is a stand-in spelled so as to pass a password rule, as "Str0ngP@ssw0rd!" is.
func isDressedUpFixture(v string) bool {
	stem := strings.TrimRightFunc(v, func(r rune) bool { return r < 0x80 && !isLetterByte(byte(r)) })
	if len(stem) > 30 {
		return false
	}
	plain := strings.Map(func(r rune) rune {
		if i := strings.IndexRune("@4310$57", r); i >= 0 {
			return rune("aaeiosst"[i])
		}
		if r < 0x80 && isLetterByte(byte(r)) {
			return r | 0x20
		}
		return -1
	}, stem)
	return isFiller(plain) || isGluedFiller(plain)
}

// hasFixtureWord reports whether a word of v gives it away, whatever the rest is.
func hasFixtureWord(v string) bool {
	for part := range strings.FieldsFuncSeq(v, func(r rune) bool { return r >= 0x80 || !isAlnumByte(byte(r)) }) {
		if len(part) >= minRandom && oddness(part) >= randomOddness {
			continue // random letters spell short words by chance
		}
		for word := range nameWords(part) {
			switch word {
			case "test", "testing", "fake", "mock", "stub", "demo", "your", "here", "todo", "fixme", "invalid",
				"wrong", "expired", "foobar", "xxx", "xxxx", "xxxxx", "insert", "fixture", "bogus", "nonexistent", "doesnotexist":
				return true
			}
		}
	}
	return false
}

// hasSecretWord reports whether v speaks of a secret, as the name of one does.
func hasSecretWord(v string) bool {
	return contains.Any(strings.ToLower(v), "pass", "pwd", "secret", "token", "key", "cred", "auth", "cert")
}

// isGluedFiller reports whether word is two or three filler words written as one, such as mysecretpassword.
func isGluedFiller(word string) bool {
	if len(word) > 30 {
		return false
	}
	for i := 2; i <= len(word)-2; i++ {
		if !isFiller(word[:i]) {
			continue
		}
		if isFiller(word[i:]) {
			return true
		}
		for j := i + 2; j <= len(word)-2; j++ {
			if isFiller(word[i:j]) && isFiller(word[j:]) {
				return true
			}
		}
	}
	return false
}

func isFiller(word string) bool {
	switch word {
	// What the value is called.
	case "password", "passwd", "pass", "pwd", "pw", "passphrase", "secret", "secrets", "token", "tok", "key", "api", "auth",
		"access", "refresh", "client", "bearer", "basic", "oauth", "jwt", "session", "private", "credential", "credentials",
		"value", "id", "app", "db", "database", "user", "username", "name", "login", "service", "sk", "ghp", "github", "pat",
		"personal", "proxy", "here", "hash":
		return true
	// What people put before it.
	case "my", "the", "a", "an", "some", "any", "your", "not", "no", "is", "this", "new", "old", "other", "super", "very",
		"top", "strong", "secure", "insecure", "long", "random", "real", "valid", "good", "bad", "default", "dev",
		"development", "local", "test", "fake", "mock", "me", "x", "p", "u", "only", "do", "use", "in", "for", "of", "production":
		return true
	// What tests put before it.
	case "wrong", "invalid", "incorrect", "correct", "another", "different", "weak", "short", "current", "updated", "expired", "demo",
		"temp", "complex":
		return true
	// Stock values.
	case "foo", "bar", "baz", "abc", "def", "xyz", "admin", "root", "guest", "postgres", "mysql", "mongo", "redis", "rabbitmq",
		"minio", "anonymous", "open", "sesame", "hello", "world", "0", "1", "2", "3", "123", "456", "789", "1234", "12345", "123456":
		return true
	// Words of schemas and programs.
	case "true", "false", "yes", "on", "off", "null", "nil", "none", "undefined", "empty", "unset", "set", "string", "str",
		"text", "bytes", "number", "integer", "boolean", "bool", "object", "unknown", "required", "optional", "enabled",
		"disabled", "hidden", "masked", "filtered", "omitted", "removed", "sensitive", "encrypted", "plain", "include",
		"inherit", "write", "read", "prompt", "input", "field", "missing", "present", "provided", "generated":
		return true
	}
	return false
}
