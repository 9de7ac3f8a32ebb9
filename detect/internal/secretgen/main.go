// Command secretgen compiles detectors.toml into the static tables of package detect, in whose folder it runs.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

const (
	sourceFile = "detectors.toml"
	tableFile  = "secret_table.go"
)

type source struct {
	Services  []string
	Detectors []detector  `toml:"detector"`
	Providers []provider  `toml:"provider"`
	Public    []publicKey `toml:"public"`
}

type detector struct {
	ID, Provider, Pattern, Reader string
	Keywords                      []string
	Entropy                       float64
	LikeHash                      bool `toml:"like_hash"`
	Beside                        bool
}

type provider struct {
	ID           string
	Names, Hosts []string
}

type publicKey struct {
	Pattern       string
	Names, Beside []string
}

// A shape is one way for a detector to fire, and the three-byte grams that lead the scan to it.
type shape struct {
	detector
	provider      int // counted from 1
	lead          string
	fold          bool
	wordStart     bool
	before, after []step
	grams         []string
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "secretgen:", err)
		os.Exit(1)
	}
}

func run() error {
	text, err := os.ReadFile(sourceFile)
	if err != nil {
		return err
	}
	table, err := generate(string(text))
	if err != nil {
		return fmt.Errorf("%s: %w", sourceFile, err)
	}
	return os.WriteFile(tableFile, table, 0o644)
}

func generate(text string) ([]byte, error) {
	var src source
	meta, err := toml.Decode(text, &src)
	if err != nil {
		return nil, err
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return nil, fmt.Errorf("unknown key %s", unknown[0])
	}
	var shapes []shape
	for _, d := range src.Detectors {
		some, err := compile(d, src.Providers)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", d.ID, err)
		}
		shapes = append(shapes, some...)
	}
	return render(shapes, src)
}

func compile(d detector, providers []provider) ([]shape, error) {
	base := shape{detector: d, provider: slices.IndexFunc(providers, func(p provider) bool { return p.ID == d.Provider }) + 1}
	if d.Provider != "" && base.provider == 0 {
		return nil, fmt.Errorf("unknown provider %q", d.Provider)
	}
	if len(d.Keywords) == 0 || (d.Pattern == "") == (d.Reader == "") {
		return nil, errors.New("needs keywords, and either a pattern or a reader")
	}
	sequences, err := parsePattern(d.Pattern)
	if err != nil {
		return nil, err
	}
	var shapes []shape
	for _, seq := range sequences {
		compileOne := atKeyword
		if d.Beside || d.Reader != "" {
			compileOne = afterNames
		}
		some, err := compileOne(base, seq)
		if err != nil {
			return nil, err
		}
		shapes = append(shapes, some...)
	}
	return shapes, nil
}

func atKeyword(s shape, seq sequence) ([]shape, error) {
	var ok bool
	if s.before, s.lead, s.after, ok = seq.split(s.Keywords); !ok {
		return nil, errors.New("an alternative of the pattern holds no keyword")
	}
	s.wordStart = seq.wordStart
	switch {
	case len(s.lead) >= 3:
		s.grams = []string{s.lead[:3]}
	case len(s.lead) == 2 && len(s.after) > 0 && s.after[0].min > 0:
		for _, b := range s.after[0].class.members() {
			s.grams = append(s.grams, s.lead+string(b))
		}
	default:
		return nil, fmt.Errorf("keyword %q is too short", s.lead)
	}
	return []shape{s}, nil
}

// afterNames makes a shape for each keyword. One written in lower case also stands for Title and UPPER case.
func afterNames(s shape, seq sequence) (shapes []shape, err error) {
	for _, name := range s.Keywords {
		if len(name) < 3 {
			return nil, fmt.Errorf("keyword %q is too short", name)
		}
		s.lead, s.after, s.grams = name, seq.steps, []string{name[:3]}
		s.fold = name != strings.ToUpper(name)
		if s.fold {
			s.grams = append(s.grams, strings.ToUpper(name[:1])+name[1:3], strings.ToUpper(name[:3]))
		}
		s.grams = slices.Compact(s.grams)
		shapes = append(shapes, s)
	}
	return shapes, nil
}
