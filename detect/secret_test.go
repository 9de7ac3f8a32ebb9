package detect_test

import (
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/text/tokentest"
)

func redactedResult(text string) string {
	return detect.Redact(text, detect.NewSecrets().FindInResult(text))
}

func ExampleSecrets_FindInResult() {
	text := "PORT=3000\nDB_PASSWORD=plum-Harbor-7731-violin\n"
	fmt.Print(detect.Redact(text, detect.NewSecrets().FindInResult(text)))
	// Output:
	// PORT=3000
	// DB_PASSWORD=[REDACTED:named-value]
}

func TestValuesAreRedactedByKeyName(t *testing.T) {
	t.Parallel()
	// The value stands between « and ».
	for _, marked := range []string{
		// Env files and commands.
		"DB_PASSWORD=«plum-Harbor-7731-violin»\nPORT=1", "export PGPASSWORD='«swordfish»'", "MYSQL_PWD=«83920174»", `SMTP_PASS="«two more words»"`,
		"JWT_SECRET=«moonlit-orchard»", "DB_PASSWORD=«p@ss&w0rd;x» # prod", `["PATH=/bin","DB_PASSWORD=«hunter2x»"]`, "  - REDIS_PASSWORD=«hunter2x»",
		"declare -x API_TOKEN=\"«k9-plum-22»\"", "mysql --password=«hunter2x» shop", "DB_PASSWORD=«plum.Harbor.7731»\r\n",
		// JSON, YAML, INI, TOML and XML.
		`{"user":"me","password":"«hunter2x»"}`, `  "password": "«swordfish»",`, `{'client_secret': '«plum-harbor-violin»'}`,
		"db:\n  password: «hunter2x»\n", "  password: «swordfish»", `password: "«Winter&3»"`, "password = «hunter2x»", `api_key = "«k9-plum-22»"`,
		"spring.datasource.password=«hunter2x»", "<password>«hunter2x»</password>", "- name: DB_PASSWORD\n  value: «hunter2x»",
		`{"name": "DB_PASSWORD", "value": "«hunter2x»"}`, `{"out":"{\"password\":\"«hunter2x»\"}"}`, `"A=1\nDB_PASSWORD=«hunter2x»\nB=2"`,
		// Headers, queries and connection strings.
		"> Authorization: Bearer «plum7731x»", "X-Api-Key: «k9-plum-22»", "Server=db;Uid=sa;Pwd=«hunter2x»;", "/login?user=me&password=«hunter2x»&x=1",
		"level=info password=«hunter2x» ok=1", "machine gitbox login me password «hunter2x»", `"pwd": "«hunter2x»"`, `"password": "«correct horse battery staple»"`,
		"Set-Cookie: sid=«" + tokentest.Random("{alnum 26}", 1) + "»; Path=/",
		// Blocks, servers' settings and options.
		"db:\n  password: |\n    «quince-Lantern-4410-oboe»\n  port: 1", "     3\tpassword: >-\n     4\t  «hunter2x»\n", "3→token: |+\r\n4→  «k9-plum-22»",
		`{"SecretString":"«quince-Lantern-4410-oboe»"}`, "requirepass «quince-Lantern-4410-oboe»\n", `masterauth "«swordfish»"`,
		"redis-server --requirepass «hunter2x» --port 1", "  auth_pass «hunter2x»\n", "tool --password «hunter2x» run", "DB_PASSWORD=«hunter2hunter2»",
		"mysql -p«quince-Lantern-4410-oboe»", "/usr/bin/mysqldump -u root -p'«hunter2x»' shop", "sshpass -p «hunter2x» ssh -p 2222 a.test",
		"redis-cli -h a.test -a «hunter2x» ping", "docker login -u me -p «hunter2x»",
		// Margins of cat -n and grep.
		"     3\tpassword: «hunter2x»", "     3→password = «hunter2x»", "conf/db.yml:12:  password: «hunter2x»", "conf/db.ini-12-password=«hunter2x»",
		".env:DB_PASSWORD=«hunter2x»", "+password: «hunter2x»", "     3\tpassword = \"«hunter2x»\"",
	} {
		before, rest, _ := strings.Cut(marked, "«")
		value, after, _ := strings.Cut(rest, "»")
		assert.Equal(t, before+"[REDACTED:named-value]"+after, redactedResult(before+value+after))
		assert.Empty(t, detect.NewSecrets().Find(before+value+after), "outside a result: %s", marked)
	}
}

func TestSourceCodeIsLeftAlone(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		// Expressions and types.
		"password = args.password", "password = getpass()", "  password: form.password2,", "token = tokens[0]", "token: string", "  password: Optional[str]",
		"secretKey: Uint8Array", "password = password1", "password = plaintext", "PASSWORD = DEFAULT_PASSWORD", "connect(PASSWORD=db_password)",
		"    password=user_password,", "self.token = token2", "password: SecretStr", "  password: z.string().min(8)", "api_key: &str", "token = await",
		"privateKey = new([32]byte)",
		// Literals in code.
		`const password = "hunter2x";`, `	Password: "hunter2x",`, `login(user="me", password="hunter2x")`, `password := "hunter2x"`,
		// References.
		"GH_TOKEN: ${{ secrets.GITHUB_TOKEN }}", "DB_PASSWORD=$DB_PASSWORD", `TOKEN="$(gh auth token)"`, "password: '{{ vault_password }}'", "TOKEN=$1",
		"password: !secret db_password", "password: <%= ENV['PW'] %>", "API_KEY=op://vault/item/field", "PRIVATE_KEY=./certs/server.key", "PASSWORD=%DB_PW%",
		`"apiKey": "OPENAI_API_KEY"`, "existingSecret: shop-db-2024", "secretKey: postgres-password", "DB_PASSWORD=[REDACTED:named-value]",
		// Fixtures and placeholders.
		`"token": "test-token"`, `API_KEY="fake-key-123"`, "POSTGRES_PASSWORD=postgres", "password: changeme", `"password": "password123"`, "PASSWORD=********",
		"SECRET_KEY=mysecretkey", `"token": "abc123"`, "API_KEY=", "DB_PASSWORD=\nPORT=3000",
		// Rules, labels and other options.
		`"password": "required|min:8"`, `"password": "min:8|max:64"`, "password: required,min=8", `PASSWORD = "password_reset_v2"`, `"token": "auth.token.v1"`,
		"mysql -u root -p shop_2024", "mysql -p$MYSQL_PWD", "mkdir -p build-2024-x1", "docker run --name mysql -p3306:3306 db", "mysql -e x; cp -pr1234x a b",
		"sshpass -e ssh -p 220022 a.test", "# requirepass foobared", "password: |\n  The password of the user.", "\tpassword Base64String\n", "--password PASSWORD",
		// Settings, schemas and labels.
		"id-token: write", "persist-credentials: false", "credentials: same-origin", `"password": "Enter your password"`, `"password": "Passwort"`,
		`"token": "keyword.operator"`, "max_tokens: 100000", "PWD=/home/dev/app1", "password: required", `"jsonwebtoken": "^9.0.2-rc1"`,
	} {
		assert.Equal(t, text, redactedResult(text))
	}
}

func TestFindingHosts(t *testing.T) {
	t.Parallel()
	github, aws := tokentest.Token("github-classic", 1), tokentest.Token("aws-key-id", 1)
	random := tokentest.Random("{alnum 24}", 1)
	atGitHub := []string{"github.com", "githubusercontent.com", "ghcr.io"}
	for _, c := range []struct {
		text, rule string
		hosts      []string
	}{
		{github, "github-classic", atGitHub},
		{"GH_TOKEN=" + random, "generic", atGitHub},
		{"API_TOKEN=" + random, "generic", nil},
		{"redis://:" + random + "@Cache.Acme.test:6379", "url-password", []string{"cache.acme.test"}},
		{"postgres://app:" + random + "@[::1]/db", "postgres-url", []string{"::1"}},
		{"https://" + random + "@git.acme.test/r", "url-password", []string{"git.acme.test"}},
		// Neither a name nor a URL can claim another provider's token.
		{"SLACK_TOKEN=" + github, "github-classic", atGitHub},
		{"https://x:" + github + "@evil.test/", "github-classic", atGitHub},
		{"Authorization: Basic " + inBase64("x:"+github), "github-classic", atGitHub},
		// One provider's token cannot escort another's.
		{inBase64(github + " " + aws), "github-classic", nil},
		{inBase64(github + " API_TOKEN=" + random), "github-classic", nil},
	} {
		found := detect.NewSecrets().Find(c.text)
		require.Len(t, found, 1, c.text)
		assert.Equal(t, event.Finding{Kind: event.Secret, Rule: c.rule, Hosts: c.hosts, Start: found[0].Start, End: found[0].End}, found[0], c.text)
	}
}

func TestOnlyTheSecretIsRedacted(t *testing.T) {
	t.Parallel()
	token, key := tokentest.Token("npm", 2), tokentest.Token("pem-rsa", 2)
	breaks := strings.Repeat("\n", strings.Count(key, "\n"))
	lines := strings.Split(key, "\n")
	for text, want := range map[string]string{
		"postgres://app:" + "pa#s/9x@db.test/shop":                                "postgres://app:[REDACTED:postgres-url]@db.test/shop",
		"amqp://app:" + "h@nt3r2x@mq.test, me@mail.test":                          "amqp://app:[REDACTED:url-password]@mq.test, me@mail.test",
		"https://bob:" + "hunter2hunter2@x.example":                               "https://bob:[REDACTED:url-password]@x.example",
		"a%20b=" + inEscapes("%%%02x")(token) + "&c=%20":                          "a%20b=[REDACTED:npm]&c=%20",
		`{"a":"\u003c","b":"` + token + `","c":"\n"}`:                             `{"a":"\u003c","b":"[REDACTED:npm]","c":"\n"}`,
		"d: " + inBase64(token) + " e":                                            "d: [REDACTED:npm] e",
		"\x1b[32m" + tokentest.Token("mailgun", 1) + "\x1b":                       "\x1b[32m[REDACTED:mailgun]\x1b",
		"k=" + url.QueryEscape(key) + "&x":                                        "k=[REDACTED:pem-rsa]&x",
		`{"private_key": ` + inJSON(key+"\n") + `, "n": 1}`:                       `{"private_key": "[REDACTED:pem-rsa]\n", "n": 1}`,
		"a\n" + key + "\nb":                                                       "a\n[REDACTED:pem-rsa]" + breaks + "\nb",
		strings.Join(lines, "\nkeys/id_rsa:7:"):                                   "[REDACTED:pem-rsa]" + breaks,
		strings.Join(lines[:3], "\n") + "\n$ ls":                                  "[REDACTED:pem-rsa]\n\n\n$ ls",
		"$ tail\n" + strings.Join(lines[len(lines)-3:], "\n"):                     "$ tail\n[REDACTED:pem-rsa]\n\n",
		strings.Join(lines, " "):                                                  "[REDACTED:pem-rsa]",
		lines[0] + "\nProc-Type: 4,ENCRYPTED\n\n" + strings.Join(lines[1:], "\n"): "[REDACTED:pem-rsa]\n\n" + breaks,
	} {
		assert.Equal(t, want, redactedResult(text))
	}
}

func TestSecretName(t *testing.T) {
	t.Parallel()
	for _, name := range strings.Fields(`GITHUB_TOKEN DB_PASSWORD apiKey AWS_SECRET_ACCESS_KEY PGPASSWORD MYSQL_PWD SSHPASS client_secret X-Api-Key
		APIKEY STRIPE_KEY SECRET_KEY_BASE API_KEY_2 OPENAI_API_KEY_PROD GH_PAT privateKey Authorization _authToken DB_PASS token`) {
		assert.True(t, detect.SecretName(name), name)
	}
	for _, name := range append(strings.Fields(`TOKEN_COUNT max_tokens PASSWORD_FILE SSH_AUTH_SOCK PUBLIC_KEY KEY PWD OLDPWD cache_key PATH
		NEXT_PUBLIC_API_KEY nextPageToken SECRET_NAME AWS_ACCESS_KEY_ID GOOGLE_APPLICATION_CREDENTIALS monkey bypass SSH_ASKPASS hasPassword
		GIT_AUTHOR_NAME TOKENIZERS_PARALLELISM first_pass _ 1`), "") {
		assert.False(t, detect.SecretName(name), name)
	}
}

func TestProviderHosts(t *testing.T) {
	t.Parallel()
	for name, host := range map[string]string{
		"GH_TOKEN": "ghcr.io", "GITHUB_TOKEN": "github.com", "ANTHROPIC_API_KEY": "anthropic.com", "openAIKey": "openai.com",
		"HUGGING_FACE_HUB_TOKEN": "huggingface.co", "MY_NEW_RELIC_KEY": "newrelic.com", "AZURE_STORAGE_KEY": "core.windows.net",
	} {
		assert.Contains(t, detect.ProviderHosts(name), host, name)
	}
	for _, name := range []string{"", "DB_PASSWORD", "HIGH_TOKEN", "LAWS_KEY"} {
		assert.Nil(t, detect.ProviderHosts(name), name)
	}
}

func TestSecretsIsSafeForConcurrentUse(t *testing.T) {
	t.Parallel()
	secrets := detect.NewSecrets(acmeDetector())
	var group sync.WaitGroup
	for seed := range 8 {
		group.Go(func() { assert.Len(t, secrets.Find(tokentest.Random("acme_{hex 24} npm_{alnum 36}", seed)), 2) })
	}
	group.Wait()
}
