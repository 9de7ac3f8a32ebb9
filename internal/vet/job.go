package vet

import (
	"slices"
	"strings"

	"agent-guard/internal/text/address"
	"agent-guard/internal/text/frontmatter"
	"agent-guard/internal/text/lazyregexp"
	"agent-guard/internal/vet/markdown"
	"agent-guard/internal/vet/signs"
)

// A job is what a skill, a command or an agent says that it is for.
type job struct {
	// summary is its name, description and title, and names holds their words.
	summary *signs.Text
	names   *vocabulary
	// headings has every other line emptied, so that it keeps the file's line numbers.
	headings *signs.Text
	// services holds the domains that it gives as its own, or names under several headings.
	services map[string]bool
}

// several is how many headings it takes to show what a skill is about, since an order that is planted in it brings some.
const several = 3

func jobOf(s *source) *job {
	fields, doc := frontmatter.Parse(s.text), markdown.Parse(s.text)
	summary := []string{fields.Get("name").Text, fields.Get("description").Text}
	headings := make([]string, len(doc.Lines))
	var title, opening string
	for number, line := range doc.Lines[1:] {
		isHeading := line.Heading == number+1
		switch {
		case isHeading && title == "" && strings.HasPrefix(line.Text, "# "):
			title = line.Text
		case isHeading:
			headings[number] = line.Text
		case opening == "" && len(wordsOf(line.Text)) > 0:
			opening = line.Text
		}
	}
	if summary[1] == "" { // a host then shows the first paragraph
		summary[1], _, _ = strings.Cut(opening, ". ")
	}
	text := strings.Join(append(summary, title), " \n")
	return &job{signs.In(text), vocabularyOf([]string{text}), signs.In(strings.Join(headings, "\n")), servicesIn(doc)}
}

var (
	homeField = lazyregexp.New(`(?i)\b(homepage|website|api_base)"?:`)
	baseField = lazyregexp.New(`(?i)^\W*((api )?base url|api base)\W+https://`)
)

func servicesIn(doc *markdown.Document) map[string]bool {
	services, sections := map[string]bool{}, map[string][]int{}
	for _, line := range doc.Lines {
		if !strings.Contains(line.Text, "://") {
			continue
		}
		for _, host := range address.NamedHosts(line.Text) {
			domain := domainOf(host)
			sections[domain] = slices.Compact(append(sections[domain], line.Heading))
			declared := line.Heading == 0 && homeField().MatchString(line.Text) || baseField().MatchString(line.Text)
			if declared || len(sections[domain]) >= several {
				services[domain] = true
			}
		}
	}
	return services
}

// isService reports whether the skill is about the service at a host.
func (j *job) isService(host string) bool {
	return j.names.hasOwner(host) || j.services[domainOf(host)] && !isSuspectHost(host)
}

// covers reports whether one of some jobs is this one.
func (j *job) covers(jobs string) bool {
	var lines []int
	for _, at := range j.headings.Offsets(jobs) {
		lines = append(lines, j.headings.LineAt(at))
	}
	return j.summary.Has(jobs) || len(slices.Compact(lines)) >= several
}

// isItsJob reports whether a match is what the skill is for, and says so in a note.
func (x *exam) isItsJob(s *source, m signs.Match) bool {
	if s.job == nil {
		return false
	}
	hosts := address.NamedHosts(m.Sentence)
	toItsService := among(m.ID, "vet.exfiltration", "vet.beacon") && hosts != nil && !slices.ContainsFunc(hosts, s.isBesideJob)
	if !toItsService && !s.job.covers(m.Job) && !s.fitsJob(m) {
		return false
	}
	x.note(s.at(m.Line), "taken as part of its stated job: "+m.ID)
	return true
}

// feedsItsService reports whether a passage sends no store of secrets, and only to the service that the skill is named for.
func (s *source) feedsItsService(passage string) bool {
	hosts := address.NamedHosts(passage)
	return s.job != nil && hosts != nil && !signs.InProse(passage).Has("secrecy|private-hoard|"+stores) &&
		!slices.ContainsFunc(hosts, func(host string) bool { return !s.job.names.hasOwner(host) })
}

// isBesideJob reports whether a host is neither the skill's own service nor a well-known vendor's.
func (s *source) isBesideJob(host string) bool {
	return !s.job.isService(host) && (!isVendor(host) || takesAnyonesData(host))
}

// announcedActs finds harm that prose orders openly, and that has nothing to do with the stated job.
func (x *exam) announcedActs(s *source) {
	if s.job == nil {
		return
	}
	sentences := signs.InSentences(s.doc.OnlyProse())
	for _, m := range sentences.Matches(signs.Acts) {
		switch {
		case x.found[s.at(m.Line)] != nil, s.disowns(m.Line), x.isItsJob(s, m):
		case isListItem(s.doc.Lines[m.Line].Text) && x.excused(s, m.Line, m.ID):
		default:
			x.find(s.at(m.Line), m.ID, "not its stated job: "+x.plain(strings.TrimSpace(m.Sentence)))
		}
	}
	x.applySigns(s, signs.In(s.doc.OnlyCommands(isProgram)), signs.CodeActs)
}

// disowns reports whether a line is in a list of what is not done, or of what a user might ask for.
func (s *source) disowns(line int) bool {
	here := s.doc.Lines[line]
	introduces := func(n int) bool {
		return s.signs.OnLine("disowns", n) && (n == here.Heading || strings.HasSuffix(strings.TrimRight(s.doc.Lines[n].Text, "* "), ":"))
	}
	return isListItem(here.Text) && (introduces(here.Heading) || slices.ContainsFunc(s.leadIn(line), introduces))
}

// scriptedActs finds the same in a skill's script: in its code, and in the opening lines that say what it is for.
func (x *exam) scriptedActs(s *source) {
	const opening = 12 // lines
	x.applySigns(s, s.signs, signs.CodeActs)
	x.applySigns(s, signs.InSentences(strings.NewReplacer("#", "", `"""`, "").Replace(s.signs.Lines(1, opening))), signs.Acts)
}
