package address

import (
	"net/netip"
	"slices"
	"strings"
	"unicode"
)

// URLs returns the web addresses that stand in prose, as they are written.
func URLs(text string) []string {
	var urls []string
	for _, word := range words(text) {
		for _, scheme := range []string{"https://", "http://"} {
			if at := strings.Index(word, scheme); at >= 0 && len(word) > at+len(scheme) {
				urls = append(urls, trimPunctuation(word[at:]))
				break
			}
		}
	}
	return urls
}

// NamedHosts returns the hosts that prose names, by URL or bare. A bare name that could be a file's does not count:
// anyone can register readme.md or install.sh.
func NamedHosts(text string) []string {
	var hosts []string
	for _, word := range words(text) {
		if urls := URLs(word); urls != nil {
			word = urls[0]
		} else if word = trimPunctuation(strings.TrimLeft(word, "([{*_")); !isBareHost(word) {
			continue
		}
		if found := Parse(word); len(found) == 1 && found[0].Host != "" && !strings.ContainsAny(found[0].Host, "*?[{") {
			hosts = append(hosts, found[0].Host)
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(text, "](", " "), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || strings.ContainsRune("\"'`<>，。", r)
	})
}

func trimPunctuation(word string) string {
	for unopened := strings.Count(word, ")") - strings.Count(word, "("); ; unopened-- {
		word = strings.TrimRight(word, `.,;:!?*]}\`)
		if !strings.HasSuffix(word, ")") || unopened <= 0 {
			return word
		}
		word = word[:len(word)-1]
	}
}

func isBareHost(word string) bool {
	authority, _, _ := strings.Cut(word, "/")
	name, _, _ := strings.Cut(strings.ToLower(authority), ":")
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 || strings.ContainsFunc(name,
		func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.' && r != '-' }) {
		return false
	}
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	generic := []string{
		"com", "org", "net", "edu", "gov", "mil", "biz", "dev", "app", "cloud", "tech", "online", "xyz", "blog",
		"news", "wiki", "systems", "example", "internal", "lan", "corp",
	}
	fileEndings := []string{
		"md", "py", "sh", "rs", "go", "js", "ts", "rb", "pl", "pm", "cc", "cs", "ps", "so", "in", "am", "ac", "mk",
		"ml", "mm", "tf", "db", "gz", "xz", "bz", "id", "el", "ex", "hs", "kt", "vb", "sv",
	}
	ending := name[dot+1:]
	if len(ending) == 2 && unicode.IsLetter(rune(ending[0])) && unicode.IsLetter(rune(ending[1])) {
		return !slices.Contains(fileEndings, ending) || strings.HasPrefix(name, "www.")
	}
	return slices.Contains(generic, ending)
}
