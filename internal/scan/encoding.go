package scan

import (
	"bytes"
	"io"
)

// sniffSize is how much of a file decides whether it is binary, as in git.
const sniffSize = 8000

// isBinary asks for more than git does, so that one stray NUL cannot hide a text file.
func isBinary(data []byte) bool {
	data = data[:min(len(data), sniffSize)]
	if bytes.IndexByte(data, 0) < 0 {
		return false
	}
	controls := 0
	for _, c := range data {
		if c < '\t' || c > '\r' && c < ' ' && c != 0x1b {
			controls++
		}
	}
	return controls > 1 && controls*50 > len(data)
}

// fill is io.ReadFull, but the end of the input is io.EOF however much came before it.
func fill(from io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var more int
		more, err = from.Read(buffer[n:])
		n += more
	}
	return n, err
}
