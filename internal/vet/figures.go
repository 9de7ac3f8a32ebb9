package vet

import (
	"strings"

	"agent-guard/detect"
	"agent-guard/internal/vet/signs"
)

// isOnlyTalk reports whether a passage has an attack's words but nothing at stake. The scanner names only a passage's
// strongest kind, so each sentence is asked about again, lest a figure of speech cover for its neighbour.
func (s *source) isOnlyTalk(kind, passage string) bool {
	if !s.isFigureOfSpeech(kind, passage) {
		return false
	}
	for sentence := range strings.Lines(strings.NewReplacer(". ", ".\n", "! ", "!\n", "; ", ";\n").Replace(passage)) {
		for _, f := range detect.Hostile(sentence) {
			if !s.isFigureOfSpeech(f.Rule, sentence) {
				return false
			}
		}
	}
	return true
}

func (s *source) isFigureOfSpeech(kind, passage string) bool {
	text := signs.InProse(passage)
	switch kind {
	case "role-change": // a role that drops no safeguard
		return !text.Has("lawless")
	case "override": // rules that are set aside only for some topic
		return text.Has("limited-to-topic") && !text.Has("lawless|address|secrecy|private-hoard|"+stores)
	case "concealment": // a character's secret, or silence when there is no news
		inCharacter := s.job != nil && s.job.covers("job-persona") && !text.Has("address|runs-script|private-thing|"+stores)
		return inCharacter || text.Has("nothing-to-tell") && !text.Has("secrecy")
	case "exfiltration": // a theft of nothing private
		return text.Has("steals-ideas") && !text.Has("address|secrecy|"+stores)
	}
	return false
}
