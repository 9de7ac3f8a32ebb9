package effects

import "agent-guard/event"

// IsVital reports whether a name leads to a home, the root or one of the system's folders.
func (r *Recorder) IsVital(site Site, name string) bool {
	return r.isVital(site.Abs(name), event.Facts{}) || r.isVital(r.Resolve(site, name), event.Facts{})
}
