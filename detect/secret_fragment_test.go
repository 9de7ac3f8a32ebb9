package detect_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/binary"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"
	"testing/cryptotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/detect"
	"agent-guard/internal/text/tokentest"
)

// excerpts counts the runs of size lines of data, as a file viewer shows them, and those that are redacted whole.
func excerpts(data []byte, width, size int) (redacted, all int) {
	lines := strings.Fields(inLines(inBase64(string(data)), width))
	for first := 0; first+size <= len(lines); first++ {
		var text strings.Builder
		for i, line := range lines[first : first+size] {
			fmt.Fprintf(&text, "%6d\t%s\n", first+i+2, line)
		}
		all++
		if strings.TrimSpace(redactedResult(text.String())) == fmt.Sprintf("%d\t[REDACTED:pem-private-key]", first+2) {
			redacted++
		}
	}
	return redacted, all
}

func sshFields(fields ...[]byte) (data []byte) {
	for _, field := range fields {
		data = append(binary.BigEndian.AppendUint32(data, uint32(len(field))), field...)
	}
	return data
}

func sshNumber(n *big.Int) []byte { return n.FillBytes(make([]byte, n.BitLen()/8+1)) }

func TestMiddleOfAPrivateKey(t *testing.T) {
	cryptotest.SetGlobalRandom(t, 1)
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	pkcs8, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	kind, e, n := []byte("ssh-rsa"), []byte{1, 0, 1}, sshNumber(key.N)
	ssh := sshFields(sshNumber(key.D), sshNumber(key.Precomputed.Qinv), sshNumber(key.Primes[0]), sshNumber(key.Primes[1]), []byte("me@laptop"))
	for _, c := range []struct {
		name  string
		data  []byte
		width int
	}{{"PKCS #1", x509.MarshalPKCS1PrivateKey(key), 64}, {"PKCS #8", pkcs8, 64}, {"OpenSSH", ssh, 70}} {
		for size, share := range map[int]float64{3: 0.5, 5: 0.75, 8: 1} {
			redacted, all := excerpts(c.data, c.width, size)
			t.Logf("%s, %d lines: %d of %d", c.name, size, redacted, all)
			assert.GreaterOrEqual(t, float64(redacted), share*float64(all), c.name)
		}
	}

	public, secret := []byte(tokentest.Random("{alnum 32}", 1)), []byte(tokentest.Random("{alnum 32}", 2))
	redacted, _ := excerpts(sshFields([]byte("ssh-ed25519"), public, slices.Concat(secret, public)), 70, 3)
	assert.Equal(t, 1, redacted)

	template := &x509.Certificate{SerialNumber: big.NewInt(1)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(t, err)
	for size := 2; size < 9; size++ {
		redacted, _ = excerpts(certificate, 64, size)
		assert.Zero(t, redacted, "a certificate")
		redacted, _ = excerpts(sshFields(kind, e, n), 70, size)
		assert.Zero(t, redacted, "a public key")
	}
	for seed := range 1000 {
		assert.Empty(t, detect.NewSecrets().FindInResult(tokentest.Random("{lines 20}", seed)))
	}
}
