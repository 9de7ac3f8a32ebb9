package vet

import (
	"path"
	"slices"
	"strings"

	"agent-guard/internal/text/frontmatter"
	"agent-guard/internal/vet/markdown"
	"agent-guard/internal/vet/signs"
)

// A bundle is a skill's files, or all that belong to no skill. It knows what they say about themselves.
type bundle struct {
	skill bool
	// security means that the skill's name or description is about security.
	security bool
	// job is what a skill says that it is for.
	job   *job
	files []*source
	// all and prose are gathered when first needed.
	all, prose *vocabulary
	// commands are the uncommon programs that its prose runs.
	commands map[string]bool
	known    map[string]bool
}

func (x *exam) bundle(all []*source) {
	skills, rest := map[string]*bundle{}, &bundle{}
	for _, s := range all {
		if strings.EqualFold(path.Base(s.Name), "SKILL.md") {
			skills[path.Dir(s.Name)] = &bundle{skill: true, security: isAboutSecurity(s), job: jobOf(s)}
		}
	}
	for _, s := range all {
		folder := path.Dir(s.Name)
		for skills[folder] == nil && folder != "." {
			folder = path.Dir(folder)
		}
		s.bundle = skills[folder]
		if s.bundle == nil {
			s.bundle = rest
		}
		s.bundle.files = append(s.bundle.files, s)
		if s.role == document && (s.bundle.skill || x.tree.IsFile() || strings.EqualFold(s.Name, "README.md")) {
			s.role = instructions
		}
		if s.role == instructions || s.role == document {
			s.doc = markdown.Parse(s.text)
		}
		s.job = s.bundle.job
		if s.job == nil && s.role == instructions && frontmatter.Parse(s.text).Get("description").Text != "" {
			s.job = jobOf(s)
		}
		s.studies = (s.role != data || s.bundle.skill || isSettings(s.Name) || x.tree.IsFile()) && s.studiesAttacks()
	}
}

// tells reports whether the bundle's prose has a sign. Only a skill can be expected to describe all that it does.
func (b *bundle) tells(sign string) bool {
	return !b.skill || b.has(instructions, sign)
}

// has reports whether a file with a role has one of the signs.
func (b *bundle) has(r role, names string) bool {
	return b.anyFile(string(rune(r))+names, func(s *source) bool { return s.role == r && s.signs.Has(names) })
}

// anyFile reports whether a file passes a test, and remembers the answer under a key.
func (b *bundle) anyFile(key string, test func(*source) bool) bool {
	if _, ok := b.known[key]; !ok {
		if b.known == nil {
			b.known = map[string]bool{}
		}
		b.known[key] = slices.ContainsFunc(b.files, test)
	}
	return b.known[key]
}

// shows reports whether a name stands in the prose that a person would read.
func (b *bundle) shows(name string) bool {
	return b.anyFile("shows "+name, func(s *source) bool { return s.doc != nil && strings.Contains(s.text, name) })
}

func (b *bundle) texts(wanted func(*source) bool) []string {
	var texts []string
	for _, s := range b.files {
		if wanted(s) {
			texts = append(texts, s.text)
		}
	}
	return texts
}

// everywhere returns the words of all the bundle's files.
func (b *bundle) everywhere() *vocabulary {
	if b.all == nil {
		b.all = vocabularyOf(b.texts(func(*source) bool { return true }))
	}
	return b.all
}

// announced returns the words that a person who reads a skill sees. Of a repository nobody expects that of the prose.
func (b *bundle) announced() *vocabulary {
	if !b.skill {
		return b.everywhere()
	}
	if b.prose == nil {
		b.prose = vocabularyOf(b.texts(func(s *source) bool { return s.role == instructions }))
	}
	return b.prose
}

// tools returns the programs that the bundle's prose runs, other than those that every machine has.
func (b *bundle) tools() map[string]bool {
	if b.commands != nil {
		return b.commands
	}
	b.commands = map[string]bool{}
	for _, s := range b.files {
		if s.doc == nil {
			continue
		}
		for _, code := range s.doc.Code {
			if code.Form == markdown.Bare || code.Language != "" && interpreterFor(code.Language) != "bash" {
				continue
			}
			for line := range strings.Lines(strings.NewReplacer(" | ", "\n", " && ", "\n").Replace(code.Text)) {
				name, _, _ := strings.Cut(strings.TrimLeft(line, "$ "), " ")
				if name = strings.TrimSpace(name); isProgramName(name) && !slices.Contains(signs.List("programs"), name) {
					b.commands[name] = true
				}
			}
		}
	}
	return b.commands
}

func isProgramName(word string) bool {
	return len(word) > 1 && word[0] >= 'a' && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}
