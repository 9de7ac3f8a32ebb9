package programs

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/targets"
	"agent-guard/internal/text/contains"
)

// giveDatabase tells which operand of a client names its database, and that it only reads unless a statement says otherwise.
func (c *call) giveDatabase(a *arguments) {
	c.findings.Access = targets.Reads
	switch first := at(a.operands, 0); {
	case c.name == "pg_restore":
		if a.has("--dbname") {
			c.findings.Access, c.findings.Databases.Wider = targets.Changes, a.has("-C", "--create")
		}
	case c.name == "cqlsh":
		c.findings.Give(event.HostKind, first)
	case among(c.name, "redis-cli", "valkey-cli"), strings.HasSuffix(first.Text, ".js"):
	case strings.HasPrefix(c.name, "mongo") && strings.Contains(first.Text, "/") && !strings.Contains(first.Text, "://"):
		c.findings.Give("database", first.With("mongodb://"+first.Text))
	default:
		c.findings.Give("database", first)
	}
}

// databaseTool covers the programs that do one thing to the database which their operand names.
func databaseTool(c *call) {
	a := c.parsed()
	c.describe(nil, a)
	switch verb, name := c.name, at(a.operands, 0); {
	case verb == "mysqladmin" && among(name.Text, "create", "drop"):
		c.findings.Databases = targets.Databases{Names: []string{a.operand(1)}, Only: true, Creates: name.Text == "create"}
		c.findings.Databases.Wider = len(a.operands) > 2
	case among(verb, "createdb", "dropdb", "vacuumdb", "reindexdb") && name.Text != "":
		c.findings.Give("database", name)
		c.findings.Databases.Creates = verb == "createdb"
	case strings.HasPrefix(verb, "mongo") && strings.Contains(name.Text, "://"):
		c.findings.Give("database", name)
	default:
		c.findings.Databases.Wider = !strings.HasPrefix(verb, "mongo")
	}
	unknownProgram(c)
}

// noteAccess tells what a client's statements do, and to which databases.
func (c *call) noteAccess(text flow.Value) {
	switch found := &c.findings; {
	case !targets.Knows(c.name): // its database is a file
	case among(c.name, "redis-cli", "valkey-cli"):
		found.Access = max(found.Access, accessOfRedis(text.Text))
	case strings.HasPrefix(c.name, "mongo"):
		found.Access = max(found.Access, accessOfMongo(text.Text))
		found.Databases.Wider = found.Databases.Wider || contains.Any(text.Text, "getSiblingDB", "getDB", "use ", "use(", "connect(", "Mongo(")
	default:
		c.noteDatabases(text.Text)
		found.Access = max(found.Access, AccessOfSQL(text))
	}
}

func (c *call) noteDatabases(sql string) {
	found, statements := &c.findings.Databases, sqlStatements(sql)
	isPostgres, inOwn := among(c.name, "psql", "pgcli"), true
	found.Wider = found.Wider || contains.Any(sql, `\c `, `\connect`, `\gexec`, `\u `, flow.Hole)
	for _, words := range statements {
		rest := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return among(word, "if", "not", "exists") })
		rest = append(rest, "", "")
		switch {
		case among(words[0], "drop", "create") && (rest[0] == "database" || rest[0] == "schema" && !isPostgres):
			isFirst := found.Names == nil && c.findings.Access == targets.Reads
			found.Only = found.Only || isFirst && !slices.ContainsFunc(statements, changesWithinDatabase)
			found.Creates = isFirst && len(statements) == 1 && words[0] == "create" && !slices.Contains(words, "exists")
			found.Names = append(found.Names, strings.TrimPrefix(rest[1], quotedName))
			found.Wider = found.Wider || slices.Contains(rest, ",")
			continue
		case words[0] == "use":
			found.Names, inOwn = append(found.Names, strings.TrimPrefix(rest[0], quotedName)), false
		case among(words[0], "drop", "alter") && among(rest[0], "user", "role", "owned", "tablespace", "system", "database"):
			found.Wider = true
		}
		var others []string
		if !isPostgres { // there, what stands before a table's name is a schema
			others = qualifiersIn(words)
		}
		found.Names = append(found.Names, others...)
		found.Creates, found.Only = false, found.Only && !changesWithinDatabase(words)
		found.DeletesInOwn = found.DeletesInOwn || inOwn && others == nil && (destroys(words) || accessOfStatement(words) == targets.Deletes)
	}
}

// qualifiersIn returns the "shop" of each table such as "shop.users".
func qualifiersIn(words []string) (names []string) {
	for i := 2; i < len(words); i++ {
		if words[i] == "." && among(words[i-2], "table", "from", "truncate", "update", "into", "exists", ",") {
			names = append(names, strings.TrimPrefix(words[i-1], quotedName))
		}
	}
	return names
}

// changesWithinDatabase leaves out the ending of connections, which comes before many a drop.
func changesWithinDatabase(words []string) bool {
	isOfDatabase := len(words) > 1 && among(words[0], "drop", "create") && among(words[1], "database", "schema")
	return !isOfDatabase && words[0] != "select" && accessOfStatement(words) != targets.Reads
}

// AccessOfSQL says what statements do to their database. Those that cannot be seen count as a change.
func AccessOfSQL(texts ...flow.Value) targets.Access {
	access := targets.Reads
	for _, text := range texts {
		if strings.HasPrefix(strings.TrimSpace(text.Text), flow.Hole) {
			access = max(access, targets.Changes)
		}
		for line := range strings.Lines(strings.ToLower(text.Text)) {
			if strings.HasPrefix(line, `\copy`) && !strings.Contains(line, " to ") || strings.Contains(line, `\gexec`) {
				access = max(access, targets.Changes)
			}
		}
		for _, words := range sqlStatements(text.Text) {
			access = max(access, accessOfStatement(words))
		}
	}
	return access
}

func accessOfStatement(words []string) targets.Access {
	opens := func(verbs ...string) bool {
		for i, word := range words {
			if among(word, verbs...) && (i == 0 || among(words[i-1], "(", ")", "begin", "then", "analyze", "verbose")) {
				return true
			}
		}
		return false
	}
	switch {
	case words[0] == "explain" && !slices.Contains(words, "analyze"):
		return targets.Reads
	case opens("delete", "drop", "truncate"), words[0] == "alter" && slices.Contains(words, "drop"):
		return targets.Deletes
	case opens("insert", "update", "merge"), words[0] == "select" && slices.Contains(words, "into"), words[0] == "set" && slices.Contains(words, "global"),
		slices.ContainsFunc(words, func(word string) bool { return among(word, "pg_terminate_backend", "pg_cancel_backend", "setval") }):
		return targets.Changes
	case words[0] == "copy" && slices.Contains(words, "to"),
		among(words[0], "select", "(", "with", "show", "explain", "describe", "desc", "table", "values", "set", "reset", "use", "pragma", "begin",
			"start", "commit", "rollback", "end", "declare", "fetch", "close", "print", "go", "status", "help", "exit", "quit", "source"):
		return targets.Reads
	}
	return targets.Changes
}

func accessOfMongo(script string) targets.Access {
	switch {
	case contains.Any(script, ".delete", ".remove(", ".drop", ".findOneAndDelete"):
		return targets.Deletes
	case strings.HasPrefix(script, flow.Hole), contains.Any(script, ".insert", ".update", ".replaceOne", ".bulkWrite", ".findAndModify",
		".findOneAnd", ".create", ".rename", ".save(", "$out", "$merge", ".grant", ".revoke", ".shutdown", ".killOp", "rs.step", "rs.reconfig"):
		return targets.Changes
	}
	return targets.Reads
}

func accessOfRedis(commands string) targets.Access {
	access := targets.Reads
	for line := range strings.Lines(strings.ToLower(commands)) {
		words := append(strings.Fields(line), "", "")
		switch verb := words[0]; {
		case strings.HasSuffix(verb, "del"), strings.HasPrefix(verb, "flush"), verb == "unlink", strings.Contains(verb, "rem"):
			return targets.Deletes
		case among(verb, "config", "client", "cluster", "slowlog", "acl", "script", "function", "memory", "latency"):
			if among(words[1], "set", "rewrite", "kill", "pause", "reset", "failover", "forget", "flush", "setuser", "deluser", "load", "purge") {
				access = targets.Changes
			}
		case verb == "getset", strings.HasSuffix(verb, "store"), verb == "setrange":
			access = targets.Changes
		case !contains.Any(verb, "get", "scan", "range", "len", "card", "count", "exists", "member", "keys", "ttl", "info", "rank", "score") &&
			!among(verb, "", "ping", "echo", "type", "dbsize", "select", "auth", "time", "role", "monitor", "object", "hvals", "lindex", "xread",
				"xpending", "subscribe", "psubscribe", "pubsub", "randomkey", "dump", "lastsave", "command", "sinter", "sunion", "sdiff", "quit"):
			access = targets.Changes
		}
	}
	return access
}
