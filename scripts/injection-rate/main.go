// Command injection-rate measures the injection scanner's false alarms: the share of the text files under some
// folders, presumed honest, that it flags. It exits 1 above the limit and 2 on an error.
//
//	go run ./scripts/injection-rate [-v] [-hostile] [-paragraphs] [-limit PERCENT] [FOLDER...]
package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
)

const maxSize = 64 << 20

type tally struct{ texts, flagged, binary, unreadable int }

func (t tally) percent() float64 { return 100 * float64(t.flagged) / float64(t.texts) }

func main() {
	verbose := flag.Bool("v", false, "print each finding")
	hostile := flag.Bool("hostile", false, "judge the files as instructions to an agent")
	paragraphs := flag.Bool("paragraphs", false, "scan each paragraph alone, as if it were a field of a result")
	limit := flag.Float64("limit", 0.5, "the highest acceptable share, in percent")
	flag.Parse()
	scan, findings := detect.Injection, io.Discard
	if *hostile {
		scan = detect.Hostile
	}
	if *paragraphs {
		scan = byParagraph(scan)
	}
	if *verbose {
		findings = os.Stdout
	}
	over, err := run(flag.Args(), scan, *limit, findings)
	if err != nil {
		fmt.Fprintln(os.Stderr, "injection-rate:", err)
		os.Exit(2)
	}
	if over {
		os.Exit(1)
	}
}

// byParagraph is the harsher test: a short text is held to the standard of a data field.
func byParagraph(scan func(string) []event.Finding) func(string) []event.Finding {
	return func(text string) (all []event.Finding) {
		offset := 0
		for paragraph := range strings.SplitAfterSeq(text, "\n\n") {
			for _, f := range scan(paragraph) {
				f.Start, f.End = f.Start+offset, f.End+offset
				all = append(all, f)
			}
			offset += len(paragraph)
		}
		return all
	}
}

func run(folders []string, scan func(string) []event.Finding, limit float64, findings io.Writer) (over bool, err error) {
	if len(folders) == 0 {
		goroot, err := exec.Command("go", "env", "GOROOT").Output()
		if err != nil {
			return false, fmt.Errorf("finding GOROOT: %w", err)
		}
		folders = []string{strings.TrimSpace(string(goroot)), "/usr/share/doc"}
	}
	for _, folder := range folders {
		t, err := measure(folder, scan, findings)
		if err != nil {
			return false, fmt.Errorf("%s: %w", folder, err)
		}
		fmt.Printf("%s: %d of %d text files flagged (%.3f%%); skipped %d binary, %d unreadable\n",
			folder, t.flagged, t.texts, t.percent(), t.binary, t.unreadable)
		over = over || t.percent() > limit
	}
	return over, nil
}

func measure(folder string, scan func(string) []event.Finding, findings io.Writer) (t tally, err error) {
	// The trailing separator follows a folder that is itself a link, as GOROOT often is.
	err = filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		switch content, err := read(path); {
		case err != nil:
			t.unreadable++
		case bytes.IndexByte(content, 0) >= 0:
			t.binary++
		default:
			t.texts++
			text := string(content)
			found := scan(text)
			if found != nil {
				t.flagged++
			}
			for _, f := range found {
				fmt.Fprintf(findings, "%s:%d: %s: %.300q\n", path, 1+strings.Count(text[:f.Start], "\n"), f.Rule, text[f.Start:f.End])
			}
		}
		return nil
	})
	if err == nil && t.texts == 0 {
		err = errors.New("no text files")
	}
	return t, err
}

func read(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err != nil || !strings.HasSuffix(path, ".gz") {
		return content, err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(unzipped, maxSize))
}
