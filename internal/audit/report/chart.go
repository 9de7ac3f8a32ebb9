package report

import (
	"time"

	"agent-guard/internal/text/printable"
)

// The timeline's measures, in the drawing's own units.
const (
	chartWidth, chartLeft = 1100.0, 90.0
	laneHeight, laneGap   = 56.0, 16.0
	axisHeight            = 14.0
	leastBar              = 2.5 // so that one event among thousands can be seen
	mostTicks             = 9
)

func (p page) timeline(t Timeline) {
	all := lanes()
	bottom := float64(len(all)) * (laneHeight + laneGap)
	step := (chartWidth - chartLeft) / float64(len(t.Slots))
	p.put(`<section id="timeline">
<h2>Timeline</h2>
<p class="muted">Each bar is %s. Blocks are <span class="badge ask">asked</span> <span class="badge deny">denied</span> or <span class="badge">observed</span>.
Findings are canaries, secrets, injections, memory proposals and anomalies.</p>
<div class="scroll"><svg viewBox="0 0 %g %g" role="img" aria-label="Calls, blocks and findings over time">
`, t.unit(), chartWidth, bottom+axisHeight+laneGap/2)
	for i, label := range t.ticks() {
		if x := chartLeft + float64(i)*step; label != "" && x < chartWidth-chartLeft/2 {
			p.put("<path class=\"grid\" d=\"M%.1f 8V%g\"/><text x=\"%.1f\" y=\"%g\">%s</text>\n", x, bottom+axisHeight+4, x+4,
				bottom+axisHeight+2, label)
		}
	}
	for n, lane := range all {
		base, most := float64(n+1)*(laneHeight+laneGap), t.most(lane.value)
		p.put("<path class=\"axis\" d=\"M%g %gH%g\"/><text class=\"lane\" y=\"%g\">%s</text><text y=\"%g\">0 to %s</text>\n",
			chartLeft, base, chartWidth, base-20, lane.name, base-4, printable.Number(most))
		for i, slot := range t.Slots {
			top := base
			for _, part := range lane.parts(slot) {
				if part.value > 0 {
					height := max(leastBar, laneHeight*float64(part.value)/float64(most))
					top -= height
					p.put("<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>\n", part.class,
						chartLeft+(float64(i)+0.1)*step, top, 0.8*step, height)
				}
			}
		}
	}
	for i, s := range t.Slots {
		p.put("<rect class=\"slot\" x=\"%.1f\" y=\"8\" width=\"%.1f\" height=\"%g\"><title>From %s: %d calls, %d asked, %d denied, %d observed, %d findings</title></rect>\n",
			chartLeft+float64(i)*step, step, bottom-8, s.Start.Format(minuteLayout), s.Calls, s.Asked, s.Denied, s.Observed, s.Flagged)
	}
	p.put("</svg></div>\n</section>\n")
}

// A part is one colour of a bar.
type part struct {
	class string
	value int
}

func (l lane) parts(s Slot) []part {
	if l.name == "blocks" {
		return []part{{"deny", s.Denied}, {"ask", s.Asked}, {"observed", s.Observed}}
	}
	return []part{{l.name, l.value(s)}}
}

// ticks has a label for the slots that get one: days where there are several, and otherwise round times.
func (t Timeline) ticks() []string {
	every, layout := t.width(), "15:04"
	if every >= 3*time.Hour {
		every, layout = max(every, day), "Mon Jan 2"
	} else {
		every = min(every*6, 6*time.Hour)
	}
	if every > day {
		layout = "Jan 2, 2006"
	}
	var round []int
	for i, slot := range t.Slots {
		if minutes := time.Duration(slot.Start.Hour()*60+slot.Start.Minute()) * time.Minute; minutes%every == 0 {
			round = append(round, i)
		}
	}
	labels := make([]string, len(t.Slots))
	for n := 0; n < len(round); n += (len(round) + mostTicks - 1) / mostTicks {
		labels[round[n]] = t.Slots[round[n]].Start.Format(layout)
	}
	return labels
}
