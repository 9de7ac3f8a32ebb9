package doctor

import (
	"slices"
	"strings"
	"time"

	"agent-guard/internal/audit"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/printable"
)

// A hostExam is the part of an exam that concerns one client.
type hostExam struct {
	*exam
	client  hookfile.Client
	checkup hookfile.Checkup
	host    Host
}

func (h *hostExam) add(f Finding) {
	f.Host = h.client.Name
	h.exam.add(f)
}

func (e *exam) checkHosts() {
	var titles []string
	for _, client := range e.Clients {
		titles = append(titles, client.Title)
		routes := client.Routes(e.Setup)
		if !e.Asked && !client.InUse(e.Env, routes) {
			continue
		}
		h := &hostExam{
			exam: e, client: client, checkup: client.Checkup(),
			host: Host{Name: client.Name, Title: client.Title, Scopes: []hookfile.Scope{}},
		}
		h.checkWiring(routes)
		h.checkAnswerers()
		for _, check := range hostChecks() {
			check(h)
		}
		e.Hosts = append(e.Hosts, h.host)
	}
	if len(e.Hosts) == 0 && !e.Asked {
		e.add(Finding{
			Level: Problem, Rule: "wiring.no-host",
			Message: "no coding agent was found on PATH or by its settings folder (" + strings.Join(titles, ", ") + ")",
			Fix:     "run: agent-guard install; or name the one you use: agent-guard doctor --host NAME",
		})
	}
}

func (h *hostExam) checkWiring(routes []hookfile.Route) {
	trips := make([]Finding, len(routes))
	for i, route := range routes {
		if route.Obstructed() {
			continue
		}
		if trips[i] = h.roundTrip(route); trips[i].Level != Problem {
			h.host.Guarded, h.host.Scopes = true, append(h.host.Scopes, route.Scope)
		}
	}
	for i, route := range routes {
		if !route.Obstructed() {
			h.add(Finding{Level: OK, Rule: "wiring.installed", Path: route.Path, Message: string(route.Scope) + " scope: " + route.Path})
			if trips[i].Level == Problem && h.host.Guarded {
				trips[i].Level = Warning
			}
			h.add(trips[i])
			h.checkBinary(route)
		}
		for _, p := range route.Problems {
			h.addObstacle(route, p)
		}
	}
	if !slices.ContainsFunc(routes, func(r hookfile.Route) bool { return r.Wiring != nil }) {
		h.add(Finding{
			Level: Problem, Rule: "wiring.not-installed",
			Message: h.client.Title + " does not start the guard: no settings file has its hooks",
			Fix:     "run: agent-guard install --host " + h.client.Name,
		})
	}
}

// checkAnswerers looks for other hooks, which can undo the guard's questions however well it is wired in.
func (h *hostExam) checkAnswerers() {
	if h.checkup.Answering == nil {
		return
	}
	for _, path := range h.checkup.Answering(h.Setup) {
		h.add(Finding{
			Level: Problem, Rule: "wiring.answered", Path: path,
			Message: "a PermissionRequest hook in " + path + " could say yes to the guard's questions before you see them",
			Fix:     `remove it, or disable its plugin; if it only notifies you, give it "async": true`,
		})
	}
}

// addObstacle weighs what is in one route's way by whether another holds.
func (h *hostExam) addObstacle(route hookfile.Route, p hookfile.Problem) {
	f := Finding{Level: Warning, Rule: "wiring." + string(p.Kind), Path: route.Path, Message: p.Text, Fix: p.Fix}
	switch {
	case !p.Obstructs():
	case !h.host.Guarded, route.BlocksCalls(p):
		f.Level = Problem
	default:
		f.Message += " (the " + string(h.host.Scopes[0]) + " scope still guards)"
		if p.Kind == hookfile.Untrusted || p.Kind == hookfile.SwitchedOff {
			f.Level = Note
		}
	}
	h.add(f)
}

func (h *hostExam) checkBinary(route hookfile.Route) {
	if binary := route.Wiring.Binary; binary != "" && !hookfile.Within(binary, h.Binary) {
		h.add(Finding{
			Level: Note, Rule: "wiring.other-binary", Path: route.Path, Message: "its hooks start " + binary + ", and this is " + h.Binary,
			Fix: "if that one is older, " + route.Repair(),
		})
	}
}

// checkActivity is the only sign that the client itself, and not this exam, has started the guard.
func (h *hostExam) checkActivity() {
	if !h.host.Guarded {
		return
	}
	for newest, err := range audit.ReadBackward(h.ctx, h.store, audit.Filter{Host: h.client.Name}) {
		if err == nil { // checkLog reports an error
			h.add(Finding{Level: OK, Rule: "activity.seen", Message: "its last event was logged " + ago(h.Now.Sub(newest.Time))})
		}
		return
	}
	h.add(Finding{
		Level: Note, Rule: "activity.none", Message: "the log has no event from it yet",
		Fix: "start a new session; one that is open may have no hooks",
	})
}

func ago(age time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case age < time.Minute:
		return "within the last minute"
	case age < time.Hour:
		return printable.Count(int(age/time.Minute), "minute", "minutes") + " ago"
	case age < 2*day:
		return printable.Count(int(age/time.Hour), "hour", "hours") + " ago"
	}
	return printable.Count(int(age/day), "day", "days") + " ago"
}
