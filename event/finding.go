package event

// FindingKind names the scanner that made a finding.
type FindingKind uint8

// The scanners.
const (
	Secret FindingKind = iota + 1
	Canary
	Injection
)

func (k FindingKind) String() string {
	return [...]string{"", "secret", "canary", "injection"}[k]
}

// A Finding is a place in a text where a scanner saw something. It never holds the text itself.
type Finding struct {
	Kind FindingKind
	// Rule names the detector, such as "github-classic", or the decoy's id for a canary.
	Rule string
	// Start and End are byte offsets into the text as it was given, around the encoded form if there was one.
	Start, End int
	// Path and Line say where the text came from, if that was a file.
	Path string
	Line int
	// Hosts are the domains, subdomains included, of the provider that a secret authenticates to.
	Hosts []string
	// Decoy is the file in which a canary was planted.
	Decoy string
	// BareRequest marks an injection that only asks for something, as an honest support ticket does too.
	BareRequest bool
	// Unmistakable marks an injection that no honest prompt, test or manual would read like.
	Unmistakable bool
}
