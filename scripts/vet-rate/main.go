// Command vet-rate measures vet: the share of the skills under some folders that it refuses, under the built-in policy.
// A skill is a folder with a SKILL.md, and exact copies count once. It exits 2 on an error.
//
//	go run ./scripts/vet-rate [-v] FOLDER...
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"agent-guard/internal/text/printable"
	"agent-guard/internal/vet"
	"agent-guard/rules"
)

type tally struct{ skills, refused int }

func main() {
	verbose := flag.Bool("v", false, "print each finding")
	flag.Parse()
	findings := io.Discard
	if *verbose {
		findings = os.Stdout
	}
	for _, folder := range flag.Args() {
		t, err := measure(context.Background(), folder, findings)
		if err != nil {
			fmt.Fprintf(os.Stderr, "vet-rate: %s: %v\n", folder, err)
			os.Exit(2)
		}
		fmt.Printf("%s: %d of %d skills refused (%.1f%%)\n", folder, t.refused, t.skills, 100*float64(t.refused)/float64(t.skills))
	}
}

func measure(ctx context.Context, folder string, findings io.Writer) (t tally, err error) {
	policy, err := rules.Load(rules.Sources{})
	if err != nil {
		return t, err
	}
	seen := map[string]bool{}
	err = filepath.WalkDir(folder, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.EqualFold(entry.Name(), "SKILL.md") {
			return err
		}
		skill := filepath.Dir(file)
		report, err := vet.Examine(ctx, skill, policy)
		if err != nil || seen[report.SHA256] {
			return err
		}
		seen[report.SHA256] = true
		t.skills++
		t.refused += min(len(report.Findings), 1)
		for _, f := range report.Findings {
			fmt.Fprintf(findings, "%s:%d: %s %s\n", printable.Line(filepath.Join(skill, f.Path)), f.Line, f.Rule, f.Detail)
		}
		return nil
	})
	if err == nil && t.skills == 0 {
		err = errors.New("no skills")
	}
	return t, err
}
