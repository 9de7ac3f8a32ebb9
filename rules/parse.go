package rules

import (
	"fmt"
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/text/textfile"
	"agent-guard/internal/text/tomlkeys"
)

// A parser reads one file, on top of the layers below it.
type parser struct {
	layer
	below *Policy
	scope Scope
	// ids holds where each rule, of this file or below, stands.
	ids       map[string]placed
	usedLists map[string]bool
}

type placed struct {
	rule  *rule
	place string
}

func parse(data []byte, scope Scope, below *Policy) (*layer, *Fault) {
	root := table{tomlkeys.Parse(string(textfile.UTF8(data)))}
	if fault := root.Fault(); fault != nil {
		return nil, &Fault{Line: fault.Line, Message: fault.Message}
	}
	p := &parser{below: below, scope: scope, ids: map[string]placed{}, usedLists: map[string]bool{}}
	for l, r := range below.everyRule() {
		p.ids[r.id] = placed{r, l.place(r.line)}
	}
	if fault := checkRequirement(root); fault != nil {
		return nil, fault
	}
	p.readFile(root)
	if fault := root.Fault(); fault != nil {
		return &p.layer, &Fault{Line: fault.Line, Message: fault.Message}
	}
	return &p.layer, nil
}

func (p *parser) readFile(t table) {
	if version := tomlkeys.Get[int64](t.Table, "version", "a number, as in version = 1"); t.Has("version") &&
		version != formatVersion {
		t.Failf("version", "version is %d, and this agent-guard reads version %d; a newer format needs a newer release",
			version, formatVersion)
	}
	t.only("version", "requires", "mode", "locked", "lock_rules", "private", "untrusted", "egress", "audit", "injection", "lists",
		"rule", "except", "detector", "mcp", "agent", "depth", "limits", "introspection", "preset", "undo", "environment", "notify", "inbox")
	p.mode = t.choice("mode", modeEnforce, modeObserve)
	p.locked = p.lock(t)
	p.readPreset(t)

	egress := t.child("egress")
	egress.only("fetch", "send", "recipients", "unlisted")
	p.recipients = normalised(egress, "recipients", recipientPattern)
	p.fetch, p.send = normalised(egress, "fetch", negatable(hostPattern)), normalised(egress, "send", negatable(hostPattern))
	p.unlisted = egress.choice("unlisted", "ask", "deny", "allow")

	audit, injection := t.child("audit"), t.child("injection")
	audit.only("required", "max_size_mb", "max_files", "max_days")
	p.auditKeep = [...]int{audit.count("max_size_mb", 1), audit.count("max_files", 1), audit.count("max_days", 1)}
	injection.only("withhold")
	p.auditRequired, p.withhold = audit.toggle("required"), injection.toggle("withhold")

	p.readLists(t.child("lists"))
	p.readEnvironments(t.child("environment"))
	for _, child := range t.children("rule") {
		p.readRule(child)
	}
	for _, child := range t.children("except") {
		p.readException(child)
	}
	for _, child := range t.children("detector") {
		p.readDetector(child)
	}
	p.private, p.untrusted = normalised(t, "private", p.orList("path")), normalised(t, "untrusted", p.orList("path"))
	p.readManifests(t)
	p.checkListNames(t.child("lists"))
	p.readLockedRules(t)
	p.readServers(t.child("mcp"))
	p.readIntrospection(t.child("introspection"))
	p.readUndo(t.child("undo"))
	p.readAttendance(t)
}

func (p *parser) lock(t table) bool {
	locked := t.Flag("locked")
	if locked && p.scope != System {
		t.Fail("locked", "only the system layer can lock")
	}
	return locked
}

func (p *parser) readLockedRules(t table) {
	p.lockRules = t.Texts("lock_rules")
	if p.lockRules != nil && p.scope != System {
		t.Fail("lock_rules", "only the system layer can lock")
	}
	for _, pattern := range p.lockRules {
		p.rulesNamed(t, "lock_rules", pattern)
	}
}

func (p *parser) readLists(t table) {
	for _, name := range t.SortedKeys() {
		p.lists = append(p.lists, list{name, normalised(t, name, normaliserOf(listKind(name)))})
	}
}

// checkListNames catches a list that was meant to add to a lower one.
func (p *parser) checkListNames(t table) {
	var lower []string
	for _, l := range p.below.lists() {
		lower = append(lower, l.name)
	}
	for _, l := range p.below.layers {
		for _, pattern := range slices.Concat(l.namedToStop(), l.namedToAllow()) { // as another file of the layer may
			if name, isList := strings.CutPrefix(pattern, listPrefix); isList {
				p.usedLists[name] = true
			}
		}
	}
	for _, name := range t.SortedKeys() {
		hint := tomlkeys.Suggestion(name, lower)
		if !slices.Contains(lower, name) && !p.usedLists[name] && strings.Contains(hint, "did you mean") {
			t.Failf(name, "no rule uses the list %q%s", name, hint)
		}
	}
}

func (p *parser) readRule(t table) {
	r := &rule{line: t.Line("")}
	t.only(r.keys("id", "verdict", "reason", "instead", "match", "pass", "locked")...)
	r.id = t.Text("id")
	switch first, taken := p.ids[r.id]; {
	case r.id == "":
		t.Fail("id", `the rule has no id; give it one such as "team.prod-deploy"`)
	case len(r.id) > 64 || strings.Trim(strings.ToLower(r.id), "abcdefghijklmnopqrstuvwxyz0123456789._-") != "" || r.id[0] == '-':
		t.Fail("id", "an id is up to 64 letters, digits, dots, dashes and underscores")
	case taken:
		t.Failf("id", "the id %q is already used at %s", r.id, first.place)
	}
	switch {
	case !t.Has("verdict"):
		t.Failf("", `rule %s has no verdict; it must be "ask" or "deny"`, r.id)
	case t.Text("verdict") == "allow":
		t.Fail("verdict", "the strictest verdict wins, so a rule that allows would never count; write an [[except]] instead")
	case t.choice("verdict", "ask", "deny") == "ask":
		r.verdict = event.Ask
	default:
		r.verdict = event.Deny
	}
	r.reason, r.instead, r.match, r.pass, r.locked = t.Text("reason"), t.Text("instead"), t.Texts("match"), t.Texts("pass"), p.lock(t)
	p.readConditions(t, &r.conditions)
	if r.isEmpty() {
		t.Failf("", "rule %s has no condition, so it can never match; add command, read, write, delete, host or tool", r.id)
	}
	p.ids[r.id] = placed{r, fmt.Sprintf("line %d", r.line)}
	p.rules = append(p.rules, entry{programs: programsOf(r.command), rule: r})
}

func (c *conditions) keys(more ...string) []string {
	for _, one := range c.all() {
		more = append(more, one.key)
	}
	return more
}

func (c *conditions) isEmpty() bool {
	all := c.all()
	return !slices.ContainsFunc(all[:], func(one condition) bool { return one.key != "unless" && len(*one.patterns) > 0 })
}

func (p *parser) readDetector(t table) {
	t.only("id", "keywords", "pattern", "entropy", "hosts", "match", "pass")
	d := detect.Detector{
		ID: t.Text("id"), Keywords: t.Texts("keywords"), Pattern: t.Text("pattern"),
		Entropy: tomlkeys.Get[float64](t.Table, "entropy", "a number"),
		Hosts:   normalised(t, "hosts", hostPattern), Match: t.Texts("match"), Pass: t.Texts("pass"),
	}
	if err := d.Validate(); err != nil {
		t.Fail("", err.Error())
	}
	if slices.ContainsFunc(slices.Concat(p.below.Detectors(), p.detectors),
		func(other detect.Detector) bool { return other.ID == d.ID }) {
		t.Failf("id", "the id %q is already used by another detector", d.ID)
	}
	d.Match, d.Pass = nil, nil // they have been run, and they look like secrets, which the cache must not hold
	p.detectors = append(p.detectors, d)
}
