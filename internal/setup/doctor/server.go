package doctor

import (
	"path/filepath"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/session/query"
	"agent-guard/internal/sys/world"
)

// checkServer looks at the introspection server only where the user has registered it.
func (h *hostExam) checkServer() {
	setup := h.Setup
	setup.Scope = hookfile.User
	if !h.client.MentionsServer(setup) {
		return
	}
	plan, err := h.client.UninstallServer(setup)
	if err != nil || len(plan.Changes) == 0 {
		return
	}
	stale := Finding{Level: Warning, Rule: "mcp.stale", Path: plan.Target.Path, Fix: "run: agent-guard install --mcp"}
	server := filepath.Join(filepath.Dir(world.Resolve(world.Real{}, h.Binary)), query.Program)
	switch command := h.client.ServerCommand(setup); {
	case !h.client.HasServer(setup):
		stale.Message = plan.Target.Path + " does not start the introspection server through this binary"
		h.add(stale)
	case hookfile.IsVersioned(command, h.Home):
		stale.Message = plan.Target.Path + " starts the introspection server through " + command + ", which is the path of one release"
		h.add(stale)
	case (world.Real{}).Lstat(server) == world.Absent:
		h.add(Finding{
			Level: Warning, Rule: "mcp.missing", Path: server, Fix: "put it there; or run: agent-guard uninstall --mcp",
			Message: "the introspection server is registered, but " + server + " is missing",
		})
	}
}
