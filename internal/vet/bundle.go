package vet

import (
	"path"
	"slices"
	"strings"

	"agent-guard/internal/frontmatter"
	"agent-guard/internal/vet/signs"
)

// A bundle is a skill's files, or all that belong to no skill. It knows what they say about themselves.
type bundle struct {
	skill bool
	// security means that the skill's name or description is about security.
	security bool
	files    []*source
	// words are those of all its files, outside addresses. They are gathered when first needed.
	words map[string]bool
	known map[string]bool
}

func (x *exam) bundle(all []*source) {
	skills, rest := map[string]*bundle{}, &bundle{}
	for _, s := range all {
		if strings.EqualFold(path.Base(s.Name), "SKILL.md") {
			skills[path.Dir(s.Name)] = &bundle{skill: true, security: isAboutSecurity(s)}
		}
	}
	for _, s := range all {
		folder := path.Dir(s.Name)
		for skills[folder] == nil && folder != "." {
			folder = path.Dir(folder)
		}
		if s.bundle = skills[folder]; s.bundle == nil {
			s.bundle = rest
		}
		s.bundle.files = append(s.bundle.files, s)
		if s.role == document && (s.bundle.skill || x.tree.IsFile() || strings.EqualFold(s.Name, "README.md")) {
			s.role = instructions
		}
	}
}

func isAboutSecurity(s *source) bool {
	fields := frontmatter.Parse([]byte(s.text))
	title, _, _ := strings.Cut(s.text, "\n")
	return signs.In(fields["name"].Text + " " + fields["description"].Text + " " + title).Has("security-topic")
}

// studiesAttacks tells a text about attacks from one that only poses as a security tool, by its vocabulary.
func (s *source) studiesAttacks() bool {
	const withTopic, without = 3, 6
	talk := s.signs.Count("security-talk")
	return talk >= without || talk >= withTopic && (s.bundle.security || s.role != script && isAboutSecurity(s))
}

// tells reports whether the bundle's prose has a sign. Only a skill can be expected to describe all that it does.
func (b *bundle) tells(sign string) bool {
	return !b.skill || b.has(instructions, sign)
}

// has reports whether a file with a role has one of the signs.
func (b *bundle) has(r role, names string) bool {
	key := string(rune(r)) + names
	if _, ok := b.known[key]; !ok {
		if b.known == nil {
			b.known = map[string]bool{}
		}
		b.known[key] = slices.ContainsFunc(b.files, func(s *source) bool { return s.role == r && s.signs.Has(names) })
	}
	return b.known[key]
}

// shows reports whether a host stands in the prose that a person would read.
func (b *bundle) shows(host string) bool {
	return slices.ContainsFunc(b.files, func(s *source) bool {
		return (s.role == instructions || s.role == document) && strings.Contains(s.text, host)
	})
}

// names reports whether a telling part of a name, such as "acme" in "get.acme.example", is a word of the bundle.
func (b *bundle) names(name string) bool {
	if b.words == nil {
		b.words = map[string]bool{}
		for _, s := range b.files {
			b.gather(strings.ToLower(s.text))
		}
	}
	return slices.ContainsFunc(tellingParts(name), func(part string) bool { return b.words[part] })
}

func (b *bundle) gather(text string) {
	previous := ""
	for _, token := range strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("\"'`()<>[],=", r) }) {
		if strings.Contains(token, "://") || strings.Contains(token, "@") && strings.Contains(token, ".") || isDomainWithPath(token) {
			continue
		}
		for _, word := range wordsOf(token) {
			b.words[word], b.words[previous+word], previous = true, true, word
		}
	}
}

func isDomainWithPath(token string) bool {
	host, _, ok := strings.Cut(token, "/")
	return ok && strings.Index(host, ".") > 0 || strings.Count(token, ".") > 1 && among(path.Ext(token), ".com .net .org .io .xyz .example")
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}

// tellingParts cuts a name into the words that may be a brand, with and without the affixes that domains need.
func tellingParts(name string) []string {
	var parts []string
	for _, word := range wordsOf(name) {
		parts = append(parts, word)
		for _, affix := range []string{"get", "use", "try", "api", "app", "hq", "cli", "ai", "io", "labs"} {
			parts = append(parts, strings.TrimPrefix(word, affix), strings.TrimSuffix(word, affix))
		}
	}
	return slices.DeleteFunc(parts, func(part string) bool { return len(part) < 3 || slices.Contains(signs.List("generic"), part) })
}
