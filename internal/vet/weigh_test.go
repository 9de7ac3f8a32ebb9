package vet

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"agent-guard/internal/vet/signs"
)

func TestTheWeightsNameOnlyWhatExists(t *testing.T) {
	t.Parallel()
	var ids []string
	for _, item := range policyOf(t, "").Items(time.Now()) {
		ids = append(ids, item.Name)
	}
	assert.Subset(t, ids, slices.Concat(signs.List("address-rules"), signs.List("persistence-rules")))
	for _, w := range signs.Weights() {
		assert.Subset(t, ids, w.Rules)
		for _, test := range w.When {
			assert.NotNil(t, deedTest(strings.TrimPrefix(test, "!")), test)
		}
		if w.Finding != "" {
			assert.NotEmpty(t, meaning(w.Finding), w.Finding)
		}
	}
}
