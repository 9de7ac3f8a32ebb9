package inspect

import (
	"path"
	"slices"
	"strings"
	"time"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
)

// A Report is what the scanners make of a tool's result.
type Report struct {
	Secrets, Canaries, Injections []event.Finding
	// Texts holds each field with its secrets redacted. It is nil if nothing was changed.
	Texts []string
}

// withheldRule is the name in the marker of a passage that was taken out.
const withheldRule = "withheld-injection"

// Result scans each field of a result. A canary is left in it: it is there to be taken.
// With withhold, a flagged passage is taken out as well. excused knows the findings that do not count where the result comes from.
func (s *Scanners) Result(fields []event.Field, withhold bool, excused func(event.Finding) bool) Report {
	var v Report
	for i, field := range fields {
		canaries := s.findCanaries(field.Text)
		secrets := without(slices.Concat(slices.DeleteFunc(s.secretsIn(field), excused), s.findSeen(field.Text)), canaries)
		injections := slices.DeleteFunc(detect.Injection(field.Text), excused)
		v.Secrets = append(v.Secrets, secrets...)
		v.Canaries = append(v.Canaries, canaries...)
		v.Injections = append(v.Injections, injections...)
		if withhold {
			for _, f := range injections {
				f.Rule = withheldRule
				secrets = append(secrets, f)
			}
		}
		if len(secrets) > 0 {
			v.redact(fields, i, secrets)
		}
	}
	return v
}

func (v *Report) redact(fields []event.Field, i int, secrets []event.Finding) {
	if v.Texts == nil {
		for _, original := range fields {
			v.Texts = append(v.Texts, original.Text)
		}
	}
	v.Texts[i] = detect.Redact(fields[i].Text, merged(secrets))
}

// Conceal takes all of a result's output for a secret, since nothing in a bare value tells that it is one.
func (v *Report) Conceal(fields []event.Field) {
	if len(fields) == 0 || fields[0].Key == "stderr" || fields[0].Key == "error" {
		return
	}
	whole := []event.Finding{{Kind: event.Secret, Rule: "named-value", End: len(fields[0].Text)}}
	v.Secrets = append(v.Secrets, whole...)
	v.redact(fields, 0, whole)
}

// Redact returns a result's text as Result would leave it, at less cost.
func (s *Scanners) Redact(text string) string {
	return detect.Redact(text, merged(without(slices.Concat(s.secrets.FindInResult(text), s.findSeen(text)), s.findCanaries(text))))
}

// secretsIn also judges a field by the name that it stands under.
func (s *Scanners) secretsIn(field event.Field) []event.Finding {
	found := s.secrets.FindInResult(field.Text)
	if len(found) > 0 || !detect.SecretName(field.Key) {
		return found
	}
	if found = s.secrets.FindInResult(`"` + field.Key + `": "` + field.Text + `"`); len(found) > 0 {
		found[0].Start, found[0].End = 0, len(field.Text)
		return found[:1]
	}
	return nil
}

// Remember keeps fingerprints of the values in what was shown from a credential file, unless that is a decoy.
func (s *Scanners) Remember(file string, fields []event.Field, now time.Time) error {
	if s.remembered == nil || s.IsDecoy(file) {
		return nil
	}
	var text strings.Builder
	for _, field := range fields {
		if field.Key != "type" && field.Key != "filePath" {
			text.WriteString(field.Text + "\n")
		}
	}
	return s.remembered.Remember(s.ownerOf(file), file, text.String(), now)
}

// ownerOf is the project that a file belongs to: the agent's, or else the file's own folder.
func (s *Scanners) ownerOf(file string) string {
	if places.Within(file, world.Resolve(s.world, s.Project)) {
		return s.Project
	}
	return path.Dir(file)
}

// Matches groups the lines of a search's output, such as "./.env:3:KEY=value", by the file that they name.
func Matches(fields []event.Field) map[string][]event.Field {
	const maxFiles = 200
	byFile := map[string][]event.Field{}
	for _, field := range fields {
		for line := range strings.Lines(field.Text) {
			file, rest, ok := strings.Cut(line, ":")
			if ok && !strings.ContainsAny(file, " =") && (len(byFile) < maxFiles || byFile[file] != nil) {
				byFile[file] = append(byFile[file], event.Field{Text: strings.TrimSuffix(rest, "\n")})
			}
		}
	}
	return byFile
}
