package audit

import (
	"fmt"
	"path/filepath"

	"agent-guard/internal/disk"
	"agent-guard/internal/printable"
)

// A Fault is something wrong with the log, and what to do about it. Both are fit to print.
type Fault struct{ Problem, Fix string }

// Health says whether the log can be written and is as it was written. It changes nothing.
// The verification has the log's size and the time of its newest entry.
func Health(state string) (Verification, []Fault) {
	var faults []Fault
	add := func(problem, fix string) {
		faults = append(faults, Fault{printable.Line(problem), printable.Line(fix)})
	}
	folder := printable.ShellWord(state)
	if err := Writable(state); err != nil {
		add("The log cannot be written: "+err.Error(), "Make "+folder+" and the audit files in it your own, writable, regular files.")
	} else if err := mayCreateIn(state); err != nil {
		add("The log cannot be rotated: "+err.Error(), "chmod 700 "+folder)
	}
	if head, err := disk.Open(filepath.Join(state, HeadName)); err == nil {
		err = head.Lock()
		if head.Close(); err != nil {
			add("Hooks cannot append to the log: "+err.Error(), "End the process that this names: lsof "+folder+"/"+HeadName)
		}
	}
	v, err := Verify(state)
	if err != nil {
		add("The log cannot be read: "+err.Error(), "Make the audit files in "+folder+" readable, regular files.")
	} else if !v.Intact {
		add(fmt.Sprintf("%s The first: %s", v.Summary(), v.Problems[0]),
			"See them with `agent-guard log verify`. To begin a new chain, move "+folder+"/audit.* to another folder.")
	}
	return v, faults
}

// mayCreateIn asks about a name that rotation could use, and that no file has.
func mayCreateIn(state string) error { return writable(filepath.Join(state, rotatedName(0))) }
