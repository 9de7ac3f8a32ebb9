package mcp

import (
	"context"
	"runtime"
	"slices"
	"time"

	"agent-guard/event"
	"agent-guard/internal/host/shelllimits"
	"agent-guard/internal/session/ledger"
	"agent-guard/rules"
	"agent-guard/rules/manifest"
)

type stateInput struct {
	Agent      string              `json:"agent"`
	Properties []manifest.Property `json:"properties"`
}

type stateAnswer struct {
	mark
	Agent        name                `json:"agent"`
	Labels       []label             `json:"labels,omitzero"`
	Capabilities []table             `json:"capabilities,omitzero"`
	Budgets      []budget            `json:"budgets,omitzero"`
	Denied       []manifest.Property `json:"denied,omitempty"`
}

func (r *request) state(_ context.Context, in stateInput) (answer, error) {
	of, wanted := r.Self, in.Properties
	if in.Agent != "" {
		var err error
		if of, err = r.find(in.Agent); err != nil {
			return nil, err
		}
	}
	if wanted == nil {
		wanted = []manifest.Property{manifest.SeeLabels, manifest.SeeCapabilities, manifest.SeeBudgets}
	}
	out := &stateAnswer{mark: guardMark("ledger and policy"), Agent: r.nameOf(of.ID)}
	for _, p := range wanted {
		switch {
		case !r.may(p, of):
			out.Denied = append(out.Denied, p)
		case p == manifest.SeeLabels:
			out.Labels = labelsOf(of)
		case p == manifest.SeeCapabilities:
			out.Capabilities = r.tablesOf(of)
		default:
			out.Budgets = r.budgetsOf(of)
		}
	}
	if len(out.Denied) == len(wanted) || out.Denied != nil && in.Properties != nil {
		return nil, r.require(out.Denied[0], of)
	}
	return out, nil
}

// A label does not say what gave it, since that names a host or a path of the agent's choosing.
type label struct {
	Name      string    `json:"name"`
	Since     time.Time `json:"since"`
	Inherited bool      `json:"inherited,omitempty"`
}

func labelsOf(a *ledger.Agent) []label {
	labels := []label{}
	for i, cause := range a.Causes {
		if one := event.Labels(1 << i); a.Labels.HasAll(one) {
			labels = append(labels, label{one.Names()[0], stamp(cause.Time), cause.Inherited})
		}
	}
	return labels
}

// A table is one manifest that binds an agent. All of them hold at once, and with none nothing is restricted.
type table struct {
	Manifest string `json:"manifest"`
	// Only has, for each capability that is restricted, all that is allowed.
	Only map[string][]string `json:"only,omitempty"`
	// Restricts stands in for Only where the lists are not for the caller to read.
	Restricts   []string `json:"restricts,omitempty"`
	Quarantined bool     `json:"quarantined,omitempty"`
	Unattended  bool     `json:"unattended,omitempty"`
}

// tablesOf shows neither the words of an untrusted project nor the lists of an ancestor, which are that agent's property.
func (r *request) tablesOf(a *ledger.Agent) []table {
	tables, own := []table{}, len(r.Own(a))
	for i, m := range r.Bounds(a) {
		if i >= own && m.Name == "" {
			continue // one for every agent, or for a depth, is among its own too
		}
		t := table{
			Manifest: r.Plain(m.Table()), Only: map[string][]string{}, Quarantined: i < own && m.Output != "", Unattended: m.Unattended,
		}
		if !m.Trusted {
			t.Manifest = "the project's policy, which is not trusted"
		}
		for c := range manifest.Capabilities {
			if m.Restricts(c) && m.Trusted && i < own {
				t.Only[c.Key()] = r.maskAll(m.Lists[c])
			} else if m.Restricts(c) {
				t.Restricts = append(t.Restricts, c.Key())
			}
		}
		tables = append(tables, t)
	}
	return tables
}

// A budget is a limit with what is left of it. That of max_runtime is in seconds. Each command has all of its memory and CPU time.
type budget struct {
	Limit string `json:"limit"`
	// Template is the type of agent whose instances are counted.
	Template  string `json:"template,omitempty"`
	Most      int    `json:"most"`
	Remaining int    `json:"remaining"`
	// Unenforced marks a limit that this system cannot hold a command to.
	Unenforced bool `json:"unenforced,omitempty"`
}

func (r *request) budgetsOf(a *ledger.Agent) []budget {
	rate, bounds := r.limits[rules.QueryRate], r.Bounds(a)
	budgets := []budget{{Limit: rules.QueryRate.Name(), Most: rate, Remaining: r.Ledger.CallsLeft(rateKey(a), rate)}}
	add := func(l manifest.Limit, template string, most, remaining int) {
		b := budget{Limit: l.Key(), Template: template, Most: most, Remaining: max(0, remaining)}
		i := slices.IndexFunc(budgets, func(other budget) bool { return other.Limit == b.Limit && other.Template == template })
		if i < 0 {
			budgets = append(budgets, b)
		} else if b.Remaining < budgets[i].Remaining { // of the ancestors' caps, the tightest counts
			budgets[i] = b
		}
	}
	if most, limited := bounds.Limit(manifest.CallsPerMinute); limited {
		add(manifest.CallsPerMinute, "", most, r.Ledger.CallsLeft(a.ID, most*r.Repeats())/r.Repeats())
	}
	if most, limited := bounds.Limit(manifest.Runtime); limited {
		add(manifest.Runtime, "", most, most-int(r.standingOf(a).Elapsed/1000))
	}
	if most, limited := bounds.Limit(manifest.Depth); limited {
		add(manifest.Depth, "", most, most-a.Depth())
	}
	declared := shelllimits.Of(bounds)
	if most := declared.MemoryMB; most > 0 {
		add(manifest.Memory, "", most, most)
		budgets[len(budgets)-1].Unenforced = declared.On(runtime.GOOS).MemoryMB == 0
	}
	if most := declared.CPUSeconds; most > 0 {
		add(manifest.CPU, "", most, most)
	}
	if most, limited := r.Own(a).Limit(manifest.Retries); limited {
		add(manifest.Retries, "", most, most-a.Retries/r.Repeats())
	}
	for _, c := range r.Caps(a, manifest.Default) {
		if c.Limit != manifest.Instances {
			add(c.Limit, "", c.Most, c.Most-c.Used)
		}
	}
	for _, template := range r.templatesFor(a) {
		for _, c := range r.Caps(a, template) {
			if c.Limit == manifest.Instances {
				add(c.Limit, r.Plain(template), c.Most, c.Most-c.Used)
			}
		}
	}
	return budgets
}

// templatesFor lists the types with an accepted manifest that an agent may start.
func (r *request) templatesFor(a *ledger.Agent) []string {
	var names []string
	for _, m := range r.Policy.EveryManifest() {
		if m.Trusted && !slices.Contains([]string{"", ledger.Main, manifest.Default}, manifest.Loose(m.Name)) && r.mayStart(a, m.Name) {
			names = append(names, m.Name)
		}
	}
	return names
}

// mayStart goes by the lists of children and parents alone.
func (r *request) mayStart(a *ledger.Agent, template string) bool {
	return !slices.ContainsFunc(r.Own(a), func(m manifest.Manifest) bool { return !m.Allows(manifest.Children, template) }) &&
		!slices.ContainsFunc(r.Policy.Manifests(template, a.Depth()+1), func(m manifest.Manifest) bool {
			return !m.Allows(manifest.Parents, a.Type) && !m.Names(manifest.Parents, a.ID)
		})
}
