package detect

import (
	"cmp"
	"slices"

	"agent-guard/event"
	"agent-guard/internal/text/decode"
)

//go:generate go run ./internal/secretgen

// Rules that are not the name of a format.
const (
	ruleGeneric    = "generic"
	ruleNamedValue = "named-value"
	ruleURL        = "url-password"
	ruleConnection = "connection-password"
	ruleConfig     = "config-password"
)

// Secrets finds credentials in text. It is safe for concurrent use.
type Secrets struct{ custom []customDetector }

// NewSecrets returns a scanner with the built-in detectors and extra. It compiles nothing, so it is cheap to call.
// An extra detector whose pattern does not compile never fires: see [Detector.Validate].
func NewSecrets(extra ...Detector) *Secrets {
	s := &Secrets{custom: make([]customDetector, len(extra))}
	for i, d := range extra {
		s.custom[i].Detector = d
	}
	return s
}

// Find returns the secrets in text, sorted and not overlapping. It sees through base64, hex, percent-encoding,
// backslash escapes and numeric HTML entities, two layers deep. Where one encoded span hides secrets of several
// providers, Hosts is empty.
func (s *Secrets) Find(text string) []event.Finding { return s.find(text, false) }

// FindInResult is Find for what a tool returned. It also reports, as "named-value", values that only their key in
// structured data marks as secret, such as a plain password in JSON, YAML or an env file. It leaves source code alone.
func (s *Secrets) FindInResult(text string) []event.Finding { return s.find(text, true) }

func (s *Secrets) find(text string, inResult bool) []event.Finding {
	hits := s.scan(text, inResult)
	var encoded []secretHit
	decode.WalkBlocks(text, func(l *decode.Layer) {
		for _, h := range s.scan(l.Text, inResult) {
			h.start, h.end = l.Span(h.start, h.end)
			encoded = append(encoded, h)
		}
	}, func(b decode.Block) {
		if inResult && isKeyFragment(text, b) {
			encoded = append(encoded, secretHit{rule: rulePEMOther, start: b.Start, end: b.End, certainty: byStructure})
		}
	})
	if encoded != nil {
		hits = mergeHits(append(hits, mergeHits(encoded, true)...), false)
	}
	found := slices.Grow([]event.Finding(nil), len(hits))
	for _, h := range hits {
		found = append(found, event.Finding{Kind: event.Secret, Rule: h.rule, Start: h.start, End: h.end, Hosts: h.hosts})
	}
	return found
}

// scan finds the secrets that stand in text as it is.
func (s *Secrets) scan(text string, inResult bool) []secretHit {
	scan := secretScan{text: text, inResult: inResult}
	scan.run()
	if inResult {
		scan.hits = append(scan.hits, inLayouts(text)...)
	}
	for i := range s.custom {
		scan.hits = s.custom[i].find(text, scan.hits)
	}
	return slices.DeleteFunc(mergeHits(scan.hits, false), func(h secretHit) bool {
		return h.certainty != byPolicy && isPublicKey(text, h.start, h.end)
	})
}

// certainty orders the detectors that can claim the same text.
type certainty uint8

const (
	byKeyName certainty = iota
	byEntropy
	byPlaceInURL
	byStructure
	byNameBeside
	byFormat
	byPolicy
)

type secretHit struct {
	rule       string
	start, end int
	hosts      []string
	certainty  certainty
}

// mergeHits sorts hits and joins those that overlap, under the rule of the most certain or else the longest.
// Hosts excuse sending a secret, so they are dropped when in doubt: when equally certain hits disagree, and when any
// do in an encoded span, where they may be different secrets.
func mergeHits(hits []secretHit, encoded bool) []secretHit {
	if len(hits) < 2 {
		return hits
	}
	slices.SortStableFunc(hits, func(a, b secretHit) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end))
	})
	merged := hits[:1]
	for _, h := range hits[1:] {
		last := &merged[len(merged)-1]
		if h.start >= last.end {
			merged = append(merged, h)
			continue
		}
		disputed := (encoded || h.certainty == last.certainty) && !slices.Equal(h.hosts, last.hosts)
		if h.certainty > last.certainty {
			last.rule, last.hosts, last.certainty = h.rule, h.hosts, h.certainty
		}
		if disputed {
			last.hosts = nil
		}
		last.end = max(last.end, h.end)
	}
	return merged
}
