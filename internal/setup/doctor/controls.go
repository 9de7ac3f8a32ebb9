package doctor

import (
	"slices"
	"strings"

	"agent-guard/internal/host/hosts"
)

// checkControls says what being guarded amounts to on this host.
func (h *hostExam) checkControls() {
	all := hosts.Coverages()
	h.host.Controls = all[slices.IndexFunc(all, func(c hosts.Coverage) bool { return c.Host == h.client.Name })].Controls
	if !h.host.Guarded {
		return
	}
	titles := map[hosts.Level][]string{}
	for _, control := range h.host.Controls {
		title := strings.ToLower(control.Title[:1]) + control.Title[1:]
		if control.Level == hosts.Partly {
			title += ". " + control.Gap
		} else if control.Gap != "" {
			title += " (" + strings.ToLower(control.Gap[:1]) + strings.TrimSuffix(control.Gap[1:], ".") + ")"
		}
		titles[control.Level] = append(titles[control.Level], title)
	}
	if enforced := titles[hosts.Enforced]; enforced != nil {
		h.add(Finding{Level: OK, Rule: "controls.enforced", Message: "enforced: " + strings.Join(enforced, "; ")})
	}
	for _, title := range titles[hosts.Partly] {
		h.add(Finding{Level: Note, Rule: "controls.partly", Message: "partly: " + title})
	}
	if documented := titles[hosts.Documented]; documented != nil {
		h.add(Finding{Level: Note, Rule: "controls.untested", Message: hosts.Untested + ": " + strings.Join(documented, "; ")})
	}
	if prose := titles[hosts.ProseOnly]; prose != nil {
		h.add(Finding{Level: Note, Rule: "controls.prose-only", Message: "prose only: " + strings.Join(prose, "; ")})
	}
}
