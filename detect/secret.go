package detect

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/decode"
)

// A Detector describes one format of secret.
type Detector struct {
	ID       string   `toml:"id"`
	Keywords []string `toml:"keywords"`
	Pattern  string   `toml:"pattern"`
	Entropy  float64  `toml:"entropy"`
	Hosts    []string `toml:"hosts"`
	Match    []string `toml:"match"`
	Pass     []string `toml:"pass"`
}

// Validate reports what is wrong with d.
func (d Detector) Validate() error {
	if !validRuleID(d.ID) || len(d.Keywords) == 0 {
		return errors.New("a detector needs an id and a keyword")
	}
	_, err := regexp.Compile(d.Pattern)
	return err
}

// Secrets finds credentials in text.
type Secrets struct{ detectors []Detector }

// NewSecrets returns a scanner with the built-in detectors and extra.
func NewSecrets(extra ...Detector) *Secrets {
	return &Secrets{append([]Detector{
		{ID: "github-classic", Keywords: []string{"ghp_"}, Pattern: `ghp_\w{36}`, Hosts: ProviderHosts("GH_TOKEN")},
		{ID: "aws-key-id", Keywords: []string{"AKIA"}, Pattern: `AKIA[A-Z2-7]{16}`, Hosts: []string{"amazonaws.com"}},
	}, extra...)}
}

// Find returns the secrets in text, sorted and not overlapping.
func (s *Secrets) Find(text string) []event.Finding {
	found := s.plain(text)
	decode.Layers(text, func(decoded string, start, end int) {
		for _, f := range s.plain(decoded) {
			f.Start, f.End = start, end
			found = append(found, f)
		}
	})
	slices.SortFunc(found, func(a, b event.Finding) int { return a.Start - b.Start })
	return slices.CompactFunc(found, func(a, b event.Finding) bool { return a.Start < b.End && b.Start < a.End })
}

// FindInResult is Find for what a tool returned.
func (s *Secrets) FindInResult(text string) []event.Finding { return s.Find(text) }

func (s *Secrets) plain(text string) (found []event.Finding) {
	for _, d := range s.detectors {
		if !slices.ContainsFunc(d.Keywords, func(k string) bool { return strings.Contains(text, k) }) {
			continue
		}
		if re, err := regexp.Compile(d.Pattern); err == nil {
			for _, m := range re.FindAllStringIndex(text, -1) {
				found = append(found, event.Finding{Kind: event.Secret, Rule: d.ID, Start: m[0], End: m[1], Hosts: d.Hosts})
			}
		}
	}
	return found
}

// SecretName reports whether a name tells that its value is a secret.
func SecretName(name string) bool {
	name = strings.ReplaceAll(strings.ToLower(name), "_", "")
	return slices.ContainsFunc([]string{"token", "password", "secret", "apikey", "accesskey"}, func(s string) bool { return strings.HasSuffix(name, s) })
}

// ProviderHosts returns the domains of the provider that a variable's name implies.
func ProviderHosts(name string) []string {
	if strings.HasPrefix(name, "GH_") || strings.HasPrefix(name, "GITHUB_") {
		return []string{"github.com", "githubusercontent.com", "ghcr.io"}
	}
	return nil
}
