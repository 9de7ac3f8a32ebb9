package decode

// The tables are literals so that the linker lays them out and nothing runs at start-up.

const (
	inDump = 32 // set in hexDigit for a digit or a separator between digits
	inHex  = 16 // set in hexDigit for a digit; the bits below are its value
)

// base64Value holds the standard and the URL alphabet at once.
var base64Value = [256]byte{
	'A': 0, 'B': 1, 'C': 2, 'D': 3, 'E': 4, 'F': 5, 'G': 6, 'H': 7, 'I': 8, 'J': 9, 'K': 10,
	'L': 11, 'M': 12, 'N': 13, 'O': 14, 'P': 15, 'Q': 16, 'R': 17, 'S': 18, 'T': 19, 'U': 20, 'V': 21,
	'W': 22, 'X': 23, 'Y': 24, 'Z': 25, 'a': 26, 'b': 27, 'c': 28, 'd': 29, 'e': 30, 'f': 31, 'g': 32,
	'h': 33, 'i': 34, 'j': 35, 'k': 36, 'l': 37, 'm': 38, 'n': 39, 'o': 40, 'p': 41, 'q': 42, 'r': 43,
	's': 44, 't': 45, 'u': 46, 'v': 47, 'w': 48, 'x': 49, 'y': 50, 'z': 51, '0': 52, '1': 53, '2': 54,
	'3': 55, '4': 56, '5': 57, '6': 58, '7': 59, '8': 60, '9': 61, '+': 62, '-': 62, '/': 63, '_': 63,
}

// digitBit is 1 for the digits of base64Value.
var digitBit = [256]byte{
	'A': 1, 'B': 1, 'C': 1, 'D': 1, 'E': 1, 'F': 1, 'G': 1, 'H': 1, 'I': 1, 'J': 1, 'K': 1, 'L': 1, 'M': 1,
	'N': 1, 'O': 1, 'P': 1, 'Q': 1, 'R': 1, 'S': 1, 'T': 1, 'U': 1, 'V': 1, 'W': 1, 'X': 1, 'Y': 1, 'Z': 1,
	'a': 1, 'b': 1, 'c': 1, 'd': 1, 'e': 1, 'f': 1, 'g': 1, 'h': 1, 'i': 1, 'j': 1, 'k': 1, 'l': 1, 'm': 1,
	'n': 1, 'o': 1, 'p': 1, 'q': 1, 'r': 1, 's': 1, 't': 1, 'u': 1, 'v': 1, 'w': 1, 'x': 1, 'y': 1, 'z': 1,
	'0': 1, '1': 1, '2': 1, '3': 1, '4': 1, '5': 1, '6': 1, '7': 1, '8': 1, '9': 1, '+': 1, '-': 1, '/': 1,
	'_': 1,
}

// placesInText has bit n set if a digit can be the nth of three groups that decode to printable ASCII.
var placesInText = [256]uint16{
	'A': 0xeee, 'B': 0xccc, 'C': 0xbbb, 'D': 0xbbb, 'E': 0xeee, 'F': 0xeee, 'G': 0xaaa, 'H': 0xaaa, 'I': 0xddd,
	'J': 0xddd, 'K': 0x999, 'L': 0x999, 'M': 0xddd, 'N': 0xddd, 'O': 0x999, 'P': 0x999, 'Q': 0xfff, 'R': 0xddd,
	'S': 0xbbb, 'T': 0xbbb, 'U': 0xfff, 'V': 0xfff, 'W': 0xbbb, 'X': 0xbbb, 'Y': 0xddd, 'Z': 0xddd, 'a': 0x999,
	'b': 0x999, 'c': 0xddd, 'd': 0xddd, 'e': 0x999, 'f': 0x999, 'g': 0xeee, 'h': 0xccc, 'i': 0xaaa, 'j': 0xaaa,
	'k': 0xeee, 'l': 0xeee, 'm': 0xaaa, 'n': 0xaaa, 'o': 0xccc, 'p': 0xccc, 'q': 0x888, 'r': 0x888, 's': 0xccc,
	't': 0xccc, 'u': 0x888, 'v': 0x888, 'w': 0xeee, 'x': 0xccc, 'y': 0xaaa, 'z': 0xaaa, '0': 0xeee, '1': 0xeee,
	'2': 0xaaa, '3': 0xaaa, '4': 0xccc, '5': 0xccc, '6': 0x888, '7': 0x888, '8': 0xccc, '9': 0xccc, '+': 0x888,
	'-': 0x888, '/': 0x888, '_': 0x888,
}

var hexDigit = [256]byte{
	'0': 48, '1': 49, '2': 50, '3': 51, '4': 52, '5': 53, '6': 54, '7': 55, '8': 56, '9': 57, 'a': 58,
	'b': 59, 'c': 60, 'd': 61, 'e': 62, 'f': 63, 'A': 58, 'B': 59, 'C': 60, 'D': 61, 'E': 62, 'F': 63,
	' ': inDump, ':': inDump,
}

func isBase64(c byte) bool { return digitBit[c] != 0 }

func isHex(c byte) bool { return hexDigit[c]&inHex != 0 }

func hexByte(high, low byte) byte { return hexDigit[high]<<4 | hexDigit[low]&15 }
