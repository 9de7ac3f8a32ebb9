package remembered

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/event"
	"agent-guard/internal/state"
	"agent-guard/internal/text/tokentest"
)

const plum = "plum-Harbor-7731-violin"

func TestExtract(t *testing.T) {
	t.Parallel()
	// Each text holds the password where § stands.
	for _, c := range []struct{ file, text, host string }{
		{".env", "PORT=5432\nDB_PASSWORD=§\nREGION=eu-west-1", ""},
		{".env", "\ufeffexport DB_PASS=\"§\" # rotated\r\nDB_HOST=db.acme.test\r\n", "db.acme.test"},
		{".env", "     1\tDEBUG=true\n     2\tDB_PASSWORD='§'", ""},
		{".env", "     2→DB_PASSWORD=§", ""},
		{".env", "app/.env:12:DB_PASSWORD=§", ""},
		{".env", "+DB_PASSWORD=§", ""},
		{".env", "DATABASE_URL=postgres:/" + "/shop:§@db.acme.test:5432/shop", "db.acme.test"},
		{".env", "CONN=Server=db;Password=§;Encrypt=true", ""},
		{".env", "DSN=host=db password=§", ""},
		{"credentials", "[default]\nregion = us-east-1\npassword = §", ""},
		{"c.json", `{"user":"deploy","port":1,"db":{"password":"§","ssl":true}}`, ""},
		{"config.json", "{\n \"auths\": {\n  \"ghcr.io\": {\n   \"auth\": \"§\"\n", "ghcr.io"},
		{"s.yml", "db:\n  password: § # note\n  pool: 5", ""},
		{"s.yml", "password: >-\n  §\n", ""},
		{"settings.xml", "<password>§</password>", ""},
		{".netrc", "machine api.acme.test login me password §", "api.acme.test"},
		{".netrc", "1:machine api.acme.test\n2:  login me\n3:  password §", "api.acme.test"},
		{".pgpass", "     1\tdb.acme.test:5432:*:shop:§", "db.acme.test"},
		{".npmrc", "//npm.acme.test/:_authToken=§", "npm.acme.test"},
		{".vault-token", "§\n", ""},
	} {
		for _, password := range []string{plum, "hunter2x9"} {
			want := value{text: password}
			if c.host != "" {
				want.hosts = []string{c.host}
			}
			assert.Equal(t, []value{want}, extract("/p/"+c.file, strings.ReplaceAll(c.text, "§", password)), c.text)
		}
	}
}

func TestEverydayValuesAreNotKept(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"postgres", "password", "development", "Password123", "P@ssw0rd", "postgres123", "dev-secret-key", "mysecretpassword", "12345678",
		"true", "5432", "86400000", "localhost", "db.acme.com", "10.0.0.12:5432", "eu-central-1", "/run/secrets/db", "./certs/key2.pem",
		"${DB_PASSWORD}", "$DB_PASSWORD", "<password>", "your-password-here", "changeme1", "xxxxxxxxxx", "[REDACTED:seen-value]",
		"sunshine", "shop_development", "2026-01-01T00:00:00Z", "https://acme.test/token",
	} {
		assert.Empty(t, extract(".env", "DB_PASSWORD="+text), text)
	}
	for _, text := range []string{
		"DB_USER=shop2024x\nDB_PASSWORD=shop2024x", "BUCKET=acme-assets-2024", "STRIPE_SECRET_KEY\nAWS_S3_BUCKET2",
		"CLIENT_ID=" + tokentest.Random("{alnum 24}", 1), "-----BEGIN CERTIFICATE-----\n" + tokentest.Random("{alnum 64}", 1),
	} {
		assert.Empty(t, extract(".env", text), text)
	}
}

func TestPrivateKeyLines(t *testing.T) {
	t.Parallel()
	line := tokentest.Random("{base64 64}", 1)
	key := "-----BEGIN " + "PRIVATE KEY-----\n" + line + "\n-----END " + "PRIVATE KEY-----\n"
	for _, text := range []string{key, fmt.Sprintf(`{"private_key": %q}`, key), "     7\t" + line} {
		assert.Contains(t, extract("key", text), value{text: line})
	}
}

func remember(t testing.TB, dir, text string, now time.Time) *Store {
	s, err := Open(state.At(dir))
	if assert.NoError(t, err) {
		assert.NoError(t, s.Remember("", ".env", text, now))
	}
	return s
}

func TestFindEncoded(t *testing.T) {
	t.Parallel()
	const password = "hunt@r2 x9!"
	dir := t.TempDir()
	remember(t, dir, "DB_HOST=db.acme.test\nDB_PASSWORD='"+password+"'", time.Now())
	s := remember(t, dir, "DB_HOST=elsewhere.test\nDB_PASSWORD='"+password+"'", time.Now())
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for _, form := range []string{
		password, url.PathEscape(password), hex.EncodeToString([]byte(password)), encode("me:" + password), encode(encode(password)),
		"!9x 2r@tnuh", encode("!9x 2r@tnuh"), fmt.Sprintf("% #x", password), "&#104;" + password[1:],
	} {
		assert.Equal(t, []event.Finding{{Kind: event.Secret, Rule: Rule, Start: 2, End: 2 + len(form), Hosts: []string{"db.acme.test"}}}, s.Find("", "x "+form+" y"))
	}
	stateDir, err := os.ReadFile(filepath.Join(dir, "seen"))
	require.NoError(t, err)
	assert.NotContains(t, string(stateDir), password[:4])
}

func passwords(from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&text, "PASSWORD=%s\n", tokentest.Random("{alnum 20}-7", i))
	}
	return text.String()
}

func TestParallelHooksLoseNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var hooks sync.WaitGroup
	for i := range 8 {
		hooks.Go(func() { remember(t, dir, passwords(i, i+1), time.Now()) })
	}
	hooks.Wait()
	assert.Len(t, remember(t, dir, "", time.Now()).Find("", passwords(0, 8)), 8)
}

func TestCaps(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	assert.Empty(t, remember(t, dir, "PASSWORD="+plum, time.Now().Add(-maxAge-time.Hour)).Find("", plum))
	s := remember(t, dir, passwords(0, 300), time.Now())
	assert.Equal(t, maxPerText, s.table.Len())
	for i := 1; i < 5; i++ {
		s = remember(t, dir, passwords(300*i, 300*i+300), time.Now())
	}
	assert.Equal(t, maxValues, s.table.Len())
	assert.Empty(t, s.Find("", passwords(0, 10)))
	assert.Len(t, s.Find("", passwords(1200, 1210)), 10)
}

func TestGoldenStore(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata")))
	require.NoError(t, os.RemoveAll(filepath.Join(dir, "seen")))
	remember(t, dir, "machine acme.test password "+plum, time.Unix(1_700_000_000, 0))
	written, err := os.ReadFile(filepath.Join(dir, "seen"))
	require.NoError(t, err)
	if os.Getenv("UPDATE_GOLDEN") != "" {
		require.NoError(t, os.WriteFile("testdata/seen", written, 0o600))
	}
	golden, err := os.ReadFile("testdata/seen")
	require.NoError(t, err)
	assert.Equal(t, golden, written)
}

func FuzzExtract(f *testing.F) {
	f.Add(".env", "1:a.b: {\nmachine x password \"y\nk=\"a;b=c\" <a>b</a> x:/"+"/u:p%4@h\nh:1:d:u:p")
	f.Fuzz(func(t *testing.T, file, text string) {
		for _, v := range extract(file, text) {
			require.GreaterOrEqual(t, len(v.text), 8)
			require.NotContains(t, strings.Join(v.hosts, ""), "\x00")
		}
	})
}

func BenchmarkFind(b *testing.B) {
	s := remember(b, b.TempDir(), passwords(0, 100), time.Now())
	source, err := os.ReadFile("remembered.go")
	require.NoError(b, err)
	for name, text := range map[string]string{"command": "git commit -m 'Fix the build' && git push", "100KB": strings.Repeat(string(source), 50)[:100_000]} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s.Find("", text)
			}
		})
	}
}
