package main

import (
	"path/filepath"
	"strings"
	"unicode/utf8"

	"agent-guard/internal/scan/sarif"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/textfile"
	"agent-guard/internal/vet"
)

// maxMeasured bounds a file that is read again to find where its lines end.
const maxMeasured = 16 << 20

// sarifResults has the whole line as the region of each finding.
func (r vetResult) sarifResults() []sarif.Result {
	var results []sarif.Result
	roots, lines := sarif.NewRoots(), map[string][]string{}
	for _, f := range r.Findings {
		file, path := filepath.Join(r.Dir, f.Path), r.spell(f.Place).Path
		// A finding may be about a link, so its own name is kept.
		if folder, ok := roots.Path(filepath.Dir(file)); ok {
			path = filepath.Join(folder, filepath.Base(file))
		}
		if lines[file] == nil {
			lines[file] = linesOf(file)
		}
		width := 1
		if f.Line >= 1 && f.Line <= len(lines[file]) {
			width = max(width, utf8.RuneCountInString(strings.TrimSuffix(lines[file][f.Line-1], "\r")))
		}
		results = append(results, sarif.Result{
			Rule: vetRule(f), Message: vetMessage(f), Path: path, Landmark: f.Detail,
			Region: sarif.Region{StartLine: f.Line, StartColumn: 1, EndLine: f.Line, EndColumn: width + 1},
		})
	}
	return results
}

func linesOf(file string) []string {
	var content []byte
	if !disk.IsLink(file) {
		content, _ = disk.ReadFile(file, maxMeasured) // a finding in one that cannot be read covers one column
	}
	return strings.Split(textfile.String(string(content)), "\n")
}

func vetRule(f vet.Finding) sarif.Rule {
	rule := sarif.Rule{
		ID: f.Rule, Tag: "vet", Summary: f.Message, Severity: sarif.High,
		Description: f.Message + " A coding agent that loads these files would act on them with its user's rights.",
		Help: "Read this place before an agent uses the files, and take out what should not be there. " +
			"To accept them as they are, run: agent-guard trust PATH",
	}
	if f.Rule == "vet.unexamined" { // nothing is known against it
		rule.Severity = sarif.Medium
	}
	return rule
}
