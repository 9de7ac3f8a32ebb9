package policyfile

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"agent-guard/internal/audit"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/wildcard"
	"agent-guard/rules"
)

// A Wish is what a person says to the verb except.
type Wish struct {
	// Exception's Rule may also be a block in the log, or a host. Its Project is a folder that they named, if they did.
	Exception
	// Send is for a host.
	Send       bool
	Everywhere bool
}

// Narrowest works out which exceptions a person means.
func (l Location) Narrowest(wish Wish) ([]Exception, error) {
	policy, err := l.LoadAfresh()
	if err != nil {
		return nil, err
	}
	x, items := wish.Exception, policy.Items(l.world.Now())
	if err := refuseProjectRule(items, x.Rule); err != nil {
		return nil, err
	}
	ids := ruleIDs(items)
	exceptions, folder := []Exception{x}, cmp.Or(x.Project, l.Project)
	name, narrowed := x.Rule, !reflect.DeepEqual(x, Exception{Rule: x.Rule, Project: x.Project, Expires: x.Expires})
	switch {
	case narrowed, slices.ContainsFunc(ids, func(id string) bool { return wildcard.Match(name, id) }):
	case name == audit.Last || len(name) >= 4 && strings.Trim(strings.ToLower(name), "0123456789abcdef") == "":
		var blockedIn string
		if exceptions, blockedIn, err = l.liftingBlock(name); err != nil {
			return nil, err
		}
		x.Project = cmp.Or(x.Project, blockedIn)
		folder, wish.Send = cmp.Or(x.Project, folder), false
	case isHost(name, ids):
		exceptions, wish.Send = reaching(x, wish.Send), false
	}
	switch project := l.projectPattern(folder); {
	case wish.Send:
		return nil, errors.New("--send goes with a host")
	case wish.Everywhere:
		return confined(exceptions, "", x.Expires), nil
	case x.Project == "" && (folder == "/" || project == l.projectPattern(l.Places.Home)):
		return nil, errors.New("an exception holds in one project, and this folder is none; " +
			"run this in the project, or give --project FOLDER or --everywhere")
	default:
		return confined(exceptions, project, x.Expires), nil
	}
}

// PlanAlways prepares to make the remedies of a call hold for good, in its project.
func (l Location) PlanAlways(remedies []string, project string) (*Change, error) {
	exceptions, err := exceptionsFor(remedies)
	if err != nil {
		return nil, err
	}
	return l.PlanExceptions(confined(exceptions, l.projectPattern(project), time.Time{}))
}

func (l Location) projectPattern(folder string) string {
	return rules.PathPattern(Repository(l.world, l.Places.Home, folder))
}

func confined(exceptions []Exception, project string, expires time.Time) []Exception {
	for i := range exceptions {
		exceptions[i].Project, exceptions[i].Expires = project, expires
	}
	return exceptions
}

func refuseProjectRule(items []rules.Item, id string) error {
	i := slices.IndexFunc(items, func(item rules.Item) bool { return item.Kind == "rule" && item.Name == id })
	if i < 0 || items[i].Layer != rules.Project.String() {
		return nil
	}
	return fmt.Errorf("%s is the project's rule, which your own policy cannot lift; change it, or add an [[except]] beside it, at %s",
		id, items[i].Origin)
}

func ruleIDs(items []rules.Item) []string {
	var ids []string
	for _, item := range items {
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

func (l Location) liftingBlock(id string) (exceptions []Exception, project string, err error) {
	record, err := audit.Find(l.State(), strings.ToLower(id))
	switch {
	case err != nil:
		return nil, "", fmt.Errorf("%s: %w", id, err)
	case len(record.Rules) == 0:
		return nil, "", fmt.Errorf("entry %s was not blocked", record.ID())
	case len(record.Unlifted()) > 0: // lifting only its other rules would gain nothing
		return nil, "", fmt.Errorf("no exception of yours would let call %s through, because of %s. "+
			"Change the project's rule or the agent's manifest, or lift the lock; the call's own message says which",
			record.ID(), strings.Join(record.Unlifted(), ", "))
	}
	exceptions, err = exceptionsFor(record.Remedies)
	return exceptions, record.Project, err
}

func exceptionsFor(remedies []string) (exceptions []Exception, err error) {
	for _, text := range remedies {
		remedy := audit.ParseRemedy(text)
		x := Exception{Rule: remedy.Rule}
		single := map[string]*string{
			"command": &x.Command, "exactly": &x.Exactly, "read": &x.Read, "write": &x.Write, "delete": &x.Delete,
			"variable": &x.Variable, "host": &x.Host, "recipient": &x.Recipient, "tool": &x.Tool,
		}
		several := map[string]*[]string{"paths": &x.Paths, "target": &x.Target}
		for _, c := range remedy.Conditions {
			switch {
			case c.Value != "" && single[c.Key] != nil:
				*single[c.Key] = c.Value
			case c.Value != "" && several[c.Key] != nil:
				*several[c.Key] = append(*several[c.Key], c.Value)
			default:
				return nil, fmt.Errorf("the call's exception has a condition, %q, that this release does not know", c.Key)
			}
		}
		exceptions = append(exceptions, x)
	}
	return exceptions, nil
}
