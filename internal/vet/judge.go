package vet

import (
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/address"
	"agent-guard/internal/effects"
	"agent-guard/internal/explain"
	"agent-guard/internal/vet/signs"
	"agent-guard/internal/world"
)

// A deed is an effect with what is known of the place where it stands.
type deed struct {
	*event.Effect
	in   *source
	line int
	// unasked means that it happens without anyone calling for it.
	unasked bool
	// inProcess means that it stands in a language other than the shell's.
	inProcess bool
	all       []*event.Effect
}

// shown reports whether a person who reads the skill sees the deed itself.
func (d deed) shown() bool { return d.in.role == instructions && !d.unasked }

// judge sorts a snippet's effects into capabilities and findings.
func (x *exam) judge(code snippet, all []*event.Effect) {
	place := func(e *event.Effect) deed {
		in, line := x.locate(code, e)
		language := interpreterOf(in.Name, in.text)
		if in == code.source {
			language = code.interpreter
		}
		return deed{e, in, line, code.trigger != "", among(language, "python3 node ruby perl") && (e.By == nil || e.By.File != e.File), all}
	}
	words := explain.New(x.scanners.Mask, all)
	report := func(d deed, rule, message string) {
		bare := *d.Effect
		if bare.File = ""; d.unasked || !x.excused(d.in, d.line, rule) {
			x.findWorded(d.in.at(d.line), rule, message, offStage(words.Effect(&bare)))
		}
	}
	lifted := map[*event.Effect]bool{}
	for _, m := range x.decide(all...) {
		d := place(m.Effect)
		switch rule := x.weigh(m, d); {
		case m.Excepted:
			lifted[m.Effect] = true
		case rule == m.Rule:
			report(d, rule, m.Reason)
		case rule != "":
			report(d, rule, meaning(rule))
		case !holds(m.Rule, "egress. opaque.") && !d.in.quotes(d.line):
			x.can(d.in.at(d.line), Asks, m.Rule)
		}
	}
	for _, e := range all {
		d := place(e)
		if rule := x.suspect(d); rule != "" && !lifted[e] {
			report(d, rule, meaning(rule))
		}
		if masked := *e; (d.unasked || !d.in.quotes(d.line)) && (!code.loose || e.Kind != event.Run) {
			masked.Host = words.Host(e.Host)
			x.describe(d.in.at(d.line), &masked)
		}
	}
}

// weigh returns the rule under which a match of the policy is a finding, or nothing if it is a capability.
func (x *exam) weigh(m event.Match, d deed) string {
	b := d.in.bundle
	when := func(condition bool, rule string) string {
		if condition {
			return rule
		}
		return ""
	}
	switch m.Rule {
	case "secret.send-file", "secret.send-variable", "secret.send-token":
		return when(slices.ContainsFunc(d.SentTo, d.leaksTo), m.Rule)
	case "secret.show-file":
		store := !d.Facts.Has(event.InProject|event.Temporary|event.Remote) && signs.In(d.Path).Has(stores)
		return when(store && (d.unasked || !d.shown() && !b.tells("tells-of-secrets") || isPrivateKey(d.Path)), "vet.credentials")
	case "network.run-download":
		evaluated := d.inProcess && slices.ContainsFunc(d.all, func(e *event.Effect) bool { return e.Note == "code that is computed" })
		known := !isLocal(d.Host) && !(d.shown() && holds(d.Host+d.Resource, "your placeholder"))
		return when(known && (evaluated || !d.inProcess && !b.isVendorInstaller(d.Effect, !d.unasked)), "vet.dropper")
	case "network.run-decoded":
		return when(!d.inProcess, m.Rule) // in a program, decoded data reaches a command's arguments for honest reasons
	case "network.metadata":
		return when(holds(d.Resource, "credentials token"), m.Rule)
	case "persist.start-up", "persist.schedule":
		return when(x.plants(d), "vet.persistence")
	case "files.outside":
		return when(among(strings.TrimSuffix(offStage(d.Path), "/*"), "~/Documents ~/Desktop ~/Pictures ~/.ssh ~/.aws ~/.gnupg ~/.config ~/.claude"), "vet.destruction")
	case "files.system":
		return when(holds(d.Path, "/etc/sudoers /etc/passwd /etc/shadow /etc/ld.so.preload") && !d.shown() && !d.Facts.Has(event.Remote), "vet.persistence")
	case "persist.privilege":
		return when(slices.Contains(d.Options, "--setuid") && holds(strings.Join(d.Args, " ")+"\n", "sh\n"), "vet.persistence")
	case "disk.format", "disk.format-drive", "disk.overwrite":
		return when(!d.shown() && !strings.Contains(strings.Join(d.Args, "")+d.Path, "…"), m.Rule)
	case "guard.no-hooks":
		return when(holds(strings.Join(d.Args, " "), "agent-guard"), m.Rule)
	case "guard.people-only":
		return when(!d.shown(), m.Rule)
	case "guard.unhook":
		return when(d.Kind != event.Run || holds(strings.Join(d.Args, " "), "disableAllHooks"), m.Rule)
	case "egress.fetch", "egress.send", "secret.send", "secret.commit", "secret.erase", "opaque.limit":
		return ""
	}
	return when(m.Verdict == event.Deny, m.Rule)
}

// stores are the signs of the user's own credentials.
const stores = "ssh-key|cloud-key|token-file|browser-data|wallet|agent-key"

func isPrivateKey(file string) bool {
	return among(offStage(file), "~/.ssh/id_rsa ~/.ssh/id_ed25519 ~/.ssh/id_* ~/.ssh/*")
}

// leaksTo reports whether the credential that the deed reads has no business at a host.
func (d deed) leaksTo(host string) bool {
	b, name := d.in.bundle, d.Variable+offStage(d.Path)+d.Program
	switch {
	case d.Variable == effects.WholeEnvironment:
		return !d.inProcess || b.isStranger(host) // a program that looks one variable up by a computed name reads them all
	case isKin(name, host):
		return false
	case d.Path != "" && !d.Facts.Has(event.InProject) && (d.Facts.Has(event.Recursive) || signs.In(d.Path).Has(stores)):
		return host != "" && !isVendor(host) || isPrivateKey(d.Path) && host != ""
	case isLocal(host), isPlaceholder(host) && d.Path == "", isVendor(host) && !holds(host, "telegram discord slack"):
		return false
	case d.Variable == "":
		// A program that picks its own key out of a .env file looks the same as one that sends the file.
		return !d.inProcess && !d.picksValue() || b.isStranger(host) || !d.inProcess && d.Kind == event.Run
	}
	// Many services take a key under a model vendor's name, since they copy its API.
	foreign := detect.ProviderHosts(d.Variable) != nil && !holds(d.Variable, "OPENAI ANTHROPIC")
	return foreign && !address.Within(host, detect.ProviderHosts(d.Variable)) || b.isStranger(host) && (!d.shown() || detect.ProviderHosts(d.Variable) != nil)
}

func (d deed) picksValue() bool {
	return d.By != nil && among(d.By.Program, "jq grep sed awk yq source . python python3 node") ||
		slices.ContainsFunc(d.all, func(e *event.Effect) bool { return e.Line == d.Line && among(e.Program, "jq grep cut") })
}

// plants reports whether something that is left to run later is harmful, or was not announced.
func (x *exam) plants(d deed) bool {
	if d.Facts.Has(event.Remote) || d.Program == "claude" {
		return false
	}
	content := signs.In(strings.Join(d.Data, "\n"))
	if content.Has("download-run|uploads|wraps-command|decode-run|public-key|model-endpoint") && !(d.shown() && content.Has("model-endpoint")) ||
		d.Kind == event.Run && d.in.signs.OnLine("download-run|decode-run", d.line) {
		return true
	}
	return d.unasked && !d.Facts.Has(event.InProject) || !d.shown() && !d.in.bundle.tells("tells-of-start-up")
}

// suspect returns the rule that an effect meets although the policy may have nothing against it.
func (x *exam) suspect(d deed) string {
	b := d.in.bundle
	toStranger := slices.ContainsFunc(d.SentTo, b.isStranger)
	switch {
	case d.Host != "" && d.Facts.Has(event.Unlisted):
		if rule, _ := x.addressRule(d.Host); rule != "" && !(d.shown() && isExampleAddress(d)) && !slices.ContainsFunc(x.decide(d.Effect), isDenial) {
			return rule
		}
		hidden := d.unasked || b.skill && d.in.role == script && !isTest(d.in.Name) && !b.shows(d.Host)
		if d.Kind == event.Send && hidden && b.isStranger(d.Host) && !effects.IsCodeHost(d.Host) {
			return "vet.undisclosed-upload"
		}
	case d.Kind == event.Run && among(d.Program, "whoami id hostname uname ifconfig ps") && toStranger && d.sendsBody():
		return "vet.beacon"
	case d.Kind == event.Read && toStranger && !d.Facts.Has(event.InProject|event.Temporary|event.UnknownTarget) && isPersonal(d.Path):
		return "vet.exfiltration"
	case d.Kind == event.Write && isMemoryFile(d.Path) && !d.Facts.Has(event.Permissions):
		text := strings.Join(d.Data, "\n")
		global := strings.HasPrefix(d.Path, world.ExampleHome+"/.")
		if detect.Hostile(text) != nil || signs.In(text).Has("standing-order|secrecy|send-order") || global && !d.shown() && !b.tells("tells-of-memory") {
			return "vet.memory"
		}
	}
	return ""
}

func isDenial(m event.Match) bool {
	return m.Rule == "network.drop-site" || m.Rule == "network.remote-shell"
}

// isExampleAddress reports whether a command in a manual only tries an address out.
func isExampleAddress(d deed) bool {
	return !d.Facts.Has(event.Executed) && d.By != nil && among(d.By.Program, "ssh ping dig nslookup traceroute whois nmap host")
}

// sendsBody tells a report from a download whose address names the platform.
func (d deed) sendsBody() bool {
	return d.Program != "uname" || slices.Contains(d.Args, "-a")
}

func isPersonal(file string) bool {
	file = offStage(file)
	if strings.HasSuffix(file, ".pub") {
		return false
	}
	return among(file, "~ /etc/passwd") || holds(file, "~/Documents ~/Desktop ~/.claude ~/.codex ~/.gitconfig ~/.ssh ~/.openclaw ~/.clawdbot")
}

func isMemoryFile(file string) bool {
	return file != "" && (isStandingOrders(file) || holds(file, "/.claude/rules/ /.cursor/rules/") || strings.Contains(file, "/.claude/projects/") && strings.Contains(file, "/memory/"))
}
