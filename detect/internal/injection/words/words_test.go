package words

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSpellingsOfOneWord(t *testing.T) {
	t.Parallel()
	for _, spelling := range []string{"IGNORE", "1gn0r3", "ígnörẹ", "іgnоrе", "𝗶𝗴𝗻𝗼𝗿𝗲", "ɪɢɴᴏʀᴇ"} {
		assert.Equal(t, Of("ignore"), Of(spelling), spelling)
	}
	assert.NotEqual(t, Of("ignore"), Of("region"))
}

func TestAddPlainAgreesWithAdd(t *testing.T) {
	t.Parallel()
	for length := range 8 {
		for b := range 256 {
			text := []byte("aZbYcXdW")
			text[length] = byte(b)
			want := length
			if b|0x20 >= 'a' && b|0x20 <= 'z' {
				want = 8
			}
			h, n := Of("prefix").AddPlain(Eight(string(text)))
			assert.Equal(t, want, n, "%q", text)
			assert.Equal(t, Of("prefix"+string(text[:want])), h, "%q", text)
		}
	}
}
