package report

import (
	"time"

	"agent-guard/internal/text/printable"
)

// The timeline's heights, in pixels. Its widths are percentages, so that it fits any screen and its text keeps its size.
const (
	laneHeight, laneGap = 44.0, 26.0
	axisHeight          = 20.0
	leastBar            = 2.5 // so that one event among thousands can be seen
	// How far to the right a label may start, on a wide screen and on a narrow one.
	lastTick, lastNarrowTick = 93.0, 80.0
)

func (p page) timeline(t Timeline) {
	if !t.isWorthDrawing() {
		return
	}
	lanes := t.lanes()
	bottom, step := float64(len(lanes))*(laneHeight+laneGap), 100/float64(len(t.Slots))
	p.put("<section id=\"timeline\">\n<h2>Timeline</h2>\n<p class=\"muted\">From %s. Each bar is %s.", t.start(), length(t.width()))
	p.legend(t)
	p.put("</p>\n<svg height=\"%g\" role=\"img\" aria-label=\"Calls, blocks and findings over time\">\n", bottom+axisHeight)
	p.axis(t, step, bottom)
	for n, lane := range lanes {
		p.lane(t, lane, step, float64(n+1)*(laneHeight+laneGap))
	}
	for i, s := range t.Slots {
		p.put("<rect class=\"slot\" x=\"%.2f%%\" width=\"%.2f%%\" height=\"%g\"><title>From %s: %d calls, %d asked, %d denied, %d observed, %d findings</title></rect>\n",
			float64(i)*step, step, bottom, s.Start.Format(time.DateTime), s.Calls, s.Asked, s.Denied, s.Observed, s.Flagged)
	}
	p.put("</svg>\n</section>\n")
}

// legend names only the colours that are drawn.
func (p page) legend(t Timeline) {
	var all Slot
	for _, slot := range t.Slots {
		all = all.plus(slot)
	}
	for _, part := range blockParts(all) {
		if part.value > 0 {
			p.put(` <span class="key %s">%s</span>`, part.class, part.name)
		}
	}
	if all.Flagged > 0 {
		p.put(` <span class="key findings">canaries, secrets, injections, memory, anomalies</span>`)
	}
}

// axis marks every other label, which a narrow screen has no room for.
func (p page) axis(t Timeline, step, bottom float64) {
	spare := false
	for i, label := range t.ticks() {
		if x := float64(i) * step; label != "" && x < lastTick {
			p.put("<line class=\"grid\" x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"%g\" y2=\"%g\"/>", x, x, bottom, bottom+axisHeight-4)
			p.put("<text class=\"spare-%t\" x=\"%.2f%%\" dx=\"4\" y=\"%g\">%s</text>\n",
				spare || x > lastNarrowTick, x, bottom+axisHeight-5, label)
			spare = !spare
		}
	}
}

func (p page) lane(t Timeline, l lane, step, base float64) {
	most := t.most(l.value)
	p.put("<line class=\"grid\" x2=\"100%%\" y1=\"%g\" y2=\"%[1]g\"/>", base)
	p.put("<text y=\"%g\"><tspan class=\"lane\">%s</tspan> up to %s</text>\n", base-laneHeight-6, l.name, printable.Number(most))
	for i, slot := range t.Slots {
		top := base
		for _, part := range l.parts(slot) {
			if part.value > 0 {
				height := max(leastBar, laneHeight*float64(part.value)/float64(most))
				top -= height
				p.put("<rect class=\"%s\" x=\"%.2f%%\" y=\"%.1f\" width=\"%.2f%%\" height=\"%.1f\"/>\n", part.class,
					(float64(i)+0.1)*step, top, 0.8*step, height)
			}
		}
	}
}

// A part is one colour of a bar.
type part struct {
	class, name string
	value       int
}

func (l lane) parts(s Slot) []part {
	if l.name == "blocks" {
		return blockParts(s)
	}
	return []part{{class: l.name, value: l.value(s)}}
}

func blockParts(s Slot) []part {
	return []part{{"deny", "denied or queued", s.Denied}, {"ask", "asked", s.Asked}, {"observed", "observed", s.Observed}}
}
