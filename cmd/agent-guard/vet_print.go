package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"agent-guard/internal/scan/sarif"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/vet"
	"agent-guard/internal/vet/pins"
)

// A vetSummary is the last line of JSON for a PATH. Only findings have a "rule".
type vetSummary struct {
	Type         string           `json:"type"`
	Path         string           `json:"path"`
	SHA256       string           `json:"sha256"`
	Pin          pins.Status      `json:"pin"`
	Files        int              `json:"files"`
	Findings     int              `json:"findings"`
	Capabilities []vet.Capability `json:"capabilities"`
	Notes        []vet.Note       `json:"notes"`
}

type vetPrinter struct {
	out       io.Writer
	format    string
	run       sarif.Run
	summaries []vetSummary
}

func (p *vetPrinter) print(r vetResult) (err error) {
	summary := vetSummary{"summary", r.path, r.SHA256, r.pin, r.Files, len(r.Findings), []vet.Capability{}, []vet.Note{}}
	for _, c := range r.Capabilities {
		c.Place = r.spell(c.Place)
		summary.Capabilities = append(summary.Capabilities, c)
	}
	for _, n := range r.Notes {
		n.Place = r.spell(n.Place)
		summary.Notes, p.run.Notes = append(summary.Notes, n), append(p.run.Notes, vetPlace(n.Place)+": "+n.Message)
	}
	p.summaries = append(p.summaries, summary)
	if p.format == formatText {
		if len(p.summaries) > 1 {
			fmt.Fprintln(p.out)
		}
		printVetText(p.out, r)
		return nil
	}
	if p.format == formatSARIF {
		p.run.Results = append(p.run.Results, r.sarifResults()...)
		return nil
	}
	for _, f := range r.Findings {
		f.Place = r.spell(f.Place)
		err = errors.Join(err, printJSON(p.out, struct {
			Type string `json:"type"`
			vet.Finding
		}{"finding", f}))
	}
	return errors.Join(err, printJSON(p.out, summary))
}

func (p *vetPrinter) finish() error {
	if p.format != formatSARIF {
		return nil
	}
	p.run.Version, p.run.Properties = buildVersion(), map[string][]vetSummary{"vetted": p.summaries}
	return p.run.Write(p.out)
}

func vetPlace(at vet.Place) string { return fmt.Sprintf("%s:%d", printable.Line(at.Path), at.Line) }

func vetMessage(f vet.Finding) string {
	if f.Detail == "" {
		return printable.Line(f.Message)
	}
	return printable.Line(f.Message) + " (" + f.Detail + ")"
}

// maxListed keeps the findings on the screen. JSON has everything.
const maxListed = 12

func printVetText(out io.Writer, r vetResult) {
	fmt.Fprintf(out, "%s: %s in %s\n", printable.Line(r.path), scanCount(len(r.Findings), "finding"), scanCount(r.Files, "file"))
	var abilities, notes, findings []string
	for _, kind := range vet.Abilities() {
		var lines, programs []string
		for _, c := range r.Capabilities {
			if c.Kind == kind {
				lines, programs = append(lines, fmt.Sprintf("%-9s %s  (%s)", kind, c.Target, vetPlace(c.Place))), append(programs, c.Target)
			}
		}
		if kind == vet.Runs && lines != nil {
			lines = []string{fmt.Sprintf("%-9s %s", kind, strings.Join(firstFew(programs, 4*maxListed), ", "))}
		}
		abilities = append(abilities, firstFew(lines, maxListed)...)
	}
	for _, n := range r.Notes {
		notes = append(notes, vetPlace(r.spell(n.Place))+": "+n.Message)
	}
	for _, f := range r.Findings {
		findings = append(findings, vetPlace(r.spell(f.Place))+": "+printable.Line(f.Rule)+": "+vetMessage(f))
	}
	printVetSection(out, "What it can do", abilities)
	printVetSection(out, "Notes", firstFew(notes, 2*maxListed))
	printVetSection(out, "Findings", findings)
	pin := "not pinned"
	switch r.pin {
	case pins.Pinned:
		pin = "pinned"
	case pins.Changed:
		pin = "changed since it was pinned"
	default:
	}
	fmt.Fprintf(out, "\nSHA-256 %s (%s)\n", r.SHA256, pin)
}

func firstFew(lines []string, few int) []string {
	if len(lines) <= few {
		return lines
	}
	return append(slices.Clip(lines[:few]), fmt.Sprintf("… and %d more, which --format json lists", len(lines)-few))
}

func printVetSection(out io.Writer, title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(out, "\n%s\n  %s\n", title, strings.Join(lines, "\n  "))
	}
}
