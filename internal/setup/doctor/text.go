package doctor

import (
	"fmt"
	"io"
	"strings"

	"agent-guard/internal/text/printable"
)

// WriteText writes the findings under their hosts, and the answer last.
func (d *Diagnosis) WriteText(w io.Writer) {
	for _, host := range d.Hosts {
		d.writeGroup(w, strings.TrimSpace(host.Title+" "+host.Version), host.Name)
	}
	d.writeGroup(w, "The guard", "")
	fmt.Fprintln(w, printable.Line(d.answer()))
}

func (d *Diagnosis) writeGroup(w io.Writer, title, host string) {
	fmt.Fprintln(w, title)
	for _, f := range d.Findings {
		if f.Host != host {
			continue
		}
		level := string(f.Level)
		if f.Level == Problem {
			level = strings.ToUpper(level)
		}
		topic, _, _ := strings.Cut(f.Rule, ".")
		fmt.Fprintf(w, "  %-7s  %-10s  %s\n", level, topic, printable.Line(f.Message))
		if f.Fix != "" {
			fmt.Fprintf(w, "  %-7s  %10s  %s\n", "", "fix:", printable.Line(f.Fix))
		}
	}
	fmt.Fprintln(w)
}

func (d *Diagnosis) answer() string {
	var counts string
	if warnings := d.Count(Warning); warnings > 0 {
		counts = ", with " + printable.Count(warnings, "warning", "warnings")
	}
	if d.Protected {
		return "Protected in " + d.Folder + counts + "."
	}
	return "NOT protected in " + d.Folder + ": " + printable.Count(d.Count(Problem), "problem", "problems") + counts + "."
}
