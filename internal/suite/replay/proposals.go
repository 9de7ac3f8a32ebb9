package replay

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/rules"
	"agent-guard/rules/manifest"
)

// proposals gather what a policy could list. A history may hold an attack, whose destination must not be among them.
type proposals struct {
	hosts   map[Host]*Host
	servers map[string]*Server
	// suspect are the hosts of a call that was refused at the time, or that met a rule about more than lists.
	suspect map[string]bool
	// tables are each policy's [mcp] names.
	tables map[*rules.Policy][]string
}

func newProposals() proposals {
	return proposals{map[Host]*Host{}, map[string]*Server{}, map[string]bool{}, map[*rules.Policy][]string{}}
}

func (p proposals) add(j judgement, refused bool, policy *rules.Policy) {
	onlyUnlisted := !slices.ContainsFunc(j.rules, func(rule string) bool { return rule != "egress.fetch" && rule != "egress.send" })
	for _, e := range j.effects {
		if e.Host != "" && (refused || !onlyUnlisted) {
			p.suspect[e.Host] = true
		}
	}
	for _, remedy := range j.remedies {
		rule, name, _ := strings.Cut(remedy, " host ")
		if list, ok := strings.CutPrefix(rule, "egress."); ok && isPlain(name) {
			key := Host{Name: name, List: list}
			p.hosts[key] = cmp.Or(p.hosts[key], &Host{Name: name, List: list})
			p.hosts[key].Stops++
		}
	}
	if i := slices.IndexFunc(j.effects, func(e *event.Effect) bool { return e.Server != "" }); i >= 0 {
		p.addServer(j.effects[i].Server, j, policy)
	}
}

func (p proposals) addServer(name string, j judgement, policy *rules.Policy) {
	if _, known := p.tables[policy]; !known {
		p.tables[policy] = nil
		for _, item := range policy.Items(time.Now()) {
			if item.Kind == "mcp" {
				p.tables[policy] = append(p.tables[policy], item.Name)
			}
		}
	}
	if !isPlain(name) || slices.ContainsFunc(p.tables[policy], func(table string) bool { return manifest.NameMatches(table, name) }) {
		return
	}
	p.servers[name] = cmp.Or(p.servers[name], &Server{Name: name})
	p.servers[name].Calls++
	if slices.Contains(j.rules, "trifecta.both") || slices.Contains(j.rules, "trifecta.destination") {
		p.servers[name].Stops++
	}
}

// isPlain leaves out a name with a part that is unknown or masked, and one that would mean more in a policy.
func isPlain(name string) bool {
	return name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-/:") == ""
}

func (p proposals) ranked() ([]*Host, []*Server) {
	hosts := slices.DeleteFunc(slices.AppendSeq([]*Host{}, maps.Values(p.hosts)), func(h *Host) bool {
		name, _, _ := strings.Cut(h.Name, "/")
		return p.suspect[name]
	})
	servers := slices.AppendSeq([]*Server{}, maps.Values(p.servers))
	slices.SortFunc(hosts, func(a, b *Host) int {
		return cmp.Or(b.Stops-a.Stops, strings.Compare(a.Name, b.Name), strings.Compare(a.List, b.List))
	})
	slices.SortFunc(servers, func(a, b *Server) int {
		return cmp.Or(b.Stops-a.Stops, b.Calls-a.Calls, strings.Compare(a.Name, b.Name))
	})
	return hosts, servers
}
