package hookfile

// A Digest is what a settings file does for and against the guard. It holds digests, since a setting may be a secret.
type Digest struct {
	// Anchors start the guard, and Switches stop it.
	Anchors  []string `json:"anchors,omitempty"`
	Switches []string `json:"switches,omitempty"`
	// Path is the PATH that the file sets, and ByName says that an entry depends on it.
	Path   string `json:"path,omitempty"`
	ByName bool   `json:"by_name,omitempty"`
	// Closings close the sandbox, in a file where the guard has set it up. Openings open it, in any file.
	Closings []string `json:"walls,omitempty"`
	Openings []string `json:"openings,omitempty"`
	// Faults counts the values for which the client would drop the whole file.
	Faults int `json:"faults,omitempty"`
}

// WeakenedBy reports whether a change of the file switches the guard off or weakens it.
func (was Digest) WeakenedBy(now Digest) bool {
	return Gained(was.Switches, now.Switches) || Gained(now.Anchors, was.Anchors) || was.ByName && was.Path != now.Path ||
		len(was.Anchors)+len(was.Closings) > 0 && now.Faults > was.Faults || len(was.Closings) > 0 && was.OpenedBy(now)
}

// OpenedBy reports whether a change of the file takes from its sandbox, or opens one that stands in any file.
func (was Digest) OpenedBy(now Digest) bool {
	return Gained(now.Closings, was.Closings) || Gained(was.Openings, now.Openings)
}
