package effects

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/sys/world"
)

// linksIn returns the link at which each alias of a path turned off: the first in it, since what precedes that is resolved.
func (r *Recorder) linksIn(aliases []string) []string {
	var links []string
	for _, alias := range aliases {
		link := ""
		for name := range strings.SplitSeq(alias[1:], "/") {
			link += "/" + name
			if r.kindOnDisk(link) == world.Link {
				links = append(links, link)
				break
			}
		}
	}
	return links
}

// markReplacedLink is for a rename, which takes the place of a link instead of writing through it.
func (r *Recorder) markReplacedLink(site Site, name string, output *Output) {
	if t, ok := r.locate(site, name, false); ok && !t.remote && slices.Contains(r.guardLinks, t.path) {
		for _, e := range output.effects {
			e.Facts.Add(event.GuardFile)
		}
	}
}
