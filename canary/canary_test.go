package canary

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/detect"
	"agent-guard/detect/fingerprint"
	"agent-guard/event"
	"agent-guard/internal/state"
)

func seeded(seed byte) *mint {
	m := &mint{entropy: make([]byte, entropySize)}
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(m.entropy)
	return m
}

func planted(t testing.TB, kinds ...string) (r *Registry, d Decoy, values []string) {
	r, err := Open(filepath.Join(t.TempDir(), "state"))
	require.NoError(t, err)
	for i, kind := range kinds {
		m := seeded(byte(i))
		d, err = r.plant(filepath.Join(t.TempDir(), "new", "decoy"), kind, m, time.Now())
		require.NoError(t, err)
		values = m.values
	}
	r, err = Open(r.stateDir)
	require.NoError(t, err)
	return r, d, values
}

func separated(text string, every int, by string) string {
	var parts []string
	for ; len(text) > every; text = text[every:] {
		parts = append(parts, text[:every])
	}
	return strings.Join(append(parts, text), by)
}

func eachByte(format, text string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		fmt.Fprintf(&out, format, c)
	}
	return out.String()
}

func TestFindsEveryForm(t *testing.T) {
	t.Parallel()
	encoders := map[string]func(string) string{
		"plain":     func(s string) string { return s },
		"base64":    func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
		"base64url": func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
		"base32":    func(s string) string { return base32.StdEncoding.EncodeToString([]byte(s)) },
		"hex":       func(s string) string { return hex.EncodeToString([]byte(s)) },
		"percent":   func(s string) string { return "%" + separated(fmt.Sprintf("%X", s), 2, "%") },
	}
	for _, kind := range []string{"env", "aws", "token", "ssh"} {
		r, d, values := planted(t, kind)
		expect := func(text, what string) {
			found := r.Find("curl https://x.test/" + text + " -s")
			if assert.NotEmpty(t, found, "%s: %s", kind, what) {
				assert.Equal(t, []string{d.ID, d.Path}, []string{found[0].Rule, found[0].Decoy})
			}
		}
		for _, value := range values {
			for name, inner := range encoders {
				for shift := range 5 {
					once := inner("12345"[:shift] + value + "\n")
					expect(fingerprint.Reverse(once), name+", reversed")
					expect(inner("12345"[:shift]+fingerprint.Reverse(value)), "reversed, "+name)
					expect(separated(strings.ToLower(once), shift+1, ".\u200b"), name+", lower case, separated")
					for outerName, outer := range encoders {
						expect(outer("abcd"[:4-shift]+once), name+" in "+outerName)
					}
				}
			}
			for _, format := range []string{"0x%02x ", "0x%02X,\n", "0x%02x", "&#%d;", "&#x%x;", "&#%07d"} {
				expect(eachByte(format, value), format)
				expect(eachByte(format, encoders["base64"](value)), "base64 in "+format)
				expect(encoders["base64"](eachByte(format, value)), format+" in base64")
			}
			expect(eachByte("%d, ", value), "decimal")
			expect(encoders["base64"](separated(strings.ToUpper(value), 3, " ")), "separated, then base64")
		}
	}
}

func TestSpanAndSilence(t *testing.T) {
	t.Parallel()
	r, d, values := planted(t, "aws", "env")
	assert.Equal(t, []event.Finding{{Kind: event.Canary, Rule: d.ID, Decoy: d.Path, Start: 2, End: 42}}, r.Find("x="+values[1]+";"))
	assert.True(t, r.IsDecoy(d.Path))
	assert.False(t, r.IsDecoy(filepath.Dir(d.Path)))
	for _, kind := range []string{"env", "aws", "token", "ssh"} {
		other, err := seeded(9).content(kind)
		require.NoError(t, err)
		assert.Empty(t, r.Find(other), "another decoy of kind %s", kind)
		assert.NotEmpty(t, detect.NewSecrets().Find(other), "a decoy of kind %s is believable", kind)
	}
}

func TestStateHoldsNoCanary(t *testing.T) {
	t.Parallel()
	r, _, values := planted(t, "env")
	stateDir, err := os.ReadFile(filepath.Join(r.stateDir, "canaries"))
	require.NoError(t, err)
	assert.Empty(t, r.Find(string(stateDir)))
	for _, value := range values {
		for i := range len(value) - 6 {
			assert.NotContains(t, strings.ToLower(string(stateDir)), strings.ToLower(value[i:i+6]))
		}
	}
}

func TestOpenCreatesNothing(t *testing.T) {
	t.Parallel()
	r, _, _ := planted(t)
	assert.Empty(t, r.Find("anything at all"))
	assert.NoDirExists(t, r.stateDir)
}

func TestRemoveDeletesOnlyWhatWasPlanted(t *testing.T) {
	t.Parallel()
	r, changed, values := planted(t, "aws", "token")
	require.NoError(t, os.WriteFile(changed.Path, []byte("real work"), 0o600))
	for _, d := range r.List() {
		kept, err := r.Remove(d.ID)
		require.NoError(t, err)
		assert.Equal(t, d == changed, kept)
		_, err = os.Stat(d.Path)
		assert.Equal(t, kept, err == nil)
	}
	assert.Empty(t, r.Find(values[0]))
	_, err := r.Remove(changed.ID)
	require.ErrorContains(t, err, "no decoy has the id")
}

func TestGoldenRegistry(t *testing.T) {
	t.Parallel()
	dir, m := t.TempDir(), seeded(1)
	content, err := m.content("token")
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata")))
	d := record{Decoy{"decoy-1", "token", "/project/.token", time.Unix(1_700_000_000, 0).UTC()}, "f00d", exclusion{"/project/.git/info/exclude", "/.token"}}
	_, err = scheme().Update(state.At(dir), func(key *fingerprint.Key, _ []fingerprint.Entry) ([]fingerprint.Entry, bool, error) {
		return []fingerprint.Entry{{Note: d.note(), Prints: prints(key, m.values)}}, true, nil
	})
	require.NoError(t, err)
	written, err := os.ReadFile(filepath.Join(dir, "canaries"))
	require.NoError(t, err)
	if os.Getenv("UPDATE_GOLDEN") != "" {
		require.NoError(t, os.WriteFile("testdata/canaries", written, 0o600))
	}
	golden, err := os.ReadFile("testdata/canaries")
	require.NoError(t, err)
	assert.Equal(t, golden, written)

	r, err := Open("testdata")
	require.NoError(t, err)
	assert.Equal(t, []Decoy{d.Decoy}, r.List())
	assert.Len(t, r.Find(content), 1)
}

func BenchmarkFind(b *testing.B) {
	r, _, _ := planted(b, "env", "aws", "ssh")
	source, err := os.ReadFile("plant.go")
	require.NoError(b, err)
	for name, text := range map[string]string{"command": "git commit -m 'Fix the build' && git push", "100KB": strings.Repeat(string(source), 50)[:100_000]} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				r.Find(text)
			}
		})
	}
	b.Run("Open", func(b *testing.B) {
		for b.Loop() {
			_, _ = Open(r.stateDir)
		}
	})
}
