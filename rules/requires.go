package rules

import (
	"slices"
	"strconv"
	"strings"

	"agent-guard/internal/text/tomlkeys"
)

// Release is the release of agent-guard whose policy files this source understands. A build from a clone has no other version.
const Release = "0.2.0"

// checkRequirement comes before any other key is read, since a file for a later release has keys that look like mistakes.
func checkRequirement(root table) *Fault {
	if !root.Has("requires") {
		return nil
	}
	const form = `the oldest release that understands this file, in quotes, as in requires = "0.2"`
	written := strings.TrimLeft(strings.TrimSpace(tomlkeys.Get[string](root.Table, "requires", form)), ">= v")
	needed, ok := releaseNumbers(written)
	if !ok {
		root.Fail("requires", "requires must be "+form)
		return nil
	}
	if own, _ := releaseNumbers(Release); slices.Compare(needed[:], own[:]) <= 0 {
		return nil
	}
	return &Fault{
		Line: root.Line("requires"), Upgrade: true,
		Message: "this policy is for a newer agent-guard than " + Release + "; upgrade to " + written + " or later",
	}
}

func releaseNumbers(text string) (numbers [3]uint64, ok bool) {
	for i, part := range strings.SplitN(text, ".", len(numbers)) {
		var err error
		if numbers[i], err = strconv.ParseUint(part, 10, 32); err != nil || len(part) > 10 {
			return numbers, false
		}
	}
	return numbers, true
}
