package detect

// The words of which names are made, by what they tell.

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

func mayBeSecretKeyKind(word string) bool {
	switch word {
	case "session", "client", "consumer", "write", "server", "developer", "sdk", "functions", "integration", "management",
		"ingestion", "security", "recovery", "merchant", "sas":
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
