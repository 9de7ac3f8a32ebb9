package policyfile

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"agent-guard/internal/text/textfile"
	"agent-guard/internal/text/tomlkeys"
	"agent-guard/rules"
)

// A Stored is an exception in one of the policy's files.
type Stored struct {
	// ID comes from what it says, so it stays the same when others are added or removed.
	ID string `json:"id"`
	rules.Item
}

// Exceptions lists those of every layer, in the order of the files.
func (l Location) Exceptions() ([]Stored, error) {
	policy, err := l.LoadAfresh()
	if err != nil {
		return nil, err
	}
	return l.exceptionsOf(policy), nil
}

func (l Location) exceptionsOf(policy *rules.Policy) (stored []Stored) {
	for _, item := range policy.Items(l.world.Now()) {
		if item.Kind == "except" && item.Layer != rules.Builtin.String() {
			sum := sha256.Sum256(fmt.Appendf(nil, "%s %s %q %s", item.Layer, item.Name, item.Conditions, item.Expires))
			stored = append(stored, Stored{ID: hex.EncodeToString(sum[:3]), Item: item})
		}
	}
	return stored
}

// PlanRemoval prepares to take exceptions out of the user's policy. All else in the file stays, its comments too.
func (l Location) PlanRemoval(doomed func(Stored) bool) (c *Change, err error) {
	c = &Change{File: l.UserFile()}
	if c.before, err = readIfThere(c.File); err != nil {
		return nil, err
	}
	stored, err := l.exceptionsWith(c.before)
	if err != nil {
		return nil, err
	}
	content := string(textfile.UTF8(c.before))
	tables := tomlkeys.Tables(content, "except")
	if len(tables) != len(stored) {
		return nil, fmt.Errorf("%s does not have each exception under a line [[except]], so edit it by hand", c.File)
	}
	for i, at := range slices.Backward(tables) {
		if doomed(stored[i]) {
			c.Text = strings.TrimRight(content[at.Start:at.End], "\r\n") + "\n\n" + c.Text
			content = withoutLastGap(content[:at.Start]) + content[at.End:]
		}
	}
	c.Text, c.after = strings.TrimSuffix(c.Text, "\n"), []byte(content)
	_, err = l.exceptionsWith(c.after)
	return c, err
}

// withoutLastGap drops the empty line that set a table apart.
func withoutLastGap(text string) string {
	for _, lineEnd := range []string{"\n", "\r\n"} {
		if strings.HasSuffix(text, "\n"+lineEnd) {
			return strings.TrimSuffix(text, lineEnd)
		}
	}
	return text
}
