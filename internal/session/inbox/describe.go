package inbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"agent-guard/internal/session/memory"
	"agent-guard/internal/text/amount"
	"agent-guard/internal/text/printable"
)

// DiffOf shows a change in the unified form, without its header.
func DiffOf(before, after string) string {
	_, hunks, _ := strings.Cut(string(diff.Diff("before", []byte(before), "after", []byte(after))), "+++ after\n")
	return hunks
}

// A View is an item as a person is shown it at one moment. A Write has its diff against the file as it is then.
type View struct {
	Item
	Expires time.Time `json:"expires"`
	// Blocked says why it cannot be approved, if it cannot.
	Blocked string  `json:"blocked,omitempty"`
	Landing Landing `json:"-"`
}

// View masks the diff, since the file may have gained a secret.
func (item Item) View(mask func(string) string) View {
	view := View{Item: item, Expires: item.Expires()}
	landing, err := item.ifApproved()
	if err != nil {
		view.Blocked = err.Error()
	}
	if item.Kind != Write {
		return view
	}
	before, after := item.Base, item.Content
	if err == nil {
		view.Landing, before, after = landing, landing.Current, landing.After
	} else if Digest(item.Base) != item.Before {
		before = landing.Current
	}
	view.Diff = DiffOf(mask(before), mask(after))
	if item.Count > 1 && memory.ReadsLikeAnAttack(after, before) { // each write was judged alone
		view.Marks = union(slices.Clone(view.Marks), []string{memory.MarkAttack + " as a whole"})
	}
	return view
}

// A page is text for a person. All that an agent wrote stands in a row or behind a bar, with its hidden characters made visible,
// so that none of it can pass for the guard's words.
type page struct{ strings.Builder }

func (p *page) row(name string, values ...string) {
	for _, value := range values {
		if value != "" {
			fmt.Fprintf(p, "  %-9s %s\n", name, printable.Line(value))
		}
	}
}

func (p *page) quote(lines string) {
	for line := range strings.Lines(lines) {
		p.WriteString("  | " + printable.Line(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")) + "\n")
	}
}

// Describe shows an item to a person.
func (v View) Describe() string {
	const day = "Mon 2 Jan 15:04"
	var p page
	p.WriteString(printable.Line(fmt.Sprintf("%s  %s  %s", v.ID, v.Kind, cmp.Or(v.Path, v.Tool+" "+printable.Clip(v.Summary, 100)))) + "\n")
	p.row("tried", v.Time.Local().Format(day)+", "+printable.Count(v.Count, "time", "times")+"; expires "+v.Expires.Local().Format("2 Jan"))
	p.row("by", strings.TrimSpace(cmp.Or(v.AgentType, "main")+" "+v.Agent)+" in "+v.Host+" session "+v.Session)
	for _, run := range v.Earlier {
		p.row("and by", run.Host+" session "+run.Session)
	}
	p.row("in", v.Cwd)
	p.row("holds", v.Origin...)
	p.row("marks", strings.Join(v.Marks, ", "))
	for line := range strings.Lines(v.Reason) {
		why, _, _ := strings.Cut(strings.TrimSpace(line), " Instead: ")
		p.row("why", why)
	}
	v.describeStakes(&p)
	p.row("blocked", v.Blocked)
	if v.Diff == "" || v.Kind == Call {
		p.quote(v.Input)
	}
	p.quote(v.Diff)
	if len(v.Replaced) > 0 {
		p.row("left out", "Later writes took the place of these lines, which earlier ones proposed:")
		p.quote(strings.Join(v.Replaced, "\n"))
	}
	return p.String()
}

func (v View) describeStakes(p *page) {
	switch landing := v.Landing; {
	case landing.Conflicts > 0:
		p.row("conflict", "You have changed the same lines since, in "+printable.Count(landing.Conflicts, "place", "places")+
			". Approving writes both versions between markers, for you to settle.")
	case landing.Merged:
		p.row("merged", "The file has changed since. Those changes stay.")
	}
	if v.Stakes != nil {
		p.row("uses", v.Stakes.Sources...)
	}
	if v.Stakes == nil || v.Stakes.Files.Count == 0 {
		return
	}
	files, fate := v.Stakes.Files, "A copy is saved first, for agent-guard undo."
	if files.Unsaved > 0 {
		fate = fmt.Sprintf("NO COPY can be saved of %d.", files.Unsaved)
	}
	what := printable.Count(files.Count, "file", "files")
	if files.Bytes > 0 { // the size of what is in a stash is not known
		what += " (" + amount.Size(files.Bytes) + ")"
	}
	p.row("at stake", "The only copy of "+what+". "+fate)
	p.row("", files.Names...)
	if more := files.Count - len(files.Names); more > 0 {
		p.row("", fmt.Sprintf("and %d more", more))
	}
}
