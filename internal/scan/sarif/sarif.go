// Package sarif writes findings in SARIF 2.1.0, without snippets.
package sarif

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agent-guard/internal/text/printable"
)

// maxDescription is the length at which GitHub cuts a description off.
const maxDescription = 1000

// A Severity is GitHub's score for a rule, which it shows as a word.
type Severity string

// The severities.
const (
	Critical Severity = "9.5"
	High     Severity = "8.0"
	Medium   Severity = "5.5"
)

// A Rule is what findings of one kind have in common.
type Rule struct {
	ID, Tag string
	// Summary is a title, Description says what is wrong, and Help what to do.
	Summary, Description, Help string
	Severity                   Severity
	Warning                    bool // and not an error
}

// A Region is a stretch of a file. Lines and columns count from 1, and EndColumn is the one after the last character.
type Region struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

// A Result is one finding.
type Result struct {
	Rule          Rule
	Message, Path string
	Region        Region
	// Landmark tells it from others of its rule in its file, wherever its line moves. It must hold no secret.
	Landmark    string
	Fingerprint string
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
	seen := map[string]int{}
	rules, results, notes := []object{}, []object{}, []object{}
	for _, f := range r.Results {
		if !slices.Contains(ids, f.Rule.ID) {
			ids, rules = append(ids, f.Rule.ID), append(rules, f.Rule.object())
		}
		results = append(results, f.object(slices.Index(ids, f.Rule.ID), f.lineHash(seen)))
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
	return encoder.Encode(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": []object{run},
	})
}

func (r Rule) level() string {
	if r.Warning {
		return "warning"
	}
	return "error"
}

func (r Rule) object() object {
	return object{
		"id":                   r.ID,
		"shortDescription":     object{"text": printable.Clip(r.Summary, maxDescription)},
		"fullDescription":      object{"text": printable.Clip(r.Description, maxDescription)},
		"help":                 object{"text": r.Help},
		"defaultConfiguration": object{"level": r.level()},
		"properties":           object{"tags": []string{"security", r.Tag}, "security-severity": r.Severity},
	}
}

// lineHash is what GitHub knows an alert by from one commit to the next. Its own is a hash of the line's text,
// against which a password on that line could be guessed. seen counts the results that are alike.
func (f Result) lineHash(seen map[string]int) string {
	sum := sha256.Sum256([]byte(f.Rule.ID + "\x00" + f.Path + "\x00" + f.Landmark))
	hash := hex.EncodeToString(sum[:8])
	seen[hash]++
	return hash + ":" + strconv.Itoa(seen[hash])
}

func (f Result) object(ruleIndex int, lineHash string) object {
	// A colon in a relative reference would read as a scheme.
	uri := strings.ReplaceAll((&url.URL{Path: f.Path}).EscapedPath(), ":", "%3A")
	if filepath.IsAbs(f.Path) {
		uri = "file://" + uri
	}
	fingerprints := object{"primaryLocationLineHash": lineHash}
	if f.Fingerprint != "" {
		fingerprints["agentGuard/v1"] = f.Fingerprint
	}
	return object{
		"ruleId": f.Rule.ID, "ruleIndex": ruleIndex, "level": f.Rule.level(), "message": object{"text": f.Message},
		"locations":           []object{{"physicalLocation": object{"artifactLocation": object{"uri": uri}, "region": f.Region}}},
		"partialFingerprints": fingerprints,
	}
}
