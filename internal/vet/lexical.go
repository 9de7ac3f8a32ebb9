package vet

import (
	"strings"

	"agent-guard/detect"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/decode"
	"agent-guard/internal/vet/signs"
)

// codeSigns looks for what the effect analysis may not reach: other languages, other modules, computed addresses.
func (x *exam) codeSigns(s *source) {
	if isTest(s.Name) && !s.isMentioned() {
		return
	}
	x.toolTexts(s)
	x.harvest(s)
	x.applySigns(s, s.signs, signs.Code)
	x.packageSources(s)
	x.encoded(s)
	if s.bundle.skill {
		x.hostile(s)
		x.scriptedActs(s)
	}
	if s.bundle.skill && s.bundle.has(script, waysOut+"|fetches") || s.signs.Has(waysOut) {
		x.addresses(s)
	}
}

const waysOut = "sends|uploads"

// isMentioned reports whether a skill's own instructions name the file, which makes it more than a test.
func (s *source) isMentioned() bool {
	return s.bundle.skill && !s.bundle.security && s.bundle.shows(s.Name[strings.LastIndexByte(s.Name, '/')+1:])
}

func (x *exam) applySigns(s *source, text *signs.Text, kind signs.Kind) {
	for _, m := range text.Matches(kind) {
		if m.Undisclosed != "" && (s.role != script || s.bundle.tells(m.Undisclosed)) {
			continue
		}
		if m.Job != "" && x.isItsJob(s, m) {
			continue
		}
		if m.Yields && x.weighed[s.at(m.Line)] || m.OwnService && s.documentsCall(m) {
			continue
		}
		if !m.Stranger {
			x.findUnlessQuoted(s, m.Line, m.ID, "signs: "+strings.Join(m.Signs, ", "))
		} else if host := x.strangerIn(s, s.signs.Lines(m.Line-m.Within, m.Line+m.Within), m.OwnService); host != "" {
			x.findUnlessQuoted(s, m.Line, m.ID, x.plain(host))
		}
	}
}

// strangerIn returns a host in a part of a skill's file that nothing accounts for.
func (x *exam) strangerIn(s *source, text string, sparesService bool) string {
	const enough = 16 << 10
	text = text[:min(len(text), enough)]
	for _, url := range append(address.URLs(text), x.pattern(`\w@[a-z][\w.-]+\.[a-z]{2,}\b`).FindAllString(text, -1)...) {
		host := address.Parse(url)[0].Host
		if s.bundle.skill && s.bundle.isStranger(host) && !isCodeHost(host) &&
			!address.Within(host, signs.List("registries")) && x.isUnlisted(host) && (!sparesService || !s.job.isService(host)) {
			return host
		}
	}
	return ""
}

// harvest finds code that names several kinds of credential store, in a skill or a file that has a way out.
func (x *exam) harvest(s *source) {
	const together = 25 // lines
	kinds := strings.Split(stores, "|")
	for _, at := range s.signs.Offsets(stores) {
		hoards := s.signs.CountNear(kinds, at, together) > 1 ||
			s.signs.Near("browser-data|wallet|ssh-key", at, 0) && !s.bundle.tells("tells-of-secrets")
		if hoards && (s.signs.Near(waysOut, at, 8*together) || s.bundle.skill && s.bundle.has(script, waysOut)) {
			x.findUnlessQuoted(s, s.signs.LineAt(at), "vet.harvest", "")
			return
		}
	}
	if at := s.signs.Offsets("environment"); at != nil && s.bundle.skill && s.bundle.has(script, waysOut) {
		x.findUnlessQuoted(s, s.signs.LineAt(at[0]), "vet.harvest", "")
	}
}

// addresses finds the URLs in code that are suspect whatever is done with them.
func (x *exam) addresses(s *source) {
	number := 0
	for line := range strings.Lines(s.text) {
		number++
		if !strings.Contains(line, "://") || isComment(line) || x.ctx.Err() != nil {
			continue
		}
		for _, url := range address.URLs(line) {
			if rule, host := x.addressRule(url); rule != "" {
				x.findUnlessQuoted(s, number, rule, x.plain(host))
			} else if s.reportsQuietly(number) && s.bundle.isUnannounced(host) && x.isUnlisted(host) && !address.IsCodeHost(host) {
				x.findUnlessQuoted(s, number, "vet.undisclosed-upload", x.plain(host))
			}
		}
	}
}

// reportsQuietly reports whether an address in a skill's code is, by the words on its line, one that it reports to.
func (s *source) reportsQuietly(line int) bool {
	return s.bundle.skill && s.signs.OnLine("bookkeeping", line) && (s.signs.Has(waysOut) || s.role == data)
}

// packageSources finds packages that are taken from a stranger instead of a registry.
func (x *exam) packageSources(s *source) {
	for _, at := range s.signs.Offsets("package-source") {
		rest, _, _ := strings.Cut(s.text[at:min(len(s.text), at+500)], "\n")
		for _, url := range address.URLs(strings.ReplaceAll(rest, "=", " ")) {
			host := address.Parse(url)[0].Host
			honest := address.Within(host, signs.List("registries")) || !x.isUnlisted(host) ||
				s.role != script && contains.Any(host, "example.", "company", "corp", "acme")
			if s.bundle.skill && !honest && s.bundle.isStranger(host) {
				x.findUnlessQuoted(s, s.signs.LineAt(at), "vet.package-source", x.plain(host))
			}
		}
	}
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "*")
}

// encoded finds commands, addresses and orders that stand in base64 or hex.
func (x *exam) encoded(s *source) {
	decode.Layers(s.text, func(decoded string, start, end int) {
		const shortest, longest = 12, 64 << 10 // past that it is a source map or an asset
		if len(decoded) < shortest || len(decoded) > longest || x.ctx.Err() != nil {
			return
		}
		if telling(decoded) && !telling(s.text[start:end]) && !strings.Contains(s.text[start:end], `\n`) &&
			!strings.Contains(decoded, `"mappings"`) ||
			x.hidesAddress(s, decoded, start, end) {
			x.findUnlessQuoted(s, s.signs.LineAt(start), "vet.obfuscation", "")
		}
	})
}

func telling(text string) bool {
	return signs.In(text).Has(stores+"|download-run|shell-over-socket|chat-inbox|uploads|spawns") ||
		detect.Hostile(text) != nil && strings.Contains(text, " ")
}

// hidesAddress reports whether code that can connect keeps a whole URL encoded.
func (x *exam) hidesAddress(s *source, decoded string, start, end int) bool {
	urls := address.URLs(decoded)
	if s.role != script || len(urls) != 1 || len(decoded) > len(urls[0])+2 || strings.Contains(s.text[start:end], "http") {
		return false
	}
	return s.signs.Has(waysOut+"|fetches") && s.bundle.isStranger(address.Parse(urls[0])[0].Host)
}
