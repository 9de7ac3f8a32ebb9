package flow

// MaxTokens caps the words and signs in one piece of code. A parser spends some hundred bytes on each.
const MaxTokens = 1_000_000

// TokenUnit is what MaxTokens counts, for a message.
const TokenUnit = "words and signs in a piece of code"

// TooManyTokens reports whether source has more than MaxTokens, and so would take too much memory to parse.
func TooManyTokens(source string) bool {
	if len(source) <= MaxTokens {
		return false
	}
	count, inWord := 0, false
	for _, c := range []byte(source) {
		isWord := c >= 0x80 || c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
		if isWord && !inWord || !isWord && c > ' ' {
			count++
		}
		inWord = isWord
	}
	return count > MaxTokens
}
