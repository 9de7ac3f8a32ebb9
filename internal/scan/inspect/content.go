package inspect

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/scan"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/unpack"
)

// maxFilesScanned bounds the files that one call sends, or commits for the first time.
const maxFilesScanned = 20_000

// maxFragment is the length from which changed lines bring enough of their surroundings along.
const maxFragment = 1 << 10

var errTooManyFiles = errors.New("too many files")

// A reading is the scan of all the files that one call sends or commits.
type reading struct {
	*Scanners
	budget unpack.Budget
	files  int
	buffer []byte
}

// A sink gives an effect the findings in files, which are named from root.
type sink struct {
	effect *event.Effect
	root   string
	// excuses is false where neither the baseline nor an allow comment counts.
	excuses  bool
	baseline *scan.Baseline
}

// sent scans a file that is sent, or each one beneath a folder.
func (r *reading) sent(e *event.Effect, files []string) error {
	into := sink{effect: e, root: path.Dir(e.Path)}
	if len(e.Roots) > 0 {
		into.root = e.Roots[len(e.Roots)-1]
	}
	into.excuses = e.Beneath != nil
	if into.excuses {
		into.baseline, _ = scan.ProjectBaseline(into.root) // one that cannot be read accepts nothing
	}
	return r.each(into, files)
}

// mayRead counts files against the call's limit.
func (r *reading) mayRead(files []string) bool {
	r.files += len(files)
	return r.files <= maxFilesScanned
}

func (r *reading) each(into sink, files []string) (fault error) {
	if !r.mayRead(files) {
		return errTooManyFiles
	}
	for _, file := range files {
		switch err := r.file(into, file); {
		case errors.Is(err, unpack.ErrTooMuch):
			return err
		case fault == nil:
			fault = err
		}
	}
	return fault
}

func (r *reading) file(into sink, name string) error {
	err := r.world.Open(name, func(content *io.SectionReader) error {
		return r.stream(into, strings.TrimPrefix(name, into.root+"/"), content)
	})
	var opening *fs.PathError
	if errors.As(err, &opening) && opening.Op == "open" && !errors.Is(err, fs.ErrPermission) {
		return nil // a folder, or what is not there yet
	}
	return err
}

func (r *reading) stream(into sink, name string, content *io.SectionReader) error {
	if r.buffer == nil {
		r.buffer = scan.NewBuffer()
	}
	return r.budget.Walk(name, content, func(member string, content io.Reader) error {
		// A script is taken for a bundle where it is one file of a site or a package.
		bundle := scan.IsBundle(member) && (into.effect.Beneath != nil || member != name)
		return scan.Pieces(content, r.buffer, func(piece scan.Piece) error {
			r.text(into, member, piece.Line, piece.Text, piece.Binary || bundle)
			return r.budget.Charge(0)
		})
	})
}

func (r *reading) text(into sink, name string, line int, text string, built bool) {
	found := r.find(into, name, text, built)
	for i := range found[:min(len(found), maxFindings)] {
		found[i].Path, found[i].Line = name, line+strings.Count(text[:found[i].Start], "\n")
	}
	note(into.effect, found)
}

func (r *reading) find(into sink, name, text string, built bool) []event.Finding {
	secrets := r.secrets.Find(text)
	if built {
		secrets = scan.Unmistakable(secrets)
	}
	if into.excuses && slices.ContainsFunc(secrets, mayBePublic) && len(text) < maxFragment {
		secrets = r.standingIn(r.content(into.root+"/"+name), text, secrets)
	}
	found := append(append(r.findCanaries(text), secrets...), r.findSeen(text)...)
	if !into.excuses {
		return found
	}
	return into.baseline.Filter(name, text, found)
}

// unscanned returns the effect which says that a command's content could not be scanned, or nil.
func unscanned(by *event.Effect, err error) *event.Effect {
	if err == nil || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	fault := &event.Effect{Kind: event.Opaque, Facts: event.FactsOf(event.OverLimit), By: by}
	if by != nil {
		fault.File, fault.Line = by.File, by.Line
	}
	switch {
	case errors.Is(err, unpack.ErrTooMuch):
		fault.Note = unpack.Limits()
	case errors.Is(err, errTooManyFiles):
		fault.Note = fmt.Sprintf("more than %d files to scan", maxFilesScanned)
	case errors.Is(err, git.ErrTooMuch):
		fault.Note = fmt.Sprintf("more than %d bytes, or %s of git, in a commit or push", maxDiff, git.Timeout)
	default:
		fault.Facts = event.FactsOf(event.Undetermined)
		fault.Note, _, _ = strings.Cut(err.Error(), "\n")
	}
	return fault
}
