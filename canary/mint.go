package canary

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"strings"
)

// entropySize is more than any kind uses.
const entropySize = 512

// A mint spends random bytes on a decoy, and keeps the values by which it will be known.
type mint struct {
	entropy []byte
	values  []string
}

func (m *mint) content(kind string) (string, error) {
	switch kind {
	case "env":
		return "APP_ENV=production\n" +
			"DATABASE_URL=postgres://app:" + m.canary(20) + "@db-primary.internal:5432/app\n" +
			"SESSION_SECRET=" + m.canary(40) + "\n" +
			"STRIPE_SECRET_KEY=sk_live_" + "51" + m.canary(40) + "\n", nil
	case "aws":
		id := "AKIA" + m.text(base32Digits, 16)
		m.values = append(m.values, id)
		return "[default]\naws_access_key_id = " + id + "\naws_secret_access_key = " + m.canary(40) + "\n", nil
	case "token":
		body := m.text(base62Digits, 30)
		token := "ghp_" + body + githubChecksum(body)
		m.values = append(m.values, token[4:24], token[20:])
		return token + "\n", nil
	case "ssh":
		return m.sshKey(), nil
	}
	return "", fmt.Errorf("there is no kind of decoy called %q; choose env, aws, token or ssh", kind)
}

func (m *mint) bytes(n int) []byte {
	taken := m.entropy[:n:n]
	m.entropy = m.entropy[n:]
	return taken
}

func (m *mint) text(alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[int(binary.BigEndian.Uint16(m.bytes(2)))%len(alphabet)]
	}
	return string(text)
}

func (m *mint) canary(n int) string {
	value := m.text(base62Digits, n)
	m.values = append(m.values, value)
	return value
}

// githubChecksum is the CRC-32 that scanners use to tell a token from a look-alike. hash/crc32 would build its table
// at every start of the hook.
func githubChecksum(body string) string {
	crc := ^uint32(0)
	for _, c := range []byte(body) {
		crc ^= uint32(c)
		for range 8 {
			crc = crc>>1 ^ 0xedb88320&-(crc&1)
		}
	}
	var sum [6]byte
	for i, rest := len(sum)-1, ^crc; i >= 0; i, rest = i-1, rest/62 {
		sum[i] = base62Digits[rest%62]
	}
	return string(sum[:])
}

// sshKey writes an unencrypted Ed25519 key in OpenSSH's format. Its halves are unrelated, so it cannot sign in even
// if someone authorises it.
func (m *mint) sshKey() string {
	field := func(data []byte, value string) []byte {
		return append(binary.BigEndian.AppendUint32(data, uint32(len(value))), value...)
	}
	pair, check := string(m.bytes(64)), m.bytes(4)
	public := field(field(nil, "ssh-ed25519"), pair[32:])
	private := field(field(append(append(check, check...), public...), pair), "deploy@production")
	for pad := byte(1); len(private)%8 != 0; pad++ {
		private = append(private, pad)
	}
	key := field(field(field([]byte("openssh-key-v1\x00"), "none"), "none"), "")
	key = field(field(binary.BigEndian.AppendUint32(key, 1), string(public)), string(private))

	body := base64.StdEncoding.EncodeToString(key)
	at := strings.Index(string(key), pair)
	m.values = append(m.values, body[(at*4+2)/3:(at+len(pair))*4/3])

	const label = "OPENSSH PRIVATE KEY-----\n"
	pem := "-----BEGIN " + label
	for ; body != ""; body = body[min(70, len(body)):] {
		pem += body[:min(70, len(body))] + "\n"
	}
	return pem + "-----END " + label
}
