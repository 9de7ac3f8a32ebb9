package hookfile

import "strings"

// A Script is the guard's own plugin, for a client that has no file of hooks. The hooks stand in it as JSON,
// between its head and its code, and are edited like any other client's.
type Script struct {
	Head, Code string
}

// codeMark ends the JSON, in which no line starts with a semicolon.
const codeMark = "\n;\n"

// Starts reports whether a text is the plugin, of any release. Git may have changed its line ends.
func (s Script) Starts(text string) bool {
	first, _, _ := strings.Cut(s.Head, "\n")
	return s.Head != "" && strings.HasPrefix(strings.TrimPrefix(text, byteOrderMark), first)
}

// hooksIn returns a file's JSON, and whether all round it is as this release writes it.
func (s Script) hooksIn(text string) (hooks string, isCurrent bool) {
	if !s.Starts(text) {
		return text, s.Head == ""
	}
	text = strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n")
	hooks, code, _ := strings.Cut(strings.TrimPrefix(text, s.Head), codeMark)
	if Load(hooks).Get("hooks").Children == nil { // it has been edited past reading
		return "{}\n", false
	}
	return hooks + "\n", code == s.Code
}

// around makes the file for some JSON.
func (s Script) around(hooks string) string {
	if s.Head == "" {
		return hooks
	}
	return s.Head + strings.TrimSuffix(hooks, "\n") + codeMark + s.Code
}
