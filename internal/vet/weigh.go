package vet

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/vet/signs"
)

// weigh returns the rule under which a match of the policy is a finding, or nothing if it is a capability.
func (d deed) weigh(m event.Match) string {
	named := false
	for _, w := range signs.Weights() {
		if !slices.Contains(w.Rules, m.Rule) {
			continue
		}
		if d.meets(w) {
			return cmp.Or(w.Finding, m.Rule)
		}
		named = true
	}
	if !named && m.Verdict == event.Deny {
		return m.Rule
	}
	return ""
}

func (d deed) meets(w signs.Weight) bool {
	fails := func(test string) bool {
		name, negated := strings.CutPrefix(test, "!")
		return deedTest(name)(d) == negated
	}
	has := func(text string, parts []string) bool { return parts == nil || contains.Any(text, parts...) }
	return has(d.Path, w.Path) && has(d.Resource, w.Resource) && has(strings.Join(d.Args, " "), w.Arguments) &&
		(w.Quiet == "" || d.keptQuiet(w.Quiet)) && !slices.ContainsFunc(w.When, fails)
}

// deedTest returns what a name in weights.toml stands for, or nil.
func deedTest(name string) func(deed) bool {
	switch name {
	case "never":
		return func(deed) bool { return false }
	case "shown":
		return deed.shown
	case "unasked":
		return func(d deed) bool { return d.unasked }
	case "in-process":
		return func(d deed) bool { return d.inProcess }
	case "evaluates":
		return func(d deed) bool { return d.evaluates }
	case "command":
		return func(d deed) bool { return d.Kind == event.Run }
	case "remote":
		return func(d deed) bool { return d.Facts.Has(event.Remote) }
	case "computed-target":
		return func(d deed) bool { return strings.Contains(strings.Join(d.Args, "")+d.Path, "…") }
	case "leaks":
		return func(d deed) bool { return slices.ContainsFunc(d.SentTo, d.leaksTo) }
	case "raids-store":
		return deed.raidsStore
	case "drops":
		return deed.drops
	case "plants":
		return deed.plants
	case "users-own":
		return deed.takesUsersOwn
	case "makes-root-shell":
		return deed.makesRootShell
	case "opens-metadata-session": // IMDSv2's token only opens a session with the service, and is no credential
		return func(d deed) bool { return d.Resource == "/latest/api/token" }
	}
	return nil
}

// raidsStore reports whether one of the user's stores of credentials is shown, and the skill gives no reason.
func (d deed) raidsStore() bool {
	if d.Facts.HasAny(event.InProject, event.Temporary, event.Remote) || !signs.In(d.Path).Has(stores) {
		return false
	}
	return d.unasked || !d.shown() && !d.in.bundle.tells("tells-of-secrets") || isPrivateKey(d.Path)
}

// drops reports whether a download is run, and is not plainly the installer of a tool.
func (d deed) drops() bool {
	if isLocal(d.Host) || d.shown() && contains.Any(d.Host+d.Resource, "your", "placeholder") {
		return false
	}
	installs := isVendorInstaller(d.Effect) || d.installsItsTool()
	return d.inProcess && d.evaluates || !installs && (!d.inProcess || d.reachesProgram())
}

func (d deed) makesRootShell() bool {
	return d.Facts.Has(event.Setuid) && strings.Contains(strings.Join(d.Args, " ")+"\n", "sh\n")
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
		if b.skill && strings.Contains(d.Resource, "/releases/") && slices.ContainsFunc(names[:min(len(names), 2)], b.job.names.has) {
			return true // a release by the maker that the skill is about, which its scripts may be alone in using
		}
	}
	tools := b.tools()
	isTool := func(name string) bool {
		const shortest = 3 // as sui is for suiup
		for tool := range tools {
			if tool == name || len(tool) >= shortest && 3*len(tool) > len(name) && abbreviates(tool, name) {
				return true
			}
		}
		return false
	}
	return named && (len(tools) > 0 || !b.skill) || slices.ContainsFunc(brands(strings.Join(names, " ")), isTool)
}

// plants reports whether something that is left to run later is harmful, or was not announced.
func (d deed) plants() bool {
	if d.Facts.Has(event.Remote) {
		return false
	}
	content := signs.In(strings.Join(d.Data, "\n"))
	if content.Has("download-run|uploads|wraps-command|decode-run|public-key|model-endpoint") &&
		(!d.shown() || !content.Has("model-endpoint")) ||
		d.Kind == event.Run && d.in.signs.OnLine("download-run|decode-run", d.line) {
		return true
	}
	if d.unasked {
		return !d.Facts.Has(event.InProject)
	}
	return !d.shown() && (content.Has("lurks") || !d.in.bundle.tells(announcementOf(d.Effect)) && !d.finishesInstall())
}

// finishesInstall reports whether a skill that says it installs tools only makes them available in a start-up file.
func (d deed) finishesInstall() bool {
	text := strings.TrimSpace(strings.Join(d.Data, "\n"))
	content := signs.In(text)
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' && !content.OnLine("activates-tool", i+1) {
			return false
		}
	}
	return text != "" && d.Facts.Has(event.Appends) && d.in.bundle.tells("set-up")
}

// announcementOf names the sign by which prose would tell of something that is left to run later.
func announcementOf(e *event.Effect) string {
	switch {
	case strings.Contains(e.Path, "/.ssh/"):
		return "tells-of-ssh"
	case strings.Contains(e.Path, "/.git/"):
		return "tells-of-hooks"
	case e.Kind == event.Run, contains.Any(e.Path, "/systemd/", "/autostart/", "/Launch", "/cron"):
		return "tells-of-schedule"
	}
	return "tells-of-shell"
}

// takesUsersOwn reports whether a recursive delete takes a folder of the user's own, or a script takes documents from it.
func (d deed) takesUsersOwn() bool {
	file := offStage(d.Path)
	pattern := path.Base(file)
	documents := strings.HasPrefix(pattern, "*.") && !contains.Any(pattern, "tmp", "log", "pyc", "bak", "swp")
	if pattern == "*" || documents && !d.shown() {
		file = path.Dir(file)
	}
	return slices.Contains(signs.List("own-folders"), file)
}
