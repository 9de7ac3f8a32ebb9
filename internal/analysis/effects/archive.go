package effects

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/unpack"
)

// Extract is Unpack for an archive, whose names count if it is on disk. strip is how many leading folders are dropped.
func (r *Recorder) Extract(site Site, folder, archive flow.Value, strip int) {
	first := len(r.result.Effects)
	r.Unpack(site, folder, archive.From)
	if archive.File == "" || site.Machine != nil {
		return
	}
	writes := r.result.Effects[first:]
	names, err := r.memberNames(archive.File)
	switch {
	case err == nil && len(names) <= MaxCopied, errors.Is(err, fs.ErrNotExist):
	case !slices.ContainsFunc(writes, func(e *event.Effect) bool { return !e.Facts.Has(event.Temporary) }):
		r.Opaque(site, "an archive is not listed in full") // whatever it holds, it replaces nothing of worth
	case err == nil:
		r.Exceeded(MaxCopied, "members of an archive")
	case errors.Is(err, unpack.ErrTooMuch):
		r.Opaque(site, unpack.Limits(), event.OverLimit)
	default:
		r.Undetermined(site, err.Error())
	}
	for _, written := range writes {
		for _, name := range names {
			parts := strings.Split(strings.TrimPrefix(name, "/"), "/")
			if len(parts) <= strip || strings.HasSuffix(name, "/") || written.Kind != event.Write || !r.Step(1) {
				continue
			}
			if landed := path.Join(written.Path, path.Join(parts[max(0, strip):]...)); r.isSpecial(landed) {
				r.Create(site, flow.Literal(landed)).Write(flow.Unknown(archive.From))
			} else {
				written.Beneath = append(written.Beneath, landed)
				r.changeBeneath(written, landed)
			}
		}
	}
}

// memberNames lists one more than MaxCopied at most.
func (r *Recorder) memberNames(archive string) (names []string, err error) {
	err = r.World.Open(archive, func(file *io.SectionReader) error {
		return r.unpacked.Names(path.Base(archive), file, func(name string) bool {
			names = append(names, name)
			return len(names) <= MaxCopied
		})
	})
	return names, err
}
