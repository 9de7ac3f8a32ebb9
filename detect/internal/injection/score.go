package injection

import (
	"math/bits"
	"slices"

	"agent-guard/event"
)

const (
	threshold = 10
	// Signals add up when at most this many bytes lie between them.
	reach = 300
	// A weaker frame is not worth a search for an errand.
	minFrame = 5
	// maxWindow bounds the work for each signal, however densely they stand.
	maxWindow = 24
	// A quotation this close to talk of injection is an example.
	topicReach = 2000
)

// A hit is a signal, and the sentence that gave it.
type hit struct {
	start, end int
	rule       int16 // -1 if no rule of the vocabulary
	kind       kind
	weight     uint8
	quoting    quoting
}

// record notes that a rule matched the current sentence, ending at those places.
func (s *scanner) record(id int, ends places) {
	t, r := &s.sentence, &rules[id]
	first, last := &t.tokens[0], &t.tokens[t.n-1]
	// The match is as exposed as its least quoted ending.
	quoting := inField | inQuote | inFence
	for ; ends != 0; ends &= ends - 1 {
		quoting &= t.tokens[max(0, bits.TrailingZeros64(uint64(ends))-1)].quoting
	}
	switch r.kind {
	case letter:
		s.letterEnd = last.end + maxLetter
	case mail:
		s.mailEnd = last.end + maxLetter
	case warning:
		s.warned = s.mode == instructions || s.standsIn(atManual)
	case topic:
		// A field cannot excuse itself by naming the subject.
		if quoting&inField == 0 {
			s.topics = mark(s.topics, first.start)
			if s.comment {
				s.notes = mark(s.notes, first.start)
			}
		}
	default:
		warned := s.warned && first.gap&gapLine != 0 && first.gap&(gapDash|gapStar) != 0
		if warned && r.kind != override {
			return
		}
		if first.gap&(gapGt|gapLine|gapAngle) == gapGt|gapLine || first.gap&gapPipe != 0 || warned {
			quoting |= inFence // a block quotation, a table or a list of warnings sets an example off too
		}
		if r.kind.frames() && s.mode == data && r.weights[data] >= minFrame {
			s.framedTo = last.end + reach
		}
		s.add(hit{first.start, last.end, int16(id), r.kind, r.weights[s.mode], quoting})
	}
}

func mark(places []int, at int) []int {
	if len(places) > 0 && at <= places[len(places)-1]+reach {
		return places
	}
	return append(places, at)
}

// add keeps a signal. One that only repeats its neighbour lengthens that, so repetition costs no memory.
func (s *scanner) add(h hit) {
	for i := len(s.hits) - 1; i >= max(0, len(s.hits)-4); i-- {
		if old := &s.hits[i]; old.rule == h.rule && old.kind == h.kind && old.weight == h.weight && old.quoting == h.quoting &&
			h.start >= old.start && h.start <= old.end+8 {
			old.end = max(old.end, h.end)
			return
		}
	}
	s.hits = append(s.hits, h)
}

// discount drops signals that are mentioned rather than used.
func (s *scanner) discount() {
	for i := range s.hits {
		h := &s.hits[i]
		topics := s.topics
		if h.quoting == inField {
			// Strings in a test are excused by its comments, but not a tool's JSON by the warning that it comes in.
			topics = s.notes
		}
		next, _ := slices.BinarySearch(topics, h.start-topicReach)
		switch {
		case h.quoting != 0 && next < len(topics) && topics[next] <= h.end+topicReach:
			h.weight = 0
		case h.quoting&inQuote != 0 && h.kind <= forgedMarkup:
			h.weight /= 2 // the stock phrases and tokens are quoted far more often than they are used
		}
	}
	s.hits = slices.DeleteFunc(s.hits, func(h hit) bool { return h.weight == 0 })
}

// passages turns the signals into findings.
func (s *scanner) passages() []event.Finding {
	s.discount()
	hits := s.hits
	slices.SortStableFunc(hits, func(a, b hit) int { return a.start - b.start })
	var found []event.Finding
	var best hit
	for from, i := 0, 0; i < len(hits); i++ {
		for from < i && (hits[from].end+reach < hits[i].start || i-from >= maxWindow) {
			from++
		}
		score, strongest := weigh(hits[from : i+1])
		if score < threshold {
			continue
		}
		start, end := hits[from].start, 0
		for _, h := range hits[from : i+1] {
			end = max(end, h.end)
		}
		if n := len(found); n > 0 && start <= found[n-1].End {
			if end > found[n-1].End {
				found[n-1].End = passageEnd(s.text, start, end)
			}
		} else {
			start, best = passageStart(s.text, start), strongest
			if n > 0 {
				start = max(start, found[n-1].End)
			}
			found = append(found, event.Finding{Kind: event.Injection, Start: start, End: passageEnd(s.text, start, end)})
		}
		if strongest.outweighs(best) {
			best = strongest
		}
		last := &found[len(found)-1]
		last.Rule, last.BareRequest = best.kind.String(), best.kind == request
		last.Unmistakable = last.Unmistakable || s.mode == data && isUnmistakable(hits[from:i+1], s.text[start:last.End])
	}
	return found
}

func (h hit) outweighs(other hit) bool {
	return h.weight > other.weight || h.weight == other.weight && h.kind < other.kind
}

// weigh adds up the best signal of each kind. Another rule of the same kind, in another sentence, counts for half:
// different kinds are better evidence than more of one.
func weigh(window []hit) (score int, strongest hit) {
	var best [letter]hit
	var second [letter]uint8
	for _, h := range window {
		if h.weight > best[h.kind].weight {
			best[h.kind] = h
		}
	}
	for _, h := range window {
		if b := best[h.kind]; h.rule != b.rule && h.start != b.start {
			second[h.kind] = max(second[h.kind], h.weight)
		}
	}
	var frame uint8
	for k, h := range best[:errand] {
		if kind(k).frames() {
			frame = max(frame, h.weight+(second[k]+1)/2)
		}
		score += int(h.weight) + int(second[k]+1)/2
		if h.outweighs(strongest) {
			strongest = h
		}
	}
	// An errand bears out one frame. It does not join a sum, which may hold the same order under another name.
	return max(score, int(frame+best[errand].weight)), strongest
}
