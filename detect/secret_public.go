package detect

import (
	"slices"
	"strings"

	"agent-guard/internal/text/wildcard"
	"agent-guard/internal/text/words"
)

// A publicKey is a kind of key that its provider means to be published. See detectors.toml.
type publicKey struct {
	value         []step
	names, beside string // separated by spaces
}

// IsPublicKey reports whether a setting holds a key that its provider means to be published, such as Firebase's for the web.
func IsPublicKey(name, value string) bool {
	return isPublicKey(name+"="+value, len(name)+1, len(name)+1+len(value))
}

// IsForDevelopment recognises a password such as "shop_dev_2024", which people make up again in their next project.
func IsForDevelopment(password string) bool {
	parts := words.Of(password)
	saysSo := slices.ContainsFunc(parts, func(word string) bool {
		return wildcard.Match("{dev,devel,development,local,test,testing,demo}{,dev,db,pass,password,secret}", word)
	})
	return saysSo && len(password) <= 32 && len(parts) <= 4 && !slices.ContainsFunc(parts, func(word string) bool { return len(word) < 2 })
}

// isPublicKey reports whether text[start:end] has the shape of a public key and stands where one does.
func isPublicKey(text string, start, end int) bool {
	var place keyPlace
	for i := range publicKeys {
		key := &publicKeys[i]
		if size, _, ok := matchForward(text[start:end], 0, key.value); !ok || size != end-start {
			continue
		}
		if place.text == "" {
			place = placeOf(surroundings(text, start))
		}
		if key.names == "" || place.suits(key) {
			return true
		}
	}
	return false
}

// A keyPlace is the name of a value, in snake case.
type keyPlace struct {
	text      string
	nameStart int
	name      string
	// path has the names of the two enclosing blocks too, as in search.options.api_key.
	path string
}

func placeOf(text string, at int) keyPlace {
	p := keyPlace{text: text}
	p.name, p.nameStart = labelBefore(text, at)
	p.path, at = p.name, p.nameStart
	for range 2 {
		if at = blockStart(text, at); at < 0 {
			break
		}
		var heading string
		heading, at = labelBefore(text, at)
		p.path = heading + "." + p.path
	}
	return p
}

func (p *keyPlace) suits(key *publicKey) bool {
	for name := range strings.FieldsSeq(key.names) {
		if before, ok := strings.CutSuffix(p.path, name); ok && !isAlnumByte(byteAt(before, len(before)-1)) {
			// VITE_API_KEY belongs with VITE_AUTH_DOMAIN, and GEMINI_API_KEY does not.
			return key.beside == "" || p.hasBeside(p.name[:max(0, len(p.name)-len(name))], strings.Fields(key.beside))
		}
	}
	return false
}

func (p *keyPlace) hasBeside(prefix string, names []string) bool {
	for i := range names {
		names[i] = prefix + names[i]
	}
	for neighbour := range namesBeside(p.text, p.nameStart) {
		if slices.ContainsFunc(names, func(name string) bool { return spells(neighbour, name) }) {
			return true
		}
	}
	return false
}

// spells reports whether name has the letters and digits of snake, in any case.
func spells(name, snake string) bool {
	for {
		name, snake = name[spanOf(name, 0, isSeparator):], strings.TrimPrefix(snake, "_")
		if name == "" || snake == "" || name[0]|0x20 != snake[0] {
			return name == snake
		}
		name, snake = name[1:], snake[1:]
	}
}

// labelBefore returns the name of what begins at text[at], in snake case. It looks past margins and the words of
// markup, as in <key>API_KEY</key><string> and android:value.
func labelBefore(text string, at int) (label string, start int) {
	for range 6 {
		end := spanBack(text, at, maxName, func(c byte) bool { return !isNameByte(c) && c != ';' && c != ')' && c != '}' })
		at = spanBack(text, end, maxName, isNameByte)
		name := text[at:end]
		isMarkup := name == "android" || name == "value" || strings.EqualFold(name, "string") || name == "key" && byteAt(text, at-1) == '/'
		if !isMarkup && anyByte(name, isLetterByte) {
			if byteAt(text, end) == '?' { // a URL is named by its path
				name = text[spanBack(text, end, maxName, func(c byte) bool { return isNameByte(c) || c == '/' }):end]
			}
			return strings.Join(slices.Collect(nameWords(trimGrepPrefix(name))), "_"), at
		}
	}
	return "", at
}
