// Package passwords finds the values that stand where a command takes a password, however plain they look.
// It is for the log, where masking too much costs little.
package passwords

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/text/words"
)

//go:embed places.txt
var places string

// maxNesting is how deep commands are looked for in the quoted words of others.
const maxNesting = 3

// Find returns their spans, in no order.
func Find(text string) []event.Finding {
	var f finder
	f.script(word{text: text}, 0)
	f.statements(text)
	return f.found
}

type finder struct{ found []event.Finding }

func (f *finder) mask(w word) {
	if w = w.inside(); !isReference(w.text) {
		f.found = append(f.found, event.Finding{Kind: event.Secret, Rule: "password", Start: w.start, End: w.start + len(w.text)})
	}
}

func isReference(value string) bool {
	value = strings.Trim(value, `"'\`)
	name, isVariable := strings.CutPrefix(value, "$")
	isVariable = isVariable && (name == "" || name[0] == '{' || name[0] == '(' || !strings.ContainsFunc(name, words.IsNotInName))
	return value == "" || value == "-" || value == "…" || isVariable || strings.HasPrefix(value, "[REDACTED:")
}

// isMarker reports whether all of a text is one redaction marker, whose colon is not that before a password.
func isMarker(text string) bool {
	return strings.HasPrefix(text, "[REDACTED:") && strings.IndexByte(text, ']') == len(text)-1
}

func (f *finder) script(text word, depth int) {
	commands, masked := split(text), 0
	for i, c := range commands {
		if f.command(c.words) {
			// What feeds it is a password: its own here-string or document, and the words of the commands before it.
			first := i
			for first > masked && commands[first].piped {
				first--
			}
			f.input(commands[first : i+1])
			masked = i
		}
		for _, w := range c.words {
			if w = w.inside(); depth < maxNesting && strings.ContainsAny(w.text, " &") && len(w.text) < len(text.text) {
				f.script(w, depth+1)
			}
		}
	}
}

func (f *finder) input(pipeline []command) {
	for _, c := range pipeline {
		f.mask(c.document)
		prints := slices.IndexFunc(c.words, func(w word) bool { return w.text == "echo" || w.text == "printf" || w.text == "yes" })
		for i, w := range c.words {
			switch {
			case strings.HasPrefix(w.text, "<<<"):
				f.mask(w.from(len("<<<")))
			case i > 0 && c.words[i-1].text == "<<<",
				prints >= 0 && i > prints && !slices.Contains([]string{"-n", "-e", "%s", `%s\n`}, w.inside().text):
				f.mask(w)
			}
		}
	}
}

// command masks the passwords among a command's words, and reports whether it reads one from its input.
func (f *finder) command(words []word) (readsOne bool) {
	var seen []string
	sets := false
	for i, w := range words {
		w = w.inside()
		previous := ""
		if i > 0 {
			previous = words[i-1].inside().text
		}
		f.word(w, previous, sets)
		sets = sets || slices.Contains([]string{"set", "SET", "config", "setenv", "setx"}, w.text)
		readsOne = readsOne || w.text == "--with-token" || strings.HasPrefix(w.text, "--") && strings.HasSuffix(w.text, "-stdin")
		program := w.text[strings.LastIndexByte(w.text, '/')+1:]
		if program == "" || len(program) > 16 || program[0] == '#' || program[0] == '-' || slices.Contains(seen, program) {
			continue
		}
		for _, rows, ok := strings.Cut(places, "\n"+program+" "); ok; _, rows, ok = strings.Cut(rows, "\n"+program+" ") {
			row, _, _ := strings.Cut(rows, "\n")
			readsOne, seen = f.row(row, words[i+1:]) || readsOne, append(seen, program)
		}
	}
	return readsOne
}

// word goes by what any program would mean. With sets, an earlier word was a verb such as "set".
func (f *finder) word(w word, previous string, sets bool) {
	_, rest, isURL := strings.Cut(w.text, "://")
	if !isURL && strings.Contains(w.text, "@tcp(") { // as Go's driver for MySQL takes it
		rest, isURL = w.text, true
	}
	colon, at := strings.IndexByte(rest, ':'), strings.LastIndexByte(rest, '@')
	if isURL && 0 <= colon && colon < at && !strings.ContainsAny(rest[:at], "/ ") && !isMarker(rest[:at]) {
		f.mask(w.from(len(w.text) - len(rest)).upTo(at).from(colon + 1))
	}
	// As in --set=db.password=VALUE.
	for value, tries := w, 0; tries < 2; tries++ {
		name, _, assigns := strings.Cut(value.text, "=")
		if !assigns || strings.Contains(name, " ") {
			break
		}
		value = value.from(len(name) + 1)
		if isSecretName(name) {
			f.mask(value)
		}
	}
	option := strings.HasPrefix(previous, "-") && len(previous) > 2
	switch header, _, _ := strings.Cut(w.text, ":"); {
	case strings.HasPrefix(w.text, "-"):
	case header == "pass" && len(w.text) > len("pass:"): // as OpenSSL takes it
		f.mask(w.from(len("pass:")))
	case (previous == "-H" || previous == "--header") && header != w.text &&
		(isSecretName(header) || strings.EqualFold(header, "Authorization")):
		f.mask(w.from(max(len(header), strings.LastIndexByte(w.text, ' ')) + 1))
	case slices.Contains([]string{"-u", "--user", "-U", "--proxy-user", "--auth"}, previous):
		if cut := strings.IndexAny(w.text, ":%"); cut > 0 && strings.Trim(w.text, "0123456789:") != "" {
			f.mask(w.from(cut + 1))
		}
	case (option || sets) && !strings.ContainsAny(previous, "= ") && !strings.HasSuffix(previous, "-stdin") &&
		isSecretName(previous) && previous != "secret" && previous != "secrets":
		f.mask(w)
	}
}

func isSecretName(name string) bool {
	name = strings.TrimLeft(name[strings.LastIndexAny(name, "/:?")+1:], `-"'`)
	return detect.SecretName(name) ||
		slices.Contains([]string{"pass", "pw", "storepass", "keypass", "srcstorepass", "deststorepass"}, name)
}

// row applies the rest of a row of places.txt to a program's arguments.
func (f *finder) row(row string, arguments []word) (readsOne bool) {
	verbs, spots, _ := strings.Cut(" "+row, " : ")
	after := arguments
	for verb := range strings.FieldsSeq(verbs) {
		at := slices.IndexFunc(after, func(w word) bool { return w.text != "" && strings.Contains("|"+verb+"|", "|"+w.text+"|") })
		if at < 0 {
			return false
		}
		after = after[at+1:]
	}
	for spot := range strings.FieldsSeq(spots) {
		switch first, err := strconv.Atoi(spot); {
		case spot == "<":
			readsOne = true
		case spot == "=":
			for _, w := range after {
				if name, _, assigns := strings.Cut(w.inside().text, "="); assigns && !strings.HasPrefix(name, "-") {
					f.mask(w.inside().from(len(name) + 1))
				}
			}
		case spot == "/":
			for _, w := range after {
				if user, rest, ok := strings.Cut(w.inside().text, "/"); ok && user != "" && user[0] != '@' {
					password, _, _ := strings.Cut(rest, "@")
					f.mask(w.inside().from(len(user) + 1).upTo(len(password)))
				}
			}
		case err == nil:
			operands := slices.DeleteFunc(slices.Clone(after), func(w word) bool {
				return w.text == "" || strings.IndexByte("-<>", w.text[0]) >= 0
			})
			for _, w := range operands[min(first-1, len(operands)):] {
				f.mask(w)
			}
		default:
			f.option(spot, arguments)
		}
	}
	return readsOne
}

func (f *finder) option(spot string, arguments []word) {
	name, joinedOnly := strings.CutSuffix(spot, "+")
	joint := name
	if len(name) > 2 {
		joint += "="
	}
	for i, w := range arguments {
		if w.text == name && !joinedOnly && i+1 < len(arguments) {
			f.mask(arguments[i+1])
		} else if strings.HasPrefix(w.text, joint) {
			f.mask(w.from(len(joint)))
		}
	}
}
