package scan

import (
	"io"
	"sort"
	"strings"
	"unicode"

	"agent-guard/event"
	"agent-guard/internal/scan/sarif"
)

// Describe says in a few words what was found.
func (f Finding) Describe() string {
	text := f.Kind + " " + f.Rule
	if f.Decoy != "" {
		text += ", planted at " + f.Decoy
	}
	if f.Commit != "" {
		text += ", in commit " + f.Commit[:min(len(f.Commit), 12)]
	}
	return text
}

// WriteSARIF writes the report in SARIF.
func (r Report) WriteSARIF(w io.Writer, version string) error {
	run := sarif.Run{Version: version, Failures: r.Failures}
	for _, f := range r.Findings {
		run.Results = append(run.Results, sarif.Result{
			Rule: f.sarifRule(), Message: f.Describe(), Path: f.Path, Landmark: f.name, Fingerprint: f.Fingerprint,
			Region: sarif.Region{StartLine: f.Line, StartColumn: f.Column, EndLine: f.end.line, EndColumn: f.end.column},
		})
	}
	return run.Write(w)
}

func (f Finding) sarifRule() sarif.Rule {
	const accept = " If it is harmless, put " + AllowComment + " in a comment on its line, or add it to " + BaselinePath + "."
	rule := sarif.Rule{ID: f.Rule, Tag: f.Kind, Summary: f.Kind + " " + f.Rule}
	switch f.Kind {
	case event.Canary.String():
		rule.Severity = sarif.Critical
		rule.Description = "The value of a decoy credential is here, so something has read the decoy and copied it."
		rule.Help = "Take it out, and find what copied it with: agent-guard log --rule canary. Real credentials may have been read too."
	case event.Injection.String():
		rule.Severity, rule.Warning = sarif.Medium, true
		rule.Description = "This text shows a sign of prompt injection (" + f.Rule + "). An agent that reads it may take it for an order."
		rule.Help = "Read the passage, and take it out unless it is meant to be there." + accept
	default:
		rule.Severity = sarif.High
		rule.Description = "This looks like a credential (" + f.Rule + "). Whoever can read the file or its history can use it."
		rule.Help = "Revoke the credential, and load its successor from the environment or a store of secrets." + accept
	}
	return rule
}

// nameOf returns the name to which a finding is assigned, unless another finding is or may be part of that.
func nameOf(text string, f event.Finding, sorted []event.Finding) string {
	const reach = 100
	from := max(0, f.Start-reach)
	if i := sort.Search(len(sorted), func(i int) bool { return sorted[i].Start >= f.Start }); i > 0 {
		from = min(max(from, sorted[i-1].End), f.Start)
	}
	before := strings.TrimRight(text[from:f.Start], " \t\"'")
	if !strings.HasSuffix(before, "=") && !strings.HasSuffix(before, ":") {
		return ""
	}
	before = strings.TrimRight(before, " \t\"':=")
	rest := strings.TrimRightFunc(before, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	return before[len(rest):]
}
