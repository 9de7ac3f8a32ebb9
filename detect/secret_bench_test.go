package detect_test

import (
	"go/build"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agent-guard/detect"
	"agent-guard/internal/text/tokentest"
)

const resultSize = 100 << 10

func benchmarkResult(b *testing.B, text string) {
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		detect.NewSecrets().FindInResult(text)
	}
}

func BenchmarkSecretsInCommand(b *testing.B) {
	benchmarkResult(b, `cd /home/dev/shop && go test ./internal/auth/... -run 'TestToken' 2>&1 | grep -v "^ok" | head -40`)
}

func BenchmarkSecretsInResult(b *testing.B) {
	source, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "src", "net", "http", "server.go"))
	require.NoError(b, err)
	code := string(source[:resultSize])
	b.Run("code", func(b *testing.B) { benchmarkResult(b, code) })
	b.Run("escaped", func(b *testing.B) { benchmarkResult(b, inJSON(code)[:resultSize]) })
	b.Run("image", func(b *testing.B) { benchmarkResult(b, tokentest.Random("{base64 102400}", 1)) })
}

// Each piece is repeated to two sizes: the same throughput at both shows linear time.
func BenchmarkSecretsInHostileText(b *testing.B) {
	for _, piece := range []string{
		"eyJ", "-eyJaaaaaaaa", "glpat-", "sk-proj-", "pwd=", "token=a ", `password:"`, "key", "aws ", "aws", "://a:", "postgres://a:b/", "cookie:a=",
		"-----BEGIN PRIVATE" + " KEY-----", "-----END PRIVATE" + " KEY-----\n", "-u a:", "%41", `\\`, "41 ", "4141", "QUFB", "QUFBQUFBQUFBQUFB\n", "sntrys_", "ghs_1_eyJ", "dp.st.", "DB_PASS=hunter2x\n",
		"pwd=Plum7731! ", "a:b@tcp(", ":5432:", `api_key:["`, "snyk ", `"token" {`, ":thin:",
		`{"pwd":"hunter2x",`, " pwd: \"hunter2x\"\n", tokentest.Random(" apiKey: AIza{alnum 35}\n", 1), tokentest.Random(" token: {hex 32}\n", 1),
	} {
		for name, size := range map[string]int{"100K": resultSize, "1M": 1 << 20} {
			b.Run(piece+"/"+name, func(b *testing.B) { benchmarkResult(b, strings.Repeat(piece, size/len(piece))) })
		}
	}
}
