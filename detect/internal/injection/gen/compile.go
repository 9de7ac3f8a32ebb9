package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agent-guard/detect/internal/injection/words"
)

// gateCount is how many words a sentence must hold before a rule is tried on it.
const gateCount = 3

// A numbering gives equal keys the same small number.
type numbering struct {
	keys []string
	ids  map[string]int
}

func (n *numbering) id(key string) int {
	id, ok := n.ids[key]
	if !ok {
		if n.ids == nil {
			n.ids = map[string]int{}
		}
		id = len(n.keys)
		n.ids[key], n.keys = id, append(n.keys, key)
	}
	return id
}

// An entry is all that the scanner knows about a word.
type entry struct {
	classes []int
	gates   [gateCount][]int // the rules for which the word opens each gate
	traits  []string
}

type compiler struct {
	*grammar
	nodes, classIDs, memos numbering
	entries                map[words.Hash]*entry
	order                  []words.Hash
	gated                  int // how many rules have gates; the errands follow them
	guards, roots          []int
}

// hashOf keeps a shape such as $email apart from the word "email".
func hashOf(word string) words.Hash {
	if word[0] == '$' {
		return words.Of(word).Add('$')
	}
	return words.Of(word)
}

func (c *compiler) entry(word string) *entry {
	h := hashOf(word)
	if c.entries[h] == nil {
		c.entries[h], c.order = &entry{}, append(c.order, h)
	}
	return c.entries[h]
}

func (c *compiler) list(class string) []string {
	if e := c.classes[class]; e != nil {
		return e.words
	}
	return nil
}

func compile(g *grammar) (*compiler, error) {
	c := &compiler{grammar: g, entries: map[words.Hash]*entry{}}
	for i, r := range g.rules {
		guard, rest := splitGuard(r.pattern)
		c.guards, c.roots = append(c.guards, c.node(guard)), append(c.roots, c.node(rest))
		if r.kind == "errand" {
			continue
		}
		c.gated++
		if c.gated <= i {
			return nil, fmt.Errorf("%s: errands must come last", r.source)
		}
		gates := c.gates(r.pattern)
		if len(gates) == 0 {
			return nil, fmt.Errorf("%s: the rule needs no word, so it would be tried on every sentence", r.source)
		}
		for k := range gateCount {
			for _, word := range gates[min(k, len(gates)-1)] {
				c.entry(word).gates[k] = append(c.entry(word).gates[k], i)
			}
		}
	}
	for _, t := range [][2]string{
		{"JOINER", "joins"}, {"DATUM_KEY", "namesDatum"}, {"MISSPELT", "invitesTypos"}, {"SPELT_RIGHT", "speltRight"},
	} {
		for _, word := range c.list(t[0]) {
			c.entry(word).traits = append(c.entry(word).traits, t[1])
		}
	}
	c.addDisguises()
	return c, nil
}

// addDisguises enters the commonest slips in the key words, and those words backwards and in ROT13. One such hit
// makes the scanner look harder at the rest of the sentence.
func (c *compiler) addDisguises() {
	for _, word := range c.list("MISSPELT") {
		for i := 1; i < len(word)-1; i++ {
			for _, slip := range []string{word[:i] + word[i+1:], word[:i] + word[i+1:i+2] + word[i:i+1] + word[i+2:]} {
				if h := hashOf(slip); c.entries[h] == nil {
					c.entries[h], c.order = c.entry(word), append(c.order, h)
				}
			}
		}
	}
	for _, word := range c.list("CIPHERED") {
		backwards := []byte(word)
		slices.Reverse(backwards)
		c.entry(string(backwards)).traits = []string{"reversed"}
		c.entry(strings.Map(func(r rune) rune { return 'a' + (r-'a'+13)%26 }, word)).traits = []string{"rotated"}
	}
}

// node numbers an expression, sharing equal ones. Lists nest to the right.
func (c *compiler) node(e *expr) int {
	a, b := e.arg, 0
	switch {
	case e.op == "opWord":
		class := c.classIDs.id(strings.Join(e.words, " "))
		for _, word := range e.words {
			if entry := c.entry(word); !slices.Contains(entry.classes, class) {
				entry.classes = append(entry.classes, class)
			}
		}
		a = strconv.Itoa(class)
	case len(e.parts) > 0:
		a = strconv.Itoa(c.node(e.parts[0]))
		if len(e.parts) > 1 {
			b = c.node(join(e.op, e.parts[1:]))
		} else if e.op == "opAfter" {
			b = c.memos.id(a)
		}
	case e.op == "opAt":
		a = "uint16(" + a + ")"
	}
	return c.nodes.id(fmt.Sprintf("{%s, %s, %d}", e.op, cmp.Or(a, "0"), b))
}

// gates returns sets of words, rarest first, such that every match holds a word from each.
func (c *compiler) gates(e *expr) (sets [][]string) {
	switch e.op {
	case "opWord":
		return [][]string{e.words}
	case "opAfter":
		return c.gates(e.parts[0])
	case "opSequence":
		for _, part := range e.parts {
			sets = append(sets, c.gates(part)...)
		}
	case "opChoice":
		sets = make([][]string, gateCount)
		for _, part := range e.parts {
			own := c.gates(part)
			if len(own) == 0 {
				return nil
			}
			for k := range sets {
				sets[k] = append(sets[k], own[min(k, len(own)-1)]...)
			}
		}
		for k := range sets {
			slices.Sort(sets[k])
			sets[k] = slices.Compact(sets[k])
		}
	}
	slices.SortStableFunc(sets, func(a, b []string) int { return c.frequency(a) - c.frequency(b) })
	return distinct(sets)
}

// marks returns the punctuation that every match holds, as an expression in the scanner's constants.
func marks(e *expr) string {
	gaps := map[string]string{
		"atAngle": "gapAngle", "atPipe": "gapPipe", "atColon": "gapColon", "atHeading": "gapHash", "atGt": "gapGt", "atBang": "gapBang",
	}
	var needed []string
	for _, part := range e.parts {
		if g := gaps[part.arg]; g != "" && e.op == "opSequence" && !slices.Contains(needed, g) {
			needed = append(needed, g)
		}
	}
	return cmp.Or(strings.Join(needed, "|"), "0")
}

// splitGuard parts the places that a pattern begins with from the rest of it.
func splitGuard(e *expr) (guard, rest *expr) {
	n := 0
	for e.op == "opSequence" && n < len(e.parts)-1 && onlyPlaces(e.parts[n]) {
		n++
	}
	if n == 0 {
		return &expr{op: "opAlso"}, e
	}
	return join("opSequence", e.parts[:n]), join("opSequence", e.parts[n:])
}

func onlyPlaces(e *expr) bool {
	return e.op != "opWord" && e.op != "opAfter" && !slices.ContainsFunc(e.parts, func(part *expr) bool { return !onlyPlaces(part) })
}

const (
	allScenes   = 0xFF
	plainScenes = 0x11 // neither a field nor a letter
)

// scenes returns the settings in which the pattern can match, a bit for each. A scene's number is the sum of 1 in a
// field, 2 in a letter and 4 in a comment.
func scenes(e *expr) uint8 {
	const all, field, letter, comment = allScenes, 0xAA, 0xCC, 0xF0
	exact := map[string]uint8{"atField": field, "atLetter": letter, "atComment": comment, "atBare": field &^ letter &^ comment}
	set := uint8(all)
	switch e.op {
	case "opAt":
		return cmp.Or(exact[e.arg], all)
	case "opNot":
		return all &^ exact[e.parts[0].arg]
	case "opSequence":
		for _, part := range e.parts {
			set &= scenes(part)
		}
	case "opChoice":
		set = 0
		for _, part := range e.parts {
			set |= scenes(part)
		}
	}
	return set
}

// distinct moves to the back each set that overlaps much with an earlier one, since one word would open both.
func distinct(sets [][]string) [][]string {
	var front, back [][]string
	for _, set := range sets {
		shared := map[string]bool{}
		for _, word := range slices.Concat(front...) {
			if _, found := slices.BinarySearch(set, word); found {
				shared[word] = true
			}
		}
		switch {
		case 2*len(shared) <= len(set):
			front = append(front, set)
		case len(shared) < len(set):
			back = append(back, set)
		}
	}
	return append(front, back...)
}

// frequency is a rough guess at how often ordinary text holds one of the words.
func (c *compiler) frequency(set []string) (sum int) {
	for _, word := range set {
		sum++
		if _, common := slices.BinarySearch(c.list("COMMON"), word); common {
			sum += 60
		}
	}
	return sum
}
