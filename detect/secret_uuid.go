package detect

import (
	"slices"
	"strings"
)

func isUUID(v string) bool {
	return len(v) == 36 && v[8] == '-' && v[13] == '-' && v[18] == '-' && v[23] == '-' &&
		allBytes(v, func(c byte) bool { return isHexByte(c) || c == '-' })
}

// isSecretUUID reports whether the value of a is a UUID that serves as a credential. Most UUIDs are ids, and many of
// those are the id of a credential, so the name must leave less doubt than for any other value.
func (s *secretScan) isSecretUUID(a *assignment, kind nameKind) bool {
	if !isUUID(a.value) || a.link == listLink || madeUp(strings.ReplaceAll(a.value, "-", "")) || isPublishedSample(a.value) {
		return false
	}
	words := slices.Collect(nameWords(a.name))
	if len(words) == 0 || slices.ContainsFunc(words, namesAnOccasion) {
		return false
	}
	if kind == vagueName {
		return slices.ContainsFunc(words, isServiceName)
	}
	inProse := a.link >= spaceLink && !a.quoted && !a.isOption() && anyByte(a.name, isLowerByte)
	switch strings.Join(words, " ") {
	case "token": // in a link it confirms an address or the like
		return !inProse && strings.IndexByte("?&", byteAt(s.text, a.nameStart-1)) < 0
	case "secret": // as a setting it refers to one in a store
		return a.quoted || a.envStyle() || a.isOption()
	}
	return !strings.HasPrefix(words[len(words)-1], "cred")
}

// namesAnOccasion reports whether a token or key of this kind stands for one link, device or job, and opens no account.
func namesAnOccasion(word string) bool {
	switch word {
	case "invite", "invitation", "reset", "verification", "verify", "confirm", "confirmation", "activation", "unsubscribe", "share",
		"action", "device", "push", "lease", "claim", "task", "job", "run", "upload", "tracking", "cart", "checkout", "order", "transaction",
		"card", "payment", "guest", "visitor", "session", "state", "owner", "instance", "site":
		return true
	}
	return false
}
