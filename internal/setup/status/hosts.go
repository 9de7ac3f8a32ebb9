package status

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/sys/process"
)

const binaryMissing = "its binary is missing"

// A host is a coding agent with the files by which it is meant to start the guard.
type host struct {
	hookfile.Client
	routes []hookfile.Route
}

// checkHosts says off if any host that should be guarded is not.
func (s *Status) checkHosts(q Question, setup hookfile.Setup) {
	setup.Binary, _ = hookfile.RunningBinary(setup) // without it, only an entry in a project's file that names it is not vouched for

	for _, h := range chooseHosts(q, setup) {
		if cause := h.cause(q); cause != "" {
			s.Hosts = []string{h.Name}
			s.off(cause)
			return
		}
		s.Hosts = append(s.Hosts, h.Name)
		if answering := h.Checkup().Answering; answering != nil && len(answering(setup)) > 0 {
			s.warn("another hook can answer its questions")
		}
	}
}

// chooseHosts leaves out, for a script, the hosts that nobody has tried to guard.
func chooseHosts(q Question, setup hookfile.Setup) []host {
	named := hosts.Named(q.Host).Client()
	var wired, used []host
	if q.Host == "" && !q.Session.InBar {
		for _, client := range hosts.Clients() {
			h := host{client, client.Routes(setup)}
			if !slices.ContainsFunc(h.routes, isMeant) {
				continue
			}
			wired = append(wired, h)
			if client.InUse(q.Env, h.routes) {
				used = append(used, h)
			}
		}
	}
	switch {
	case used != nil:
		return used
	case wired != nil: // a script's PATH may lack the client
		return wired[:1]
	}
	return []host{{named, named.Routes(setup)}}
}

// isMeant is false for a file that is listed only because it is broken.
func isMeant(r hookfile.Route) bool {
	return r.Wiring != nil || r.Scope == hookfile.Plugin || strings.Contains(hookfile.Read(r.Path), hookfile.Program)
}

// cause says why the host does not start a guard that works. It is empty if it does.
func (h host) cause(q Question) string {
	flag, skipped := h.skipped(q)
	guarded, meant, other := false, "", ""
	for _, route := range h.routes {
		blocks := slices.ContainsFunc(route.Problems, route.BlocksCalls) || !route.Obstructed() && route.LacksProgram()
		if blocks && !slices.Contains(skipped, route.Scope) {
			return binaryMissing
		}
		switch obstacle := obstacleOf(route); {
		case obstacle == "" && slices.Contains(skipped, route.Scope):
			meant = "started with " + flag
		case obstacle == "":
			guarded = true
		case isMeant(route):
			meant = cmp.Or(meant, obstacle)
		default:
			other = cmp.Or(other, obstacle)
		}
	}
	if guarded {
		return ""
	}
	return cmp.Or(meant, other, "not installed")
}

func obstacleOf(route hookfile.Route) string {
	if i := slices.IndexFunc(route.Problems, hookfile.Problem.Obstructs); i >= 0 {
		return cmp.Or(route.Problems[i].Brief, describe(route.Problems[i].Kind, route.Scope))
	}
	if route.Start == nil {
		return "the " + string(route.Scope) + " settings start a command that may not be the guard"
	}
	return ""
}

func describe(kind hookfile.ProblemKind, scope hookfile.Scope) string {
	switch kind {
	case hookfile.Invalid:
		return "the " + string(scope) + " settings do not load"
	case hookfile.NoBinary:
		return binaryMissing
	case hookfile.Untrusted:
		return "its hooks are not trusted"
	case hookfile.NotInstalled:
		return "its hook does not see every call"
	default:
		return "its hooks are switched off"
	}
}

// skipped finds a flag of the client that draws the bar, by which it leaves scopes out.
func (h host) skipped(q Question) (flag string, scopes []hookfile.Scope) {
	checkup := h.Checkup()
	pid, err := strconv.Atoi(q.Getenv(checkup.ProcessVariable))
	if err != nil || checkup.Skips == nil || !q.Session.InBar {
		return "", nil
	}
	return checkup.Skips(process.Args(pid))
}
