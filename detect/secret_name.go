package detect

import (
	"slices"
	"strings"
)

// A nameKind is how much a name tells about its value.
type nameKind uint8

const (
	plainName    nameKind = iota
	vagueName             // ACME_KEY, auth: a secret only if the value looks random
	tokenName             // its value comes from a generator
	passwordName          // its value may be anything a person thinks of
)

// SecretName reports whether the name of a variable or key tells that its value is a secret, as GITHUB_TOKEN and
// apiKey do, and TOKEN_COUNT, PASSWORD_FILE, PUBLIC_KEY and cache_key do not.
func SecretName(name string) bool { return classifyName(name) >= tokenName }

// ProviderHosts returns the domains of the provider that a variable's name implies, or nil if it implies none.
func ProviderHosts(name string) []string {
	words := slices.AppendSeq(make([]string, 0, 8), nameWords(name))
	for i, word := range words {
		if i+1 < len(words) {
			if p := providerNamed(word + words[i+1]); p != 0 {
				return p.hosts()
			}
		}
		if p := providerNamed(word); p != 0 {
			return p.hosts()
		}
	}
	return nil
}

// A providerID indexes providerDomains; 0 is none.
type providerID uint8

func (p providerID) hosts() []string {
	if p == 0 {
		return nil
	}
	return strings.Fields(providerDomains[p])
}

// classifyName goes by the noun that ends the name and the word that qualifies it.
func classifyName(name string) nameKind {
	if isDirective(name) {
		return passwordName
	}
	words := make([]string, 0, 8)
	for word := range nameWords(name) {
		if neverSecret(word) || len(words) == 0 && startsSetting(word) {
			return plainName
		}
		words = append(words, word)
	}
	for len(words) > 1 && isVariantSuffix(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return plainName
	}
	qualifier, noun := splitNoun(words[len(words)-1])
	if qualifier == "" && len(words) > 1 {
		qualifier = words[len(words)-2]
	}
	kind := classifyNoun(qualifier, noun, !anyByte(name, isLowerByte))
	if kind == plainName && namesOneOfSeveral(words) {
		return vagueName
	}
	return kind
}

// isDirective reports whether name is a server's setting that takes a password, and means nothing else anywhere.
func isDirective(name string) bool {
	switch strings.TrimPrefix(name, "--") {
	case "requirepass", "masterauth":
		return true
	}
	return false
}

// namesOneOfSeveral reports whether words are a telling name and then a label, as in GITHUB_TOKEN_WORK.
func namesOneOfSeveral(words []string) bool {
	for i := 1; i < len(words)-1; i++ {
		if words[i] == "key" && words[i-1] == "api" || words[i] == "token" && providerNamed(words[i-1]) != 0 {
			return !slices.ContainsFunc(words[i+1:], describesSecret)
		}
	}
	return false
}

// describesSecret reports whether word turns a name into that of a fact about the secret.
func describesSecret(word string) bool {
	switch word {
	case "id", "ids", "sid", "uid", "uuid", "name", "file", "path", "url", "uri", "arn", "ref", "hash", "sha", "md", "digest",
		"checksum", "fingerprint", "prefix", "hint", "version", "pattern", "regex", "salt", "etag", "cache":
		return true
	}
	return false
}

// splitNoun takes apart words written as one, such as PGPASSWORD and apikey.
func splitNoun(word string) (qualifier, noun string) {
	for _, noun := range [...]string{"password", "passwd", "passphrase", "secret", "token"} {
		if qualifier, ok := strings.CutSuffix(word, noun); ok {
			return qualifier, noun
		}
	}
	if qualifier, ok := strings.CutSuffix(word, "key"); ok && isSecretKeyKind(qualifier) {
		return qualifier, "key"
	}
	for _, noun := range [...]string{"pass", "pwd"} {
		if qualifier, ok := strings.CutSuffix(word, noun); ok && isAccount(qualifier) {
			return qualifier, noun
		}
	}
	return "", word
}

func classifyNoun(qualifier, noun string, capitals bool) nameKind {
	switch noun {
	case "password", "passwd", "passphrase", "passcode":
		return passwordName
	case "pass", "pwd":
		if isAccount(qualifier) || providerNamed(qualifier) != 0 && qualifier != "render" {
			return passwordName
		}
		return vagueName
	case "secret", "authorization", "bearer":
		return tokenName
	case "token":
		if !isPlainTokenKind(qualifier) {
			return tokenName
		}
	case "key":
		if isSecretKeyKind(qualifier) || providerNamed(qualifier) != 0 {
			return tokenName
		}
		if capitals && qualifier != "" && !isPlainKeyKind(qualifier) ||
			slices.Contains([]string{"session", "client", "consumer", "write", "server", "developer"}, qualifier) {
			return vagueName
		}
	case "credential", "credentials", "creds":
		if qualifier != "application" { // GOOGLE_APPLICATION_CREDENTIALS is a path
			return tokenName
		}
	case "pat", "auth":
		if qualifier == "basic" || qualifier == "rediscli" || providerNamed(qualifier) != 0 {
			return tokenName
		}
		return vagueName
	}
	return plainName
}

func neverSecret(word string) bool {
	switch word {
	case "public", "pub", "publishable", "anon", "hashed", "encrypted", "masked", "example", "fake", "dummy", "mock":
		return true
	}
	return false
}

// startsSetting reports whether a name that begins with word is a switch, a limit or a function.
func startsSetting(word string) bool {
	switch word {
	case "is", "has", "use", "no", "max", "min", "num", "enable", "disable", "require", "allow", "show", "hide",
		"skip", "ask", "forgot", "existing", "persist", "err", "invalid", "missing":
		return true
	}
	return false
}

// isVariantSuffix reports whether word leaves the noun before it in force, as in API_KEY_PROD or SECRET_KEY_BASE.
func isVariantSuffix(word string) bool {
	switch word {
	case "value", "base", "b", "v", "hex", "raw", "plain", "prod", "production", "staging", "dev", "test", "live",
		"local", "old", "new", "backup", "primary", "secondary", "admin", "ro", "rw", "ci", "string", "binary", "plaintext", "cleartext":
		return true
	}
	return isDigitByte(word[0]) || providerNamed(word) != 0
}

func isSecretKeyKind(word string) bool {
	switch word {
	case "api", "secret", "private", "priv", "access", "auth", "signing", "encryption", "encrypt", "decryption",
		"master", "admin", "license", "licence", "deploy", "account", "app", "application", "service", "role",
		"subscription", "hmac", "jwt", "aes", "fernet", "shared", "preshared", "webhook", "ssh", "unseal":
		return true
	}
	return false
}

func isPlainKeyKind(word string) bool {
	switch word {
	case "cache", "primary", "foreign", "sort", "partition", "hash", "range", "row", "object", "idempotency", "gpg",
		"pgp", "apt", "site", "storage", "lock", "routing", "dedup", "project", "issue", "host", "build", "restore",
		"index", "lookup", "group", "state", "config", "kms", "verify", "verification", "search", "map",
		"artifact", "bucket", "file":
		return true
	}
	return false
}

// isPlainTokenKind reports whether a token of this kind belongs to paging, retries, parsing or a language model.
func isPlainTokenKind(word string) bool {
	switch word {
	case "next", "prev", "previous", "page", "paging", "pagination", "continuation", "continue", "cursor", "sync",
		"resume", "starting", "cancel", "cancellation", "idempotency", "request", "change", "lock", "csrf", "xsrf",
		"eos", "bos", "pad", "unk", "sep", "cls", "mask", "stop", "start", "end", "first", "last", "current", "per",
		"design", "color", "syntax", "key", "authenticity", "captcha", "recaptcha",
		"forward", "backward", "sequence", "delta", "scroll", "marker", "checkpoint", "output",
		"idempotent", "idempotence", "creation", "dedup", "dedupe", "deduplication", "correlation", "concurrency", "fencing":
		return true
	}
	return false
}

// isAccount reports whether word is something that one logs in to or as.
func isAccount(word string) bool {
	switch word {
	case "db", "database", "mysql", "pg", "postgres", "mongo", "redis", "rabbitmq", "ldap", "smtp", "imap", "mail",
		"email", "ftp", "sftp", "ssh", "vpn", "wifi", "proxy", "user", "admin", "root", "login", "auth", "default",
		"sudo", "become", "store", "key", "keystore", "master", "registry", "api", "app":
		return true
	}
	return false
}
