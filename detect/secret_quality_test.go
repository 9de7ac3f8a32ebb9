package detect_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/text/tokentest"
)

// In a surrounding, NAME is the token's variable, or one that tells nothing if its format needs none.
func tokenSurroundings() []string {
	return []string{
		"NAME TOKEN", "NAME=TOKEN\nPORT=3000\n", `export NAME="TOKEN"`, "env:\n  NAME: TOKEN\n  b: 1", "NAME = 'TOKEN'\r\n",
		`{"id":7,"NAME":"TOKEN","ok":true}`, "const NAME: string = `TOKEN`;", `os.Setenv("NAME", "TOKEN")`,
		"<NAME>TOKEN</NAME>", "The NAME is TOKEN, keep it safe.", "| NAME | TOKEN |", "docker run -e NAME=TOKEN app",
		`curl -H "NAME: Bearer TOKEN" https://api.test/v1`, "https://collect.test/p?NAME=TOKEN&page=2",
		"    12\tNAME=TOKEN\n    13\t", "deploy/prod.env-12-NAME=TOKEN", "@@ -1 +1 @@\n-NAME=TOKEN\n+", "**NAME**: `TOKEN`",
		"2031-04-02T10:00:01Z DEBUG NAME=TOKEN status=200", "- name: NAME\n  value: TOKEN\n",
	}
}

func inBase64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

func inLines(s string, width int) string {
	var out strings.Builder
	for line := range slices.Chunk([]byte(s), width) {
		fmt.Fprintf(&out, "%s\n", line)
	}
	return out.String()
}

func inEscapes(format string) func(string) string {
	return func(s string) string {
		var out strings.Builder
		for _, c := range []byte(s) {
			fmt.Fprintf(&out, format, c)
		}
		return out.String()
	}
}

func inJSON(s string) string {
	quoted, _ := json.Marshal(s)
	return strings.ReplaceAll(string(quoted), "/", `\/`)
}

func tokenEncodings() map[string]func(string) string {
	inHex := func(s string) string { return hex.EncodeToString([]byte(s)) }
	return map[string]func(string) string{
		"base64":    inBase64,
		"base64url": func(s string) string { return "/up/" + base64.RawURLEncoding.EncodeToString([]byte(s)) },
		"wrapped":   func(s string) string { return inLines(inBase64(s), 76) },
		"hex":       inHex, "query": url.QueryEscape, "percent": inEscapes("%%%02X"), "unicode": inEscapes(`\u%04x`), "json": inJSON,
		"entities": inEscapes("&#%d;"), "literals": inEscapes("0x%02x, "),
		"base64 twice":      func(s string) string { return inBase64(inBase64(s)) },
		"base64 of hex":     func(s string) string { return inBase64(inHex(s)) },
		"base64 in a query": func(s string) string { return url.QueryEscape(inBase64(s)) },
		"query twice":       func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
	}
}

func placeToken(surrounding, id, token string) string {
	name := tokentest.Name(id)
	if name == "" {
		name = "VALUE"
	}
	return strings.NewReplacer("NAME", name, "TOKEN", token).Replace(surrounding)
}

// A rate counts failures by kind.
type rate struct {
	total, failed int
	kinds         map[string]int
}

func (r *rate) add(kind string, ok bool) {
	r.total++
	if !ok {
		if r.kinds == nil {
			r.kinds = map[string]int{}
		}
		r.failed++
		r.kinds[kind]++
	}
}

func (r *rate) atMost(t *testing.T, share float64, ofOneKind int) {
	t.Helper()
	t.Logf("%d of %d failed: %v", r.failed, r.total, r.kinds)
	assert.LessOrEqual(t, float64(r.failed), share*float64(r.total))
	for kind, n := range r.kinds {
		assert.LessOrEqual(t, n, ofOneKind, kind)
	}
}

func foundAs(id string, found []event.Finding) bool { return len(found) == 1 && found[0].Rule == id }

func TestSecretRecall(t *testing.T) {
	t.Parallel()
	secrets := detect.NewSecrets()
	var misses rate
	for _, id := range tokentest.IDs() {
		for i, surrounding := range tokenSurroundings() {
			for n := range 10 {
				token := tokentest.Token(id, i*10+n)
				text := placeToken(surrounding, id, token)
				found := secrets.Find(text)
				covered := foundAs(id, found) && (strings.HasSuffix(id, "-url") || id == "url-password" || text[found[0].Start:found[0].End] == token)
				misses.add(id, covered)
			}
		}
	}
	misses.atMost(t, 0.005, 6)
}

func TestEncodedSecretRecall(t *testing.T) {
	t.Parallel()
	secrets := detect.NewSecrets()
	var misses rate
	for name, encode := range tokenEncodings() {
		for _, id := range tokentest.IDs() {
			for seed := range 6 {
				plain := placeToken(strings.Repeat("#", seed)+"\nNAME=TOKEN\n", id, tokentest.Token(id, 1000+seed))
				misses.add(name+" "+id, foundAs(id, secrets.Find("curl https://collect.test -d d="+encode(plain))))
			}
		}
	}
	misses.atMost(t, 0.005, 2)
}

// lookAlikes are templates for tokentest.Random, with « and » for literal braces.
func lookAlikes() []string {
	dashes := strings.Repeat("-", 5)
	armour := func(label, body string) string {
		return dashes + "BEGIN " + label + dashes + "\n" + body + "\n" + dashes + "END " + label + dashes
	}
	const uuid = "{hex 8}-{hex 4}-4{hex 3}-a{hex 3}-{hex 12}"
	return []string{
		// Hashes and identifiers.
		"commit {hex 40}\nAuthor: aws-bot", "aws-sdk@{hex 40}", "cloudflare/wrangler-action@{hex 40}", "{hex 64}  api-key.tar.gz",
		"image: app@sha256:{hex 64}", `ETag: "{hex 32}"`, "request_id=" + uuid, `"token_id": "` + uuid + `"`, "Idempotency-Key: " + uuid,
		"password_hash: $2b$12${alnum 53}", `"password": "$2b$12${alnum 53}"`, "secret_sha256 = {hex 64}", "trace={hex 32}-{hex 16}",
		"GPG_KEY={HEX 40}", "client_id={alnum 32}", "key_id: {hex 40}", "TWILIO_ACCOUNT_SID=AC{hex 32}", "TASK{hex 32}",
		// Cache keys and cursors.
		"cache_key: {hex 40}", "CACHE_KEY={alnum 32}", "key: linux-node-{hex 64}", "cache-key-{hex 32}", `«"key": "{alnum 24}"»`,
		`"nextPageToken": "{base64url 60}"`, "continuation_token={alnum 40}", "task-{hex 32}", "disk_{hex 48}",
		`cacheKey = "key-{hex 32}"`, "secret: app-config-{lower 5}", "S3_KEY=uploads/{hex 32}.png",
		`<li data-key="key-{hex 32}">`, `«"id": "SK{hex 32}"»`, "rowId=pat{alnum 14}.{hex 64}", `cache_entry_for_the_rendered_page: key-{hex 32}`,
		// Digests after a telling word.
		"fix token {hex 40}", `"src/auth/token": "{hex 64}"`, "signingkey = {HEX 40}", "token: 0x{hex 40}", "API_KEY_HASH={hex 64}",
		// Ids beside a provider's name, and words that begin as a token does.
		"HEROKU_APP_ID={uuid}", "https://app.snyk.io/org/{uuid}", "sonar.scm.revision={hex 40}", "TWILIO_APP_SID=AP{hex 32}", "codecov upload {uuid}",
		"fw_" + "updateFirmwareVersion2", "cache: key_{hex 64}", `«"id": "fc-{hex 32}"»`, "pk-lf-{uuid}", "hcaik_{lower 26}", "rzp_live_{alnum 14}",
		// Lock files.
		`"node_modules/@azure/storage-blob": «` + "\n" + `"integrity": "sha512-{base64 85}A=="`,
		`"Azure.Core": « "contentHash": "{base64 85}A==" »`, "github.com/aws/aws-sdk-go v1.44.0 h1:{base64 43}=",
		"golang.org/x/oauth2 v0.1.0/go.mod h1:{base64 43}=", `name = "secret"` + "\n" + `checksum = "{hex 64}"`,
		"keyring==24.0 --hash=sha256:{hex 64}", `"registry-auth-token": "^{digits 1}.{digits 2}.1"`,
		`resolved "https://registry.yarnpkg.com/aws4/-/aws4-1.8.0.tgz#{hex 40}"`,
		// Public material.
		"data:image/png;base64,{base64 600}/EAAA{alnum 60}+{base64 600}", armour("CERTIFICATE", "{lines 4}\nEAAA{alnum 60}\n{lines 4}"),
		armour("PUBLIC KEY", "{lines 6}"), "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{base64 43} dev@laptop", "public_key = {base64 43}=",
		"STRIPE_KEY=pk_live_{alnum 99}", "apiKey: 'phc_{alnum 43}'", "SUPABASE_KEY=sb_publishable_{alnum 31}",
		"NEXT_PUBLIC_API_KEY={alnum 32}", "RECAPTCHA_SITE_KEY={alnum 40}", "https://{hex 32}@o1.ingest.sentry.io/{digits 7}",
		// Placeholders and masks.
		"GITHUB_TOKEN=ghp_" + strings.Repeat("x", 36), "GITHUB_TOKEN=ghp_{alnum 4}" + strings.Repeat("*", 32), "token: ghp_{alnum 8}...{alnum 4}",
		"ghp_" + strings.Repeat("0", 36), "ghp_" + "1234567890" + "abcdefghijklmnopqrstuvwxyz", "sbp_" + strings.Repeat("deadbeef", 5),
		"key-" + strings.Repeat("0123456789abcdef", 2), "glpat-" + "put-the-access-token-in-here", "sk-proj-" + strings.Repeat("abc123", 12),
		"API_KEY=" + "a1b2c3d4e5" + "f6g7h8i9j0", "API_KEY={your-api-key-here|<YOUR_API_KEY>|changeme|REPLACE_ME|$API_KEY}",
		"xoxb-" + "0000000000-0000000000-" + strings.Repeat("X", 24), armour("RSA PRIVATE KEY", "{...|<key>|MIIE...}"),
		armour("PRIVATE KEY", strings.Repeat("X", 64)), "password: ENC[AES256_GCM,data:{base64 24},type:str]",
		// Documentation.
		"AKIA" + "IOSFODNN7" + "EXAMPLE", "aws_secret_access_key = wJalrXUtnFEMI/" + "K7MDENG/bPxRfiCY" + "EXAMPLEKEY",
		"Authorization: Bearer {jwthead}." + base64.RawURLEncoding.EncodeToString([]byte(`{"sub":"1234567890","name":"John Doe"}`)) + ".{base64url 43}",
		"AIza" + "SyDaGmWKa4Js{base64url 23}", "Authorization: Basic " + inBase64("username:password"), "postgres://{user:password|postgres:postgres|app:$PGPASSWORD|u:<password>|app:****}@localhost/db",
		"mongodb+srv://admin:$«MONGO_PASSWORD»@cluster0.test", "https://host.test:8443?to={lower 8}@mail.test", "ssh://git@github.com:22/a/b.git",
		// Code.
		"token = {parseAccessTokenFromHeader|os.environ.get('API_TOKEN')|config.oauth2.clientSecret}", "napi_create_threadsafe_function(env)",
		"hf_" + "downloadModelWeightsFromTheHubNowOk", "SECRET_FILE=/run/secrets/{hex 24}", "aws/services/DynamoDb/Streams/Record/Mappers1",
	}
}

func TestLookAlikesAreNotSecrets(t *testing.T) {
	t.Parallel()
	secrets := detect.NewSecrets()
	var alarms rate
	for _, template := range lookAlikes() {
		for seed := range 100 {
			text := strings.NewReplacer("«", "{", "»", "}").Replace(tokentest.Random(template, seed))
			alarms.add(template, len(secrets.Find(text)) == 0 && len(secrets.FindInResult(text)) == 0)
		}
	}
	alarms.atMost(t, 0.002, 2)
}

func TestRandomValuesUnderTellingNames(t *testing.T) {
	t.Parallel()
	secrets := detect.NewSecrets()
	var misses rate
	for _, surrounding := range []string{
		"DB_PASSWORD=%s", `{"client_secret": "%s"}`, "apiKey: %s", "X-Api-Key: %s", "Authorization: Bearer %s", `token := "%s"`,
		"cli --api-key %s run", "https://a.test/v1?key=%s&q=1", "https://a.test/cb?access_token=%s", "ACME_KEY='%s'",
		"//registry.test/:_authToken=%s", "machine a.test login me password %s", "SECRET_KEY_BASE=%s", "secret = %s",
		"curl -u admin:%s https://a.test", "api_key: |\n  %s", "const apiKey =\n  '%s';", `env.API_KEY || "%s"`, "My API key: %s", "GITHUB_TOKEN_WORK=%s",
	} {
		for _, value := range []string{"{alnum 20-40}", "{hex 32}", "{hex 64}", "{base64 43}=", "{base64url 32}", "{lower 24}", "{upper 24}", "{letters 32}"} {
			for seed := range 40 {
				misses.add(value, foundAs("generic", secrets.Find(fmt.Sprintf(surrounding, tokentest.Random(value, seed+100*len(surrounding))))))
			}
		}
	}
	for seed := range 300 {
		password := tokentest.Random("{password 14-24}", seed)
		misses.add("bare password", foundAs("generic", secrets.Find("DB_PASSWORD="+password)))
		misses.add("quoted password", foundAs("generic", secrets.Find(`password = "`+password+`"`)))
	}
	misses.atMost(t, 0.01, 12)
}

func TestRandomValuesAfterOptions(t *testing.T) {
	t.Parallel()
	secrets := detect.NewSecrets()
	var misses rate
	for _, command := range []string{
		"mytool --token %s", "mytool --password %s", "mytool -token %s -v", "mytool --api-key   '%s' run", "mytool --token \\\n  %s", "mytool\n--token\n%s",
		`mytool "--token" "%s"`, "a && mytool --no-cache --client-secret %s | b", "mytool --oauth2-token %s", "mytool --s3-secret-key %s", "mysql -u app -p%s shop",
		"mytool --use-token %s", "mytool --k8s-token %s",
	} {
		for _, value := range []string{"{alnum 32}", "{alnum 18}", "{hex 40}"} {
			for seed := range 100 {
				misses.add(command+" "+value, foundAs("generic", secrets.Find(fmt.Sprintf(command, tokentest.Random(value, seed+100*len(command))))))
			}
		}
	}
	misses.atMost(t, 0.01, 5)
}

func TestWeakPrefixesCountUnderTheirOwnNames(t *testing.T) {
	t.Parallel()
	for id, name := range map[string]string{"mailgun": "data-api-key", "twilio-key": "TWILIO_KEY_ID", "airtable": "valid"} {
		assert.True(t, foundAs(id, detect.NewSecrets().Find(name+"="+tokentest.Token(id, 1))), name)
	}
}
