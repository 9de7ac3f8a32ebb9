package rules

import "strconv"

// A Fault is something wrong with a policy file.
type Fault struct {
	File string
	// Line is 0 if the fault is with the file as a whole.
	Line    int
	Message string
	// Untrusted means that Message may hold a stranger's words, which are not for the model.
	Untrusted bool
	// Upgrade means that the file is for a later release. Message is then in the guard's own words.
	Upgrade bool
}

// Place is the file and, if there is one, the line.
func (f *Fault) Place() string {
	if f.Line == 0 {
		return f.File
	}
	return f.File + ":" + strconv.Itoa(f.Line)
}

func (f *Fault) Error() string { return f.Place() + ": " + f.Message }
