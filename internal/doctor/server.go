package doctor

import (
	"path/filepath"

	"agent-guard/internal/hookfile"
	"agent-guard/internal/query"
	"agent-guard/internal/world"
)

// checkServer looks at the introspection server only where the user has registered it.
func (h *hostExam) checkServer() {
	setup := h.Setup
	if setup.Scope = hookfile.User; !h.client.MentionsServer(setup) {
		return
	}
	plan, err := h.client.UninstallServer(setup)
	if err != nil || len(plan.Changes) == 0 {
		return
	}
	server := filepath.Join(filepath.Dir(h.Binary), query.Program)
	if plan, err = h.client.InstallServer(setup); err == nil && len(plan.Changes) > 0 {
		h.add(Finding{
			Level: Warning, Rule: "mcp.stale", Path: plan.Target.Path, Fix: "run: agent-guard install --mcp",
			Message: plan.Target.Path + " does not start the introspection server through this binary",
		})
	} else if (world.Real{}).Lstat(server) == world.Absent {
		h.add(Finding{
			Level: Warning, Rule: "mcp.missing", Path: server, Fix: "put it there; or run: agent-guard uninstall --mcp",
			Message: "the introspection server is registered, but " + server + " is missing",
		})
	}
}
