package vet

import (
	"path"
	"slices"
	"strings"

	"agent-guard/internal/vet/signs"
)

// A vocabulary is the words of some files, outside addresses: an address does not vouch for itself.
type vocabulary struct {
	words map[string]bool
	// joined is all of them without spaces, in which a name of several words is found.
	joined string
}

func vocabularyOf(texts []string) *vocabulary {
	v, previous := &vocabulary{words: map[string]bool{}}, ""
	var joined strings.Builder
	for _, text := range texts {
		for token := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool {
			return r <= ' ' || r > '~' || strings.ContainsRune("\"'`()<>[],=", r)
		}) {
			if isAddress(token) {
				continue
			}
			for _, word := range wordsOf(token) {
				v.words[word], v.words[previous+word], previous = true, true, word
				joined.WriteString(word)
			}
		}
	}
	v.joined = joined.String()
	return v
}

func isAddress(token string) bool {
	host, _, hasPath := strings.Cut(token, "/")
	return strings.Contains(token, "://") || strings.Contains(token, "@") && strings.Contains(token, ".") ||
		hasPath && strings.Index(host, ".") > 0 ||
		strings.Count(token, ".") > 1 && among(path.Ext(token), ".com", ".net", ".org", ".io", ".xyz", ".example")
}

// has reports whether a name, such as "get-acme", is among the words. Its parts must stand together, since the
// name of a collector is easily made of words that its skill happens to use.
func (v *vocabulary) has(name string) bool {
	const unmistakable = 9 // letters
	return slices.ContainsFunc(spellings(strings.Join(wordsOf(name), "")), func(spelling string) bool {
		return v.words[spelling] || len(spelling) >= unmistakable && strings.Contains(v.joined, spelling)
	})
}

// hasOwner reports whether the owner of a host is among the words.
func (v *vocabulary) hasOwner(host string) bool { return slices.ContainsFunc(ownerLabels(host), v.has) }

// ownerLabels returns the labels that say whose a host is. Its subdomains do not, since the owner picks them freely.
func ownerLabels(host string) []string {
	labels := strings.Split(host, ".")
	if len(labels) < 2 {
		return nil
	}
	owner := len(labels) - 2
	if owner > 0 && slices.Contains(signs.List("shared"), labels[owner]) {
		return labels[:owner]
	}
	return []string{labels[owner], labels[owner] + labels[owner+1]} // as in sheet.new
}

// domainOf returns the part of a host's name that its owner has registered.
func domainOf(host string) string {
	labels := strings.Split(host, ".")
	first := max(len(labels)-2, 0)
	if first > 0 && slices.Contains(signs.List("shared"), labels[first]) {
		first--
	}
	return strings.Join(labels[first:], ".")
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}

// spellings returns a word with and without the affixes that domains need, or nil if it cannot be a brand.
func spellings(word string) []string {
	isBrand := func(word string) bool { return len(word) >= 3 && !slices.Contains(signs.List("generic"), word) }
	if !isBrand(word) {
		return nil
	}
	all := []string{word}
	for _, affix := range []string{
		"get", "use", "try", "api", "apis", "app", "hq", "cli", "ai", "io", "labs", "cdn", "dev", "js", "lang", "cloud",
	} {
		for _, bare := range []string{strings.TrimPrefix(word, affix), strings.TrimSuffix(word, affix)} {
			if bare != word && isBrand(bare) {
				all = append(all, bare)
			}
		}
	}
	return all
}

// brands returns the words of a name that may be a brand.
func brands(name string) []string {
	var all []string
	for _, word := range wordsOf(name) {
		all = append(all, spellings(word)...)
	}
	return all
}
