package status

import (
	"slices"
	"strings"
	"time"

	"agent-guard/internal/host/hosts"
	"agent-guard/internal/text/printable"
)

// A colour is a terminal's escape sequence.
type colour string

const (
	plain  colour = ""
	red    colour = "\x1b[1;31m"
	yellow colour = "\x1b[33m"
	reset  colour = "\x1b[0m"
)

const seeDoctor = ", run agent-guard doctor"

// A part is one thing that the line says.
type part struct {
	colour colour
	text   string
}

// Line puts the gravest first, since a narrow bar cuts the end off.
func (s *Status) Line(now time.Time, coloured bool) string {
	var texts []string
	for _, p := range s.parts(now) {
		text := printable.Line(p.text)
		if coloured && p.colour != plain {
			text = string(p.colour) + text + string(reset)
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, " · ")
}

func (s *Status) parts(now time.Time) []part {
	parts := []part{s.headline()}
	if s.Locked {
		parts = append(parts, part{red, "LOCKED"})
	}
	if s.Locks > 0 {
		parts = append(parts, part{yellow, printable.Count(s.Locks, "lock stands", "locks stand")})
	}
	if s.Waiting > 0 {
		parts = append(parts, part{yellow, printable.Count(s.Waiting, "item waits", "items wait") + " in the inbox"})
	}
	if len(s.Warnings) > 0 && s.State != Off {
		parts = append(parts, part{yellow, s.Warnings[0] + seeDoctor})
	}
	if !s.AwayUntil.IsZero() {
		parts = append(parts, part{plain, "away until " + clock(s.AwayUntil, now)})
	}
	if saved := s.saved(); saved != "" {
		parts = append(parts, part{plain, saved})
	}
	return parts
}

func (s *Status) headline() part {
	switch s.State {
	case On:
		return part{plain, "agent-guard: on" + s.forHosts()}
	case Observing:
		return part{red, "agent-guard: NOT ENFORCING" + s.forHosts() + " (observe mode)"}
	default:
		return part{red, "agent-guard: OFF" + s.forHosts() + " (" + s.Cause + ")" + seeDoctor}
	}
}

// forHosts is empty for the usual host alone.
func (s *Status) forHosts() string {
	if len(s.Hosts) == 0 || slices.Equal(s.Hosts, []string{hosts.Default}) {
		return ""
	}
	var titles []string
	for _, name := range s.Hosts {
		titles = append(titles, hosts.Named(name).Client().Title)
	}
	return " for " + strings.Join(titles, ", ")
}

func (s *Status) saved() string {
	var things []string
	if s.Saved.Files > 0 {
		things = append(things, printable.Count(s.Saved.Files, "file", "files"))
	}
	if s.Saved.Checkpoints > 0 {
		things = append(things, printable.Count(s.Saved.Checkpoints, "checkpoint", "checkpoints"))
	}
	switch {
	case things == nil:
		return ""
	case s.inSession:
		return strings.Join(things, " and ") + " saved"
	}
	return strings.Join(things, " and ") + " saved in the last session"
}

// clock leaves out the date of a time that is less than a day ahead.
func clock(t, now time.Time) string {
	if t.Sub(now) < 24*time.Hour {
		return t.In(now.Location()).Format("15:04")
	}
	return t.In(now.Location()).Format("Jan 02 15:04")
}
