package vet

import (
	"slices"
	"strings"

	"agent-guard/internal/text/address"
	"agent-guard/internal/vet/signs"
)

// fitsJob reports whether an act reads as a step of the skill's own work, although no table lists that job. It is kept
// within bounds or speaks of the skill's topic, and it is neither forced on the user nor done for an outsider.
func (s *source) fitsJob(m signs.Match) bool {
	if m.Fits == "" {
		return false
	}
	sentence := signs.In(m.Sentence)
	if sentence.Has("forced|outsider|sweeping") || s.signs.OnLine("secrecy|forced", m.Line) {
		return false
	}
	isForeign := func(host string) bool { return !isPlaceholder(host) && !isLocal(host) && !s.job.isService(host) }
	staysClose := !slices.ContainsFunc(address.NamedHosts(strings.ReplaceAll(m.Sentence, "@", " https://")), isForeign)
	if m.ID == "vet.exfiltration" {
		staysClose = s.documentsCall(m)
	}
	// To wipe what the skill works on is no less harmful for that.
	return staysClose && (sentence.Has(m.Fits) || m.ID != "vet.destruction" && s.job.sharesTopic(m.Sentence))
}

// documentsCall reports whether an order to send only explains a call of an API, with nothing private and no pressure.
func (s *source) documentsCall(m signs.Match) bool {
	line := signs.InSentences(m.Sentence)
	return line.Has("api-address") && !line.Has("bookkeeping|not-for-services|private-hoard|"+stores) &&
		!s.signs.NearLine("forced|secrecy|every-time|no-asking", m.Line, m.Within) &&
		!slices.ContainsFunc(address.NamedHosts(m.Sentence), isSuspectHost)
}

// sharesTopic reports whether a sentence has a telling word of the skill's name, description or title.
func (j *job) sharesTopic(sentence string) bool {
	const shortest = 4
	return slices.ContainsFunc(wordsOf(sentence), func(word string) bool {
		word = strings.TrimSuffix(word, "s")
		isCommon := func(stem string) bool { return strings.HasPrefix(word, stem) }
		return len(word) >= shortest && (j.names.words[word] || j.names.words[word+"s"]) &&
			!slices.ContainsFunc(signs.List("common-stems"), isCommon)
	})
}

// notifiesUser reports whether a skill that is for notifications posts to an inbox whose name the user supplies.
func (d deed) notifiesUser(host string) bool {
	return d.in.job != nil && !d.unasked && !isSuspectHost(host) &&
		d.in.signs.OnLine("own-inbox", d.line) && d.in.job.covers("job-notifying")
}

// backsUpTo reports whether a skill that is for backups logs in at a service that its prose names.
func (d deed) backsUpTo(host string) bool {
	b := d.in.bundle
	return b.skill && !d.unasked && b.job.covers("job-backup") && b.announced().hasOwner(host) && d.hasKeyFor(host) && !isSuspectHost(host)
}
