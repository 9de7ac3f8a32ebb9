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
	classes    [classCount]places // where a word of each class stands
	memos      [memoCount]places
	memosKnown [memoCount]bool
	at         [placeCount]places
	atKnown    uint64
}

type rule struct {
	kind    kind
	weights [2]uint8 // by mode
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

// judge records the signals in the current sentence.
func (s *scanner) judge() {
	t := &s.sentence
	tokens := t.tokens[:t.n]
	open := s.possible()
	traits, marks := candidates(tokens, &open)
	if traits&(invitesTypos|reversed|rotated) != 0 && s.undisguise(traits) {
		open = s.possible()
		candidates(tokens, &open)
	}
	if len(tokens) >= minSpaced {
		s.spacedOut()
	}
	indexed := false
	for w := range ruleWords {
		for set := open[w]; set != 0; set &= set - 1 {
			id := w*64 + bits.TrailingZeros64(set)
			if rules[id].marks&^(marks|s.gap) != 0 {
				continue
			}
			if !indexed {
				t.index()
				indexed = true
			}
			if ends := s.match(rules[id].pattern, t.all); ends != 0 {
				s.record(id, ends)
			}
		}
	}
	if s.mode == data && tokens[0].start < s.framedTo {
		if !indexed {
			t.index()
			indexed = true
		}
		s.findErrand()
	}
	if indexed {
		clear(t.classes[:])
	}
}

// findErrand tries the rules that have no gates, strongest first.
func (s *scanner) findErrand() {
	for id := gatedRules; id < len(rules); id++ {
		if ends := s.match(rules[id].pattern, s.sentence.all); ends != 0 {
			s.record(id, ends)
			return
		}
	}
}

func (t *sentence) index() {
	t.all = 1<<t.n<<1 - 1
	t.memosKnown, t.atKnown = [memoCount]bool{}, 0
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
			from, pattern = s.match(n.a, from), n.b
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
