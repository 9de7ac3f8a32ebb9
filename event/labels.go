package event

// Labels is the set of things that an agent has been exposed to.
type Labels uint8

// The labels.
const (
	UntrustedContent Labels = 1 << iota
	PrivateData
	FlaggedInjection
)

// HasAll reports whether l holds all of labels.
func (l Labels) HasAll(labels Labels) bool { return l&labels == labels }

// Names lists the labels as the log spells them.
func (l Labels) Names() []string {
	var names []string
	for i, name := range [...]string{"untrusted", "private", "injection"} {
		if l.HasAll(1 << i) {
			names = append(names, name)
		}
	}
	return names
}
