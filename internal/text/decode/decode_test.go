package decode

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const phrase = "the vault opens at dawn?>~ and closes at dusk, when the keeper leaves"

type encoding struct {
	name   string
	encode func(string) string
}

func encodings() []encoding {
	std := func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
	return []encoding{
		{"base64", std},
		{"base64url", func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) }},
		{"wrapped", func(s string) string { return wrap(std(s), 76, "\n") }},
		{"wrapped narrow, indented", func(s string) string { return wrap(std(s), 30, "\r\n    ") }},
		{"wrapped in JSON", func(s string) string { return wrap(std(s), 64, `\n`) }},
		{"wrapped and numbered", func(s string) string { return wrap(std(s), 64, "\n    12\t") }},
		{"hex", func(s string) string { return hex.EncodeToString([]byte(s)) }},
		{"wrapped upper hex", func(s string) string { return wrap(fmt.Sprintf("%X", s), 60, "\n") }},
		{"od", func(s string) string { return wrap(fmt.Sprintf("% x", s), 48, "\n ") }},
		{"colons", func(s string) string { return strings.TrimSuffix(eachByte("%02x:")(s), ":") }},
		{"percent", eachByte("%%%02X")},
		{"unicode", eachByte(`\u%04x`)},
		{"braces", eachByte(`\u{%x}`)},
		{"long unicode", eachByte(`\U%08x`)},
		{"backslash x", eachByte(`\x%02x`)},
		{"octal", eachByte(`\%03o`)},
		{"literals", func(s string) string { return fmt.Sprintf("% #x", s) }},
		{"array", func(s string) string { return wrap(strings.TrimSuffix(eachByte("0x%02X, ")(s), ", "), 72, "\n\t") }},
		{"entities", eachByte("&#%d;")},
		{"hex entities", eachByte("&#x%04X;")},
	}
}

func eachByte(format string) func(string) string {
	return func(s string) string {
		var out strings.Builder
		for _, c := range []byte(s) {
			fmt.Fprintf(&out, format, c)
		}
		return out.String()
	}
}

func wrap(s string, width int, lineBreak string) string {
	var lines []string
	for line := range slices.Chunk([]byte(s), width) {
		lines = append(lines, string(line))
	}
	return strings.Join(lines, lineBreak)
}

// sources returns each part of text that decodes to want.
func sources(text, want string) (parts []string) {
	Walk(text, func(l *Layer) {
		if i := strings.Index(l.Text, want); i >= 0 {
			start, end := l.Span(i, i+len(want))
			parts = append(parts, text[start:end])
		}
	})
	return parts
}

func TestOneLayerIsTracedToItsSpan(t *testing.T) {
	t.Parallel()
	for _, e := range encodings() {
		for indent := range 20 {
			encoded := e.encode(phrase)
			text := "intro\n" + strings.Repeat(" ", indent) + `say "` + encoded + "\" twice\noutro"
			assert.Contains(t, sources(text, phrase), encoded, e.name)
		}
	}
}

func TestTwoLayers(t *testing.T) {
	t.Parallel()
	for _, outer := range encodings() {
		for _, inner := range encodings() {
			encoded := outer.encode(inner.encode(phrase))
			assert.Contains(t, sources("x='"+encoded+"'", phrase), encoded, "%s of %s", outer.name, inner.name)
		}
	}
}

func TestStopsAtTwoLayers(t *testing.T) {
	t.Parallel()
	encode := encodings()[0].encode
	assert.Empty(t, sources(encode(encode(encode(phrase))), phrase))
}

func TestAnyAlignment(t *testing.T) {
	t.Parallel()
	for n := range 8 {
		inBinary := base64.StdEncoding.EncodeToString([]byte(strings.Repeat("\xff", n) + phrase + "\x00\x01\x02"))
		assert.NotEmpty(t, sources(inBinary, phrase), "after %d bytes", n)
		assert.NotEmpty(t, sources("https://x.test/up/"+strings.Repeat("z", n)+inBinary, phrase), "after %d digits", n)
		assert.NotEmpty(t, sources(strings.Repeat("f", n)+hex.EncodeToString([]byte(phrase)), phrase), "after %d hex digits", n)
	}
}

func TestShortestText(t *testing.T) {
	t.Parallel()
	for _, e := range encodings() {
		for indent := range 20 {
			assert.NotEmpty(t, sources(strings.Repeat(".", indent)+e.encode("hunter2x"), "hunter2x"), e.name)
		}
	}
}

func TestWordAfterUnpaddedLine(t *testing.T) {
	t.Parallel()
	var decoded []string
	Layers(base64.StdEncoding.EncodeToString([]byte(phrase[:33]))+"\nZZZZ\n", func(s string, _, _ int) { decoded = append(decoded, s) })
	assert.Contains(t, decoded, phrase[:33])
}

func TestUnescape(t *testing.T) {
	t.Parallel()
	for in, want := range map[string]string{
		`a\/b\"c\\n`: `a/b"c\n`, `\ud83d\ude00`: "😀", `caf%C3%A9`: "café", `\u00e9\t`: "é\t",
		"&#103&#104;&#233;": "ghé",
		// Broken escapes stay as they are.
		"&#;&#x;&#0;&#xd800;&#": "&#;&#x;&#0;&#xd800;&#",
		`100%`:                  `100%`, `%4`: `%4`, `%zz`: `%zz`, `\ud83d!`: `\ud83d!`, `\u{}`: `\u{}`, `\UFFFFFFFF`: `\UFFFFFFFF`, `\089`: `\089`, `\`: `\`,
	} {
		assert.Equal(t, want, unescape(in))
	}
}

func TestOrdinaryTextHasNoLayers(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"", "git commit -m 'Handle internationalization'", `printf "%02x %s" 100%`, `"\x00\x01\xfe"`,
		"func NewReverseProxyHandler(configuration *Configuration)", "/usr/local/share/applications",
	} {
		Layers(text, func(decoded string, _, _ int) { t.Errorf("%q decoded to %q", text, decoded) })
	}
}

func TestBase64(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "hi?>", Base64("aGk_Pg.rest"))
}

func FuzzLayers(f *testing.F) {
	for _, e := range encodings() {
		f.Add("k=" + e.encode(phrase))
		f.Add(e.encode(`\ud83d\ude00 %41` + e.encode("hunter2x")))
	}
	f.Fuzz(func(t *testing.T, text string) {
		total := 0
		Walk(text, func(l *Layer) {
			total += len(l.Text)
			start, end := l.Span(0, len(l.Text))
			require.True(t, 0 <= start && start < end && end <= len(text), "span %d to %d", start, end)
			from, to := l.Span(len(l.Text)/3, len(l.Text)/2)
			require.True(t, start <= from && from <= to && to <= end, "part %d to %d of %d to %d", from, to, start, end)
		})
		require.LessOrEqual(t, total, 100*len(text), "output must be linear in the input")
	})
}

func FuzzRoundTrip(f *testing.F) {
	f.Add([]byte(phrase), uint8(0))
	f.Add([]byte("hunter2x"), uint8(8))
	f.Add([]byte(phrase[:41]), uint8(5))
	all := encodings()
	f.Fuzz(func(t *testing.T, data []byte, which uint8) {
		plain := []byte("........")
		for _, c := range data {
			plain = append(plain, ' '+c%95)
		}
		e := all[int(which)%len(all)]
		require.NotEmpty(t, sources("<"+e.encode(string(plain))+">", string(plain)), e.name)
	})
}

func BenchmarkImage(b *testing.B) {
	data := make([]byte, 75_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	text := base64.StdEncoding.EncodeToString(data)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Layers(text, func(string, int, int) {})
	}
}

func TestTextBeyondASCII(t *testing.T) {
	t.Parallel()
	const text = "пароль: the café's 合言葉 is 😀 and nothing else, ça va"
	for _, e := range encodings()[:10] {
		assert.NotEmpty(t, sources(e.encode(text), text), e.name)
	}
}

func TestTablesAgreeWithTheStandardLibrary(t *testing.T) {
	t.Parallel()
	var places [256]uint16
	for _, enc := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		for n := range 1 << 14 {
			a, b := byte(n>>7), byte(n&127)
			if !printable(a) || !printable(b) {
				continue
			}
			digits := enc.EncodeToString([]byte{a, b, a})
			require.Equal(t, []byte{a, b, a}, decodeBase64(digits))
			for place, digit := range []byte(digits) {
				places[digit] |= 0x111 << place
				require.True(t, isBase64(digit))
			}
		}
	}
	assert.Equal(t, places, placesInText)
}

func TestLiteralsInsideABinaryTable(t *testing.T) {
	t.Parallel()
	for n := range 40 {
		for _, format := range []string{"0x%02x", "0x%02x, "} {
			for _, after := range []string{"", strings.Repeat("\xff", n)} {
				assert.NotEmpty(t, sources(eachByte(format)(strings.Repeat("\x01", n)+"hunter2x"+after), "hunter2x"), "%s after %d", format, n)
			}
		}
	}
}
