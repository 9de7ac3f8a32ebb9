package mcp

import (
	"context"
	"fmt"
	"slices"
	"time"

	"agent-guard/internal/session/ledger"
	"agent-guard/internal/session/query"
	"agent-guard/rules"
	"agent-guard/rules/manifest"
)

// agents leaves out the places that are held for agents yet to start.
func (r *request) agents() []*ledger.Agent {
	return slices.DeleteFunc(r.Ledger.Agents(), func(a *ledger.Agent) bool { return !hasStarted(a) })
}

func hasStarted(a *ledger.Agent) bool { return a.Status == ledger.Running || a.Status == ledger.Ended }

// find answers alike for an agent of another session and for one that never was.
func (r *request) find(id string) (*ledger.Agent, error) {
	if a := r.Ledger.Agent(id); a != nil && hasStarted(a) {
		return a, nil
	}
	return nil, refuse(notFound, "This session has no agent with that id. %s lists some that it has.", query.Hierarchy)
}

func (r *request) may(p manifest.Property, of *ledger.Agent) bool {
	subject := manifest.Subject{Names: []string{of.Type}, Self: of.ID == r.Self.ID}
	if of.ID == ledger.Main {
		subject.Names = append(subject.Names, ledger.Main)
	}
	return manifest.Shows(r.Own(r.Self), r.Bounds(r.Self), p, subject)
}

func (r *request) require(p manifest.Property, of *ledger.Agent) error {
	if r.may(p, of) {
		return nil
	}
	entry := string(p)
	if of.ID != r.Self.ID {
		entry = of.Type + ":" + entry
	}
	return refuse(notGranted,
		"The policy does not let this agent read that. It would take %q under inspect, in its manifest and in any that binds an agent above it.", entry)
}

// visible returns the agent that is named, or else all whose property the caller may read.
func (r *request) visible(p manifest.Property, id string) ([]*ledger.Agent, []cut, error) {
	if id != "" {
		a, err := r.find(id)
		if err != nil {
			return nil, nil, err
		}
		return []*ledger.Agent{a}, nil, r.require(p, a)
	}
	all := r.agents()
	seen := slices.DeleteFunc(slices.Clone(all), func(a *ledger.Agent) bool { return !r.may(p, a) })
	switch len(seen) {
	case 0:
		return nil, nil, r.require(p, r.Self)
	case len(all):
		return seen, nil, nil
	}
	return seen, []cut{{Message: "The agents that the policy does not let this one see are left out."}}, nil
}

// ancestors returns ids from the parent up. Until the host has said who started the caller, only the main thread is sure.
func (r *request) ancestors(levels int) ([]string, []cut, error) {
	most := r.limits[rules.QueryAncestry]
	if levels > most {
		return nil, nil, r.exceeded(rules.QueryAncestry, fmt.Sprintf("%d ancestors were asked for", levels))
	}
	if r.Self.Guessed {
		return []string{ledger.Main}, []cut{
			{Message: "The host has not said who started this agent, so only the main thread counts as its ancestor."},
		}, nil
	}
	ids := slices.Clone(r.Self.Ancestors)
	slices.Reverse(ids)
	switch {
	case levels > 0 && len(ids) > levels:
		return ids[:levels], []cut{{Message: "There are more ancestors than were asked for."}}, nil
	case len(ids) > most:
		return ids[:most], []cut{r.cutAt(rules.QueryAncestry, "There are more ancestors")}, nil
	}
	return ids, nil, nil
}

// A name says which agent something is about.
type name struct {
	ID   string `json:"id"`
	Type string `json:"type,omitempty"`
}

func (r *request) nameOf(id string) name {
	if a := r.Ledger.Agent(id); a != nil {
		return name{id, r.Plain(a.Type)}
	}
	return name{ID: id}
}

type standing struct {
	name
	Parent  string        `json:"parent,omitempty"`
	Depth   int           `json:"depth"`
	Status  ledger.Status `json:"status"`
	Started time.Time     `json:"started"`
	Elapsed int64         `json:"elapsed_ms"`
}

func (r *request) standingOf(a *ledger.Agent) standing {
	end := r.Now
	if !a.Stopped.IsZero() {
		end = a.Stopped
	}
	return standing{r.nameOf(a.ID), a.Parent(), a.Depth(), a.Status, stamp(a.Started), max(0, end.Sub(a.Started).Milliseconds())}
}

func stamp(t time.Time) time.Time { return t.UTC().Truncate(time.Millisecond) }

type hierarchyInput struct {
	paged
	Levels int `json:"levels"`
}

type hierarchyAnswer struct {
	mark
	Caller    standing   `json:"caller"`
	Parent    *standing  `json:"parent"`
	Ancestors []standing `json:"ancestors"`
	Siblings  []standing `json:"siblings"`
	Children  []standing `json:"children"`
	*page
}

func (r *request) hierarchy(_ context.Context, in hierarchyInput) (answer, error) {
	if err := r.require(manifest.SeeHierarchy, r.Self); err != nil {
		return nil, err
	}
	out := &hierarchyAnswer{
		mark: guardMark("ledger"), Caller: r.standingOf(r.Self), Ancestors: []standing{}, Siblings: []standing{}, Children: []standing{},
	}
	ids, cuts, err := r.ancestors(in.Levels)
	if err == nil {
		out.page, err = r.newPage('h', in.paged)
	}
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		if a := r.Ledger.Agent(id); a != nil {
			out.Ancestors = append(out.Ancestors, r.standingOf(a))
		}
	}
	out.Cuts = cuts
	if len(out.Ancestors) > 0 && !r.Self.Guessed {
		out.Parent = &out.Ancestors[0]
	}
	out.size += len(encode(out))
	for i, a := range r.agents() {
		list := &out.Children
		if a.Parent() == r.Self.Parent() && a.ID != r.Self.ID {
			list = &out.Siblings
		} else if a.Parent() != r.Self.ID {
			continue
		}
		if int64(i) < out.from.offset {
			continue
		}
		item := r.standingOf(a)
		if !out.fits(item, place{offset: int64(i)}) {
			break
		}
		*list = append(*list, item)
	}
	return out, nil
}
