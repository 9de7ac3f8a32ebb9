package report

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/text/printable"
)

// Reach is where the calls that ran went. Each list has the most used first.
type Reach struct {
	Sent     []*Host `json:"sent,omitempty"`
	Fetched  []*Host `json:"fetched,omitempty"`
	Services []*Host `json:"services,omitempty"`
	// Targets has production first.
	Targets []*Target `json:"targets,omitempty"`
}

// A Host may also be a service, whose host is not known.
type Host struct {
	Name  string `json:"name"`
	Calls int    `json:"calls"`
}

// A Target is a cluster, an account, a database or the like. Changes and Reads count calls. Reads are logged only of production.
type Target struct {
	Name       string `json:"name"`
	Production bool   `json:"production"`
	Changes    int    `json:"changes"`
	Reads      int    `json:"reads"`
}

// productionClass follows the names of a production target, as the log words it.
const productionClass = event.Production + ", since "

type reached struct {
	sent, fetched, services map[string]*Host
	targets                 map[string]*Target
}

func newReached() reached {
	return reached{map[string]*Host{}, map[string]*Host{}, map[string]*Host{}, map[string]*Target{}}
}

func (in reached) add(reach audit.Reach, changed []string) {
	countHosts(in.sent, reach.Sent)
	countHosts(in.fetched, reach.Fetched)
	countHosts(in.services, reach.Services)
	for _, name := range changed {
		// An older entry has no list of production targets, and says it only in words.
		lookup(in.targets, name, Target{Name: name, Production: strings.Contains(name, productionClass)}).Changes++
	}
	for _, name := range reach.Production {
		target := lookup(in.targets, name, Target{Name: name})
		target.Production = true
		if !slices.Contains(changed, name) {
			target.Reads++
		}
	}
}

func countHosts(hosts map[string]*Host, names []string) {
	for _, name := range cloned(names) {
		lookup(hosts, name, Host{Name: name}).Calls++
	}
}

func (in reached) sum() Reach {
	calls := func(h *Host) int { return h.Calls }
	all := ranked(in.targets, func(t *Target) int { return t.Changes })
	production := slices.DeleteFunc(slices.Clone(all), func(t *Target) bool { return !t.Production })
	others := slices.DeleteFunc(all, func(t *Target) bool { return t.Production })
	return Reach{ranked(in.sent, calls), ranked(in.fetched, calls), ranked(in.services, calls), append(production, others...)}
}

// changedInProduction counts targets.
func (r Reach) changedInProduction() (count int) {
	for _, t := range r.Targets {
		if t.Production && t.Changes > 0 {
			count++
		}
	}
	return count
}

func (r Reach) hostSection() section {
	s := section{id: "hosts", title: "Hosts and services"}
	s.add(hostPart("Sent to", r.Sent))
	s.add(hostPart("Fetched from", r.Fetched))
	s.add(hostPart("Other services used", r.Services))
	return s
}

func hostPart(title string, hosts []*Host) section {
	part := section{title: title, open: openLines, columns: []column{{style: number}, {style: name}}}
	for _, host := range hosts {
		shown := host.Name
		if shown == "…" {
			shown = "(a host that the call computed)"
		}
		part.rows = append(part.rows, []string{printable.Count(host.Calls, "call", "calls"), shown})
	}
	return part
}

func (r Reach) targetSection() section {
	s := section{id: "targets", title: "Environments"}
	columns := []column{{style: number}, {style: name}}
	production := section{title: "Production", tone: attention, open: openLines, columns: columns}
	others := section{title: "Other targets", open: openLines, columns: columns}
	for _, t := range r.Targets {
		part, shown := &others, t.Name
		if t.Production {
			part = &production
			shown, _, _ = strings.Cut(shown, ": "+productionClass)
		}
		part.rows = append(part.rows, []string{t.use(), shown})
	}
	if r.changedInProduction() > 0 {
		s.tone, production.tone = alarm, alarm
	}
	s.add(production)
	s.add(others)
	return s
}

func (t *Target) use() string {
	changes, reads := printable.Count(t.Changes, "change", "changes"), printable.Count(t.Reads, "read", "reads")
	switch {
	case t.Reads == 0:
		return changes
	case t.Changes == 0:
		return reads
	}
	return changes + ", " + reads
}
