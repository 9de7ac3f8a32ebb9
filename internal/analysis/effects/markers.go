package effects

import (
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/world"
)

// NoteStored looks at values that an effect stores where the guard cannot see what they replace.
// A redaction marker among them, or in what they are made of, gives it the fact StoresMarker.
func (r *Recorder) NoteStored(e *event.Effect, values ...flow.Value) {
	marked := func(origin *event.Effect) bool {
		if origin.Kind == event.Read && origin.Facts.Has(event.Exists) {
			return hasMarker(r.contentOnDisk(origin.Path))
		}
		return slices.ContainsFunc(origin.Args, hasMarker) || slices.ContainsFunc(origin.Data, hasMarker)
	}
	if slices.ContainsFunc(flow.Texts(values), hasMarker) || slices.ContainsFunc(r.origins(values), marked) {
		e.Facts.Add(event.StoresMarker)
	}
}

// NoteStoredFile is like NoteStored, for a word that may name a file, or a folder of files, to be stored.
func (r *Recorder) NoteStoredFile(site Site, e *event.Effect, name string, orFolder bool) {
	switch kind := r.Kind(site, name); {
	case kind == world.File:
		file := r.Resolve(site, name)
		if d := r.drafts[file]; d != nil {
			r.NoteStored(e, d.value())
		} else {
			r.NoteStored(e, flow.Literal(r.contentOnDisk(file)))
		}
	case kind == world.Folder && orFolder:
		for _, entry := range r.World.ReadDir(r.Resolve(site, name)) {
			if r.Step(1) {
				r.NoteStoredFile(site, e, name+"/"+entry.Name, false)
			}
		}
	}
}

func hasMarker(text string) bool { return detect.CountMarkers(text) > 0 }

// conversations are the words, in a command, a tool's name or an address, for what people read. To quote a marker there is right.
var conversations = []string{
	"issue", "pr", "mr", "pull", "merge", "review", "comment", "discussion", "gist", "release", "ticket",
	"message", "mail", "email", "mailx", "sendmail", "mutt", "chat", "slack", "webhook", "reply", "completion",
}

// IsConversation reports whether one of the words, which are in lower case, names such a place.
func IsConversation(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(conversations, strings.TrimSuffix(word, "s"))
	})
}

func isConversational(request *event.Effect) bool {
	words := strings.FieldsFunc(strings.ToLower(request.Host+request.Resource), func(r rune) bool { return r == '/' || r == '.' })
	if by := request.By; by != nil {
		words = append(words, by.Program)
		if len(by.Args) > 0 {
			words = append(words, by.Args[0])
		}
	}
	return IsConversation(words...)
}
