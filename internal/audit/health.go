package audit

import (
	"agent-guard/internal/state"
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
func Health(store state.Folder) (Verification, []Fault) {
	const unwritable, stuck = "log.unwritable", "log.stuck"
	var faults []Fault
	add := func(rule, problem, fix string) {
		faults = append(faults, Fault{
			Rule: rule, Path: store.Path(state.Log), Problem: problem, Fix: fix, StopsWriters: rule == unwritable || rule == stuck,
		})
	}
	folder := printable.ShellWord(store.Root())
	if err := Writable(store); err != nil {
		add(unwritable, "the log cannot be written: "+err.Error(),
			"make "+folder+" your own folder, and the audit files in it writable, regular files")
	} else if err := mayCreateIn(store); err != nil {
		add("log.not-rotated", "the log cannot be rotated: "+err.Error(), "run: chmod 700 "+folder)
	}
	if head, err := disk.Open(store.Path(state.LogHead)); err == nil {
		err = head.Lock()
		head.Close()
		if err != nil {
			add(stuck, "hooks cannot append to the log: "+err.Error(),
				"end the process that this names: lsof "+folder+"/"+string(state.LogHead))
		}
	}
	v, err := Verify(store)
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
func mayCreateIn(store state.Folder) error { return writable(store.Path(state.RotatedLog(0))) }
