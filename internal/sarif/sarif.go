// Package sarif writes findings in SARIF 2.1.0, without snippets.
package sarif

import (
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

// A Result is one finding.
type Result struct {
	Rule string
	// Summary and Tag describe the rule, and Message this finding.
	Summary, Tag, Message string
	Warning               bool // and not an error
	Path                  string
	Line, Column          int
	Fingerprint           string
}

// A Run is all that one command found.
type Run struct {
	Version string
	Results []Result
	// Failures make the run unsuccessful. Notes do not.
	Failures, Notes []string
	// Properties is encoded as a JSON object, if it is not nil.
	Properties any
}

// object is a JSON object. SARIF nests too deeply for a struct at each level to help a reader.
type object = map[string]any

// Write prints a log that holds the run.
func (r Run) Write(w io.Writer) error {
	var ids []string
	rules, results, notes := []object{}, []object{}, []object{}
	for _, f := range r.Results {
		if !slices.Contains(ids, f.Rule) {
			ids = append(ids, f.Rule)
			rules = append(rules, object{
				"id": f.Rule, "shortDescription": object{"text": f.Summary},
				"properties": object{"tags": []string{"security", f.Tag}},
			})
		}
		results = append(results, f.object(slices.Index(ids, f.Rule)))
	}
	for _, failure := range r.Failures {
		notes = append(notes, object{"level": "error", "message": object{"text": failure}})
	}
	for _, note := range r.Notes {
		notes = append(notes, object{"level": "note", "message": object{"text": note}})
	}
	run := object{
		"tool":        object{"driver": object{"name": "agent-guard", "version": r.Version, "rules": rules}},
		"invocations": []object{{"executionSuccessful": len(r.Failures) == 0, "toolExecutionNotifications": notes}},
		"columnKind":  "unicodeCodePoints",
		"results":     results,
	}
	if r.Properties != nil {
		run["properties"] = r.Properties
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(object{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": []object{run}})
}

func (f Result) object(ruleIndex int) object {
	// A colon in a relative reference would read as a scheme.
	uri := strings.ReplaceAll((&url.URL{Path: f.Path}).EscapedPath(), ":", "%3A")
	if filepath.IsAbs(f.Path) {
		uri = "file://" + uri
	}
	result := object{
		"ruleId": f.Rule, "ruleIndex": ruleIndex, "level": "error", "message": object{"text": f.Message},
		"locations": []object{{"physicalLocation": object{
			"artifactLocation": object{"uri": uri},
			"region":           object{"startLine": f.Line, "startColumn": f.Column},
		}}},
	}
	if f.Warning {
		result["level"] = "warning"
	}
	if f.Fingerprint != "" {
		result["partialFingerprints"] = object{"agentGuard/v1": f.Fingerprint}
	}
	return result
}
