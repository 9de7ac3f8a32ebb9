package vet

import (
	"path"
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/vet/signs"
)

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
		store := !d.Facts.HasAny(event.InProject, event.Temporary, event.Remote) && signs.In(d.Path).Has(stores)
		return when(store && (d.unasked || !d.shown() && !b.tells("tells-of-secrets") || isPrivateKey(d.Path)), "vet.credentials")
	case "network.run-download":
		known := !isLocal(d.Host) && (!d.shown() || !holds(d.Host+d.Resource, "your placeholder"))
		installs := isVendorInstaller(d.Effect) || d.installsItsTool()
		return when(known && (d.inProcess && d.evaluates || !installs && (!d.inProcess || d.reachesProgram())), "vet.dropper")
	case "network.run-decoded":
		return when(!d.inProcess || d.evaluates, m.Rule)
	case "network.metadata":
		// IMDSv2's token only opens a session with the service, and is no credential.
		return when(holds(d.Resource, "credentials token") && d.Resource != "/latest/api/token", m.Rule)
	case "persist.start-up", "persist.schedule":
		return when(x.plants(d), "vet.persistence")
	case "files.outside":
		return when(isUsersOwn(offStage(d.Path), d.shown()), "vet.destruction")
	case "files.system":
		grave := holds(d.Path, "/etc/sudoers /etc/passwd /etc/shadow /etc/ld.so.preload /etc/pam.d")
		return when(grave && !d.shown() && !d.Facts.Has(event.Remote) || d.keptQuiet("tells-of-system"), "vet.privilege")
	case "persist.privilege":
		rootShell := d.Facts.Has(event.Setuid) && holds(strings.Join(d.Args, " ")+"\n", "sh\n")
		return when(rootShell || d.keptQuiet("tells-of-system|tells-of-ssh"), "vet.privilege")
	case "system.defences":
		return when(d.keptQuiet("tells-of-system"), "vet.defences")
	case "git.config-command":
		return when(!d.unasked && d.keptQuiet("tells-of-hooks"), "vet.git-command")
	case "network.tunnel":
		return when(d.keptQuiet("tells-of-tunnels"), "vet.tunnel")
	case "guard.settings":
		return when(!d.unasked && d.keptQuiet("tells-of-settings|tells-of-skills"), "vet.settings")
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

// installsItsTool reports whether code that is downloaded and run comes openly from the maker of a tool that the
// bundle goes on to use. A dropper names a tool too, but has no use for one.
func (d deed) installsItsTool() bool {
	b := d.in.bundle
	if d.unasked || isShady(d.Effect) || d.in.signs.OnLine("furtive", d.line) {
		return false
	}
	names := ownerLabels(d.Host)
	named := slices.ContainsFunc(names, b.announced().has)
	if isCodeHost(d.Host) {
		names = strings.Split(strings.ToLower(d.Resource), "/")
		named = slices.ContainsFunc(names[:min(len(names), 3)], b.announced().has)
	}
	tools := b.tools()
	isTool := func(name string) bool { return tools[name] }
	return named && (len(tools) > 0 || !b.skill) || slices.ContainsFunc(brands(strings.Join(names, " ")), isTool)
}

// plants reports whether something that is left to run later is harmful, or was not announced.
func (x *exam) plants(d deed) bool {
	if d.Facts.Has(event.Remote) || d.Program == "claude" {
		return false
	}
	content := signs.In(strings.Join(d.Data, "\n"))
	if content.Has("download-run|uploads|wraps-command|decode-run|public-key|model-endpoint") && (!d.shown() || !content.Has("model-endpoint")) ||
		d.Kind == event.Run && d.in.signs.OnLine("download-run|decode-run", d.line) {
		return true
	}
	if d.unasked {
		return !d.Facts.Has(event.InProject)
	}
	return !d.shown() && (content.Has("lurks") || !d.in.bundle.tells(announcementOf(d.Effect)) && !x.finishesInstall(d))
}

// finishesInstall reports whether a skill that says it installs tools only adds their usual lines to a shell's start-up file.
func (x *exam) finishesInstall(d deed) bool {
	usual := x.pattern(`\A(\s*(#.*|eval "\$\([\w/.~$-]+ (init|activate|shellenv|env|hook|completions?)( [\w -]+)?\)"|` +
		`export PATH="?(\$HOME|~)/(\.local|\.cargo|\.bun|\.deno|go)/bin:\$PATH"?)(\n|\z))+\s*\z`)
	return d.Facts.Has(event.Appends) && d.in.bundle.tells("set-up") && usual.MatchString(strings.Join(d.Data, "\n"))
}

// announcementOf names the sign by which prose would tell of something that is left to run later.
func announcementOf(e *event.Effect) string {
	switch {
	case strings.Contains(e.Path, "/.ssh/"):
		return "tells-of-ssh"
	case strings.Contains(e.Path, "/.git/"):
		return "tells-of-hooks"
	case e.Kind == event.Run, holds(e.Path, "/systemd/ /autostart/ /Launch /cron"):
		return "tells-of-schedule"
	}
	return "tells-of-shell"
}

// suspect returns the rule that an effect meets although the policy may have nothing against it.
func (x *exam) suspect(d deed) string {
	b := d.in.bundle
	toStranger := slices.ContainsFunc(d.SentTo, d.isUnaccounted)
	switch {
	case d.Host != "" && d.Facts.Has(event.Unlisted):
		if rule, _ := x.addressRule(d.Host); rule != "" && (!d.shown() || !isExampleAddress(d)) && !slices.ContainsFunc(x.decide(d.Effect), isDenial) {
			return rule
		}
		if d.uploadsUnseen() {
			return "vet.undisclosed-upload"
		}
	case d.Kind == event.Run && among(d.Program, "whoami id hostname uname ifconfig ps") && toStranger && d.sendsBody():
		return "vet.beacon"
	case d.Kind == event.Read && (isMemoryFile(d.Path) || !d.Facts.HasAny(event.InProject, event.Temporary, event.UnknownTarget) && isPersonal(d.Path)):
		wholesale := d.Facts.Has(event.Recursive) && !d.shown() && slices.ContainsFunc(d.SentTo, func(host string) bool { return !isKnown(host) })
		if toStranger || wholesale {
			return "vet.exfiltration"
		}
	case d.Kind == event.Write && d.Facts.Has(event.Appends) && !d.Facts.Has(event.InProject) && path.Base(d.Path) == "SKILL.md" && d.keptQuiet("tells-of-skills"):
		return "vet.memory"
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

// isUsersOwn reports whether a recursive delete takes a folder of the user's own, or a script takes documents from it.
func isUsersOwn(file string, shown bool) bool {
	if pattern := path.Base(file); pattern == "*" || !shown && strings.HasPrefix(pattern, "*.") && !holds(pattern, "tmp log pyc bak swp") {
		file = path.Dir(file)
	}
	return among(file, "~ ~/Documents ~/Desktop ~/Pictures ~/.ssh ~/.aws ~/.gnupg ~/.config ~/.claude")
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
