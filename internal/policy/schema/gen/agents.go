package main

type agent struct {
	depth
	Inherit   bool   `json:"inherit,omitempty" jsonschema:"A key that is left out restricts nothing."`
	Output    string `json:"output,omitempty" jsonschema:"The file of a JSON Schema that the subagent's reply must fit."`
	Prompt    string `json:"prompt,omitempty" jsonschema:"A template for the subagent's prompt, with {{name}} for each variable."`
	Variables string `json:"variables,omitempty" jsonschema:"The file of a JSON Schema that the prompt's variables must fit."`
}

type depth struct {
	Tools      texts `json:"tools,omitempty" jsonschema:"The tools that it may call."`
	Commands   texts `json:"commands,omitempty" jsonschema:"The programs and subcommands that it may run."`
	Read       texts `json:"read,omitempty" jsonschema:"The paths that it may read."`
	Write      texts `json:"write,omitempty" jsonschema:"The paths that it may write and delete."`
	Fetch      texts `json:"fetch,omitempty" jsonschema:"The hosts that it may read from."`
	Send       texts `json:"send,omitempty" jsonschema:"The hosts that it may send data to."`
	MCP        texts `json:"mcp,omitempty" jsonschema:"The MCP servers that it may use."`
	Children   texts `json:"children,omitempty" jsonschema:"The types of agent that it may start."`
	Parents    texts `json:"parents,omitempty" jsonschema:"The types of agent that may start it."`
	Inspect    texts `json:"inspect,omitempty" jsonschema:"What it may see through introspection, such as \"hierarchy\" or \"scraper:labels\"."`
	Unattended bool  `json:"unattended,omitempty" jsonschema:"Its questions wait in the inbox."`
	limits
}

type limits struct {
	MaxInstances    count    `json:"max_instances,omitempty" jsonschema:"The most agents of this type in a session."`
	MaxChildren     count    `json:"max_children,omitempty" jsonschema:"The most of its children that may run at once."`
	MaxDescendants  count    `json:"max_descendants,omitempty" jsonschema:"The most agents that may ever be started beneath it."`
	MaxDepth        count    `json:"max_depth,omitempty" jsonschema:"How deep it and the agents beneath it may be. The main thread is 0."`
	MaxRuntime      duration `json:"max_runtime,omitempty" jsonschema:"The age after which its calls are denied, such as \"10m\"."`
	MaxPrompt       count    `json:"max_prompt,omitempty" jsonschema:"The most characters in its prompt."`
	CallsPerMinute  count    `json:"calls_per_minute,omitempty" jsonschema:"The most calls that it may make in a minute."`
	Retries         count    `json:"retries,omitempty" jsonschema:"How often it may try again when its reply does not fit the output schema."`
	MaxOutputSize   count    `json:"max_output_size,omitempty" jsonschema:"The most bytes in a reply that has an output schema."`
	MaxOutputDepth  count    `json:"max_output_depth,omitempty" jsonschema:"How deeply such a reply may be nested."`
	MaxOutputItems  count    `json:"max_output_items,omitempty" jsonschema:"The most members of one array or object in such a reply."`
	MaxOutputString count    `json:"max_output_string,omitempty" jsonschema:"The most characters of one string in such a reply."`
	MaxMemoryMB     memory   `json:"max_memory_mb,omitempty" jsonschema:"The most memory for each process of its commands, in megabytes."`
	MaxCPUSeconds   positive `json:"max_cpu_seconds,omitempty" jsonschema:"The most processor time for each process of its commands."`
}

type introspection struct {
	MaxAncestry      positive `json:"max_ancestry,omitempty" jsonschema:"The most ancestors of an agent in an answer."`
	MaxPage          positive `json:"max_page,omitempty" jsonschema:"The most items on a page."`
	MaxEvents        positive `json:"max_events,omitempty" jsonschema:"The most events over all the pages of one query."`
	MaxBytes         positive `json:"max_bytes,omitempty" jsonschema:"The most bytes in an answer."`
	MaxDays          positive `json:"max_days,omitempty" jsonschema:"How many days a query may look back."`
	MaxTime          duration `json:"max_time,omitempty" jsonschema:"How long a query may take, from \"1ms\" to \"1m\"."`
	QueriesPerMinute positive `json:"queries_per_minute,omitempty" jsonschema:"The most queries that each agent may make in a minute."`
}
