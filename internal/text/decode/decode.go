// Package decode sees through the encodings in which a secret can hide: base64 and base64url, hex, percent-encoding,
// backslash escapes and numeric HTML entities. It yields only what decodes to text, and takes time linear in its input.
package decode

import (
	"unicode"
	"unicode/utf8"
)

const (
	maxDepth = 2
	// minText is the shortest text worth reporting from base64 or hex. Shorter ones arise by chance in any identifier.
	minText = 8
)

// Layers calls visit for every decodable stretch of text, two layers deep, with the span of text that it came from.
// Base64 is found at any alignment. For escapes, the stretch is the line that holds them.
func Layers(text string, visit func(decoded string, start, end int)) {
	Walk(text, func(l *Layer) {
		start, end := l.Span(0, len(l.Text))
		visit(l.Text, start, end)
	})
}

// Walk is Layers for callers that need to trace a part of what was decoded back to its place.
func Walk(text string, visit func(*Layer)) {
	walker{visit: visit}.walk(text)
}

// A Block is base64 that is wrapped over two lines or more.
type Block struct {
	Digits     string // without line breaks and margins
	Width      int    // of the first line
	Start, End int
}

// WalkBlocks is Walk, and in the same pass shows each block in text itself, whatever it decodes to.
func WalkBlocks(text string, visit func(*Layer), block func(Block)) {
	walker{visit: visit, block: block}.walk(text)
}

// A Layer is one decoded stretch.
type Layer struct {
	Text string

	outer      *Layer // nil if the stretch stands in the original text
	start, end int    // in outer
	escaped    string // the stretch itself, if Text came from undoing escapes
	origins    []int  // where in escaped each byte of Text came from; built on first use
}

// Span returns the part of the original text that encodes Text[start:end]. It is exact through escapes. Base64 and
// hex count as a whole, since a blob with a piece cut out no longer decodes.
func (l *Layer) Span(start, end int) (int, int) {
	for ; l != nil; l = l.outer {
		if l.escaped == "" || start == 0 && end == len(l.Text) {
			start, end = l.start, l.end
			continue
		}
		if l.origins == nil {
			l.origins = origins(l.escaped)
		}
		start, end = l.start+l.origins[start], l.start+l.origins[end]
	}
	return start, end
}

type walker struct {
	visit func(*Layer)
	block func(Block) // may be nil
	outer *Layer
	depth int
}

func (w walker) walk(text string) {
	w.blobs(text)
	w.spacedHex(text)
	w.hexLiterals(text)
	w.escapes(text)
}

func (w walker) emit(l *Layer) {
	l.outer = w.outer
	w.visit(l)
	if w.depth+1 < maxDepth {
		walker{visit: w.visit, outer: l, depth: w.depth + 1}.walk(l.Text)
	}
}

// emitTexts emits each stretch of text in data; span maps its bounds in data to bounds in what was decoded.
func (w walker) emitTexts(data []byte, span func(from, to int) (int, int)) {
	for from := 0; from+minText <= len(data); {
		to := from + textLen(data[from:])
		if to-from >= minText {
			start, end := span(from, to)
			w.emit(&Layer{Text: string(data[from:to]), start: start, end: end})
		}
		from = to + 1
	}
}

// textLen returns the length of the printable UTF-8 with which data begins.
func textLen(data []byte) int {
	n := 0
	for n < len(data) {
		if printable(data[n]) {
			n++
			continue
		}
		if data[n] < 0xc2 {
			break
		}
		r, size := utf8.DecodeRune(data[n:])
		if r == utf8.RuneError || unicode.IsControl(r) {
			break
		}
		n += size
	}
	return n
}

func printable(c byte) bool {
	return c-' ' < 0x7f-' ' || c == '\n' || c == '\t' || c == '\r'
}
