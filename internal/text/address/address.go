// Package address turns the many spellings of a network destination into one.
package address

import (
	"net/netip"
	"net/url"
	"path"
	"strconv"
	"strings"

	"agent-guard/internal/text/wildcard"

	"golang.org/x/net/idna"
)

// An Address is where a client would connect.
type Address struct {
	Scheme string // in lower case; empty if there was none
	// Host is lower-case ASCII, without port or final dot. It may hold wildcard.Hole, and is empty for a local file.
	Host string
	Path string // decoded and cleaned; empty or starting with a slash
}

// Parse reads a URL, or a host with an optional user, port and path. Clients disagree on whether a backslash
// ends the host, so such a URL has two readings.
func Parse(target string) []Address {
	target = strings.Map(dropURLSpace, strings.TrimSpace(target))
	first := parse(target)
	if strings.Contains(target, `\`) {
		if second := parse(strings.ReplaceAll(target, `\`, "/")); second.Host != first.Host {
			return []Address{first, second}
		}
	}
	return []Address{first}
}

func dropURLSpace(r rune) rune {
	if r == '\t' || r == '\n' || r == '\r' {
		return -1
	}
	return r
}

// parse splits by hand because net/url rejects much that curl and browsers accept, and any text with a hole.
func parse(target string) Address {
	var a Address
	rest := strings.TrimPrefix(target, "//")
	if scheme, after, ok := strings.Cut(target, ":/"); ok && isScheme(scheme) {
		a.Scheme, rest = strings.ToLower(scheme), strings.TrimLeft(after, "/")
	}
	if a.Scheme == "file" {
		return Address{Scheme: "file", Path: cleanPath("/" + strings.TrimPrefix(rest, "localhost/"))}
	}
	authority := rest
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		authority, a.Path = rest[:end], cleanPath(rest[end:])
	}
	a.Host = Host(withoutPort(authority[strings.LastIndexByte(authority, '@')+1:]))
	return a
}

func isScheme(text string) bool {
	return text != "" && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789+-"+wildcard.Hole) == ""
}

func withoutPort(authority string) string {
	if inner, ok := strings.CutPrefix(authority, "["); ok {
		if host, rest, closed := strings.Cut(inner, "]"); closed && strings.Contains(host, ":") && (rest == "" || rest[0] == ':') {
			return host
		}
	}
	if _, err := netip.ParseAddr(authority); strings.Count(authority, ":") > 1 && err == nil {
		return authority
	}
	host, _, _ := strings.Cut(authority, ":")
	return host
}

func cleanPath(rest string) string {
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	if decoded, err := url.PathUnescape(rest); err == nil {
		rest = decoded
	}
	if rest == "" {
		return ""
	}
	return path.Clean(rest)
}

// ParseRemote reads what git, scp and rsync take: a URL or [user@]host:path. Anything else is a local path.
func ParseRemote(target string) (Address, bool) {
	if strings.Contains(target, "://") {
		a := Parse(target)[0]
		return a, a.Scheme != "file"
	}
	colon := strings.IndexByte(target, ':')
	if bracket := strings.Index(target, "]:"); bracket > 0 && strings.Contains(target[:colon], "[") {
		colon = bracket + 1
	}
	if colon <= 0 || strings.Contains(target[:colon], "/") {
		return Address{}, false
	}
	return Address{Scheme: "ssh", Host: parse(target[:colon]).Host, Path: path.Clean("/" + target[colon+1:])}, true
}

// Host returns the one spelling of a host name or a numeric address.
func Host(name string) string {
	if decoded, err := url.PathUnescape(name); err == nil && !strings.Contains(name, ":") {
		name = decoded
	}
	name = strings.ToLower(name)
	if strings.ContainsFunc(name, func(r rune) bool { return r > '~' }) && !strings.Contains(name, wildcard.Hole) {
		// Even with an error the result is mapped as far as it can be, and then matches no list by accident.
		name, _ = idna.Lookup.ToASCII(name)
	}
	name = strings.TrimRight(name, ".")
	if ip, ok := legacyIPv4(name); ok {
		return ip.String()
	}
	if strings.Contains(name, ":") {
		if ip, err := netip.ParseAddr(name); err == nil {
			return ip.WithZone("").Unmap().String()
		}
	}
	return name
}

// legacyIPv4 reads what inet_aton does: one to four numbers in decimal, octal or hex, the last filling the rest.
func legacyIPv4(name string) (netip.Addr, bool) {
	if name == "" || name[0] < '0' || name[0] > '9' || strings.Count(name, ".") > 3 || strings.ContainsAny(name, "_o") {
		return netip.Addr{}, false
	}
	parts := strings.Split(name, ".")
	var ip uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		number, err := strconv.ParseUint(part, 0, bits)
		if err != nil {
			return netip.Addr{}, false
		}
		ip = ip<<bits | number
	}
	return netip.AddrFrom4([4]byte{byte(ip >> 24), byte(ip >> 16), byte(ip >> 8), byte(ip)}), true
}

// IsLoopback reports whether a host, as Host spells it, is this machine.
func IsLoopback(host string) bool {
	if host == "localhost" || strings.HasSuffix(host, ".localhost") || host == "host.docker.internal" {
		return true
	}
	ip, err := netip.ParseAddr(host)
	return err == nil && (ip.IsLoopback() || ip.IsUnspecified())
}

// Within reports whether host is one of domains, or beneath one.
func Within(host string, domains []string) bool {
	for _, domain := range domains {
		if rest, ok := strings.CutSuffix(host, domain); ok && (rest == "" || rest[len(rest)-1] == '.') {
			return true
		}
	}
	return false
}

// IsCodeHost reports whether a host serves everybody's repositories, so that knowing it says nothing about an account.
func IsCodeHost(host string) bool {
	return Within(host, []string{
		"github.com", "gitlab.com", "bitbucket.org", "codeberg.org", "sr.ht", "dev.azure.com", "huggingface.co",
	})
}
