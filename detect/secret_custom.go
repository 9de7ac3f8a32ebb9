package detect

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// A Detector describes one format of secret. Users write it as [[detector]] in their policy.
type Detector struct {
	// ID names the rule in findings and markers: letters, digits, ".", "_" and "-".
	ID string `toml:"id"`
	// Keywords spare most texts the pattern, which runs only if one of them is present, in any ASCII case.
	Keywords []string `toml:"keywords"`
	// Pattern is in Go's regexp syntax. Its first capture group, or else the whole match, is the secret.
	Pattern string `toml:"pattern"`
	// Entropy is the least Shannon entropy of a secret, in bits a byte.
	Entropy float64 `toml:"entropy"`
	// Hosts are the provider's domains, subdomains included.
	Hosts []string `toml:"hosts"`
	// Match and Pass are examples in which the detector must and must not find a secret.
	Match []string `toml:"match"`
	Pass  []string `toml:"pass"`
}

// Validate reports the first thing wrong with d, running its examples too. It names an example by its position,
// since the text may be a real secret.
func (d Detector) Validate() error {
	for _, check := range [...]func() error{d.checkFields, d.checkPattern, d.checkExamples} {
		if err := check(); err != nil {
			return fmt.Errorf("detector %q: %w", d.ID, err)
		}
	}
	return nil
}

func (d Detector) checkFields() error {
	switch {
	case !validRuleID(d.ID):
		return fmt.Errorf(`id must be 1 to %d letters, digits, ".", "_" or "-"`, maxRuleID)
	case builtInRule(d.ID):
		return errors.New("id belongs to a built-in detector; choose another")
	case len(d.Keywords) == 0 || slices.Contains(d.Keywords, ""):
		return errors.New("needs keywords, none of them empty, or it can never fire")
	case d.Entropy < 0 || math.IsNaN(d.Entropy):
		return errors.New("entropy must be 0 or more")
	}
	for _, host := range d.Hosts {
		if host == "" || host[0] == '.' || strings.ContainsAny(host, "/*@: ") {
			return fmt.Errorf("host %q must be a bare domain; its subdomains are included", host)
		}
	}
	return nil
}

func (d Detector) checkPattern() error {
	re, err := syntax.Parse(d.Pattern, syntax.Perl)
	if err != nil {
		return fmt.Errorf("pattern: %w", err)
	}
	if group := firstGroup(re); group != nil {
		re = group
	}
	var alphabet [256]bool
	longest := reach(re, &alphabet)
	if longest == 0 {
		return errors.New("pattern matches no text, so it can never fire")
	}
	symbols := 0
	for _, used := range alphabet {
		if used {
			symbols++
		}
	}
	if most := math.Log2(float64(min(longest, symbols))); d.Entropy > most {
		return fmt.Errorf("entropy of what the pattern matches is at most %.2f, so it can never fire", most)
	}
	return nil
}

func (d Detector) checkExamples() error {
	c := customDetector{Detector: d}
	for i, text := range d.Match {
		if !c.hasKeyword(text) {
			return fmt.Errorf("match example %d holds none of the keywords", i+1)
		}
		if c.find(text, nil) == nil {
			return fmt.Errorf("match example %d is not found", i+1)
		}
	}
	for i, text := range d.Pass {
		if c.find(text, nil) != nil {
			return fmt.Errorf("pass example %d is found", i+1)
		}
	}
	return nil
}

func builtInRule(id string) bool {
	switch id {
	case rulePostgres, ruleMongo, rulePEMRSA, rulePEMPKCS8, rulePEMOpenSSH:
		return true
	}
	return slices.ContainsFunc(shapes[:], func(s shape) bool { return s.rule == id })
}

func firstGroup(re *syntax.Regexp) *syntax.Regexp {
	if re.Op == syntax.OpCapture {
		return re
	}
	for _, sub := range re.Sub {
		if group := firstGroup(sub); group != nil {
			return group
		}
	}
	return nil
}

// reach bounds how many bytes re can match, up to 256, and marks the bytes that it can match in alphabet.
func reach(re *syntax.Regexp, alphabet *[256]bool) int {
	const unbounded = len(alphabet)
	sum, longest := 0, 0
	for _, sub := range re.Sub {
		n := reach(sub, alphabet)
		sum, longest = sum+n, max(longest, n)
	}
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			sum += markRange(alphabet, r, r)
			if re.Flags&syntax.FoldCase != 0 {
				markRange(alphabet, r^0x20, r^0x20)
			}
		}
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(re.Rune, 2) {
			sum = max(sum, markRange(alphabet, bounds[0], bounds[1]))
		}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		sum = markRange(alphabet, 0, 0xff)
	case syntax.OpAlternate:
		sum = longest
	case syntax.OpStar, syntax.OpPlus:
		sum *= unbounded
	case syntax.OpRepeat:
		if re.Max < 0 {
			sum *= unbounded
		} else {
			sum *= re.Max
		}
	default:
	}
	return min(sum, unbounded)
}

// markRange marks the bytes that may encode the runes from low to high, and bounds the length of one.
func markRange(alphabet *[256]bool, low, high rune) (size int) {
	size = 1
	if high >= 0x80 {
		low, high, size = min(low, 0x80), 0xff, 4
	}
	for r := low; r <= high; r++ {
		alphabet[r] = true
	}
	return size
}

// A customDetector compiles its pattern the first time a keyword turns up.
type customDetector struct {
	Detector
	once sync.Once
	re   *regexp.Regexp
}

func (c *customDetector) hasKeyword(text string) bool {
	return slices.ContainsFunc(c.Keywords, func(keyword string) bool { return containsAnyCase(text, keyword) })
}

func (c *customDetector) find(text string, hits []secretHit) []secretHit {
	if !c.hasKeyword(text) {
		return hits
	}
	c.once.Do(func() { c.re, _ = regexp.Compile(c.Pattern) }) // Validate reports the error.
	if c.re == nil {
		return hits
	}
	for _, m := range c.re.FindAllStringSubmatchIndex(text, -1) {
		start, end := m[0], m[1]
		if len(m) > 2 && m[2] >= 0 {
			start, end = m[2], m[3]
		}
		if start < end && shannonEntropy(text[start:end]) >= c.Entropy && !touchesMarker(text, start, end) {
			hits = append(hits, secretHit{c.ID, start, end, slices.Clone(c.Hosts), byPolicy})
		}
	}
	return hits
}
