package hookfile

// A Stance is what a settings file does for and against the guard. It holds digests, since a setting may be a secret.
type Stance struct {
	// Anchors start the guard, and Switches stop it.
	Anchors  []string `json:"anchors,omitempty"`
	Switches []string `json:"switches,omitempty"`
	// Path is the PATH that the file sets, and ByName says that an entry depends on it.
	Path   string `json:"path,omitempty"`
	ByName bool   `json:"by_name,omitempty"`
	// Faults counts the values for which the client would drop the whole file.
	Faults int `json:"faults,omitempty"`
}

// WeakenedBy reports whether a change of the file switches the guard off or weakens it.
func (was Stance) WeakenedBy(now Stance) bool {
	return Gained(was.Switches, now.Switches) || Gained(now.Anchors, was.Anchors) || was.ByName && was.Path != now.Path ||
		len(was.Anchors) > 0 && now.Faults > was.Faults
}
