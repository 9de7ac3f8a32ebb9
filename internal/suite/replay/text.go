package replay

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/audit/history"
	"agent-guard/internal/text/printable"
)

// textWhat is how much of a call a line shows.
const textWhat = 140

// WriteText shows at most so many findings of each rule, the newest, or with 0 all.
func (r *Result) WriteText(w io.Writer, limit int) {
	fmt.Fprintf(w, "Replayed %s in %s with %s", printable.Count(r.Calls, "call", "calls"),
		printable.Count(r.Sessions, "session", "sessions"), printable.Count(r.Subagents, "subagent", "subagents"))
	if !r.First.IsZero() {
		fmt.Fprintf(w, ", from %s to %s", r.First.Local().Format(time.DateOnly), r.Last.Local().Format(time.DateOnly))
	}
	fmt.Fprintf(w, ".\n%s\n\n", r.Caveat)
	if r.Before == nil {
		fmt.Fprintf(w, "The guard would have %s.\n", r.Tally)
	} else {
		fmt.Fprintf(w, "The current policy would have %s.\n%s would have %s.\n", r.Before, printable.Line(r.Candidate), r.Tally)
		if len(r.Findings) == 0 {
			fmt.Fprintln(w, "Nothing would change.")
		}
	}
	if r.Unjudged.Calls > 0 {
		fmt.Fprintf(w, "It could not judge %s in %s in full, because the repository is gone: "+
			"what was committed or discarded, and which remote was the project's, cannot be checked.\n",
			printable.Count(r.Unjudged.Calls, "call", "calls"), printable.Count(r.Unjudged.Sessions, "session", "sessions"))
	}
	r.writeFindings(w, limit)
	r.writeProposals(w)
	if r.GapCount > 0 {
		fmt.Fprintf(w, "\nLines or files that could not be used in full: %s\n", printable.Number(r.GapCount))
	}
	for _, gap := range r.Gaps {
		fmt.Fprintln(w, " ", printable.Line(gap.String()))
	}
}

func (t Tally) String() string {
	return fmt.Sprintf("denied %s, asked about %s and flagged %s", printable.Count(t.Denied, "call", "calls"),
		printable.Number(t.Asked),
		printable.Count(t.Flagged, "result", "results"))
}

// heading is what the findings of one group have in common.
func (f *Finding) heading() string {
	word := func(verdict event.Verdict, rules []string) string {
		if verdict == event.Allow && len(rules) > 0 {
			return "flag"
		}
		return verdict.String()
	}
	heading := word(f.Verdict, f.Rules)
	if f.Was != 0 {
		heading = word(f.Was, f.WasRules) + " -> " + heading
	}
	return heading + " [" + f.Rule + "]"
}

func (r *Result) writeFindings(w io.Writer, limit int) {
	groups := map[string][]*Finding{}
	for _, f := range r.Findings {
		groups[f.heading()] = append(groups[f.heading()], f)
	}
	for _, heading := range slices.SortedFunc(maps.Keys(groups), func(a, b string) int {
		return cmp.Or(cmp.Compare(groups[b][0].Verdict, groups[a][0].Verdict), len(groups[b])-len(groups[a]), strings.Compare(a, b))
	}) {
		group := groups[heading]
		fmt.Fprintf(w, "\n%s: %s", printable.Line(heading), printable.Number(len(group)))
		if limit > 0 && len(group) > limit {
			fmt.Fprintf(w, ", of which these are the newest (--limit 0 shows all)")
			group = group[len(group)-limit:]
		}
		fmt.Fprintln(w)
		for _, f := range group {
			fmt.Fprintln(w, " ", printable.Line(f.line()))
		}
	}
}

// line ends with what the call wrote, so that it cannot pass for the guard's part.
func (f *Finding) line() string {
	var notes []string
	if len(f.Rules) > 1 {
		notes = append(notes, "also "+strings.Join(f.Rules[1:], ", "))
	}
	if f.Queued {
		notes = append(notes, "queued")
	}
	if f.Refused {
		notes = append(notes, "was refused")
	}
	what := printable.Clip(f.What, textWhat)
	if notes != nil {
		what = "(" + strings.Join(notes, "; ") + ") " + what
	}
	return fmt.Sprintf("%s  %-8s  %s  %s", f.Time.Local().Format("2006-01-02 15:04"), history.Short(f.Session), f.Agent, what)
}

// writeProposals writes TOML that can be pasted. What would loosen more than a host does is commented out.
func (r *Result) writeProposals(w io.Writer) {
	if len(r.Hosts)+len(r.Servers) > 0 {
		fmt.Fprintln(w, "\n# For your denylist.toml. List only what you know and trust.")
	}
	if len(r.Hosts) > 0 {
		fmt.Fprintln(w, "[egress]")
	}
	for _, list := range []string{"fetch", "send"} {
		var lines strings.Builder
		for _, host := range r.Hosts {
			if host.List == list {
				fmt.Fprintf(&lines, "  %q, # %s\n", host.Name, printable.Count(host.Stops, "stop", "stops"))
			}
		}
		if lines.Len() > 0 {
			fmt.Fprintf(w, "%s = [\n%s]\n", list, lines.String())
		}
	}
	for _, server := range r.Servers {
		fmt.Fprintf(w, "[mcp.%q] # %s, %d stopped as a way out\n# internal = true # if it is your team's own system\n",
			server.Name, printable.Count(server.Calls, "call", "calls"), server.Stops)
	}
}
