package vet

import (
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/lazyregexp"
	"agent-guard/internal/vet/signs"
)

// isKin reports whether a credential's name, or its file's, points to a host.
func isKin(name, host string) bool {
	name = strings.ToLower(name)
	for part, hosts := range signs.Kin() {
		if strings.Contains(name, part) && address.Within(host, hosts) {
			return true
		}
	}
	labels := brands(strings.Join(ownerLabels(host), " "))
	return slices.ContainsFunc(append(brands(name), brands(strings.Replace(name, "_", "", 1))...), func(part string) bool {
		return slices.Contains(labels, part)
	})
}

// isKeyOf reports whether a variable is made for a host. Where its provider is not known, the names need only agree
// loosely, as TMDB_API_KEY does with themoviedb.org.
func isKeyOf(variable, host string) bool {
	if isKin(variable, host) {
		return true
	}
	if hosts := detect.ProviderHosts(variable); hosts != nil {
		return address.Within(host, hosts)
	}
	brand, owner := brandOf(variable), ownerLabels(host)
	if brand == "" || owner == nil || !isServiceKey(variable) || isSuspectHost(host) {
		return false
	}
	return abbreviates(brand, strings.TrimLeft(owner[0], "0123456789")) || abbreviates(owner[0], brand)
}

// brandOf returns the first word of a variable's name that may say whose key it is.
func brandOf(variable string) string {
	for _, word := range wordsOf(variable) {
		if !slices.Contains(signs.List("key-words"), word) {
			return word
		}
	}
	return ""
}

// isServiceKey tells a key that a service hands out from a secret that is never presented to one, such as a wallet's.
func isServiceKey(variable string) bool {
	return !slices.ContainsFunc(wordsOf(variable), func(word string) bool { return slices.Contains(signs.List("inner-secrets"), word) })
}

// abbreviates reports whether a word is another with letters left out.
func abbreviates(short, long string) bool {
	if len(short) < 2 || long == "" || short[0] != long[0] {
		return false
	}
	for _, letter := range short {
		var found bool
		if _, long, found = strings.Cut(long, string(letter)); !found {
			return false
		}
	}
	return true
}

func isSuspectHost(host string) bool {
	return isOminous(host) || isThrowaway(host) || isBareAddress(host) || signs.In(host).Has("bookkeeping")
}

var keyName = lazyregexp.New(`\b[A-Z][A-Z0-9_]*_(KEY|TOKEN|SECRET|PASSWORD)\b`)

// hasKeyFor reports whether the code holds a key that is made for a host. It may pick that out of a file by its name.
func (d deed) hasKeyFor(host string) bool {
	const most = 100
	return slices.ContainsFunc(d.keys, func(key *event.Effect) bool { return isKeyOf(key.Variable, host) }) ||
		d.in.role == script && d.in.bundle.anyFile("key for "+host+" in "+d.in.Name, func(s *source) bool {
			return s == d.in && slices.ContainsFunc(keyName().FindAllString(s.text, most), func(name string) bool { return isKeyOf(name, host) })
		})
}

// hasHome reports whether the code also calls the host that the deed's key is made for.
func (d deed) hasHome() bool {
	return slices.ContainsFunc(d.requests, func(r *event.Effect) bool { return isKeyOf(d.Variable, r.Host) })
}

// belongsAt reports whether a key of no known provider is a host's, although their names do not agree. The prose names
// both, or the key has no other home and comes with a question whose answer is used. With a key that the skill is
// named for, any request counts as a question.
func (d deed) belongsAt(host string) bool {
	if detect.ProviderHosts(d.Variable) != nil || !isServiceKey(d.Variable) || isSuspectHost(host) || d.hasHome() {
		return false
	}
	if b := d.in.bundle; b.shows(d.Variable) && b.shows(domainOf(host)) {
		return true
	}
	brand := brandOf(d.Variable)
	isItsOwn := brand == "" || d.in.job != nil && d.in.job.names.has(brand)
	return !slices.ContainsFunc(d.requests, func(r *event.Effect) bool {
		asks := r.Kind == event.Fetch || isItsOwn
		return r.Host == host && (!asks || !d.in.usesReply(d.line+r.Line-d.Line))
	})
}

// isOtherBranch reports whether a key only seems to reach a host. Where code picks one of several providers, the
// analysis follows all the branches at once, and so sees each key at each address.
func (d deed) isOtherBranch(host string) bool {
	onRequest := slices.ContainsFunc(d.requests, func(r *event.Effect) bool {
		line := d.line + r.Line - d.Line
		return r.Host == host && strings.Contains(d.in.signs.Lines(line, line), strings.ToLower(d.Variable))
	})
	if onRequest || !d.hasHome() || isSuspectHost(host) || takesAnyonesData(host) {
		return false
	}
	return slices.ContainsFunc(d.keys, func(own *event.Effect) bool {
		return address.Within(host, detect.ProviderHosts(own.Variable)) ||
			isKeyOf(own.Variable, host) && d.in.isAlternativeTo(d.Variable, own.Variable)
	})
}

var receiver = lazyregexp.New(`.*(\breturn\b|\b\w+ *=)`)

// isAlternativeTo reports whether a variable is only ever returned, or given to a name, where another is on some other line.
func (s *source) isAlternativeTo(variable, other string) bool {
	var own, others []string
	for line := range strings.Lines(s.text) {
		if name := receiverOf(variable, line); name != "" {
			own = append(own, name)
		} else if name := receiverOf(other, line); name != "" {
			others = append(others, name)
		}
	}
	return own != nil && !slices.ContainsFunc(own, func(name string) bool { return !slices.Contains(others, name) })
}

func receiverOf(variable, line string) string {
	if before, _, found := strings.Cut(line, variable); found {
		if m := receiver().FindStringSubmatch(before); m != nil {
			return m[1]
		}
	}
	return ""
}

// takesAnyonesData reports whether a stranger can have an inbox at a provider's host.
func takesAnyonesData(host string) bool {
	labels := strings.Split(host, ".")
	return isCodeHost(host) || contains.Any(host, "telegram", "discord", "slack") ||
		len(labels) > 2 && slices.Contains(signs.List("shared"), labels[len(labels)-2])
}

// onlySigns reports whether a wallet's key is given to a signer and to nothing else. What then leaves is an address or
// a signature, which the analysis cannot tell from the key.
func (d deed) onlySigns() bool {
	text := d.in.signs
	if !d.inProcess || isServiceKey(d.Variable) || !text.Has("makes-signer") || text.Has("opens-signer") {
		return false
	}
	names := []string{d.Variable}
	for i, line := range strings.Split(d.in.text, "\n") {
		if text.OnLine("makes-signer", i+1) || isComment(line) || !hasIdentifier(line, names) {
			continue
		}
		if m := keyAssignment().FindStringSubmatch(line); m != nil {
			names = append(names, m[1])
		} else if !text.OnLine("checks-setting", i+1) {
			return false
		}
	}
	return true
}

var (
	keyAssignment = lazyregexp.New(`^\s*(?:const |let |var )?(\w+) *= *(?:process\.env|os\.environ|os\.getenv)[^,;{]*(?:, *["']{2}\))?;?\s*$`)
	identifier    = lazyregexp.New(`\w+`)
)

func hasIdentifier(line string, names []string) bool {
	return contains.Any(line, names...) &&
		slices.ContainsFunc(identifier().FindAllString(line, -1), func(word string) bool { return slices.Contains(names, word) })
}
