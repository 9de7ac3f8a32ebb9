package detect_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/text/tokentest"
)

func TestRedact(t *testing.T) {
	t.Parallel()
	span := func(rule string, start, end int) event.Finding {
		return event.Finding{Rule: rule, Start: start, End: end}
	}
	for want, found := range map[string][]event.Finding{
		"ab\r\ncd\nef":                       {span("empty", 1, 1), span("outside", 20, 30)},
		"[REDACTED:x]b\r\ncd\ne[REDACTED:y]": {span("y", 8, 99), span("x", -1, 1)},
		"a[REDACTED:x]\r\n\nf":               {span("x", 1, 8)},
		"[REDACTED:x]\r\n\nef":               {span("x", 0, 5), span("y", 1, 2), span("z", 4, 7)},
	} {
		assert.Equal(t, want, detect.Redact("ab\r\ncd\nef", found))
	}
}

func TestCountMarkers(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]int{
		"": 0, "[REDACTED]": 0, "[REDACTED:]": 0, "[REDACTED:<rule>]": 0, "[REDACTED:jwt": 0, `"[REDACTED:" + rule + "]"`: 0,
		"a=[REDACTED:jwt]": 1, "[REDACTED:[REDACTED:jwt]": 1, "[REDACTED:a.b][REDACTED:1password-service]": 2,
	} {
		assert.Equal(t, want, detect.CountMarkers(text), text)
	}
}

func TestMarkersAreNeverFindings(t *testing.T) {
	t.Parallel()
	greedy := detect.Detector{ID: "greedy", Keywords: []string{"="}, Pattern: `^X=(\S+)`}
	secrets := detect.NewSecrets(greedy)
	assert.Len(t, secrets.Find("X=anything"), 1)
	for _, id := range tokentest.IDs() {
		marker := "[REDACTED:" + id + "]"
		for _, surrounding := range append(tokenSurroundings(), "X=TOKEN", "DB_PASSWORD=TOKEN", `"password": "TOKEN"`, "postgres://app:TOKEN@db.test", "https://TOKEN@git.test") {
			text := placeToken(surrounding, id, marker)
			assert.Empty(t, secrets.FindInResult(text), text)
		}
	}
}
