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
	if kind == plainName && (namesOneOfSeveral(words) || namesKeyOfService(words)) {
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
		switch words[i-1] + " " + words[i] {
		case "api key", "api token", "api secret", "access token", "auth token", "client secret", "secret key":
		default:
			if words[i] != "token" || !isVendor(words[i-1]) {
				continue
			}
		}
		return !slices.ContainsFunc(words[i+1:], describesSecret)
	}
	return false
}

func isVendor(word string) bool { return providerNamed(word) != 0 || isServiceName(word) }

// namesKeyOfService reports whether words name the key of a service or an API, as shodan_key and api_dev_key do.
func namesKeyOfService(words []string) bool {
	if len(words) < 2 || slices.ContainsFunc(words, describesSecret) {
		return false
	}
	qualifier, noun := words[len(words)-2], words[len(words)-1]
	switch noun {
	case "key":
		return !isPlainKeyKind(qualifier) &&
			slices.ContainsFunc(words, func(word string) bool { return word == "api" || isServiceName(word) })
	case "api":
		return isVendor(qualifier)
	}
	return qualifier == "key" && isServiceName(noun)
}

// describesSecret reports whether word turns a name into that of a fact about the secret.
func describesSecret(word string) bool {
	switch word {
	case "id", "ids", "sid", "uid", "uuid", "name", "file", "path", "url", "uri", "arn", "ref", "hash", "sha", "md", "digest",
		"checksum", "fingerprint", "prefix", "hint", "version", "pattern", "regex", "salt", "etag", "cache", "thumbprint", "signature", "kid",
		"jti", "nonce", "guid":
		return true
	}
	return false
}

// singular turns the name of a list of credentials into that of one. Most other lists of keys and tokens are public.
func singular(name string) string {
	words := slices.Collect(nameWords(name))
	for i := 1; i < len(words); i++ {
		switch words[i-1] + " " + words[i] {
		case "api keys", "secret keys", "private keys", "unseal keys", "recovery keys", "api tokens", "access tokens", "auth tokens":
			words[i] = strings.TrimSuffix(words[i], "s")
			return strings.Join(words, "_")
		}
	}
	return name
}

// splitNoun takes apart words written as one, such as PGPASSWORD and apikey.
func splitNoun(word string) (qualifier, noun string) {
	for _, noun := range [...]string{"password", "passwd", "passphrase", "secret", "token"} {
		if qualifier, ok := strings.CutSuffix(word, noun); ok {
			return qualifier, noun
		}
	}
	if strings.HasSuffix(word, "apikey") {
		return "api", "key"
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
	case "pw", "psk":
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
		if capitals && qualifier != "" && !isPlainKeyKind(qualifier) || mayBeSecretKeyKind(qualifier) {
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
