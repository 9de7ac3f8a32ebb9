package injection

import "math/bits"

const (
	// maxTokens lets a set of places in a sentence, its end included, fit in a machine word.
	maxTokens = 63
	// A longer sentence is judged in windows that share this many words.
	overlap = 20
)

// places is a set of positions in a sentence: bit i is just before word i.
type places uint64

// A sentence is the words being judged, and what has been worked out about them.
type sentence struct {
	n      int
	tokens [maxTokens]token

	all        places
	indexed    bool
	classes    [classCount]places // where a word of each class stands
	memos      [memoCount]places
	memosKnown [memoCount]bool
	at         [placeCount]places
	atKnown    uint64
}

type rule struct {
	kind    kind
	weights [2]uint8 // by mode
	guard   uint16   // the part of the pattern before its first word, which can be tried without an index
	pattern uint16
	marks   gap // punctuation that a match cannot do without
}

// gates is three sets of rules, side by side. A rule is tried only if words of the sentence put it in all three.
type gates [3]ruleSet

type ruleSet [ruleWords]uint64

// A node is one step of a pattern; a and b are its operands.
type node struct {
	op   op
	a, b uint16
}

type op uint8

const (
	opWord     op = iota // a word of class a
	opSequence           // node a, then node b
	opChoice             // node a or node b
	opMaybe              // node a or nothing
	opGap                // up to a words
	opAt                 // place a
	opNot                // node a does not begin here
	opAfter              // node a ends here; b is its memo
	opAlso               // start afresh anywhere in the sentence
)

// A sieve is a word's gates with the even and the odd words of each set laid over each other. It lets through more
// than the gates do, but is cheap enough for every word of the text.
type sieve [3 * 2]uint64

// sift returns the even and odd bits that pass all three sieves, and the union of the words' traits and of their gaps.
func sift(tokens []token, sieves *[len(entries)]sieve) (passed [2]uint64, traits trait, marks gap) {
	var a0, a1, b0, b1, c0, c1 uint64
	for i := range tokens {
		e := tokens[i].entry
		traits |= entries[e].traits
		marks |= tokens[i].gap
		v := &sieves[e]
		a0, a1, b0, b1, c0, c1 = a0|v[0], a1|v[1], b0|v[2], b1|v[3], c0|v[4], c1|v[5]
	}
	return [2]uint64{a0 & b0 & c0, a1 & b1 & c1}, traits, marks
}

// opened returns word w of the set of rules whose gates the words all open.
func opened(tokens []token, w int) uint64 {
	var a, b, c uint64
	for i := range tokens {
		g := &entryGates[entries[tokens[i].entry].gates]
		a, b, c = a|g[0][w], b|g[1][w], c|g[2][w]
	}
	return a & b & c
}

// judge records the signals in the current sentence.
func (s *scanner) judge() {
	t := &s.sentence
	tokens := t.tokens[:t.n]
	sieves := &plainSieves
	if start := tokens[0].start; s.inField(start) || start < s.letterEnd {
		sieves = &messageSieves
	}
	passed, traits, marks := sift(tokens, sieves)
	if traits&(invitesTypos|reversed|rotated) != 0 && s.undisguise(traits) {
		passed, _, _ = sift(tokens, sieves)
	}
	if len(tokens) >= minSpaced {
		s.spacedOut()
	}
	t.all, t.atKnown, t.indexed = 1<<t.n<<1-1, 0, false
	for w := 0; w < ruleWords && passed[0]|passed[1] != 0; w++ {
		set := passed[w%2] & s.possible()[w]
		if set == 0 {
			continue
		}
		for set &= opened(tokens, w); set != 0; set &= set - 1 {
			id := w*64 + bits.TrailingZeros64(set)
			if rules[id].marks&^(marks|s.gap) == 0 {
				s.try(id)
			}
		}
	}
	// Errands have no gates. One is enough for a frame.
	for id := gatedRules; id < len(rules) && tokens[0].start < s.framedTo && len(tokens) > 1; id++ {
		if s.try(id) {
			s.framedTo = 0
		}
	}
	if t.indexed {
		clear(t.classes[:])
	}
}

// try records the rule's signal if it matches the sentence.
func (s *scanner) try(id int) bool {
	t, r := &s.sentence, &rules[id]
	from := s.match(r.guard, t.all)
	if from == 0 {
		return false
	}
	if !t.indexed {
		t.index()
	}
	ends := s.match(r.pattern, from)
	if ends != 0 {
		s.record(id, ends)
	}
	return ends != 0
}

func (t *sentence) index() {
	t.indexed, t.memosKnown = true, [memoCount]bool{}
	for i := range t.n {
		e := &entries[t.tokens[i].entry]
		for _, class := range entryClasses[e.firstClass:][:e.classes] {
			t.classes[class] |= 1 << i
		}
	}
}

// match returns the places where the pattern can end if it begins at one of from. All beginnings advance together,
// so there is no backtracking and no input is slower than the size of the pattern allows.
func (s *scanner) match(pattern uint16, from places) (ends places) {
	t := &s.sentence
	for from != 0 {
		switch n := &nodes[pattern]; n.op {
		case opSequence:
			if first := &nodes[n.a]; first.op == opWord {
				from = (from & t.classes[first.a]) << 1
			} else {
				from = s.match(n.a, from)
			}
			pattern = n.b
		case opChoice:
			ends |= s.match(n.a, from)
			pattern = n.b
		case opWord:
			return ends | (from&t.classes[n.a])<<1
		case opMaybe:
			ends |= from
			pattern = n.a
		case opGap:
			for range n.a {
				from |= from << 1
			}
			return ends | from&t.all
		case opAt:
			return ends | from&s.at(place(n.a))
		case opNot:
			found := s.match(n.a, from)
			if nodes[n.a].op == opWord {
				found >>= 1
			}
			return ends | from&^found
		case opAfter:
			if !t.memosKnown[n.b] {
				t.memos[n.b], t.memosKnown[n.b] = s.match(n.a, t.all), true
			}
			return ends | from&t.memos[n.b]
		case opAlso:
			return ends | t.all
		}
	}
	return ends
}
