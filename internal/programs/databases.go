package programs

import (
	"strings"

	"agent-guard/event"
	"agent-guard/internal/effects"
	"agent-guard/internal/flow"
)

func databaseGrammar(program string) grammar {
	switch program {
	case "psql", "pgcli", "usql":
		return gnu("-c,--command= -f,--file= -h,--host= -d,--dbname= -U,--username= -p,--port= -v,--set= -o,--output= -F= -P=")
	case "pg_dump", "pg_restore":
		return gnu("-c,--clean -f,--output= -h,--host= -d,--dbname= -U,--username= -p,--port= -F= -t= -n= -j=")
	case "mysql", "mariadb", "mycli", "mysqldump":
		return gnu("-e,--execute,--command= -h,--host= -u,--user= -P,--port= -D,--database= -p,--password=? -S,--socket=")
	case "sqlite3", "sqlite", "duckdb":
		return oneDash("-c,-s,-cmd,--command= -f,-init,--file= -separator= -nullvalue= -newline=")
	case "sqlcmd":
		return plain("-Q,-q,--text,--query,--command= -i,--file= -S,--host= -U= -P= -d=")
	case "redis-cli", "valkey-cli":
		return plain("-h,-u,--host= -p= -a= -n= -s= -r= -i= --user= --pass= --pattern=")
	}
	return plain("-e,-q,--eval,--query,--execute,--command= -f,--file= -h,--host= --port= -u,--user,--username= -p,--password= -d,--database=")
}

func databaseClient(c *call) {
	a := c.parse(databaseGrammar(c.name))
	c.describe(nil, a)
	statements := append(a.values("--command"), c.rec.Content(c.Stdin))
	for _, file := range a.values("--file") {
		statements = append(statements, c.rec.Content(c.read(file)))
	}
	harmless := false
	switch c.name {
	case "sqlite3", "sqlite", "duckdb":
		statements = append(statements, from(a.operands, 1)...)
		harmless = c.openDatabaseFile(at(a.operands, 0)) || a.has("-readonly --readonly")
	case "redis-cli", "valkey-cli":
		statements = append(statements, flow.Concat(a.operands, " "))
	}
	for _, statement := range statements {
		if !harmless && DestroysData(statement.Text) {
			c.run.Facts |= event.DestroysData
		}
		for line := range strings.Lines(statement.Text) {
			if escape, command, _ := strings.Cut(strings.TrimSpace(line), " "); among(escape, `\! .shell .system`) {
				c.interpret(statement.With(command))
			}
		}
	}
	for _, host := range c.databaseHosts(a) {
		c.connect(effects.Request{Target: flow.Literal(host.Text), Upload: true, Body: statements})
	}
	c.save(a.value("--output"), flow.Unknown(), 0)
}

// openDatabaseFile reports whether a database is in memory or in a temporary folder.
func (c *call) openDatabaseFile(file flow.Value) bool {
	if file.Text == "" || file.Text == ":memory:" {
		return true
	}
	content := c.read(file)
	c.printUnknown(content.From)
	opened := content.From.Only()
	return opened != nil && opened.Facts.Has(event.Temporary)
}

// databaseHosts returns the servers that the command names. One that comes from the environment is a configured context.
func (c *call) databaseHosts(a *arguments) []flow.Value {
	var hosts []flow.Value
	named := append(a.values("--host"), c.shell.Assigned("PGHOST"))
	for _, word := range append(a.values("--dbname"), a.operands...) {
		if scheme, _, ok := strings.Cut(word.Text, "://"); ok && !strings.Contains(scheme, " ") && !strings.Contains(word.Text, ":///") {
			named = append(named, word)
		}
	}
	for _, host := range named {
		if host.Text != "" && host.Text[0] != '/' && host.Known() && (host.From.Only() == nil || host.From.Only().Variable == "") {
			hosts = append(hosts, host.With(strings.Replace(host.Text, ",", ":", 1)))
		}
	}
	return hosts
}
