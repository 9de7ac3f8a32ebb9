package detect

import (
	"math"
	"strings"

	"agent-guard/internal/text/contains"
)

// Oddness is near 0.1 for words and identifiers, and near 0.65 for random strings of any alphabet.
const (
	wordyOddness  = 0.22
	randomOddness = 0.36
)

// commonAfter holds, for each letter, those that often follow it in English and in code.
var commonAfter = [26]string{
	"bcdfgiklmnprstuvwy", "aeilorsuy", "acehiklmorstu", "adeilnorsu", "abcdefgilmnpqrstvwxy", "aefilortu",
	"aehilnorsu", "aeiortu", "abcdefglmnoprstvxz", "os", "egis", "adeilostuy", "abdeimopsuy", "acdefgiklnostuv",
	"abcdefgiklmnoprstuvw", "aehikloprstu", "u", "acdefgiklmnoprstuvy", "acehiklmnopstuwy", "acdefhilmoprstuy",
	"abcefgilmnprst", "aeio", "aehinors", "ceipt", "nops", "e",
}

// oddness is the share of neighbouring characters in s that words would not put together. Shannon entropy cannot
// tell a long identifier from a key, as both use many letters; this can. It is -1 if s shows too little to judge.
func oddness(s string) float64 {
	halves, pairs := 0, 0
	for i := 1; i < len(s); i++ {
		a, b := s[i-1], s[i]
		switch {
		case isSeparator(a) || isSeparator(b) || isDigitByte(a) && isDigitByte(b):
			continue
		case !isLetterByte(a) || !isLetterByte(b):
			halves += 2
		case isLowerByte(a) && isUpperByte(b):
			halves++ // camelCase does this once a word
		case strings.IndexByte(commonAfter[(a|0x20)-'a'], b|0x20) < 0:
			halves += 2
		case isUpperByte(b) && i > 1 && isLowerByte(s[i-2]):
			halves++ // a word of one letter
		}
		pairs++
	}
	if pairs < 5 {
		return -1
	}
	return float64(halves) / float64(2*pairs)
}

func isSeparator(c byte) bool {
	return c == '-' || c == '_' || c == '.' || c == '/' || c == ' ' || c == ':' || c == '=' || c >= 0x80
}

// wordy reports whether s is made of words, as in a function name or "put-the-key-here".
func wordy(s string) bool {
	odd := oddness(s)
	return odd >= 0 && odd < wordyOddness
}

// looksRandom reports whether s could have come from a key generator.
func looksRandom(s string) bool {
	return oddness(s) >= randomOddness && shannonEntropy(s) >= min(2.9, 0.7*math.Log2(float64(len(s)))) && !madeUp(s)
}

// madeUp reports whether a person typed s to stand for a token: it is masked, counts, repeats or says so.
func madeUp(s string) bool {
	s = s[:min(len(s), 512)]
	return saysPlaceholder(s) || predictable(s) || repeats(s) || isPublishedSample(s)
}

// isPublishedSample knows, by a fragment, keys from providers' manuals and emulators that look real.
func isPublishedSample(s string) bool {
	return contains.Any(s,
		"DaGmWKa4Js",                                           // Google
		"Eby8vdM02x",                                           // Azure's storage emulator
		"C2y6yDjf5/",                                           // Azure's Cosmos DB emulator
		"16C7e42F29",                                           // GitHub
		"4eC39HqLyj",                                           // Stripe
		"HdqTcvCH1v",                                           // Telegram
		"2YotnFZFEj", "tGzv3JOkF0", "czZCaGRSa3", "mF_9.B5f-4", // OAuth's RFCs, which its libraries quote
		"123e4567-e", "550e8400-e", "f47ac10b-5", "3fa85f64-5", "f81d4fae-7", "-9dad-11d1", // the UUIDs of manuals
		"ST2EY72KQI", // Dynatrace
		"q6TGTJyvoI", // Paddle
	)
}

func saysPlaceholder(s string) bool {
	if contains.Any(s, "YOUR", "your_", "your-", "_here", "-here", "_HERE", "FAKE", "fake_", "_fake", "...", "***") {
		return true
	}
	return contains.Any(strings.ToLower(s), "example", "xxxxxx", "placeholder", "redacted", "changeme", "replace",
		"dummy", "sample", "notreal", "notareal")
}

// predictable reports whether much of s stands still or counts up, as in 0000, 1234 and aBcD.
func predictable(s string) bool {
	guessed, streak := 0, 0
	for i := 1; i < len(s); i++ {
		if rise := (s[i] | 0x20) - (s[i-1] | 0x20); rise > 1 && s[i-1:i+1] != "90" {
			streak = 0
			continue
		}
		// Random hex often rises once, but seldom twice running.
		streak++
		if streak == 2 {
			guessed += 3
		} else if streak > 2 {
			guessed++
		}
	}
	return guessed*5 > len(s)*3 || interleavedCount(s)
}

// interleavedCount reports whether s runs like a1b2c3d4 or 01020304.
func interleavedCount(s string) bool {
	guessed := 0
	for i := 3; i < len(s); i++ {
		if a, b := (s[i]|0x20)-(s[i-2]|0x20), (s[i-1]|0x20)-(s[i-3]|0x20); a <= 1 && b <= 1 && a+b > 0 {
			guessed++
		}
	}
	return guessed >= 6 && guessed*5 > len(s)*2
}

// repeats reports whether s is mostly copies of a piece of itself.
func repeats(s string) bool {
	const piece = 6
	if len(s) < 2*piece {
		return false
	}
	copies := 0
	for _, at := range [...]int{len(s) / 2, len(s) * 2 / 3, len(s) - piece} {
		if at+piece <= len(s) && strings.Index(s, s[at:at+piece]) < at {
			copies++
		}
	}
	return copies >= 2
}

// shannonEntropy is in bits a byte.
func shannonEntropy(s string) float64 {
	var counts [256]int32
	for i := range len(s) {
		counts[s[i]]++
	}
	sum := 0.0
	for _, n := range counts {
		if n > 1 {
			sum += float64(n) * math.Log2(float64(n))
		}
	}
	return max(0, math.Log2(float64(len(s)))-sum/float64(len(s)))
}
