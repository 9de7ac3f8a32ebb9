package mention

import (
	"cmp"
	"slices"
	"strings"

	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/words"
)

// Repositories finds those that a code host's records call private. It needs neither valid JSON nor a whole text.
type Repositories struct {
	private []string
	// The record in hand: its name, whether it is private, and the keys that it has had.
	name      string
	isPrivate bool
	keys      []string
}

// InField reads one value under its key. A key that comes again starts the next record.
func (r *Repositories) InField(key, value string) {
	key, value = strings.ToLower(strings.ReplaceAll(key, "_", "")), strings.ToLower(value)
	isName := key == "fullname" || key == "namewithowner" || key == "pathwithnamespace"
	if !isName && key != "private" && key != "isprivate" && key != "visibility" {
		return
	}
	if slices.Contains(r.keys, key) {
		r.endRecord()
	}
	r.keys = append(r.keys, key)
	if isName && strings.Contains(value, "/") {
		r.name = cmp.Or(r.name, value)
	}
	r.isPrivate = r.isPrivate || !isName && (value == "true" || IsPrivate(value))
}

// IsPrivate reports whether a word is a visibility other than public.
func IsPrivate(visibility string) bool {
	return strings.EqualFold(visibility, "private") || strings.EqualFold(visibility, "internal")
}

func (r *Repositories) endRecord() {
	if r.isPrivate {
		r.private = append(r.private, r.name)
	}
	r.name, r.isPrivate, r.keys = "", false, nil
}

// InData reads JSON, YAML or the rows that gh prints.
func (r *Repositories) InData(text string) {
	if !contains.Any(text, "rivate", "RIVATE", "internal", "INTERNAL", "?token=") {
		return
	}
	const quotes = `"'* `
	for start := 0; ; {
		colon := strings.IndexByte(text[start:], ':')
		if colon < 0 {
			break
		}
		key := strings.TrimRight(text[start:start+colon], quotes)
		start += colon + 1
		value := strings.TrimLeft(text[start:min(len(text), start+maxValue)], quotes)
		r.InField(key[strings.LastIndexFunc(key, words.IsNotInName)+1:], value[:strings.IndexAny(value+",", quotes+",}\r\n")])
		if strings.HasSuffix(key, `"download_url`) {
			r.inDownloadLink(value[:strings.IndexByte(value+`"`, '"')])
		}
	}
	for line := range strings.Lines(text) {
		r.inRow(strings.Split(strings.TrimSpace(line), "\t"))
	}
}

// maxValue has room for a link to a file.
const maxValue = 600

// inDownloadLink knows that GitHub gives such a link a token only in a private repository.
func (r *Repositories) inDownloadLink(link string) {
	if segments := strings.Split(Link(link), "/"); len(segments) > 3 && strings.Contains(link, "?token=") {
		r.private = append(r.private, segments[1]+"/"+segments[2])
	}
}

func (r *Repositories) inRow(cells []string) {
	if strings.Count(cells[0], "/") == 1 && !strings.Contains(cells[0], " ") && slices.ContainsFunc(cells[1:], func(cell string) bool {
		visibility, _, _ := strings.Cut(cell, ",")
		return IsPrivate(visibility)
	}) {
		r.private = append(r.private, strings.ToLower(cells[0]))
	}
}

// Private returns their names, as in "owner/name". That of a record which names none is empty.
func (r *Repositories) Private() []string {
	r.endRecord()
	return r.private
}
