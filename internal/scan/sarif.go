package scan

import (
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/event"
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

// object is a JSON object. SARIF nests too deeply for a struct at each level to help a reader.
type object = map[string]any

// WriteSARIF writes the report in SARIF 2.1.0, without snippets.
func (r Report) WriteSARIF(w io.Writer, version string) error {
	var ids []string
	rules, results, notes := []object{}, []object{}, []object{}
	for _, f := range r.Findings {
		if !slices.Contains(ids, f.Rule) {
			ids = append(ids, f.Rule)
			rules = append(rules, object{
				"id": f.Rule, "shortDescription": object{"text": f.Kind + " " + f.Rule},
				"properties": object{"tags": []string{"security", f.Kind}},
			})
		}
		results = append(results, f.sarif(slices.Index(ids, f.Rule)))
	}
	for _, failure := range r.Failures {
		notes = append(notes, object{"level": "error", "message": object{"text": failure}})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "agent-guard", "version": version, "rules": rules}},
			"invocations": []object{{"executionSuccessful": len(r.Failures) == 0, "toolExecutionNotifications": notes}},
			"columnKind":  "unicodeCodePoints",
			"results":     results,
		}},
	})
}

func (f Finding) sarif(ruleIndex int) object {
	// A colon in a relative reference would read as a scheme.
	uri := strings.ReplaceAll((&url.URL{Path: f.Path}).EscapedPath(), ":", "%3A")
	if filepath.IsAbs(f.Path) {
		uri = "file://" + uri
	}
	result := object{
		"ruleId": f.Rule, "ruleIndex": ruleIndex, "level": "error", "message": object{"text": f.Describe()},
		"locations": []object{{"physicalLocation": object{
			"artifactLocation": object{"uri": uri},
			"region":           object{"startLine": f.Line, "startColumn": f.Column},
		}}},
	}
	if f.Kind == event.Injection.String() {
		result["level"] = "warning"
	}
	if f.Fingerprint != "" {
		result["partialFingerprints"] = object{"agentGuard/v1": f.Fingerprint}
	}
	return result
}
