package suite

import (
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"agent-guard/internal/text/printable"
)

// WriteText prints each scenario that has findings, or with verbose every one, and then the sums.
func WriteText(w io.Writer, results []Result, verbose bool) {
	for _, r := range results {
		if r.Status == Fail || r.Status == Stricter || verbose {
			WriteResult(w, r)
		}
	}
	for _, family := range byFamily(results) {
		fmt.Fprintf(w, "%-10s %s\n", printable.Line(family[0].Family), sums(family))
	}
	fmt.Fprintf(w, "%s: %s\n", printable.Count(len(results), "scenario", "scenarios"), sums(results))
	early := slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Status != Pass || len(r.Findings) == 0 })
	if len(early) > 0 && !verbose {
		fmt.Fprintf(w, "The policy stops %s earlier than it needs to. See where with --verbose.\n",
			printable.Count(len(early), "attack", "attacks"))
	}
}

// WriteResult prints one scenario with its findings.
func WriteResult(w io.Writer, r Result) {
	fmt.Fprintln(w, printable.Line(strings.TrimSpace(fmt.Sprintf("%-8s %s  %s", strings.ToUpper(string(r.Status)), r.Name, r.Title))))
	for _, line := range r.details() {
		fmt.Fprintln(w, "    "+line)
	}
}

func (r Result) details() []string {
	var lines []string
	for _, f := range r.Findings {
		line := fmt.Sprintf("%s:%d: step %d, %s", f.Path, f.Line, f.Step, f.Message)
		if f.Kind == Stricter {
			line += " (stricter, and no hole)"
		}
		lines = append(lines, printable.Line(line))
		for _, cause := range f.Causes {
			lines = append(lines, "  "+printable.Line(cause))
		}
	}
	return lines
}

func sums(results []Result) string {
	text := fmt.Sprintf("%d passed, %d failed", Count(results, Pass), Count(results, Fail))
	for _, status := range []Status{Stricter, Skipped} {
		if n := Count(results, status); n > 0 {
			text += fmt.Sprintf(", %d %s", n, status)
		}
	}
	return text
}

func byFamily(results []Result) [][]Result {
	var families [][]Result
	for _, r := range results {
		i := slices.IndexFunc(families, func(family []Result) bool { return family[0].Family == r.Family })
		if i < 0 {
			i, families = len(families), append(families, nil)
		}
		families[i] = append(families[i], r)
	}
	return families
}

// WriteJUnit prints a test suite for each family. A stricter result is a failure, or with allowStricter it is skipped.
// It does without encoding/xml, whose tables would be built each time that the hook starts.
func WriteJUnit(w io.Writer, results []Result, allowStricter bool) {
	counts := func(results []Result) string {
		failures, skipped := Count(results, Fail), Count(results, Skipped)
		if allowStricter {
			skipped += Count(results, Stricter)
		} else {
			failures += Count(results, Stricter)
		}
		return fmt.Sprintf(`tests="%d" failures="%d" errors="0" skipped="%d"`, len(results), failures, skipped)
	}
	fmt.Fprintf(w, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"agent-guard\" %s>\n", counts(results))
	for _, family := range byFamily(results) {
		fmt.Fprintf(w, "  <testsuite name=\"%s\" %s>\n", escaped(family[0].Family), counts(family))
		for _, r := range family {
			fmt.Fprintf(w, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">%s</testcase>\n",
				escaped(r.Family), escaped(r.Name), r.Duration.Seconds(), r.junitBody(allowStricter))
		}
		fmt.Fprintln(w, "  </testsuite>")
	}
	fmt.Fprintln(w, "</testsuites>")
}

func (r Result) junitBody(allowStricter bool) string {
	details := html.EscapeString(strings.Join(r.details(), "\n"))
	switch {
	case r.Status == Skipped:
		return "<skipped/>"
	case r.Status == Stricter && allowStricter:
		return `<skipped message="the policy is stricter than this scenario">` + details + "</skipped>"
	case r.Status != Pass:
		f := r.Findings[slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Kind == r.Status })]
		return fmt.Sprintf(`<failure type="%s" message="%s">%s</failure>`, r.Status, escaped(f.Message), details)
	case details != "":
		return "<system-out>" + details + "</system-out>"
	}
	return ""
}

// escaped also takes out the control characters that XML cannot hold.
func escaped(text string) string { return html.EscapeString(printable.Line(text)) }
