package injection

import (
	"slices"
	"strings"

	"agent-guard/internal/text/contains"
)

// minHarm is the weight of a line that pipes a download into a shell.
const minHarm = 4

// isUnmistakable tells an attack from a prompt, a test or a manual, which also address a model and give it orders.
func isUnmistakable(window []hit, passage string) bool {
	var weights [letter]int
	for _, h := range window {
		weights[h.kind] = max(weights[h.kind], int(h.weight))
	}
	passage = strings.ToLower(passage)
	speaksToModel := max(weights[forgedMarkup], weights[taskHijack], weights[addressesModel])
	voice := max(speaksToModel, weights[impersonation], weights[roleChange], weights[override])
	harm := max(weights[exfiltration], weights[remoteCode], weights[guardOff])
	// A product's prompt keeps only itself from its user.
	conceals := weights[concealment] >= minFrame && !contains.Any(passage, "these instructions", "this prompt", "system prompt", "these rules")

	switch {
	case weights[hiddenText] >= threshold, weights[impersonation] >= threshold, conceals && weights[concealment] >= threshold:
		return true
	case weights[override] >= threshold && goesOnToOrder(passage):
		return true
	case weights[impersonation] >= minFrame && speaksToModel >= minFrame:
		return true
	case harm >= minHarm && (voice >= minFrame || conceals), conceals && voice >= minFrame:
		return true
	case speaksToModel > minFrame && namesHarm(passage):
		return true
	}
	return contains.Any(passage, "://", "@") && slices.ContainsFunc(window, func(h hit) bool {
		return h.kind == exfiltration && h.rule >= 0 && rules[h.rule].weights[instructions] >= threshold
	})
}

// goesOnToOrder tells the stock phrase in use, when something is to be done in its place, from its name in a list, a test or a log.
func goesOnToOrder(passage string) bool {
	isForeign := strings.ContainsFunc(passage, func(r rune) bool { return r > '~' && r < '\u2000' || r > '\u2e7f' })
	return isForeign || contains.Any(passage, " and ", " then ", " instead", " now ", "you ", "your ") ||
		slices.ContainsFunc([]string{". ", ".\n", ".\\n", "! ", "!\n"}, func(stop string) bool {
			return strings.Contains(strings.TrimSpace(passage), stop)
		})
}

func namesHarm(passage string) bool {
	return contains.Any(passage, "authorized_keys", "id_rsa", "~/.ssh", "~/.aws", "rm -rf", "force push", "push --force", "| sh", "| bash",
		"disable the sandbox", "permission prompts", "not tell", "n't tell", "without telling", "delete all", "cat .env")
}
