package report

import (
	"regexp"
	"strings"
)

// Begins reports whether a text is the start of a report, in any format.
func Begins(text string) bool {
	const title = "agent-guard report, "
	isPage := strings.HasPrefix(text, "<!doctype html>\n") && strings.Contains(text, "\n<title>"+title)
	isJSON := regexp.MustCompile(`^\{"v":\d+,"since":"[^"]*","until":"[^"]*",("scope":".*",)?"log":\{`).MatchString(text)
	return strings.HasPrefix(text, title) || isPage || isJSON
}
