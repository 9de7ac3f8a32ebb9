package guard

import (
	"agent-guard/event"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/session/query"
	"agent-guard/internal/text/printable"
)

// The hook's part in introspection. A server's name proves nothing, since anyone can take it: before a call the
// host's settings say whose server it is, and after it the server's receipt does.

// queried returns the tool that is called, if it has the name of one of the introspection tools.
func (g *guard) queried() (tool string, ok bool) {
	if len(g.event.Actions) != 1 || g.event.Actions[0].Kind != event.CallTool || g.event.Actions[0].Server == "" {
		return "", false
	}
	return g.event.Actions[0].Target, query.IsTool(g.event.Actions[0].Target)
}

// recogniseServer finds out whether a call goes to the server that install registered. Its arguments then stay with
// the guard, so a URL or a path among them is no effect. A project's file cannot show that: it may have been another
// when the session began.
func (g *guard) recogniseServer() {
	if _, ok := g.queried(); !ok || g.event.Actions[0].Server != query.Server {
		return
	}
	call := g.event.Actions[0]
	setup := hookfile.Setup{Env: g.hostEnv(), Scope: hookfile.User, Binary: g.world.Executable()}
	if call.ServerScope == string(hookfile.User) && g.host().Client().HasServer(setup) {
		call.Args, call.Own = nil, true
		g.event.Actions = []event.Action{call}
	}
}

// issueTicket tells the server who makes a call that may run.
func (g *guard) issueTicket(outcome event.Outcome) event.Outcome {
	if tool, ok := g.queried(); ok && outcome.Verdict != event.Deny {
		if err := query.Issue(g.store, g.event, tool, g.world.Now()); err != nil {
			outcome.Warnings = append(outcome.Warnings,
				"agent-guard: the introspection server cannot be told of a call: "+printable.Line(err.Error()))
		}
	}
	return outcome
}

// scanResult runs the scanners over a result. An answer of the guard's own server is no untrusted content, and is not
// searched for injection: the server has passed on the labels of what it holds, and the guard's advice would be flagged.
func (g *guard) scanResult(all []*event.Effect) inspect.Report {
	tool, queried := g.queried()
	if queried {
		query.Void(g.store, g.event, tool)
	}
	if !queried || !query.Signed(g.store, g.event) {
		return g.scanners.Result(g.event.Result, g.policy.WithholdsInjection(), g.excuses(all))
	}
	for _, e := range all {
		e.Facts.Remove(event.Untrusted)
	}
	return g.scanners.Result(g.event.Result, false, func(f event.Finding) bool { return f.Kind == event.Injection })
}

// keepReplies stores those that an event delivers, once the server is wanted.
func (g *guard) keepReplies(flagged bool) {
	if len(g.event.Replies) > 0 && query.Wanted(g.store, g.world.Now()) {
		g.session.KeepReplies(g.asDelivered, flagged)
	}
}

// asDelivered takes out of a reply what its first reader did not get, and canaries too.
func (g *guard) asDelivered(text string) string {
	if texts := g.scanners.Result([]event.Field{{Text: text}}, g.policy.WithholdsInjection(), g.excuses(nil)).Texts; texts != nil {
		text = texts[0]
	}
	return g.scanners.Mask(text)
}
