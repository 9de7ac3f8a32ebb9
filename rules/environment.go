package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/tomlkeys"
	"agent-guard/internal/text/wildcard"
)

func (p *parser) readEnvironments(t table) {
	for _, written := range t.SortedKeys() {
		if written == "targets" {
			t.Fail(written, "targets belongs in a table with the environment's name, such as [environment.production]")
		}
		name, child := strings.ToLower(written), t.child(written)
		child.only("targets")
		known := []string{event.Production, event.Disposable}
		switch hint := tomlkeys.Suggestion(name, known); {
		case name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789._-") != "":
			t.Fail(written, "an environment's name has only letters, digits, dots, dashes and underscores")
		case name == "prod", name == "prd", name == "live":
			t.Failf(written, "the built-in rules would not guard [environment.%s]; call it [environment.production]", written)
		case !slices.Contains(known, name) && strings.Contains(hint, "did you mean") && !strings.HasSuffix(name, event.Production):
			t.Failf(written, "no built-in rule knows the environment %q%s", written, hint)
		case !child.Has("targets"):
			t.Failf(written, `the environment %s has no targets; add some, as in targets = ["main-cluster"]`, written)
		}
		p.environments = append(p.environments, list{name, normalised(child, "targets", negatable(targetPattern))})
	}
}

// targetPattern takes a name, or a host with a port. A URL would leave open whether its host or its database is meant.
func targetPattern(pattern string) (string, error) {
	host, port, hasPort := strings.Cut(pattern, ":")
	switch a := address.Parse(pattern)[0]; {
	case !wildcard.Valid(pattern):
		return "", errBadGlob
	case strings.Contains(pattern, "://") && len(a.Path) > 1 && !slices.Contains([]string{"http", "https"}, a.Scheme):
		return "", errors.New("it is a URL; name its host or its database")
	case strings.Contains(pattern, "://"):
		return a.Host, nil
	case hasPort && address.IsLoopback(host):
		return "", errors.New("targets are not told apart by their ports; name the database")
	case hasPort && strings.Contains(host, ".") && strings.Trim(port, "0123456789") == "":
		return address.Host(host), nil
	}
	return strings.ToLower(pattern), nil
}

func (p *parser) environmentName(written string) (string, error) {
	known := []string{event.Production, event.Disposable}
	for _, l := range append(slices.Clip(p.below.layers), &loaded{layer: &p.layer}) {
		for _, environment := range l.environments {
			known = append(known, environment.name)
		}
	}
	if name := strings.ToLower(written); slices.Contains(known, name) {
		return name, nil
	}
	return "", fmt.Errorf("neither this file nor a lower one has such an [environment.NAME]%s", tomlkeys.Suggestion(written, known))
}

// vouches reports whether an environment says of its targets that they are not production.
func (l list) vouches() bool { return l.name != event.Production }

// holds reports whether an environment has a name among its targets.
func (l list) holds(name event.TargetName) bool {
	text := strings.ToLower(name.Text)
	// A cluster of EKS is known by the end of its ARN.
	short := text[strings.LastIndexByte(text, '/')+1:]
	return selects(l.patterns, func(pattern string) bool {
		return wildcard.Match(pattern, text) || strings.HasPrefix(text, "arn:") && wildcard.Match(pattern, short)
	})
}

// whyNotVouching says why a layer's environments other than production do not count, if they do not.
func (p *Policy) whyNotVouching(l *loaded) string {
	if !l.trusted {
		return notTrusted
	}
	for owner, r := range p.everyRule() {
		if l.Scope > System && len(r.environment) > 0 && p.isLocked(owner, r) {
			return "the system layer locks a rule that it would lift"
		}
	}
	return ""
}

func (p *Policy) environmentItems(l *loaded) (items []Item) {
	for _, environment := range l.environments {
		item := l.item("environment", environment.name)
		item.Conditions = map[string][]string{"targets": environment.patterns}
		if environment.vouches() {
			item.Ignored = p.whyNotVouching(l)
		}
		items = append(items, item)
	}
	return items
}

// inEnvironment tests the condition of that name. An effect that has no target is in none.
func (d *decision) inEnvironment(names []string, e *event.Effect) bool {
	wanted, met := false, false
	for _, written := range names {
		name, negated := strings.CutPrefix(written, "!")
		isIn := e.Target.In(name)
		if isIn && name == event.Production && e.Target.Hearsay && d.wouldLift(negated) {
			isIn = false
		}
		if negated && isIn {
			return false
		}
		wanted, met = wanted || !negated, met || !negated && (isIn || d.isInLayersOwn(name, e.Target))
	}
	return met || !wanted
}

// wouldLift reports whether being in an environment would spare the call a rule that a person relies on.
// A built-in rule that leaves production alone does so only because a stricter one applies there.
func (d *decision) wouldLift(negated bool) bool {
	if d.narrow {
		return !negated
	}
	return negated && d.layer.trusted && d.layer.Scope != Builtin
}

// isInLayersOwn lets a rule tighten for an environment of its own layer, though that counts for no other.
func (d *decision) isInLayersOwn(name string, t *event.Target) bool {
	holds := func(environment list) bool {
		return environment.name == name && slices.ContainsFunc(t.Names, environment.holds)
	}
	return t != nil && !d.narrow && slices.ContainsFunc(d.layers, func(l *loaded) bool {
		return l.Scope == d.layer.Scope && slices.ContainsFunc(l.environments, holds)
	})
}

// landsOn tests the condition host on the hosts of a target: on one for a rule, and on all for an exception.
func (d *decision) landsOn(c *conditions, e *event.Effect) bool {
	hosts := e.Target.Hosts()
	fits := func(host string) bool {
		there := event.Effect{By: e, Connection: event.Connection{Host: host}}
		return d.isHost(c.host, host, "") && (c.isAboutCommands() || !d.isExcluded("host", c.unless, &there))
	}
	if e.Host != "" { // a connection is judged by its own address, which has a path too
		return false
	}
	if d.narrow {
		return hosts != nil && !slices.ContainsFunc(hosts, func(host string) bool { return !fits(host) })
	}
	return slices.ContainsFunc(hosts, fits)
}
