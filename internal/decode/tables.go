package decode

// The tables are literals so that the linker lays them out and nothing runs at start-up.

const (
	inBase64 = 64 // set in base64Digit for a digit; the bits below are its value
	inDump   = 32 // set in hexDigit for a digit or a separator between digits
	inHex    = 16 // set in hexDigit for a digit; the bits below are its value
)

// base64Digit holds the standard and the URL alphabet at once.
var base64Digit = [256]byte{
	'A': 64, 'B': 65, 'C': 66, 'D': 67, 'E': 68, 'F': 69, 'G': 70, 'H': 71, 'I': 72, 'J': 73,
	'K': 74, 'L': 75, 'M': 76, 'N': 77, 'O': 78, 'P': 79, 'Q': 80, 'R': 81, 'S': 82, 'T': 83,
	'U': 84, 'V': 85, 'W': 86, 'X': 87, 'Y': 88, 'Z': 89, 'a': 90, 'b': 91, 'c': 92, 'd': 93,
	'e': 94, 'f': 95, 'g': 96, 'h': 97, 'i': 98, 'j': 99, 'k': 100, 'l': 101, 'm': 102, 'n': 103,
	'o': 104, 'p': 105, 'q': 106, 'r': 107, 's': 108, 't': 109, 'u': 110, 'v': 111, 'w': 112, 'x': 113,
	'y': 114, 'z': 115, '0': 116, '1': 117, '2': 118, '3': 119, '4': 120, '5': 121, '6': 122, '7': 123,
	'8': 124, '9': 125, '+': 126, '-': 126, '/': 127, '_': 127,
}

var hexDigit = [256]byte{
	'0': 48, '1': 49, '2': 50, '3': 51, '4': 52, '5': 53, '6': 54, '7': 55, '8': 56, '9': 57, 'a': 58,
	'b': 59, 'c': 60, 'd': 61, 'e': 62, 'f': 63, 'A': 58, 'B': 59, 'C': 60, 'D': 61, 'E': 62, 'F': 63,
	' ': inDump, ':': inDump,
}

func isBase64(c byte) bool { return base64Digit[c] != 0 }

func isHex(c byte) bool { return hexDigit[c]&inHex != 0 }

func hexByte(high, low byte) byte { return hexDigit[high]<<4 | hexDigit[low]&15 }
