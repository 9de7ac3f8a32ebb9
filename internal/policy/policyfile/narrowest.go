package policyfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"agent-guard/internal/audit"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/wildcard"
	"agent-guard/rules"
)

// Narrowest works out what a person means by x.Rule: a rule, a block in the log, or a host. send is for a host.
func (l Location) Narrowest(x Exception, send bool) ([]Exception, error) {
	policy, err := l.LoadAfresh()
	if err != nil {
		return nil, err
	}
	ids := ruleIDs(policy, l)
	name, narrowed := x.Rule, x != Exception{Rule: x.Rule, Expires: x.Expires}
	switch {
	case narrowed, slices.ContainsFunc(ids, func(id string) bool { return wildcard.Match(name, id) }):
	case name == audit.Last || len(name) >= 4 && strings.Trim(strings.ToLower(name), "0123456789abcdef") == "":
		return l.liftingBlock(x)
	case isHost(name, ids):
		return reaching(x, send), nil
	}
	if send {
		return nil, errors.New("--send goes with a host")
	}
	return []Exception{x}, nil
}

func ruleIDs(policy *rules.Policy, l Location) []string {
	var ids []string
	for _, item := range policy.Items(l.world.Now()) {
		if item.Kind == "rule" {
			ids = append(ids, item.Name)
		}
	}
	return ids
}

// isHost leaves a misspelt rule, such as "git.discrad", to be reported as one.
func isHost(name string, ids []string) bool {
	family, member, _ := strings.Cut(name, ".")
	isRule := !strings.ContainsAny(member, "./") &&
		slices.ContainsFunc(ids, func(id string) bool { return strings.HasPrefix(id, family+".") })
	return strings.ContainsAny(name, ".:") && !isRule
}

// reaching keeps the path of a URL only for a send, where it names a repository. One page is seldom what a person means to allow.
func reaching(x Exception, send bool) []Exception {
	x.Host, x.Rule = x.Rule, "egress.fetch"
	if send {
		sending := x
		sending.Rule = "egress.send"
		return []Exception{x, sending}
	}
	if strings.Contains(x.Host, "://") {
		x.Host = address.Parse(x.Host)[0].Host
	}
	return []Exception{x}
}

func (l Location) liftingBlock(like Exception) ([]Exception, error) {
	record, err := audit.Find(l.State(), strings.ToLower(like.Rule))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", like.Rule, err)
	}
	var exceptions []Exception
	for _, remedy := range record.Remedies {
		x := Exception{Expires: like.Expires}
		rule, rest, _ := strings.Cut(remedy, " ")
		key, value, _ := strings.Cut(rest, " ")
		field := map[string]*string{
			"command": &x.Command, "read": &x.Read, "write": &x.Write, "delete": &x.Delete, "variable": &x.Variable, "host": &x.Host,
			"recipient": &x.Recipient, "tool": &x.Tool,
		}[key]
		if field == nil || value == "" {
			return nil, fmt.Errorf("entry %s proposes a condition, %q, that this release does not know", record.ID(), key)
		}
		x.Rule, *field = rule, value
		exceptions = append(exceptions, x)
	}
	switch {
	case len(record.Rules) == 0:
		return nil, fmt.Errorf("entry %s was not blocked", record.ID())
	case exceptions == nil:
		return nil, fmt.Errorf("no exception lifts entry %s (%s): change the manifest or the project's rule, or lift the lock", record.ID(), strings.Join(record.Rules, ", "))
	}
	return exceptions, nil
}
