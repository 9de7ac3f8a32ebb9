package detect_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"agent-guard/detect"
	"agent-guard/internal/text/tokentest"
)

const (
	// A chosen password is too short to count as random.
	chosenPassword = "{Plum|Otter|Fern}{2031|7731|409}{!|x|-Q}"
	kindSeeds      = 20
)

// eachFilled puts values of a template in the place of § in each text.
func eachFilled(texts []string, value string, visit func(template, text, value string)) {
	for i, template := range texts {
		for seed := range kindSeeds {
			filled := tokentest.Random(value, i*kindSeeds+seed)
			visit(template, strings.ReplaceAll(template, "§", filled), filled)
		}
	}
}

// assertFound wants the value gone, both from a file's findings and from a result's.
func assertFound(t *testing.T, value string, texts ...string) {
	t.Helper()
	var misses rate
	eachFilled(texts, value, func(template, text, value string) {
		inFile := detect.Redact(text, detect.NewSecrets().Find(text))
		misses.add(template, !strings.Contains(inFile+redactedResult(text), value))
	})
	misses.atMost(t, 0.01, 2)
}

func assertNotFound(t *testing.T, value string, texts ...string) {
	t.Helper()
	var alarms rate
	eachFilled(texts, value, func(template, text, _ string) {
		alarms.add(template, len(detect.NewSecrets().Find(text)) == 0)
	})
	alarms.atMost(t, 0, 0)
}

func TestKindUUIDUnderAName(t *testing.T) {
	t.Parallel()
	assertFound(t, "{uuid}",
		"HEROKU_API_KEY=§", "export SNYK_TOKEN='§'", "ACME_API_KEY=§", `{"client_secret": "§"}`, "apiKey: §", `token = "§"`, "password: §",
		"Authorization: Bearer §", "Authorization: Splunk §", "X-Postmark-Server-Token: §", "cli --api-key § run", "//registry.test/:_authToken=§",
		"https://a.test/v1?api_key=§&q=1", "snyk auth §", `exa_key = "§"`, "<accessToken>§</accessToken>", "machine a.test login me password §",
	)
	assertNotFound(t, "{uuid}",
		"tenant_id=§", "request_token_id: §", "Idempotency-Key: §", `key = "§"`, `{"key": "§"}`, "TENANT_KEY=§", "HEROKU_APP_ID=§", "SNYK_ORG=§",
		"AZURE_CLIENT_ID=§", "api_key_id: §", `"clientToken": "§"`, "inviteToken: '§'", "reset_token=§", "https://a.test/confirm?token=§",
		"revoked token §", "created secret §", "DELETE /api/keys/§", `"credential": "§"`, `"auth": "§"`, "heroku releases:info §", "heroku: §",
		"https://app.snyk.io/org/§", `"api_keys": ["§"]`, "NEXT_PUBLIC_SNYK_TOKEN=§", "deviceToken=§", `"sessionKey": "§"`, "- secret: §",
	)
	assertNotFound(t, "{00000000-0000-0000-0000-000000000000|123e4567-e89b-12d3-a456-426614174000|550e8400-e29b-41d4-a716-446655440000|"+
		"12345678-1234-1234-1234-123456789012|xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx|aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee}", "HEROKU_API_KEY=§", "token: §")
}

func TestKindSpellingOfAName(t *testing.T) {
	t.Parallel()
	for _, value := range []string{"{hex 32}", "{alnum 32}"} {
		assertFound(t, value,
			`shodan_key = "§"`, "ipinfoKey: §", "x-rapidapi-key: §", "SHODANAPIKEY=§", "api_dev_key=§", "zendesk_support_key: §", "Shodan key: §",
			"shodan:\n  key: §", "[shodan]\nkey = §", "sdk_key: §", "x-functions-key: §", "db_pw = '§'", "psk=§", "CLIENT_SECRET_WORK=§",
			"ACCESS_TOKEN_BILLING=§", "key_shodan = '§'", `shodan_api = "§"`, "Secret Key 2: §", `"apiKeys": ["§"]`, "api_tokens = [\n  'x',\n  '§',\n]",
		)
		assertNotFound(t, value,
			`cache_key = "§"`, "api_cache_key: §", "shodan_cache_key: §", "shodan_id: §", "entityKey: §", "cache:\n  key: §", "[build]\nkey = §",
			"client_secret_id=§", "ACCESS_TOKEN_HASH=§", "zendesk_public_key: §", `"keys": ["§"]`, `"cacheKeys": ["§"]`, `"secrets": ["§"]`,
			"users_api = '§'", "cursor_key: §", "Sort Key 2: §", "datadog_trace_id=§", "twilio § 2031-04-02", "mistral-7b/§", `"id": "§", "model": "mistral"`,
		)
	}
	assertFound(t, "{hex 40}", "sonar.login=§", "mvn sonar:sonar -Dsonar.login=§", "<sonar.login>§</sonar.login>", `property "sonar.login", "§"`)
	assertNotFound(t, "{hex 40}", "sonar.scm.revision=§", "uses: SonarSource/sonarqube-scan-action@§", "sonar.login=admin # §", `"sonar": "§"`)
}

func TestKindSyntaxOfAnAssignment(t *testing.T) {
	t.Parallel()
	assertFound(t, "{alnum 32}",
		`api_key <- "§"`, `var apiKey string = "§"`, `const char api_key[] = "§";`, `#define API_KEY "§"`, `NSString *apiKey = @"§";`, `token = u"§"`,
		`token = """§"""`, `const TOKEN: &'static str = "§";`, `Dim apiKey As String = "§"`, `val token: String? = "§"`, "ENV API_KEY §", `${API_KEY:-§}`,
		"variable \"api_key\" {\n  type    = string\n  default = \"§\"\n}", "<key>ApiKey</key>\n<string>§</string>", "<password><![CDATA[§]]></password>",
		"<name>fs.s3a.secret.key</name>\n<value>§</value>", "<add key='ApiKey' value='§'/>", `<entry key="db.password">§</entry>`,
		`"Authorization": ["Bearer §"]`, "Authorization: Acme §", `Authorization: Token token="§"`, "curl -u §: https://a.test", "APP_KEY=base64:§",
		"CREATE USER app IDENTIFIED BY '§';", `ConvertTo-SecureString "§" -AsPlainText`, `'api_key' => '§',`, `api_key = SecretStr("§")`,
		`new AzureKeyCredential("§")`, `jwtSecret := []byte("§")`, "keytool -storepass § -list", "export const token = process.env.TOKEN ?? '§'",
	)
	assertNotFound(t, "{alnum 32}",
		"variable \"api_key\" {\n  type = string\n}\nvariable \"build\" {\n  default = \"§\"\n}", "<key>BuildID</key>\n<string>§</string>",
		"<name>token</name>\n<id>§</id>", `token = lookup("§")`, "Authorization: Digest nonce=§", "curl -u § https://a.test", `${BUILD_ID:-§}`,
		"the row is identified by '§'", "docker run -u §:staff app",
	)
}

func TestKindVaultUnsealKey(t *testing.T) {
	t.Parallel()
	assertFound(t, "{base64 44}", "Unseal Key 3: §", "Recovery Key 1: §", "vault operator unseal §", "VAULT_UNSEAL_KEY=§",
		"\"unseal_keys_b64\": [\n"+strings.Repeat("    \"§\",\n", 5)+"  ],")
	assertNotFound(t, "{base64 44}", "unseal checksum: §", "Unseal Progress 1/3\nCluster ID §")
}

func TestKindConnectionString(t *testing.T) {
	t.Parallel()
	for text, host := range map[string]string{
		"Server=tcp:sql.acme.test,1433;Database=shop;User ID=app;Password=§;Encrypt=True": "sql.acme.test",
		`connectionString="Password=§; Data Source=SQL.acme.test\prod; User Id=app"`:      "sql.acme.test",
		"Driver={ODBC Driver 18 for SQL Server};Server=10.1.2.3;Uid=app;Pwd={§};":         "10.1.2.3",
		"host=pg.acme.test port=5432 user=app password=§ dbname=shop":                     "pg.acme.test",
		`connect("dbname=shop password='§' host=pg.acme.test")`:                           "pg.acme.test",
		"jdbc:postgresql://pg.acme.test:5432/shop?user=app&password=§&ssl=true":           "pg.acme.test",
		"jdbc:sqlserver://sql.acme.test:1433;user=app;password=§":                         "sql.acme.test",
		"jdbc:oracle:thin:app/§@//ora.acme.test:1521/shop":                                "ora.acme.test",
		"sqlplus app/§@ora.acme.test/shop":                                                "ora.acme.test",
		`sql.Open("mysql", "app:§@tcp(my.acme.test:3306)/shop")`:                          "my.acme.test",
		"cache.acme.test:6380,password=§,ssl=True":                                        "cache.acme.test",
		"pg.acme.test:5432:shop:app:§\n":                                                  "pg.acme.test",
		"machine git.acme.test\n  login app\n  password §\n":                              "git.acme.test",
	} {
		assertFound(t, chosenPassword, text)
		password := tokentest.Random(chosenPassword, 1)
		filled := strings.ReplaceAll(text, "§", password)
		if found := detect.NewSecrets().Find(filled); assert.Len(t, found, 1, text) {
			assert.Equal(t, "connection-password", found[0].Rule, text)
			assert.Equal(t, []string{host}, found[0].Hosts, text)
			assert.Equal(t, password, filled[found[0].Start:found[0].End])
		}
		assertNotFound(t, "{password|myPassword|changeme|$DB_PASSWORD|%s|<password>|****|tiger|P@ssw0rd1|DB_PASSWORD}", text)
		assertNotFound(t, chosenPassword, strings.NewReplacer(host, "localhost", "SQL.acme.test", "localhost").Replace(text))
	}
	assertNotFound(t, "{pw2|db_pass2|args.pw|cfg.Password}",
		"connect(host=args.host, user=args.user, password=§)", `"Server=sql.acme.test;Password=" + § + ";"`, "host=cfg.host,password=§,port=1",
		`fmt.Sprintf("%s:%s@tcp(my.acme.test)/shop", user, §)`, "ssh -L pg.acme.test:5432:db:5432 §", "Server=db;Uid=sa;Pwd=§;",
	)
	assertFound(t, "{alnum 20}", "app:§@tcp(localhost:3306)/shop", "*:5432:*:app:§", "Server=db;Pwd=§;")
	assertFound(t, "{base64 43}=", "Endpoint=sb://acme.servicebus.windows.net/;SharedAccessKeyName=Root;SharedAccessKey=§",
		"AccountEndpoint=https://acme.documents.azure.com:443/;AccountKey=§;", "HostName=acme.azure-devices.net;DeviceId=a;SharedAccessKey=§")
}

func TestKindConfigurationFile(t *testing.T) {
	t.Parallel()
	files := []string{
		"<server>\n  <id>releases</id>\n  <username>deploy</username>\n  <password>§</password>\n</server>",
		"<add key=\"Username\" value=\"deploy\" />\n<add key=\"ClearTextPassword\" value=\"§\" />",
		`<user username="deploy" password="§" roles="manager-gui"/>`,
		"spring.datasource.username=shop\nspring.datasource.password=§\n",
		"[client]\nuser = shop\npassword = §\n", "[pypi]\nusername = deploy\npassword = §\n",
		"smtp:\n  host: mail.acme.test\n  password: §\n", "users:\n- user:\n    username: deploy\n    password: \"§\"\n",
		"resource \"aws_db_instance\" \"shop\" {\n  username = \"shop\"\n  password = \"§\"\n}",
		"define('DB_USER', 'shop');\ndefine( 'DB_PASSWORD', '§' );",
		`sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="shop" password="§";`,
		"APP_URL=http://localhost:3000\nSMTP_HOST=mail.acme.test\nSMTP_PASSWORD=§\n", "web1 ansible_host=web.acme.test ansible_password=§\n",
		"DATABASES = {\n    'default': {\n        'HOST': 'pg.acme.test',\n        'PASSWORD': '§',\n    },\n}",
		"ENV DB_USER=shop\nENV DB_PASSWORD=§\n", "DB_HOST=pg.acme.test\nDB_PASS=§\n",
		"{\n  \"host\": \"sftp.acme.test\",\n  \"username\": \"deploy\",\n  \"password\": \"§\"\n}",
	}
	assertFound(t, chosenPassword, files...)
	assertNotFound(t, "{postgres|changeme|shop_dev_2031|Password123!|P@ssw0rd1|$DB_PASSWORD|MyPass#2031|Test1234!|shop2031|Admin123!|Base64String}", files...)
	assertNotFound(t, chosenPassword,
		"DB_HOST=localhost\nDB_USER=shop\nDB_PASSWORD=§\n", "password: §\n", `curl -d '{"user": "me", "password": "§"}' https://a.test/login`,
		"login({\n  user: 'me',\n  password: '§'\n})", "def test_login():\n    user = 'me'\n    password = \"§\"\n", `login(user="me", password="§")`,
	)
	assertNotFound(t, "Marta123!", "{\n  \"username\": \"marta\",\n  \"password\": \"§\"\n}")
	for _, file := range []string{`{"auths": {"registry.acme.test": {"auth": "§"}}}`, "_auth=§", "Authorization: Basic §"} {
		for seed := range kindSeeds {
			login := inBase64("ci:" + tokentest.Random(chosenPassword, seed))
			assert.Len(t, detect.NewSecrets().Find(strings.ReplaceAll(file, "§", login)), 1, file)
		}
		assert.Empty(t, detect.NewSecrets().Find(strings.ReplaceAll(file, "§", inBase64("ci:password"))), file)
	}
}

func TestKindNameThatStartsLikeAToken(t *testing.T) {
	t.Parallel()
	assertNotFound(t, "{updateFirmwareImageV2Ext|readBootFlagsFromI2cBusX|getHwRevIdFromEepromV3}", "int fw_§(void);")
}
