package hosts

// A Level says how far the guard holds a control on a host.
type Level string

// The levels. An end-to-end test backs each Enforced and each Partly.
const (
	Enforced  Level = "enforced"
	Partly    Level = "partly"
	ProseOnly Level = "prose only" // the skill states the rule, and no test has shown more
)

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
	// Gap says what is missing when the level is Partly.
	Gap string `json:"gap,omitempty"`
}

// Coverages has each host of [Clients] in that order, and then those that get only the skill.
// All list the same controls in the same order.
func Coverages() []Coverage {
	var all []Coverage
	for _, client := range Clients() {
		all = append(all, Coverage{Host: client.Name, Title: client.Title})
	}
	all = append(all, Coverage{Host: "cursor", Title: "Cursor"})
	for _, row := range claims() {
		for i := range all {
			support := Support{Control: row.control, Title: row.title, Level: ProseOnly}
			if gap, claimed := row.hosts[all[i].Host]; claimed && gap == whole {
				support.Level = Enforced
			} else if claimed {
				support.Level, support.Gap = Partly, gap
			}
			all[i].Controls = append(all[i].Controls, support)
		}
	}
	return all
}
