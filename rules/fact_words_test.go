package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"agent-guard/event"
)

func TestAWordThatTestsAFactIgnoresArguments(t *testing.T) {
	t.Parallel()
	d := &decision{}
	for _, old := range &spelledAsOptions {
		named := factPrefix + event.FactsOf(old.fact).Names()[0]
		for _, word := range []string{old.word, named} {
			holds := &event.Effect{Facts: event.FactsOf(old.fact), Command: event.Command{Program: old.program}}
			poses := &event.Effect{
				Command: event.Command{Program: old.program, Args: []string{word}, Options: []string{word}},
			}
			assert.True(t, d.hasArgument(holds, word), word)
			assert.False(t, d.hasArgument(poses, word), word)
		}
		another := &event.Effect{Command: event.Command{Program: "acme", Options: []string{old.word}}}
		assert.True(t, d.hasArgument(another, old.word), "it is a real option of any other program")
	}
}

func TestAWordThatNamesNoFactIsAnError(t *testing.T) {
	t.Parallel()
	_, err := commandPattern("kubectl delete when:one-pot")
	assert.ErrorContains(t, err, `there is no fact "one-pot"`)
}
