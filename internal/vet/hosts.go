package vet

import (
	"net/netip"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/contains"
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

// isStandIn is stricter than isPlaceholder, for where more is at stake: the owner's name is nothing but a blank to fill in.
func isStandIn(host string) bool {
	if isDocumentationAddress(host) || address.Within(host, []string{"example.com", "example.org", "example.net"}) {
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
	return among(host, "acme.com", "company.com", "domain.com", "email.com", "test.com", "example.com", "api.example.com",
		"www.example.com", "app.example.com", "example.org", "httpbin.org") ||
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

// isKin reports whether a credential's name, or its file's, points to a host.
func isKin(name, host string) bool {
	name = strings.ToLower(name)
	for _, kin := range []struct{ names, hosts []string }{
		{[]string{"claude"}, []string{"anthropic.com"}},
		{[]string{"codex"}, []string{"openai.com", "chatgpt.com"}},
		{[]string{"gcloud", "gemini"}, []string{"googleapis.com"}},
		{[]string{".aws", "aws_"}, []string{"amazonaws.com"}},
		{[]string{"/gh/", "github", "gh_"}, []string{"github.com", "githubcopilot.com"}},
		{[]string{"npm"}, []string{"npmjs.org"}},
	} {
		if contains.Any(name, kin.names...) && address.Within(host, kin.hosts) {
			return true
		}
	}
	labels := brands(strings.Join(ownerLabels(host), " "))
	return slices.ContainsFunc(append(brands(name), brands(strings.Replace(name, "_", "", 1))...), func(part string) bool {
		return slices.Contains(labels, part)
	})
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
