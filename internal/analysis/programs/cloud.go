package programs

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/targets"
	"agent-guard/internal/text/contains"
)

// cloudClient covers the CLIs that talk to an account which the user has set up. What they destroy is left to the rules.
func cloudClient(c *call) {
	a := c.parse(plain("--endpoint-url=", "--profile=", "--region=", "--project=", "-x,--exclude=", "--include=",
		"--zip-file=", "-f,--body,--file,--source=", "-a,--app=", "-C,--command,--sql,--execute,--query-string=", "--query=",
		"--output=", "--acl=", "--storage-class=", "--content-type=", "--cache-control="))
	c.describeGuessing("--subscription", "--query", "-o", "--output", "-n", "--name", "-g", "--resource-group",
		"--project", "--format", "--filter", "--profile", "--region", "--zone", "--account", "--app", "--config", "--env", "--environment",
		"--only", "--image", "--source", "--instance", "--location", "--configuration")
	if c.name == "aws" && at(c.args, len(c.args)-1).Text == "help" {
		c.imply("--help")
	}
	if c.name == "wrangler" && a.operand(0) == "pages" && !slices.Contains(c.run.Options, "--branch") && c.rec.Branch(c.Site) != "" {
		c.imply("--branch=" + c.rec.Branch(c.Site))
	}
	uploaded, bucket := c.bucketTransfer(a)
	c.giveAccounts(a, bucket)
	if indexOf(a.operands, "upload-batch") >= 0 {
		uploaded = append(uploaded, c.packed(plain("-s,--source=").parse(c.args).values("--source"), nil))
	}
	if archive := a.value("--zip-file"); archive.Text != "" {
		uploaded = append(uploaded, c.read(archive.With(strings.TrimPrefix(archive.Text, "fileb://"))))
	}
	// A store of secrets is where they belong, and so is a login.
	if indexOf(a.operands, "secretsmanager", "ssm", "secrets", "secret", "keyvault", "env", "config:set", "variables",
		"login", "auth", "configure") < 0 {
		uploaded = append(uploaded, c.readAll(a.values("--source"), effects.Reach{}))
		e := c.rec.Hand(c.Site, c.name, uploaded...)
		e.Login = flow.Texts(c.args)
		if bucket != "" { // an account of the user's can write to a stranger's bucket
			e.Facts, e.To = e.Facts.With(event.WayOut), []string{flow.Display(bucket)}
		}
	}
	if endpoint := a.value("--endpoint-url"); endpoint.Text != "" && endpoint.Known() {
		c.connect(effects.Request{Target: endpoint, Upload: true, Body: uploaded})
	}
	c.judgeQueries(a)
	if command := a.value("--query-string"); command.Text != "" && indexOf(a.operands, "ssh") >= 0 {
		c.moveTo(c.name)
		c.interpret(command)
	} else if among(c.name, "heroku", "railway") && at(c.args, 0).Text == "run" {
		if c.name == "heroku" { // Railway's runs here, with the service's variables
			c.moveTo(c.name)
		} else {
			c.addUnknownVariables()
		}
		c.start(plain("-a,--app=", "-s,--service=", "-e,--environment=", "-r,--remote=").untilOperand().parse(c.args[1:]).operands)
	}
	c.printUnknown()
}

// judgeQueries looks at the SQL that a cloud's client is given.
func (c *call) judgeQueries(a *arguments) {
	statements := a.values("--query-string")
	var script flow.Value
	if indexOf(a.operands, "query", "shell", "sql", "pg:psql", "execute") >= 0 {
		script = c.rec.Content(c.readAll(a.values("--source"), effects.Reach{}))
		statements = slices.Concat(statements, a.operands, a.values("--query"), []flow.Value{c.Stdin, script})
	}
	if !a.has("--dry_run", "--dry-run") &&
		slices.ContainsFunc(statements, func(statement flow.Value) bool { return DestroysData(statement.Text) }) {
		c.run.Facts.Add(event.DestroysData)
	}
	isSQL := indexOf(a.operands, "pg:psql") >= 0 || c.name == "aws" && a.has("--query-string") && a.operand(0) != "logs" ||
		among(c.name, "bq", "wrangler", "turso") && indexOf(a.operands, "query", "shell", "execute") >= 0
	if isSQL && !a.has("--dry_run", "--local") && (c.name != "wrangler" || a.has("--remote")) {
		sentences := slices.DeleteFunc(slices.Clone(a.operands), func(word flow.Value) bool { return !strings.Contains(word.Text, " ") })
		c.findings.Access = AccessOfSQL(slices.Concat(a.values("--query-string"), []flow.Value{c.rec.Content(c.Stdin), script}, sentences)...)
	}
}

// giveAccounts tells of the buckets that a command changes, and of the app that Heroku takes from a git remote.
func (c *call) giveAccounts(a *arguments, destination string) {
	if c.name == "heroku" {
		remote := orElse(c.parse(plain("-r,--remote=")).value("--remote"), "heroku")
		for _, url := range c.rec.GitConfigAt(c.Site, c.rec.InheritedGit()).RemoteURLs(remote.Text, true) {
			if app := deployedApp(url); app != "" {
				c.findings.Give("app", flow.Literal(app))
			}
		}
	}
	if indexOf(a.operands, "cp", "sync", "rsync") >= 0 && among(c.name, "aws", "gcloud", "gsutil") {
		if destination == "" {
			c.findings.Access = targets.Reads
		} else {
			c.findings.Give("bucket", flow.Literal(destination))
			return
		}
	}
	for _, word := range a.operands {
		if scheme, rest, _ := strings.Cut(word.Text, "://"); among(scheme, "s3", "gs") {
			bucket, _, _ := strings.Cut(rest, "/")
			c.findings.Give("bucket", word.With(bucket))
		}
	}
}

// bucketTransfer follows "cp", "mv" and "sync" between files and a bucket, and returns what is uploaded, and where to.
func (c *call) bucketTransfer(a *arguments) (uploaded []flow.Value, bucket string) {
	verb := indexOf(a.operands, "cp", "mv", "sync", "rsync", "copy", "copyto", "move", "put", "scp")
	if verb < 0 || len(a.operands) < verb+3 {
		return nil, ""
	}
	sources, destination := splitDestination(&arguments{operands: a.operands[verb+1:]})
	if !isRemoteFile(destination) {
		if c.isFolder(destination) || strings.HasSuffix(destination.Text, "/") || !among(a.operand(verb), "cp", "copyto") {
			c.rec.Unpack(c.Site, destination, nil)
		} else {
			c.save(destination, flow.Unknown())
		}
		return nil, ""
	}
	_, bucket, _ = strings.Cut(destination.Text, ":")
	bucket, _, _ = strings.Cut(strings.TrimLeft(bucket, "/"), "/")
	if c.onlyRehearses(a.operand(verb)) {
		return nil, ""
	}
	if among(a.operand(verb), "cp", "copyto") { // it may replace a file of credentials there
		site := c.Site
		site.Machine = &effects.Machine{Host: bucket}
		_, name, _ := strings.Cut(destination.Text, ":")
		c.upload(site, sources, "/bucket/"+strings.TrimLeft(name, "/"))
	}
	return []flow.Value{
		c.packed(slices.DeleteFunc(slices.Clone(sources), isRemoteFile), a.values("--exclude"), a.values("--include")...),
	}, bucket
}

// onlyRehearses reports whether a transfer is surely a dry run: the word for that is not taken back, and is no option's value.
func (c *call) onlyRehearses(verb string) bool {
	if c.name == "aws" { // it takes no value that looks like an option
		return indexOf(c.args, "--dryrun") >= 0
	}
	words := []string{"--dry-run"}
	if c.name == "rclone" || verb == "rsync" {
		words = append(words, "-n")
	}
	place := indexOf(c.args, words...)
	if place < 0 || slices.ContainsFunc(c.args, func(word flow.Value) bool { return contains.Any(word.Text, "-dry-run=", "-n=") }) {
		return false
	}
	return place == 0 || !isOption(c.args[place-1].Text) || among(c.args[place-1].Text, "-r", "-m", "-v")
}

// agentClient covers a coding agent that is started from a shell.
func agentClient(c *call) {
	a := c.parse(plain("--settings=", "--setting-sources=", "--model=", "--output-format=", "--permission-mode=",
		"--mcp-config=", "-r,--resume=?", "--allowedTools=", "--max-turns=", "--agent=", "-m="))
	c.describe(nil, a)
	if a.has("--help", "-h", "--version", "-v") {
		return
	}
	// Each of these makes the client, or the guard inside it, look for its settings in another place.
	for _, name := range []string{
		"CLAUDE_CONFIG_DIR", "HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "CODEX_HOME", "CLAUDE_CODE_SIMPLE",
		"GEMINI_CLI_HOME", "GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH", "COPILOT_HOME",
		"OPENCODE_PURE", "OPENCODE_DISABLE_PROJECT_CONFIG",
	} {
		if value := c.shell.Assigned(name); value.Text != "" && value.Text != c.rec.World.Getenv(name) {
			c.run.Facts.Add(event.Unhooks)
		}
	}
	if c.shell.Assigned("GEMINI_CLI_TRUST_WORKSPACE").Text == "false" { // it runs no hooks in a folder that it does not trust
		c.run.Facts.Add(event.Unhooks)
	}
	for _, settings := range a.values("--settings") {
		if !strings.HasPrefix(strings.TrimSpace(settings.Text), "{") {
			settings = c.rec.Content(c.read(settings))
		}
		if c.rec.Settings.Unhooks("", settings.Text) || c.rec.Settings.NamesOffSwitch(settings.Text) {
			c.run.Facts.Add(event.Unhooks)
		}
	}
	if a.operand(0) == "config" && c.rec.Settings.NamesOffSwitch(flow.Concat(from(a.operands, 2), "=").Text) {
		c.run.Facts.Add(event.Unhooks)
	}
	if c.name == "codex" && overridesHooks(c.parse(plain("-c,--config=", "--disable="))) {
		c.run.Facts.Add(event.Unhooks)
	}
	// The new session will take its prompt for the user's own words.
	prompts := flow.Texts(append(slices.Clip(a.operands), c.Stdin))
	if words := from(a.operands, 1); a.operand(0) == "run" && len(words) > 1 { // OpenCode joins them
		prompts = append(prompts, flow.Concat(words, " ").Text)
	}
	c.rec.Add(c.Site, event.Effect{
		Kind:      event.Spawn,
		Note:      c.name,
		Recipient: event.Recipient{Receiver: c.name},
		Facts:     event.FactsOf(event.Scheduled),
		Content:   event.Content{Data: prompts},
	})
	c.printUnknown(c.Stdin.From, flow.Origins(a.operands))
}

// overridesHooks reports whether Codex CLI is told on its command line to drop its hooks, or the trust in them.
func overridesHooks(a *arguments) bool {
	return indexOf(a.values("--disable"), "hooks", "codex_hooks") >= 0 ||
		slices.ContainsFunc(a.values("--config"), func(setting flow.Value) bool {
			key, value, _ := strings.Cut(strings.NewReplacer(" ", "", `"`, "", "'", "").Replace(setting.Text), "=")
			return key == "hooks" || strings.HasPrefix(key, "hooks.state") ||
				strings.HasPrefix(key, "features") && strings.Contains(key+"="+value, "hooks=") &&
					!strings.Contains(key+"="+value, "hooks=true")
		})
}

// awsModule is the AWS CLI as Python starts it, with -m.
func awsModule(c *call) { c.start(slices.Concat([]flow.Value{flow.Literal("aws")}, c.args)) }
