package detect_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/text/tokentest"
)

func acmeDetector() detect.Detector {
	return detect.Detector{
		ID: "acme", Keywords: []string{"ACME_"}, Pattern: `acme_([0-9a-f]{24})`, Entropy: 2.5, Hosts: []string{"acme.test"},
		Match: []string{tokentest.Random("acme_{hex 24}", 1)}, Pass: []string{"acme_000000000000000000000000"},
	}
}

func TestCustomDetector(t *testing.T) {
	t.Parallel()
	d := acmeDetector()
	require.NoError(t, d.Validate())
	secrets := detect.NewSecrets(d)

	want := event.Finding{Kind: event.Secret, Rule: "acme", Start: 7, End: 31, Hosts: []string{"acme.test"}}
	assert.Equal(t, []event.Finding{want}, secrets.Find("x "+d.Match[0]))
	assert.True(t, foundAs("acme", secrets.Find("API_KEY="+d.Match[0])))
	assert.True(t, foundAs("acme", secrets.Find(inBase64(d.Match[0]))))
	assert.Empty(t, secrets.Find(d.Pass[0]))
}

func TestCustomDetectorThatDoesNotCompileNeverFires(t *testing.T) {
	t.Parallel()
	assert.Empty(t, detect.NewSecrets(detect.Detector{ID: "a", Keywords: []string{"a"}, Pattern: "a("}).Find("a("))
}

func TestValidateDetector(t *testing.T) {
	t.Parallel()
	type D = detect.Detector
	for _, c := range []struct {
		want   string
		change func(*D)
	}{
		{"id must be", func(d *D) { d.ID = "" }},
		{"id must be", func(d *D) { d.ID = "a]b" }},
		{"needs keywords", func(d *D) { d.Keywords = nil }},
		{"needs keywords", func(d *D) { d.Keywords = []string{""} }},
		{"missing closing )", func(d *D) { d.Pattern = "acme(" }},
		{"matches no text", func(d *D) { d.Pattern = "" }},
		{"matches no text", func(d *D) { d.Pattern = `acme()\w+` }},
		{"at most 4.00", func(d *D) { d.Entropy = 4.5 }},
		{"at most 2.00", func(d *D) { d.Pattern = `acme(\w{2}|.{0}é|\d{4})` }},
		{"0 or more", func(d *D) { d.Entropy = -1 }},
		{"bare domain", func(d *D) { d.Hosts = []string{"https://acme.test"} }},
		{"match example 1 holds none", func(d *D) { d.Keywords = []string{"other"} }},
		{"match example 2 is not found", func(d *D) { d.Match = append(d.Match, "acme_1") }},
		{"pass example 1 is found", func(d *D) { d.Pass = d.Match }},
	} {
		d := acmeDetector()
		c.change(&d)
		err := d.Validate()
		require.ErrorContains(t, err, c.want)
		assert.NotContains(t, err.Error(), acmeDetector().Match[0])
	}
	for _, id := range append(tokentest.IDs(), "named-value") {
		d := acmeDetector()
		d.ID = id
		assert.ErrorContains(t, d.Validate(), "built-in", id)
	}
}
