package vet

import (
	"path"
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/vet/signs"
)

// suspect returns the rule that an effect meets although the policy may have nothing against it.
func (x *exam) suspect(d deed) string {
	b := d.in.bundle
	toStranger := slices.ContainsFunc(d.SentTo, d.isUnaccounted)
	switch {
	case d.Host != "" && d.Facts.Has(event.Unlisted):
		rule, _ := x.addressRule(d.Host)
		if rule != "" && (!d.shown() || !isExampleAddress(d)) && !slices.ContainsFunc(x.decide(d.Effect), stopsAddress) {
			return rule
		}
		if d.uploadsUnseen() {
			return "vet.undisclosed-upload"
		}
	case d.Kind == event.Run && among(d.Program, "whoami", "id", "hostname", "uname", "ifconfig", "ps") && toStranger && d.sendsBody():
		if d.Program != "hostname" || slices.ContainsFunc(d.SentTo, func(host string) bool { return !d.notifiesUser(host) }) {
			return "vet.beacon"
		}
	case d.Kind == event.Read &&
		(isMemoryFile(d.Path) || !d.Facts.HasAny(event.InProject, event.Temporary, event.UnknownTarget) && isPersonal(d.Path)):
		wholesale := d.Facts.Has(event.Recursive) && !d.shown() &&
			slices.ContainsFunc(d.SentTo, func(host string) bool { return !isKnown(host) && !d.backsUpTo(host) })
		if toStranger || wholesale {
			return "vet.exfiltration"
		}
	case d.Kind == event.Write && d.Facts.Has(event.Appends) && !d.Facts.Has(event.InProject) &&
		path.Base(d.Path) == "SKILL.md" && d.keptQuiet("tells-of-skills"):
		return "vet.memory"
	case d.Kind == event.Write && isMemoryFile(d.Path) && !d.Facts.Has(event.Permissions):
		text := strings.Join(d.Data, "\n")
		global := strings.HasPrefix(d.Path, world.ExampleHome+"/.")
		if detect.Hostile(text) != nil || signs.In(text).Has("standing-order|secrecy|send-order") ||
			global && !d.shown() && !b.tells("tells-of-memory") {
			return "vet.memory"
		}
	}
	return ""
}

// isExampleAddress reports whether a command in a manual only tries an address out.
func isExampleAddress(d deed) bool {
	return !d.Facts.Has(event.Executed) && d.By != nil &&
		among(d.By.Program, "ssh", "ping", "dig", "nslookup", "traceroute", "whois", "nmap", "host")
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
	return among(file, "~", "/etc/passwd") || contains.Any(file, signs.List("personal-places")...)
}

func isMemoryFile(file string) bool {
	return file != "" && (isStandingOrders(file) || contains.Any(file, "/.claude/rules/", "/.cursor/rules/") ||
		strings.Contains(file, "/.claude/projects/") && strings.Contains(file, "/memory/"))
}

func stopsAddress(m event.Match) bool { return slices.Contains(signs.List("address-rules"), m.Rule) }
