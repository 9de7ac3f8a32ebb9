package programs

import (
	"slices"
	"strings"
	"unicode"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
)

func databaseClient(c *call) {
	a := c.parsed()
	c.describe(nil, a)
	statements := append(a.values("--command"), c.rec.Content(c.Stdin))
	for _, file := range a.values("--file") {
		statements = append(statements, c.rec.Content(c.read(file)))
	}
	harmless := false
	switch c.name {
	case "sqlite3", "sqlite", "duckdb":
		statements = append(statements, from(a.operands, 1)...)
		harmless = c.openDatabaseFile(at(a.operands, 0)) || a.has("-readonly", "--readonly")
		if !harmless && slices.ContainsFunc(statements, mayChangeRows) {
			c.rec.Alter(c.Site, at(a.operands, 0), effects.Replaces)
		}
	case "redis-cli", "valkey-cli":
		statements = append(statements, flow.Concat(a.operands, " "))
	case "mongo", "mongosh", "sqlplus":
		for _, script := range a.operands {
			if name, marked := strings.CutPrefix(script.Text, "@"); marked || strings.HasSuffix(name, ".js") {
				statements = append(statements, c.rec.Content(c.read(script.With(name))))
			}
		}
	}
	given := a.has("--command", "--file", "-l", "--list") ||
		slices.ContainsFunc(statements, func(v flow.Value) bool { return v.Text != "" })
	if !given && !among(c.name, "pg_dump", "pg_restore", "mysqldump") && !slices.ContainsFunc(c.args, isReport) {
		c.awaitsTyping()
	}
	c.giveDatabase(a)
	for _, statement := range statements {
		c.judgeStatements(statement, harmless)
		for line := range strings.Lines(statement.Text) {
			switch escape, argument, _ := strings.Cut(strings.TrimSpace(line), " "); {
			case among(escape, `\!`, ".shell", ".system"):
				c.interpret(statement.With(argument))
			case among(escape, ".backup", ".save", ".output", ".once") && argument != "":
				words := splitQuoted(statement.With(argument))
				c.rec.Alter(c.Site, at(words, len(words)-1), effects.Replaces)
			case among(escape, `\i`, ".read", "source", `\.`):
				c.judgeStatements(c.rec.Content(c.read(flow.Literal(strings.TrimSuffix(argument, ";")))), harmless)
			}
		}
	}
	// A client that reads a script goes on after an error, and may still succeed.
	c.findings.Databases.Creates = c.findings.Databases.Creates && c.Stdin.Text == "" && !a.has("--file")
	for _, host := range c.databaseHosts(a) {
		c.connect(effects.Request{Target: flow.Literal(host.Text), Upload: true, Body: statements})
	}
	c.save(a.value("--output"), flow.Unknown())
}

// mayChangeRows reports whether SQL may take something out of a database. Adding to one loses nothing.
func mayChangeRows(sql flow.Value) bool {
	words := strings.FieldsFunc(strings.ToLower(sql.Text), func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
	return !sql.Known() || slices.ContainsFunc(words, func(word string) bool {
		return among(word, "delete", "update", "drop", "alter", "replace", "truncate", "restore", "read")
	})
}

// isReport knows the arguments with which a client prints something and ends.
func isReport(word flow.Value) bool {
	return among(word.Text, "--scan", "--bigkeys", "--stat", "--latency") || strings.HasSuffix(word.Text, ".js") ||
		strings.HasPrefix(word.Text, "-l") && strings.Trim(word.Text, "-lqtA") == ""
}

// judgeStatements notes whether SQL destroys data and, if it stands in a file, on which line.
func (c *call) judgeStatements(sql flow.Value, harmless bool) {
	c.noteAccess(sql)
	if sql.File != "" && sql.File != c.Stdin.File {
		c.run.Input += sql.Text
	}
	if !harmless && !strings.HasPrefix(strings.ToLower(strings.TrimSpace(sql.Text)), "select") {
		c.rec.NoteStored(c.run, sql)
	}
	if harmless || !DestroysData(sql.Text) {
		return
	}
	c.run.Facts.Add(event.DestroysData)
	if sql.File != "" {
		lines := strings.SplitAfter(sql.Text, "\n")
		c.run.File, c.run.Line = sql.File, 1+max(0, slices.IndexFunc(lines, DestroysData))
	}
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

// databaseHosts returns the servers that the command names.
// One that comes from the environment, or from a sourced file, is a configured context.
func (c *call) databaseHosts(a *arguments) []flow.Value {
	var hosts []flow.Value
	named := append(a.values("--host"), c.shell.Assigned("PGHOST"))
	for _, word := range append(a.values("--dbname"), a.operands...) {
		if scheme, _, ok := strings.Cut(word.Text, "://"); ok && !strings.Contains(scheme, " ") && !strings.Contains(word.Text, ":///") {
			named = append(named, word)
		}
	}
	for _, host := range named {
		if host.Text != "" && host.Text[0] != '/' && host.Known() && (host.From.Only() == nil || host.From.Only().Variable == "") &&
			c.rec.SourceOf(host.Text).Name == "" {
			hosts = append(hosts, host.With(strings.Replace(host.Text, ",", ":", 1)))
		}
	}
	return hosts
}
