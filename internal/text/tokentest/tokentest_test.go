package tokentest

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTokenDependsOnlyOnIDAndSeed(t *testing.T) {
	t.Parallel()
	for _, id := range IDs() {
		first := Token(id, 1)
		assert.NotEqual(t, first, Token(id, 2), id)
		assert.Equal(t, first, Token(id, 1), id)
		assert.NotContains(t, first, "{", id)
	}
	assert.Panics(t, func() { Token("no-such-format", 1) })
}

func TestRandom(t *testing.T) {
	t.Parallel()
	for seed := range 20 {
		assert.Regexp(t, `^(a|b)_[0-9a-f]{8}\.\d{2,4}$`, Random("{a|b}_{hex 8}.{digits 2-4}", seed))
	}
}
