package scan

import (
	"path"
	"slices"

	"agent-guard/event"
)

// IsBundle reports whether a file is of a kind that is built to be served to browsers.
func IsBundle(name string) bool {
	return slices.Contains([]string{".js", ".mjs", ".map", ".html"}, path.Ext(name))
}

// Unmistakable keeps the findings that count in a compiled or bundled file. Its strings stand side by side with no
// regard to meaning, and it holds the keys that a browser is meant to have.
func Unmistakable(found []event.Finding) []event.Finding {
	return slices.DeleteFunc(found, func(f event.Finding) bool {
		return f.Kind == event.Secret &&
			slices.Contains([]string{"generic", "url-password", "connection-password", "config-password", "jwt", "google-api"}, f.Rule)
	})
}
