package audit

import (
	"path/filepath"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/printable"
)

// A Fault is something wrong with the log, and what to do about it.
type Fault struct {
	Rule, Path   string
	Line         int
	Problem, Fix string
	// StopsWriters means that Append fails.
	StopsWriters bool
}

// Health says whether the log can be written and is as it was written. It changes nothing.
func Health(state string) (Verification, []Fault) {
	const unwritable, stuck = "log.unwritable", "log.stuck"
	var faults []Fault
	add := func(rule, problem, fix string) {
		faults = append(faults, Fault{Rule: rule, Path: filepath.Join(state, FileName), Problem: problem, Fix: fix, StopsWriters: rule == unwritable || rule == stuck})
	}
	folder := printable.ShellWord(state)
	if err := Writable(state); err != nil {
		add(unwritable, "the log cannot be written: "+err.Error(), "make "+folder+" your own folder, and the audit files in it writable, regular files")
	} else if err := mayCreateIn(state); err != nil {
		add("log.not-rotated", "the log cannot be rotated: "+err.Error(), "run: chmod 700 "+folder)
	}
	if head, err := disk.Open(filepath.Join(state, HeadName)); err == nil {
		err = head.Lock()
		head.Close()
		if err != nil {
			add(stuck, "hooks cannot append to the log: "+err.Error(), "end the process that this names: lsof "+folder+"/"+HeadName)
		}
	}
	v, err := Verify(state)
	if err != nil {
		add("log.unreadable", "the log cannot be read: "+err.Error(), "make the audit files in "+folder+" readable, regular files")
	} else if !v.Intact {
		first := v.Problems[0]
		faults = append(faults, Fault{
			Rule: string(first.Rule), Path: first.Path, Line: first.Line, Problem: "the log is not as it was written: " + first.String(),
			Fix: "see all of it with agent-guard log verify; to begin a new chain, move " + folder + "/audit.* to another folder",
		})
	}
	return v, faults
}

// mayCreateIn asks about a name that rotation could use, and that no file has.
func mayCreateIn(state string) error { return writable(filepath.Join(state, rotatedName(0))) }
