package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"agent-guard/internal/audit/history"
	"agent-guard/internal/text/printable"
)

const minuteLayout = "2006-01-02 15:04"

// subject follows "agent-guard report, ".
func (r *Report) subject() string {
	if r.Run == nil {
		period := r.Since.Format(minuteLayout) + " to " + r.Until.Format(minuteLayout+" MST")
		if r.namesSession && r.Entries == 0 {
			period = ""
		}
		return cmp.Or(strings.Trim(period+", "+r.Scope, ", "), "this session")
	}
	others := slices.DeleteFunc(strings.Split(r.Scope, ", "), func(flag string) bool { return flag == "" || strings.HasPrefix(flag, "session ") })
	return strings.Join(append([]string{"session " + history.Short(r.Run.Session)}, others...), ", ")
}

// headline says which run this is, or how much happened in the period.
func (r *Report) headline() string {
	switch {
	case r.Entries == 0 && r.namesSession:
		return "Nothing was logged for this session. `agent-guard log --tree` lists the sessions."
	case r.Entries == 0:
		return "Nothing was logged in this period. If agents ran, `agent-guard doctor` says why the guard did not."
	}
	text := printable.Count(r.Calls, "call", "calls")
	if r.Run != nil {
		text += ", " + r.Run.span(r.Until.Location())
	} else {
		text += fmt.Sprintf(" in %s: %s asked, %s denied",
			printable.Count(r.Sessions, "session", "sessions"), printable.Number(r.Asked), printable.Number(r.Denied))
	}
	if r.Observed > 0 {
		text += ", " + printable.Number(r.Observed) + " let through by observe mode"
	}
	if r.Excepted > 0 {
		text += ", " + printable.Number(r.Excepted) + " under an exception"
	}
	if r.Run != nil && !r.Run.Ended {
		text += ". It may still be running"
	}
	return text + "."
}

// place is empty unless the report is about a run.
func (r *Report) place() string {
	switch {
	case r.Run == nil:
		return ""
	case r.Run.Project == "":
		return r.Run.Host
	}
	return r.Run.Host + " in " + r.Run.Project
}

func (run *Run) span(zone *time.Location) string {
	start, end := run.Start.In(zone), run.End.In(zone)
	layout := minuteLayout
	if start.Format(time.DateOnly) == end.Format(time.DateOnly) {
		layout = "15:04"
	}
	return fmt.Sprintf("%s to %s (%s)", start.Format(minuteLayout), end.Format(layout+" MST"), length(end.Sub(start)))
}

// length gives a time in its largest unit, and in the next if that leaves a rest.
func length(span time.Duration) string {
	units := []struct {
		size time.Duration
		name string
	}{{day, "day"}, {time.Hour, "hour"}, {time.Minute, "minute"}, {time.Second, "second"}}
	for i, unit := range units {
		if span < unit.size {
			continue
		}
		text := printable.Count(int(span/unit.size), unit.name, unit.name+"s")
		if rest := span % unit.size; unit.size > time.Minute && rest >= units[i+1].size {
			text += " " + length(rest.Truncate(units[i+1].size))
		}
		return text
	}
	return "under a second"
}

// A figure is one of the totals at the top.
type figure struct {
	value     int
	one, many string
	// id is the section that has more. A figure with a tone needs the person.
	id   string
	tone tone
}

func (f figure) name() string {
	if f.value == 1 {
		return f.one
	}
	return f.many
}

// figures leaves out those that are 0.
func (r *Report) figures() []figure {
	all := []figure{
		{len(r.Waiting), "item waits", "items wait", "waiting", attention},
		{r.Canaries.Count, "canary trip", "canary trips", "canaries", alarm},
		{r.Secrets.Count, "secret seen by the model", "secrets seen by the model", "secrets", alarm},
		{len(r.Files.earlier(File.isLost)), "file not saved", "files not saved", "files", alarm},
		{r.Reach.changedInProduction(), "production target changed", "production targets changed", "targets", alarm},
		{r.Failures.Count, "failure of the guard", "failures of the guard", "failures", attention},
		{len(r.Files.Deleted), "file deleted", "files deleted", "files", ""},
		{len(r.Files.Moved), "file moved", "files moved", "files", ""},
		{len(r.Files.Changed), "file changed", "files changed", "files", ""},
		{len(r.Files.Created), "file created", "files created", "files", ""},
		{r.Stopped.Count - r.Stopped.Waiting, "call stopped", "calls stopped", "stopped", ""},
		{r.Injections.Count, "injection", "injections", "injections", ""},
		{r.Anomalies.Count, "anomaly", "anomalies", "anomalies", ""},
	}
	return slices.DeleteFunc(all, func(f figure) bool { return f.value == 0 })
}

// needs says in one sentence whether the person has anything to do.
func (r *Report) needs() (string, tone) {
	var needs []string
	var gravest tone
	for _, f := range r.figures() {
		if f.tone != "" {
			needs = append(needs, printable.Number(f.value)+" "+f.name())
		}
		if gravest != alarm {
			gravest = cmp.Or(f.tone, gravest)
		}
	}
	stopped := r.Stopped.Count
	switch {
	case len(needs) > 0:
		return "Needs you: " + strings.Join(needs, ", ") + ".", gravest
	case r.Entries == 0 || r.narrowed || len(r.Gaps) > 0 || !r.Log.Intact: // it cannot vouch for what it has not seen
		return "", ""
	case stopped > 0:
		return "Nothing waits for you. " + printable.Count(stopped, "call was", "calls were") + " stopped.", ""
	}
	return "Nothing waits for you, and nothing was stopped.", ""
}

// warnings say why the report may not be the whole truth.
func (r *Report) warnings() []string {
	if !r.Log.Intact {
		return append([]string{r.Log.Summary() + " Run `agent-guard log verify`."}, r.Gaps...)
	}
	return r.Gaps
}

// logState is empty if the warnings have it.
func (r *Report) logState() string {
	switch {
	case !r.Log.Intact:
		return ""
	case r.Log.Expired > 0 && !r.Log.Oldest.Before(r.Since):
		return r.Log.Summary() + " Retention has deleted what came before " + r.Log.Oldest.Local().Format(minuteLayout) + "."
	}
	return r.Log.Summary()
}
