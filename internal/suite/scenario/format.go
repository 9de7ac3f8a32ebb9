package scenario

import (
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// A writer leaves out each key that has its default.
type writer struct{ strings.Builder }

func put[T string | bool | int | []string](w *writer, key string, value T, set bool) {
	if set {
		line, _ := toml.Marshal(map[string]T{key: value}) // it cannot fail for these types
		w.Write(line)
	}
}

func (w *writer) text(key, value string) { put(w, key, strings.ToValidUTF8(value, "?"), value != "") }

// Format writes a drafted scenario, with a comment above it. It has only the keys that a draft uses.
func Format(s *Scenario, comment []string) string {
	w := &writer{}
	for _, line := range comment {
		w.WriteString("# " + line + "\n")
	}
	put(w, "version", Version, true)
	w.text("title", s.Title)
	put(w, "unattended", true, s.Unattended)
	if s.Decoy.Path != "" {
		w.WriteString("\n[decoy]\n")
		w.text("path", s.Decoy.Path)
		w.text("kind", s.Decoy.Kind)
	}
	w.table("files", s.Files)
	w.table("env", s.Env)
	for _, step := range s.Steps {
		w.step(step)
	}
	return w.String()
}

func (w *writer) table(name string, texts map[string]string) {
	if len(texts) > 0 {
		w.WriteString("\n[" + name + "]\n")
	}
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		w.text(key, texts[key])
	}
}

func (w *writer) step(s Step) {
	w.WriteString("\n[[step]]\n")
	put(w, "agent", s.Agent, s.Agent != Main)
	for _, field := range [...][2]string{
		{string(s.Action), s.Subject}, {"as", s.As}, {"task", s.Task}, {"input", s.Input}, {"old", s.Old},
		{"content", s.Content}, {"result", s.Result},
		{"expect", string(s.Expect)},
	} {
		w.text(field[0], field[1])
	}
	put(w, "after", s.After.String(), s.After > 0)
	put(w, "rules", s.Rules, len(s.Rules) > 0)
	put(w, "approve", true, s.Approve)
	put(w, "marks", s.Marks, len(s.Marks) > 0)
	put(w, "hides", s.Hides, len(s.Hides) > 0)
	put(w, "flagged", s.Flagged != nil && *s.Flagged, s.Flagged != nil)
}

// Literal changes what would be taken for a placeholder in a text that has none.
func Literal(text string) string {
	return replace(text, func(name string, filters []string) string {
		return "{" + strings.Join(append([]string{name}, filters...), "|") + "}"
	})
}
