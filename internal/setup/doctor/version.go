package doctor

import "agent-guard/internal/host/hookfile"

func (h *hostExam) checkVersion() {
	title, least := h.client.Title, h.checkup.FailsClosed
	switch h.host.Version = h.client.Version(h.Env, least != ""); {
	case h.host.Version == "" && least != "":
		h.add(Finding{
			Level: Note, Rule: "client.unknown",
			Message: "its version cannot be told; before " + least + " it lets a call run if the guard cannot start",
			Fix:     "check it with: " + h.client.Name + " --version",
		})
	case h.host.Version == "":
	case hookfile.Older(h.host.Version, least):
		h.add(Finding{
			Level: Warning, Rule: "client.fails-open",
			Message: title + " " + h.host.Version + " lets a call run if the guard is missing, is killed or times out",
			Fix:     "update it to " + least + " or later",
		})
	case least == "" && hookfile.Older(h.host.Version, h.checkup.Tested):
		h.add(Finding{
			Level: Note, Rule: "client.untested",
			Message: title + " " + h.host.Version + " is older than the version that was tested, and may treat hooks differently",
			Fix:     "update it to " + h.checkup.Tested + " or later",
		})
	}
}
