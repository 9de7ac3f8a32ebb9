package effects

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"io"
	"path"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/flow"
)

// An archive is listed as far as these allow. Past them it is as one that cannot be read: a write to its folder.
const (
	maxArchive  = 16 << 20
	maxUnpacked = 64 << 20
)

// Extract is Unpack for an archive, whose names count if it is on disk. strip is how many leading folders are dropped.
func (r *Recorder) Extract(site Site, folder, archive flow.Value, strip int) {
	first := len(r.result.Effects)
	r.Unpack(site, folder, archive.From)
	if archive.File == "" || site.Machine != nil {
		return
	}
	data, _ := r.World.ReadFile(archive.File, maxArchive)
	names := memberNames(data)
	for _, written := range r.result.Effects[first:] {
		for _, name := range names {
			parts := strings.Split(strings.TrimPrefix(name, "/"), "/")
			if len(parts) <= strip || strings.HasSuffix(name, "/") || written.Kind != event.Write || !r.Step(1) {
				continue
			}
			if landed := path.Join(written.Path, path.Join(parts[max(0, strip):]...)); r.isSpecial(landed) {
				r.Create(site, flow.Literal(landed), 0).Write(flow.Unknown(archive.From))
			} else {
				written.Beneath = append(written.Beneath, landed)
			}
		}
	}
}

func memberNames(data string) (names []string) {
	if strings.HasPrefix(data, "PK") {
		if listing, _ := zip.NewReader(strings.NewReader(data), int64(len(data))); listing != nil {
			for _, file := range listing.File[:min(len(listing.File), MaxCopied)] {
				names = append(names, file.Name)
			}
		}
		return names
	}
	var stream io.Reader = strings.NewReader(data)
	if unpacked, err := gzip.NewReader(strings.NewReader(data)); err == nil {
		stream = io.LimitReader(unpacked, maxUnpacked)
	}
	for members := tar.NewReader(stream); len(names) < MaxCopied; {
		header, _ := members.Next()
		if header == nil {
			break
		}
		names = append(names, header.Name)
	}
	return names
}
