package jsontree

import "strconv"

// A Writer builds one JSON object, member by member. Empty members are left out.
type Writer struct{ buffer []byte }

// Raw adds a member whose value is already JSON.
func (w *Writer) Raw(key string, value []byte) {
	if len(value) > 0 {
		w.key(key)
		w.buffer = append(w.buffer, value...)
	}
}

// String adds a string.
func (w *Writer) String(key, value string) {
	if value != "" {
		w.key(key)
		w.buffer = AppendString(w.buffer, value)
	}
}

// Int adds a number, zero included.
func (w *Writer) Int(key string, value int64) {
	w.key(key)
	w.buffer = strconv.AppendInt(w.buffer, value, 10)
}

// Flag adds true, and leaves false out.
func (w *Writer) Flag(key string, value bool) {
	if value {
		w.Raw(key, []byte("true"))
	}
}

// Strings adds an array of strings.
func (w *Writer) Strings(key string, values []string) {
	if len(values) == 0 {
		return
	}
	w.key(key)
	separator := byte('[')
	for _, value := range values {
		w.buffer = AppendString(append(w.buffer, separator), value)
		separator = ','
	}
	w.buffer = append(w.buffer, ']')
}

// Bytes returns the object so far, or nil if it has no member. Adding a member overwrites its closing brace.
func (w *Writer) Bytes() []byte {
	if w.buffer == nil {
		return nil
	}
	return append(w.buffer, '}')
}

func (w *Writer) key(key string) {
	if w.buffer == nil {
		w.buffer = append(make([]byte, 0, 512), '{')
	} else {
		w.buffer = append(w.buffer, ',')
	}
	w.buffer = append(AppendString(w.buffer, key), ':')
}
