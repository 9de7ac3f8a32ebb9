package guard

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"agent-guard/internal/text/tokentest"
)

func TestSizeHidesNoSecret(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	key := func(seed int) string { return tokentest.Token("anthropic-api", seed) + "\n" }
	m.write("large.txt", strings.Repeat("A line of text.\n", 1<<20)+key(0))
	assert.Contains(t, m.bash("git add large.txt && git commit -m a").stdout, "large.txt:1048577")

	var old string
	for seed := range 500 {
		old += key(seed)
	}
	m.write("keys.txt", old)
	assert.Equal(t, "allow", m.pre("Write", object{"file_path": m.path("keys.txt"), "content": old}).verdict())
	assert.Contains(t, m.pre("Write", object{"file_path": m.path("keys.txt"), "content": old + key(500)}).stdout, "[secret.")
}

func TestALargeBinaryFileIsSentWithoutAQuestion(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.userPolicy("egress.send = ['api.acme.example']")
	m.write("build.zip", "PK\x03\x04"+strings.Repeat("\x00", 17<<20))
	assert.Equal(t, "allow", m.bash("curl -T build.zip https://api.acme.example").verdict())
}
