package hosts

// A Level says how far the guard holds a control on a host.
type Level string

// The levels. An end-to-end test backs each Enforced and each Partly.
const (
	Enforced  Level = "enforced"
	Partly    Level = "partly"
	ProseOnly Level = "prose only" // the skill states the rule, and no test has shown more
	// Documented is a control of a host that no test runs. The guard's side of it is tested.
	Documented Level = "from its documentation"
)

// Untested marks a host whose controls are Documented.
const Untested = "from its documentation, not tested in the client"

// Proven reports whether a test in the real client must back the level.
func (l Level) Proven() bool { return l == Enforced || l == Partly }

// A Control is one thing that the guard does.
type Control string

// The controls.
const (
	Commands       Control = "commands"
	FileWrites     Control = "file-writes"
	Credentials    Control = "credentials"
	Egress         Control = "egress"
	SecretsOut     Control = "secrets-out"
	Redaction      Control = "redaction"
	Injection      Control = "injection"
	Trifecta       Control = "trifecta"
	Memory         Control = "memory"
	Subagents      Control = "subagents"
	Canaries       Control = "canaries"
	Questions      Control = "questions"
	Undo           Control = "undo"
	SelfProtection Control = "self-protection"
	FailClosed     Control = "fail-closed"
)

// Coverage is what the guard does on one host.
type Coverage struct {
	Host     string    `json:"host"`
	Title    string    `json:"title"`
	Controls []Support `json:"controls"`
}

// Support is how one control stands on one host.
type Support struct {
	Control Control `json:"control"`
	Title   string  `json:"title"`
	Level   Level   `json:"level"`
	// Gap says what is missing when the level is Partly or Documented.
	Gap string `json:"gap,omitempty"`
}

// Coverages has each host of [Clients] in that order. All list the same controls in the same order.
func Coverages() []Coverage {
	var all []Coverage
	rows := claims()
	for _, client := range Clients() {
		coverage := Coverage{Host: client.Name, Title: client.Title}
		for _, row := range rows {
			gap, claimed := row.hosts[client.Name]
			support := Support{Control: row.control, Title: row.title, Level: Partly, Gap: gap}
			switch {
			case !claimed:
				support.Level = ProseOnly
			case client.Untested:
				support.Level = Documented
			case gap == whole:
				support.Level = Enforced
			}
			coverage.Controls = append(coverage.Controls, support)
		}
		all = append(all, coverage)
	}
	return all
}
