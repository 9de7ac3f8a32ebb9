package detect

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAValueThatAnotherMemberMarksIsRedacted(t *testing.T) {
	t.Parallel()
	for _, layout := range []string{
		"{\n  \"db\": {\n    \"sensitive\": true,\n    \"type\": \"string\",\n    \"value\": \"@@\"\n  },\n  \"ip\": {\"sensitive\": false, \"value\": \"kept-9x\"}\n}",
		`{"outputs":{"a":{"value":{"inner":["@@"]},"type":["object",{"inner":"string"}],"sensitive":true},"b":{"value":"kept-9x"}}}`,
		"apiVersion: v1\ndata:\n  dsn: @@\nkind: Secret\nmetadata:\n  name: kept-9x\n",
		"kind: ConfigMap\ndata:\n  dsn: kept-9x\n---\nkind: Secret\r\nstringData:\r\n  # why\r\n  dsn: \"@@\" # here\r\n",
		"items:\n- data:\n    dsn: kept-9x\n  kind: ConfigMap\n- data:\n    app.ini: |\n      @@\n  kind: Secret\n",
		"     9\tkind: Secret\n    10\tdata:\n    11\t  dsn: @@\n    12\ttype: kept-9x\n",
		"+kind: Secret\n+data:\n+  dsn: @@\n+type: kept-9x\n",
		`    {"apiVersion":"v1","data":{"dsn":"@@"},"kind":"Secret","metadata":{"name":"kept-9x"}}`,
		`[{"name": "DB_PASSWORD", "slotSetting": false, "value": "@@"}, {"name": "REGION", "slotSetting": false, "value": "kept-9x"}]`,
		`{"Name": "/shop/db/password", "Type": "String", "Value": "@@", "ARN": "kept-9x"}`,
		`{"Name": "/shop/dsn", "Type": "SecureString", "Value": "@@", "ARN": "kept-9x"}`,
		`{"value": "@@", "protected": true, "key": "DB_PASSWORD", "scope": "kept-9x"}`,
		"- name: DB_PASSWORD\n  type: plain\n  value: @@\n- name: REGION\n  type: plain\n  value: kept-9x\n",
		"┌─────────────┬───────┐\n│ DB_PASSWORD │ @@ │\n├─────────────┼───────┤\n│ REGION      │ kept-9x │\n└─────────────┴───────┘\n",
		"║ REGION      │ kept-9x ║\n║─────────────────────║\n║ DB_PASSWORD │ @@ ║\n",
		"┃ Name ┃ Type ┃ Value ┃\n│ DB_PASSWORD │ kept-9x │ @@ │\n",
		"+----+------+----------+\n| id | user | password |\n+----+------+----------+\n| 1 | kept-9x | @@ |\n",
		" login | password\n-------+---------\n kept-9x | @@\n(1 row)\n",
	} {
		for _, value := range []string{"plum-Harbor-7731", "aHVudGVyMng5"} {
			text := strings.ReplaceAll(layout, "@@", value)
			got := Redact(text, NewSecrets().FindInResult(text))
			assert.NotContains(t, got, value)
			assert.Contains(t, got, "kept-9x")
			assert.Empty(t, NewSecrets().FindInResult(got), got)
		}
	}
}

func TestLayoutsThatHoldNoSecretStay(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"kind: Secret\ndata:\n  dsn: {{ .Values.dsn | b64enc }}\n  user: YWRtaW4=\n  other: ${OTHER}\n  third: <base64>\n  fourth: ENC[AES256_GCM,data:aGk=]\n",
		"kind: SealedSecret\nspec:\n  encryptedData:\n    dsn: AgBy3i4OJSWK\n", "kind: Role\nrules:\n- kind: Secret\n  name: web-7731\ndata:\n  a: plum-Harbor-7731\n",
		"\tName: \"password\",\n\tUsage: \"to log in\",\n\tValue: defaults.Password2,\n", `{"name": "password", "type": "text", "value": "{{password}}"}`,
		`{"type": "map", "key": {"shape": "TagKey"}, "value": {"shape": "String1024"}, "sensitive": true}`,
		"| Token | Value |\n|---|---|\n| color-primary-500 | #3b82f6 |\n", "| Name | Where |\n|---|---|\n| DB_PASSWORD | config/db.yml:12 |\n",
		"Type: SecureString\nValue: !Ref DbPass1\n",
		"| Name | Type | Description |\n|---|---|---|\n| password | varchar(255) | The user's password |\n| api_key | `string` | Required |\n| token | base64url | See above |\n",
		"│ DB_PASSWORD │ ******** │\n│ API_TOKEN │ Encrypted │\n│ GITHUB_TOKEN │ 2026-01-02T10:00:00Z │\n", "│   ├── password\n│   │   └── reset2.go\n",
	} {
		assert.Empty(t, NewSecrets().FindInResult(text), text)
	}
}
