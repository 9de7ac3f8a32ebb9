package passwords

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/detect"
)

func masked(text string) string { return detect.Redact(text, Find(text)) }

func TestAPlainPasswordIsFoundByItsPlace(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		`psql -c "ALTER USER a WITH PASSWORD '@@'"`, `psql -c 'create role a login password '\''@@'\'''`, `mysql -e "CREATE USER 'a'@'%' IDENTIFIED BY '@@'"`,
		`mysql -e "SET PASSWORD FOR a = '@@'"`, `sqlplus <<< "alter user a identified by @@;"`, `sqlcmd -Q "CREATE LOGIN a WITH PASSWORD = '@@'"`,
		`mongosh --eval 'db.createUser({user: "a", pwd: "@@"})'`, "psql <<EOF\nALTER ROLE a PASSWORD '@@';\nEOF", `{"sql":"ALTER USER a PASSWORD '@@'"}`,
		"gh secret set N --body @@", `gh secret set N -b"two @@"`, "gh secret set N --body=@@", "printf %s @@ | gh secret set N", "gh secret set N <<< @@",
		"echo @@ | sudo -S ls", "echo 'a @@'|sudo -S ls", "sudo -S ls <<<@@", "echo a:@@ | sudo chpasswd", "chpasswd <<EOF\na:@@\nEOF",
		"echo @@ | docker login -u a --password-stdin", "echo @@ | base64 |\n wrangler secret put N", `ssh box "echo @@ | sudo -S ls"`,
		`bash -c 'mysql -u a -p@@ shop'`, "/usr/bin/sshpass -p '@@ and more' ssh box", "redis-cli AUTH @@", "redis-cli CONFIG SET requirepass @@",
		"htpasswd -b users a @@", "openssl enc -pass pass:@@", "openssl passwd -6 @@", "keytool -storepass @@", "zip -P @@ a.zip a", "7z a -p@@ a.7z a",
		"kubectl create secret generic s --from-literal=dsn=@@", "helm install a b --set db.password=@@", "fly secrets set DSN=@@",
		"aws ssm put-parameter --name n --value @@", "aws secretsmanager create-secret --name n --secret-string @@", "az keyvault secret set -n a --value @@",
		"aws configure set aws_secret_access_key @@", "npm config set //registry.example/:_authToken @@", "vault kv put secret/a dsn=@@",
		`curl -d '{"password":"@@"}' localhost`, `curl -d "user=a&password=@@" localhost`, `curl -H "X-Api-Key: @@" localhost`, `curl -H 'Authorization: Bearer @@' localhost`,
		"smbclient -U a%@@ //box/share", "sqlplus -S a/@@@db", "cf login -u a -p @@", "ldapsearch -w @@", "security add-generic-password -a a -s b -w @@", "export DB_PASSWORD='two @@'", "PGPASSWORD='$1@@!' psql",
		"gh \t secret \t set \t N \t --body \t two @@",
	} {
		assert.NotContains(t, masked(strings.Replace(command, "@@", "plainword", 1)), "plainword", command)
	}
}

func TestOtherWordsStay(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"git clone https://[REDACTED:github-classic]@github.com/a/b",
		"mkdir -p dist && mysql -p shop", `gh secret set N --body "$TOKEN"`, "gh issue create --body words", "echo words | sudo tee a", "echo words || sudo -S ls",
		`echo "$PASSWORD" | docker login --password-stdin registry.example`, "docker run -u 1000:1000 -p 80:80 a", "grep -rn password 'src' docs", "gh secret list",
		`git commit -m "Don't show the user's password" -m 'More'`, "cat key | gh secret set N", "set -e; kubectl get secret web", "cat /etc/passwd",
	} {
		assert.Equal(t, text, masked(text))
	}
}

func FuzzSpansLieInTheText(f *testing.F) {
	f.Add("echo 'a' | sudo -S x <<EOF\n\\\nEOF -H a: https://a:b@c \t  \t --set=a= \\")
	f.Fuzz(func(t *testing.T, text string) {
		for _, found := range Find(text) {
			require.True(t, 0 <= found.Start && found.Start < found.End && found.End <= len(text))
		}
	})
}
