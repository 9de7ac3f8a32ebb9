package scan

import (
	"io"

	"agent-guard/event"
	"agent-guard/internal/sarif"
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
			Rule: f.Rule, Summary: f.Kind + " " + f.Rule, Tag: f.Kind, Message: f.Describe(), Warning: f.Kind == event.Injection.String(),
			Path: f.Path, Line: f.Line, Column: f.Column, Fingerprint: f.Fingerprint,
		})
	}
	return run.Write(w)
}
