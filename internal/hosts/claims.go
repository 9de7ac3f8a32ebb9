package hosts

// A claim is a row of the table in docs/hosts.md. A host that it does not name has the control as prose only.
type claim struct {
	control Control
	title   string
	hosts   gaps
}

// gaps says for each host what is missing there.
type gaps map[string]string

const whole = ""

func claims() []claim {
	claudeOnly := gaps{"claude": whole}
	return []claim{
		{Commands, "Commands", claudeOnly},
		{FileWrites, "File writes and patches", claudeOnly},
		{Credentials, "Reading credentials", nil},
		{Egress, "Network destinations", nil},
		{SecretsOut, "Secrets sent to MCP tools", nil},
		{Redaction, "Secrets redacted from results", gaps{"claude": "The output of a call that failed cannot be rewritten."}},
		{Injection, "Injection flagged in results", nil},
		{Canaries, "Canaries", claudeOnly},
		{Questions, "Asking the user", nil},
		{SelfProtection, "The guard's files and hooks", claudeOnly},
		{FailClosed, "Blocking when the binary is missing", claudeOnly},
	}
}
