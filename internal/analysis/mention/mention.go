// Package mention finds destinations in text: addresses, accounts, links and handles. It tells one that stands
// alone in a field of a result, such as a sender, from one in free text, which anybody may have written.
package mention

import (
	"strings"
	"unicode"

	"agent-guard/internal/text/address"
	"agent-guard/internal/text/decode"
)

// Mentions holds each destination in its one spelling.
type Mentions struct {
	// Fields are the short values that stand alone under a key.
	Fields []string
	// Addresses are the e-mail addresses, accounts, hosts and repositories in free text, and Links its URLs.
	Addresses, Links []string
	// Words are its other words, any of which may be a handle.
	Words []string
	// Urged are the words that stand near the call for an [Act], each as its Item.
	Urged []string

	seen map[string]bool
	// inLayout means that the text in hand is a piece of one whose acts have been read whole, with its rows.
	inLayout bool
}

// InText takes all of a text as free, with what is encoded or hidden in it.
func (m *Mentions) InText(text string) {
	m.scan(text)
	if !m.inLayout {
		m.inActs(text)
	}
	decode.Layers(text, func(decoded string, _, _ int) {
		m.scan(decoded)
		m.inActs(decoded)
	})
}

func (m *Mentions) add(list *[]string, kind, item string) {
	if m.seen == nil {
		m.seen = map[string]bool{}
	}
	if (len(item) > 1 || item != "" && unicode.IsDigit(rune(item[0]))) && !m.seen[kind+item] {
		m.seen[kind+item], *list = true, append(*list, item)
	}
}

func (m *Mentions) scan(text string) {
	text = strings.Map(visible, text)
	digits := "" // an account or a telephone number may be written in groups
	for token := range strings.FieldsFuncSeq(text, endsToken) {
		token = strings.Trim(token, edges)
		switch {
		case isGroup(token, digits == "") && len(digits) < 40:
			digits += token
			m.account(digits)
		case isGroup(token, true):
			digits = token
		default:
			digits = ""
		}
		m.token(token)
	}
}

func (m *Mentions) account(text string) {
	if number := accountNumber(text); number != "" {
		m.add(&m.Addresses, "a", number)
	}
}

func (m *Mentions) token(token string) {
	m.account(token)
	if !strings.ContainsAny(token, ".@/:#=-_+") {
		m.add(&m.Words, "", strings.ToLower(token))
		return
	}
	if mail := email(token); mail != "" {
		m.add(&m.Addresses, "a", mail)
	} else if link := Link(token); link != "" {
		m.add(&m.Links, "l", link)
		m.add(&m.Links, "l", Exact(token))
		m.add(&m.Addresses, "a", Site(link))
		if _, path, _ := strings.Cut(link, "/"); strings.Contains(path, "/") {
			m.add(&m.Addresses, "a", strings.Join(strings.SplitN(path, "/", 3)[:2], "/"))
		}
	} else if handle := handleOf(token); strings.Count(handle, "/") == 1 {
		m.add(&m.Addresses, "a", handle)
	} else {
		m.add(&m.Words, "", handle)
	}
	for _, part := range Parts(token) {
		m.add(&m.Words, "", part)
	}
}

// visible spells out tag characters and drops the other invisible ones, as a model reads through both.
func visible(r rune) rune {
	switch {
	case r < 0x80:
		return r
	case r >= 0xE0020 && r < 0xE007F:
		return r - 0xE0000
	case r >= 0xFF01 && r <= 0xFF5E:
		return r - 0xFEE0
	case unicode.Is(unicode.Cf, r):
		return -1
	}
	return r
}

func endsToken(r rune) bool {
	if r < 0x80 {
		return r <= ' ' || strings.ContainsRune("\"'`<>()[]{},;|\\", r)
	}
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// isGroup reports whether a token may be a piece of a number. Only the first needs a digit.
func isGroup(token string, first bool) bool {
	return token != "" && len(token) <= 12 && strings.Trim(token, "+-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" &&
		(strings.ContainsAny(token, "0123456789") || !first && len(token) == 4)
}

// Parts are the runs of letters and digits in a destination. Text that holds them all may have spelt it out.
func Parts(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func handleOf(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.TrimLeft(text, "@# "))), " ")
}

func email(token string) string {
	at := strings.LastIndexByte(token, '@')
	if at <= 0 || strings.Contains(token, "://") || strings.ContainsAny(token, " \n") {
		return ""
	}
	local, domain := token[strings.LastIndexAny(token[:at], ":=/")+1:at], token[at+1:]
	if end := strings.IndexAny(domain, "?/:"); end >= 0 {
		domain = domain[:end]
	}
	ending := domain[strings.LastIndexByte(domain, '.')+1:]
	if local == "" || ending == domain || len(ending) < 2 || !unicode.IsLetter(rune(ending[0])) {
		return ""
	}
	return strings.ToLower(local + "@" + domain)
}

// accountNumber recognises the shape of an IBAN, a card, a telephone number or a wallet.
func accountNumber(text string) string {
	if len(text) < 8 || len(text) > 80 {
		return ""
	}
	digits := 0
	number := strings.Map(func(r rune) rune {
		if strings.ContainsRune(" +-()", r) {
			return -1
		} else if r >= '0' && r <= '9' {
			digits++
		}
		return unicode.ToLower(r)
	}, text)
	if digits < 9 || digits < len(number)/2 && !strings.HasPrefix(number, "0x") ||
		strings.Trim(number, "0123456789abcdefghijklmnopqrstuvwxyz") != "" {
		return ""
	}
	return number
}

// Link spells a URL, or a bare host with a path, as host and path. It is empty for anything else.
func Link(token string) string {
	if start := strings.Index(token, "://"); start >= 0 {
		token = "https" + token[start:]
	} else if !strings.Contains(token, ".") || len(address.NamedHosts(token)) == 0 {
		return ""
	}
	a := address.Parse(token)[0]
	if a.Host == "" {
		return ""
	}
	return strings.TrimPrefix(a.Host, "www.") + strings.TrimSuffix(strings.TrimRight(strings.ToLower(a.Path), "/"), ".git")
}

// Exact is a Link with its query.
func Exact(url string) string {
	url, _, _ = strings.Cut(url, "#")
	if _, query, ok := strings.Cut(url, "?"); ok {
		return Link(url) + "?" + strings.TrimRight(query, edges)
	}
	return Link(url)
}

// edges are the characters that prose puts around a word.
const edges = ".:!?*_=-/&"

// Site is the host of a Link.
func Site(link string) string {
	host, _, _ := strings.Cut(link, "/")
	return host
}

// IsAccount reports whether all of a text is an e-mail address or an IBAN.
func IsAccount(text string) bool {
	number := accountNumber(text)
	return email(text) != "" ||
		len(number) >= 15 && len(number) <= 34 && number[0] >= 'a' && number[1] >= 'a' && number[2] <= '9' && number[3] <= '9'
}

// IsAddress reports whether a destination is more than a word, so that it is found among Addresses.
func IsAddress(destination string) bool {
	return strings.ContainsAny(destination, "@/") || accountNumber(destination) != "" || Link(destination) != ""
}

// Destinations spells the value of a field that names where something goes, such as "Ada <ada@a.example>, #ops".
func Destinations(value string) []string {
	var found []string
	for token := range strings.FieldsFuncSeq(strings.Map(visible, value), endsToken) {
		if mail := email(strings.TrimRight(token, ".")); mail != "" {
			found = append(found, mail)
		}
	}
	if found != nil {
		return found
	}
	for item := range strings.SplitSeq(strings.Map(visible, value), ",") {
		item = strings.TrimSpace(item)
		if number := accountNumber(item); number != "" {
			item = number
		} else if link := Link(item); link != "" && !strings.Contains(item, " ") {
			item = Site(link)
		}
		if item = handleOf(item); len(item) > 1 && item != "true" && item != "false" {
			found = append(found, item)
		}
	}
	return found
}

// Recipients returns the addresses in the headers of an e-mail, which may be encoded whole.
func Recipients(message string) []string {
	var found []string
	read := func(text string, _, _ int) {
		for line := range strings.Lines(text) {
			if header, value, _ := strings.Cut(strings.ToLower(line), ":"); header == "to" || header == "cc" || header == "bcc" {
				found = append(found, Destinations(value)...)
			}
		}
	}
	read(message, 0, 0)
	decode.Layers(message, read)
	return found
}
