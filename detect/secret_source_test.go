package detect_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"agent-guard/detect"
	"agent-guard/internal/text/tokentest"
)

func TestALiteralInSourceIsRedactedOnlyIfItIsRandom(t *testing.T) {
	t.Parallel()
	for _, source := range []string{
		`r = client.post("/login", json={"user": "me", "password": "@@"})`, `        json={"password": "@@"},`,
		"client.post(\n    url,\n    {\n        'user': {'password': '@@'},\n    },\n)", "  .send({\n    user: 'me',\n    password: '@@'\n  })",
		"payload = {\n    \"tags\": [\"a\"],\n    \"password\": \"@@\",\n}", "const users = [\n  {\n    password: \"@@\"\n  },\n];",
		`    return {"password": "@@"}`, "export default {\n  password: '@@'\n}", "const user = () => ({\n  password: '@@'\n})",
		`post(t, map[string]string{"password": "@@"})`, `fields = [{"name": "password", "type": "text", "value": "@@"}]`,
		"User.objects.create(\n    name=\"me\",\n    password=\"@@\"\n)", "def test_login(client):\n    user = 1\n    password = \"@@\"\n",
	} {
		for _, shown := range asShown(source)[:4] {
			chosen := strings.ReplaceAll(shown, "@@", "hunter2x")
			assert.Equal(t, chosen, redactedResult(chosen))
			for _, secret := range []string{tokentest.Random("{alnum 24}", 1), tokentest.Token("npm", 1)} {
				assert.NotContains(t, redactedResult(strings.ReplaceAll(shown, "@@", secret)), secret)
			}
		}
	}
}

func TestAnObjectThatAProgramPrintsIsRedacted(t *testing.T) {
	t.Parallel()
	for _, output := range []string{
		"{\n  \"db\": [\n    {\n      \"password\": \"hunter2x\"\n    }\n  ]\n}", "config: {\n  password: 'hunter2x'\n}",
		`level=info body={"password":"hunter2x"}`, `CONFIG={"password": "hunter2x"}`, `config={"password": "hunter2x"}`,
		`curl -d '{"password": "hunter2x"}' a.test`, `insert into t values('{"password": "hunter2x"}')`,
		"environ({'HOME': '/root', 'DB_PASSWORD': 'hunter2x'})", "Settings(db={'password': 'hunter2x'})",
		"x = f(1)\n{\"password\": \"hunter2x\"}", "connect(db, retrying\n{\"password\": \"hunter2x\"}", "db = {\n  password = \"hunter2x\"\n}",
		"[db]\n  password = \"hunter2x\"", "class: a\ndb:\n  password: \"hunter2x\"",
	} {
		for _, shown := range asShown(output)[:4] {
			assert.NotContains(t, redactedResult(shown), "hunter2x")
		}
	}
}

// Each text is left alone, and its twin is redacted.
func TestWhatOnlyResemblesASecretIsLeftAlone(t *testing.T) {
	t.Parallel()
	random, uuid := tokentest.Random("{alnum 24}", 3), tokentest.Random("{hex 8}-{hex 4}-4{hex 3}-a{hex 3}-{hex 12}", 1)
	for _, pair := range [][2]string{
		{`tests/login.py:12:    "password": "hunter2x",`, `conf/db.json:12:    "password": "hunter2x",`},
		{`api.ts:7:password: "hunter2x"`, `main.go:7: {"password": "hunter2x"}`},
		// Made-up values.
		{`{"password": "wrongpass1"}`, `{"password": "wrenpath1"}`},
		{`password: incorrectpassword123`, `password: incorrigible123`},
		{`login("me", password="Str0ngP@ssw0rd!")`, `DB_PASSWORD="Str0ngP@ssw0rd!"`},
		{`send({"password": "N3wS3cur3P@ss#42"})`, `{"password": "N3wS3cur3P@ss#42"}`},
		{"AUTH_SECRET=generate-with-openssl-rand-base64-32", "AUTH_SECRET=generous-walrus-orchard-32"},
		{"DB_PASSWORD=set-me-in-the-dashboard", "DB_PASSWORD=set-violin-harbor-plum"},
		{"SMTP_PASSWORD=my-smtp-password", "SMTP_PASSWORD=plum-smtp-password"},
		{"JWT_SECRET=dev-secret-do-not-use-in-production", "JWT_SECRET=dev-secret-walrus"},
		{"OPENAI_API_KEY=sk-proj-", "OPENAI_API_KEY=sk-proj-k9plum"},
		{"JWT_SECRET=at-least-32-characters", "JWT_SECRET=atlas-32-charcoal"},
		{`"password": "Fjalëkalimi",`, `"password": "Fjalë7kalimi",`},
		// Patterns.
		{`"password": "^(?=.*[A-Z])(?=.*\\d).{8,}$",`, `"password": "^k(Z]7d.8$q",`},
		{`password: /^[a-zA-Z0-9!@#]{8,30}$/`, `password: aZ9!@#k-Z30q`},
		{`PASSWORD = r"^.{12,64}$"`, `PASSWORD = "^x{12k64$"`},
		// Retries and paging.
		{`"ClientToken": "` + random + `",`, `ClientToken: "s.` + random + `",`},
		{`"clientToken": "` + uuid + `",`, `"client_token": "` + uuid + `",`},
		{"--client-token " + uuid, "--client-token " + random},
		{`"nextForwardToken": "f/` + random + `"`, `"SessionToken": "f/` + random + `"`},
		{`"CreationToken": "` + uuid + `"`, `"AccessToken": "` + uuid + `"`},
		// Types and asides.
		{"  adminPassword: XmlStringMaxLen256;", "  adminPassword: " + random + ";"},
		{"read in one pass (GHSA-6jq5-7362-344c)", "the pass " + random},
		// The next field of a log line.
		{"WARN input=../../etc/passwd new_id=2026-01-27-" + uuid, "WARN input=../../etc/passwd api_key=" + random},
		{"refreshed token request_id=" + random, "refreshed token " + random},
		{"read /etc/passwd " + random, "passwd " + random},
	} {
		assert.Equal(t, pair[0], redactedResult(pair[0]))
		assert.Equal(t, 1, detect.CountMarkers(redactedResult(pair[1])), pair[1])
	}
}

// A result or an edit may begin and end anywhere.
func TestAnyExcerptOfNestedTextCanBeRead(t *testing.T) {
	t.Parallel()
	text := tokentest.Random("  1\tf(\\n+ a?b&key=AIza{alnum 35}", 1) + ",\n  json={'pwd': 'hunter2x'})\n]}"
	for start := range len(text) {
		for end := start; end <= len(text); end++ {
			assert.NotPanics(t, func() { redactedResult(text[start:end]) }, text[start:end])
		}
	}
}
