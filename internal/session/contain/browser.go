package contain

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/text/address"
)

// noteBrowsing remembers whether a server's browser has opened a page on this machine, and whether ever one elsewhere.
func (s *Session) noteBrowsing(all []*event.Effect, reading Reading) {
	if len(all) == 0 || all[0].Server == "" {
		return
	}
	var hosts, places []string
	for _, e := range all {
		if e.Host != "" {
			hosts = append(hosts, e.Host)
		}
	}
	for _, field := range reading.Fields { // a click may have left the page
		if _, rest, ok := strings.Cut(field.Text, "Page URL: http"); ok {
			url, _, _ := strings.Cut("http"+rest, "\n")
			hosts = append(hosts, address.Parse(url)[0].Host)
		}
	}
	for _, host := range hosts {
		place := all[0].Server + " outside"
		if address.IsLoopback(host) {
			place = all[0].Server + " here"
		}
		if s.sighted(ledger.Browsed, place).Order == 0 {
			places = append(places, place)
		}
	}
	s.Ledger.Mark(ledger.Places, ledger.Browsed, "", places)
}

// staysOnLocalPage reports whether a call is a click or a key in a browser that has only ever shown this machine's pages.
func (s *Session) staysOnLocalPage(e *event.Effect) bool {
	return slices.ContainsFunc([]string{
		"click", "type", "fill", "press", "select", "hover", "drag", "resize", "dialog", "close",
	}, func(gesture string) bool {
		return strings.Contains(e.Tool, gesture)
	}) && s.sighted(ledger.Browsed, e.Server+" here").Order > 0 && s.sighted(ledger.Browsed, e.Server+" outside").Order == 0
}
