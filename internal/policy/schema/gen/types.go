package main

// These types are a policy file as its author sees it. A test holds their keys to those that package rules reads.

type file struct {
	Version       format                 `json:"version,omitempty" jsonschema:"The format of this file."`
	Requires      release                `json:"requires,omitempty" jsonschema:"The oldest agent-guard that understands this file, such as \"0.2\". An older one asks to be upgraded."`
	Mode          mode                   `json:"mode,omitempty" jsonschema:"With \"observe\", the guard stops nothing and logs what it would have stopped. The default is \"enforce\"."`
	Preset        preset                 `json:"preset,omitempty" jsonschema:"A built-in set of stricter rules to add."`
	Locked        bool                   `json:"locked,omitempty" jsonschema:"Users and projects can only make what this file sets stricter. For the system's policy only."`
	LockRules     texts                  `json:"lock_rules,omitempty" jsonschema:"Rules that no exception can lift, by id or by a pattern such as \"secret.*\". For the system's policy only."`
	Private       texts                  `json:"private,omitempty" jsonschema:"Paths that hold private data. An agent that has read them is watched for leaks."`
	Untrusted     texts                  `json:"untrusted,omitempty" jsonschema:"Paths that hold strangers' text, which may try to give an agent orders."`
	Rule          []rule                 `json:"rule,omitempty" jsonschema:"A rule asks about a call, or denies it, when all of its conditions hold."`
	Except        []exception            `json:"except,omitempty" jsonschema:"An exception lifts a rule where all of its conditions hold."`
	Environment   map[string]environment `json:"environment,omitempty" jsonschema:"Groups of targets, as in [environment.production]. A rule can name one as a condition."`
	Egress        egress                 `json:"egress,omitempty" jsonschema:"The hosts that an agent may reach without asking."`
	Lists         map[string]texts       `json:"lists,omitempty" jsonschema:"Lists that a condition can use as \"list:NAME\". A name that ends in -hosts holds hosts, one in -commands commands, and any other paths."`
	Detector      []detector             `json:"detector,omitempty" jsonschema:"A detector finds a format of secret that is your own."`
	MCP           map[string]server      `json:"mcp,omitempty" jsonschema:"What the guard should know about an MCP server, as in [mcp.linear]."`
	Agent         map[string]agent       `json:"agent,omitempty" jsonschema:"What one type of agent may do, as in [agent.builder]. [agent.main] is the main thread, and [agent.default] every subagent that is not listed."`
	Depth         map[string]depth       `json:"depth,omitempty" jsonschema:"What agents may do that are this many levels or more below the main thread, as in [depth.2]."`
	Limits        limits                 `json:"limits,omitempty" jsonschema:"Limits for every agent."`
	Undo          undo                   `json:"undo,omitempty" jsonschema:"The store of saved copies."`
	Audit         audit                  `json:"audit,omitempty" jsonschema:"The audit log."`
	Injection     injection              `json:"injection,omitempty" jsonschema:"What happens to a result that looks like a prompt injection."`
	Introspection introspection          `json:"introspection,omitempty" jsonschema:"Limits on the queries of the introspection server."`
	Notify        notify                 `json:"notify,omitempty" jsonschema:"How you are told that a call waits or was denied. Not for a project's policy."`
	Inbox         inbox                  `json:"inbox,omitempty" jsonschema:"Which questions wait in the inbox. Not for a project's policy."`
}

type conditions struct {
	Command     texts `json:"command,omitempty" jsonschema:"The program and its first subcommands, such as \"helm upgrade\"."`
	ArgsAny     texts `json:"args_any,omitempty" jsonschema:"One of these patterns fits an argument."`
	ArgsAll     texts `json:"args_all,omitempty" jsonschema:"Each of these patterns fits an argument."`
	Unless      texts `json:"unless,omitempty" jsonschema:"None of these patterns fits an argument. Without a command, none fits the path, host, variable or tool."`
	Read        texts `json:"read,omitempty" jsonschema:"One of these paths is read, by any tool."`
	Write       texts `json:"write,omitempty" jsonschema:"One of these paths is written, by any tool."`
	Delete      texts `json:"delete,omitempty" jsonschema:"One of these paths is deleted, by any tool."`
	Change      texts `json:"change,omitempty" jsonschema:"One of these paths is written or deleted."`
	Variable    texts `json:"variable,omitempty" jsonschema:"One of these environment variables is read."`
	Host        texts `json:"host,omitempty" jsonschema:"A connection goes to one of these hosts, or a command's target is there."`
	Recipient   texts `json:"recipient,omitempty" jsonschema:"A tool is aimed at one of these addresses, handles or domains."`
	Tool        texts `json:"tool,omitempty" jsonschema:"The coding agent's tool has one of these names, such as \"Bash\" or \"mcp__db__*\"."`
	When        facts `json:"when,omitempty" jsonschema:"All of these facts are true. \"a|b\" means either, and \"!a\" means not. agent-guard check prints the facts of a command."`
	Environment texts `json:"environment,omitempty" jsonschema:"The target belongs to one of these environments, such as \"production\". With \"!\" before the name, it does not."`
}

type rule struct {
	ID      id      `json:"id" jsonschema:"The rule's name. Start it with a prefix of your own, as in \"acme.prod-deploy\"."`
	Verdict verdict `json:"verdict" jsonschema:"Whether to ask the user or to stop the call. To allow something, write an [[except]]."`
	conditions
	Reason  string `json:"reason,omitempty" jsonschema:"Why the call is stopped. The agent and the user read this."`
	Instead string `json:"instead,omitempty" jsonschema:"What the agent should do instead."`
	Match   texts  `json:"match,omitempty" jsonschema:"Commands that the rule must catch. agent-guard policy test judges them, and runs none."`
	Pass    texts  `json:"pass,omitempty" jsonschema:"Commands that the rule must leave alone."`
	Locked  bool   `json:"locked,omitempty" jsonschema:"No exception can lift this rule. For the system's policy only."`
}

type exception struct {
	Rule string `json:"rule" jsonschema:"The id of the rule to lift, or a pattern such as \"git.*\"."`
	conditions
	Project texts  `json:"project,omitempty" jsonschema:"The session is in one of these projects. Each starts with / or ~/."`
	Paths   texts  `json:"paths,omitempty" jsonschema:"A git command discards nothing outside these files and folders. Each starts with / or ~/."`
	Target  texts  `json:"target,omitempty" jsonschema:"All the names of the cluster, account, host, namespace or database where the call lands."`
	Exactly texts  `json:"exactly,omitempty" jsonschema:"The program and all its arguments are this text, with no wildcards."`
	Expires string `json:"expires,omitempty" jsonschema:"When the exception ends, such as 2027-03-01. A date without a time is the start of that day in UTC."`
	Reason  string `json:"reason,omitempty" jsonschema:"Why the exception was made."`
}

type environment struct {
	Targets texts `json:"targets" jsonschema:"Names or patterns of hosts, contexts, profiles, projects, apps and databases."`
}

type egress struct {
	Fetch      texts    `json:"fetch,omitempty" jsonschema:"Hosts that an agent may read from, such as \"*.acme.example\"."`
	Send       texts    `json:"send,omitempty" jsonschema:"Hosts that an agent may send data to, and read from. \"github.com/acme\" covers only that path."`
	Recipients texts    `json:"recipients,omitempty" jsonschema:"Addresses, handles and domains that never count as planted by an attacker."`
	Unlisted   unlisted `json:"unlisted,omitempty" jsonschema:"The verdict for a host that is on no list. The default is \"ask\"."`
}

type detector struct {
	ID       string  `json:"id" jsonschema:"The detector's name in findings: letters, digits, dots, dashes and underscores."`
	Keywords texts   `json:"keywords" jsonschema:"The pattern is tried only on a text that holds one of these, in any case."`
	Pattern  string  `json:"pattern" jsonschema:"A regular expression in Go's syntax. Its first group, or else the whole match, is the secret."`
	Entropy  float64 `json:"entropy,omitempty" jsonschema:"The least Shannon entropy of a secret, in bits a byte."`
	Hosts    texts   `json:"hosts,omitempty" jsonschema:"The domains of the secret's own provider. Subdomains are included."`
	Match    texts   `json:"match,omitempty" jsonschema:"Texts in which the detector must find a secret."`
	Pass     texts   `json:"pass,omitempty" jsonschema:"Texts in which it must find none."`
}

type server struct {
	Internal bool  `json:"internal,omitempty" jsonschema:"It is your team's own system, so sending data to it is no leak."`
	Private  bool  `json:"private,omitempty" jsonschema:"Its results are private data."`
	Trusted  bool  `json:"trusted,omitempty" jsonschema:"No stranger can write what it returns."`
	Reads    texts `json:"reads,omitempty" jsonschema:"Tools that only read, whatever their names suggest."`
	Changes  texts `json:"changes,omitempty" jsonschema:"Tools that change something, whatever their names suggest."`
}

type undo struct {
	MaxSize size   `json:"max_size,omitempty" jsonschema:"The most that the whole store may take up, such as \"2GB\"."`
	Keep    period `json:"keep,omitempty" jsonschema:"How long a copy is kept, such as \"14d\"."`
}

type audit struct {
	Required  bool     `json:"required,omitempty" jsonschema:"Deny a call that cannot be logged."`
	MaxSizeMB positive `json:"max_size_mb,omitempty" jsonschema:"The size in MiB at which a new file is started."`
	MaxFiles  positive `json:"max_files,omitempty" jsonschema:"How many files are kept."`
	MaxDays   positive `json:"max_days,omitempty" jsonschema:"A file is deleted once its newest entry is this many days old."`
}

type injection struct {
	Withhold bool `json:"withhold,omitempty" jsonschema:"Take the passage out of the result, as well as warning the agent."`
}

type notify struct {
	Command texts `json:"command" jsonschema:"A program and its arguments, as a list. It gets one JSON object on standard input."`
}

type inbox struct {
	SDKDialog bool `json:"sdk_dialog,omitempty" jsonschema:"Give questions to the approval dialog of an app on the Agent SDK, instead of queueing them."`
}
