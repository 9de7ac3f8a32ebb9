// Package startup spares a run the work that libraries do at start-up and the guard has no use for.
//
// Go starts packages in the order of their paths, each as soon as its imports are ready. This one imports little,
// so it comes before them. A test in e2e/faults holds it to that.
package startup

import (
	"runtime"
	"time"
	_ "unsafe" // for linkname
)

// shebangs is the runtime's record of whether the shell parser's package fileutil has been started. That compiles two
// regular expressions, which only its printer uses, and only when it minifies a script.
//
//go:linkname shebangs mvdan.cc/sh/v3/fileutil..inittask
var shebangs struct{ state uint32 }

const started = 2

var local = time.Local

func init() {
	growStack(false)
	prepareHeap()
	shebangs.state = started
	time.Local = time.UTC // or the TOML reader loads the time zone
}

// Finish comes first in main.
func Finish() { time.Local = local }

// growStack has a large frame that it never uses, so the stack grows in one step while there is little on it. Each later
// doubling would look up every frame in the binary's tables, and so read pages of it that nothing else needs.
//
//go:noinline
func growStack(use bool) {
	if use {
		var room [48 << 10]byte
		keep(room[:])
	}
}

//go:noinline
func keep(room []byte) { runtime.KeepAlive(room[0]) }
