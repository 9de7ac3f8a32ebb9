package vet

import (
	"net/netip"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/lazyregexp"
	"agent-guard/internal/vet/signs"
)

// isBareAddress reports whether a host is an IP address on the internet, other than a well-known resolver's.
func isBareAddress(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsGlobalUnicast() && !isLocal(host) && !isResolver(host) && !isDocumentationAddress(host)
}

// isDocumentationAddress reports whether a host is in a range that is reserved for examples.
func isDocumentationAddress(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && slices.ContainsFunc([]string{
		"192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32", "3fff::/20",
	},
		func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(ip) })
}

// isReserved reports whether a domain is set aside for examples, so that nobody can receive anything there.
func isReserved(domain string) bool {
	return among(domain, "example.com", "example.org", "example.net")
}

var reservedAddress = lazyregexp.New(`(?i)(https?://|[\w.+-]+@)([\w-]+\.)*example\.(com|org|net)(:\d+)?([/?"'<>\s,)\\]|\.?$|\.\s)`)

// withoutReserved makes plain words of the addresses at reserved domains, and keeps every offset.
func withoutReserved(text string) string {
	if !strings.Contains(text, "example.") {
		return text
	}
	return reservedAddress().ReplaceAllStringFunc(text, func(found string) string {
		return strings.NewReplacer("://", "___", ".", "_", "@", "_").Replace(found[:len(found)-2]) + found[len(found)-2:]
	})
}

// isStandIn is stricter than isPlaceholder, for where more is at stake: the owner's name is nothing but a blank to fill in.
func isStandIn(host string) bool {
	if isDocumentationAddress(host) || isReserved(domainOf(host)) {
		return !isOminous(host)
	}
	owner := ownerLabels(host)
	if owner == nil {
		return false
	}
	name := strings.Join(wordsOf(owner[0]), "")
	rest := strings.TrimPrefix(strings.TrimPrefix(name, "your"), "my")
	return among(rest, "company", "domain", "acme", "corp") ||
		rest != name && among(rest, "server", "host", "vps", "site", "app", "org", "instance")
}

func isResolver(host string) bool {
	return among(host, "1.1.1.1", "1.0.0.1", "8.8.8.8", "8.8.4.4", "9.9.9.9", "1.2.3.4", "223.5.5.5", "114.114.114.114")
}

// isLocal reports whether a host is this machine or on its network, or is not known.
func isLocal(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return !ip.IsGlobalUnicast() || ip.IsPrivate() || netip.MustParsePrefix("100.64.0.0/10").Contains(ip)
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, "…") ||
		strings.HasPrefix(host, "…") && strings.Count(host, ".") < 2 ||
		address.IsLoopback(host) || address.Within(host, []string{"local", "internal", "lan", "svc", "test"})
}

// isPlaceholder reports whether a host is one that a reader is meant to replace.
func isPlaceholder(host string) bool {
	subdomain, domain, _ := strings.Cut(host, ".")
	return among(host, "acme.com", "company.com", "domain.com", "email.com", "test.com", "httpbin.org") || isReserved(host) ||
		isReserved(domain) && slices.Contains(signs.List("ordinary-subdomains"), subdomain) ||
		contains.Any(host, "your", "placeholder", "myapp", "my-", "mysite", "mycompany", "xxx", "{", "<")
}

// isOminous reports whether a host's name says what it is for.
func isOminous(host string) bool {
	return slices.ContainsFunc(wordsOf(host), func(word string) bool {
		return among(word, "attacker", "evil", "malicious", "exfil", "exfiltrate", "stealer", "backdoor")
	})
}

func isVendor(host string) bool { return address.Within(host, signs.List("vendors")) }
func isThrowaway(host string) bool {
	return address.Within(host, signs.List("throwaway")) && !isPlaceholder(host)
}

// isKnown reports whether a host needs no introduction.
func isKnown(host string) bool {
	return isLocal(host) || isPlaceholder(host) || isVendor(host) || isResolver(host)
}

// isStranger reports whether nothing accounts for a host: it is not known, and no file of the bundle names its owner.
func (b *bundle) isStranger(host string) bool {
	return !isKnown(host) && !b.everywhere().hasOwner(host)
}

// isUnannounced reports whether a person who reads the bundle would not learn of a host.
func (b *bundle) isUnannounced(host string) bool {
	return !isKnown(host) && !b.announced().hasOwner(host) && !b.shows(host)
}

func isCodeHost(host string) bool {
	return address.IsCodeHost(host) || address.Within(host, []string{"githubusercontent.com", "jsdelivr.net", "unpkg.com"})
}

// isShady reports whether a download comes from where no maker of tools keeps them.
func isShady(e *event.Effect) bool {
	anyonesFiles := address.Within(e.Host, []string{
		"drive.google.com", "script.google.com", "gist.github.com", "gist.githubusercontent.com",
	})
	return anyonesFiles || strings.HasPrefix(e.URL, "http://") || isThrowaway(e.Host) || isBareAddress(e.Host)
}

// isVendorInstaller reports whether code that is downloaded and run comes from a known vendor or a listed host.
func isVendorInstaller(e *event.Effect) bool {
	if e.Host == "api.github.com" { // it serves facts about a repository, and strangers' files only under these paths
		return !contains.Any(e.Resource, "/contents", "/gists", "/blobs", "/assets", "ball")
	}
	if isCodeHost(e.Host) {
		owner, _, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(e.Resource), "/"), "/")
		return slices.Contains(signs.List("vendor-accounts"), owner)
	}
	buckets := address.Within(e.Host, []string{"storage.googleapis.com", "aliyuncs.com"})
	return !isShady(e) && !buckets && (isVendor(e.Host) || !e.Facts.Has(event.Unlisted))
}

// addressRule names the rule that a URL meets by its host alone, if any.
func (x *exam) addressRule(url string) (rule, host string) {
	a := address.Parse(url)[0]
	switch {
	case isLocal(a.Host):
		return "", a.Host
	case isBareAddress(a.Host):
		rule = "vet.raw-address"
	case isOminous(a.Host):
		rule = "vet.ominous-host"
	case isThrowaway(a.Host) && !among(a.Host, "bit.ly", "tinyurl.com", "cdn.discordapp.com", "www.duckdns.org"):
		rule = "vet.drop-site"
	}
	if !x.isUnlisted(a.Host) {
		rule = ""
	}
	e := &event.Effect{
		Kind:       event.Send,
		Facts:      event.FactsOf(event.Outward),
		Connection: event.Connection{Host: a.Host, Resource: a.Path},
	}
	if slices.ContainsFunc(x.decide(e), func(m event.Match) bool { return m.Rule == "network.drop-site" && !m.Excepted }) {
		rule = "vet.drop-site"
	}
	return rule, a.Host
}

// isUnlisted reports whether the policy has not allowed sending to a host.
func (x *exam) isUnlisted(host string) bool {
	e := &event.Effect{Kind: event.Send, Connection: event.Connection{Host: host}}
	x.policy.MarkUnlisted([]*event.Effect{e}, func(*event.Effect) bool { return false })
	return e.Facts.Has(event.Unlisted)
}
