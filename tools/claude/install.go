package claude

import (
	"agent-guard/internal/host/hookfile"
	"agent-guard/tools/claude/internal/settings"
)

// Client describes Claude Code's settings, for install, uninstall and the health check.
func Client() hookfile.Client { return settings.Client() }
