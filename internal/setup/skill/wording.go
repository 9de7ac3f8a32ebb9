package skill

import (
	"fmt"
	"strings"

	"agent-guard/detect"
	"agent-guard/internal/text/printable"
)

// inert keeps a policy's text from meaning anything to a host. In a skill, hosts run what stands in backticks after
// an exclamation mark, attach a file after an at sign, and fill in names after a dollar sign.
func (r *renderer) inert(text string) string {
	text = detect.Redact(text, r.secrets.Find(text))
	text = printable.Line(printable.Clip(strings.Join(strings.Fields(text), " "), maxWording))
	text = strings.NewReplacer("`", "'", " @", " (at)", "$", "(dollar)", "<!--", "<!-").Replace(" " + text)[1:]
	if strings.HasSuffix(text, "!") {
		text += " "
	}
	return text
}

// wording leaves out a sentence that reads like an attack, as one that quotes what it forbids may.
func (r *renderer) wording(text string) string {
	if len(detect.Hostile(text)) > 0 {
		return ""
	}
	return strings.TrimSpace(r.inert(text))
}

func (r *renderer) code(text string) string { return "`" + r.inert(text) + "`" }

func (r *renderer) list(names []string) string {
	shown := make([]string, min(len(names), maxListed))
	for i := range shown {
		shown[i] = r.code(names[i])
	}
	if more := len(names) - len(shown); more > 0 {
		return fmt.Sprintf("%s and %s others", strings.Join(shown, ", "), printable.Number(more))
	}
	return strings.Join(shown, ", ")
}
