// Package lazyregexp keeps patterns that few runs need from being compiled at each start of the hook.
package lazyregexp

import (
	"regexp"
	"sync"
)

// New returns a function that compiles a pattern when it is first called.
func New(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
