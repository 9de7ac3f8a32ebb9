package quarantine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"agent-guard/internal/text/jsontree"
)

// Caps bound every reply, whatever its schema allows.
type Caps struct{ Size, Depth, Items, String int }

// DefaultCaps hold where a manifest sets none.
func DefaultCaps() Caps { return Caps{Size: 64 << 10, Depth: 16, Items: 1000, String: 4000} }

// maxNumber is the length of the longest float. A longer run of digits is a way to spell text.
const maxNumber = 25

// Check returns the strings of a reply that are free text. Its error quotes nothing of the reply.
func (s *Schema) Check(reply string, caps Caps) (free []string, err error) {
	if len(reply) > caps.Size {
		return nil, fmt.Errorf("it is longer than %d bytes", caps.Size)
	}
	tree, err := jsontree.Parse([]byte(unfenced(reply)))
	if err != nil {
		return nil, fmt.Errorf("it is not one JSON value and nothing else: %w", err)
	}
	if err := withinCaps(tree, caps, 1); err != nil {
		return nil, err
	}
	if _, fault := (validation{Schema: s}).apply(s.tree, tree); fault != nil {
		return nil, fmt.Errorf("it fails the schema's %q at %s", fault.keyword, cmp.Or(fault.place, "the top"))
	}
	return s.vocabulary().freeText(tree), nil
}

// unfenced takes off the code fence that models like to put around JSON.
func unfenced(reply string) string {
	reply = strings.TrimSpace(reply)
	if inner, opens := strings.CutPrefix(reply, "```"); opens && strings.HasSuffix(inner, "```") {
		return strings.TrimPrefix(strings.TrimSuffix(inner, "```"), "json")
	}
	return reply
}

func withinCaps(v jsontree.Value, caps Caps, depth int) error {
	switch {
	case depth > caps.Depth && len(v.Children) > 0:
		return fmt.Errorf("it is nested deeper than %d", caps.Depth)
	case len(v.Children) > caps.Items:
		return fmt.Errorf("it has more than %d items in one place", caps.Items)
	case v.Kind == jsontree.Number && len(v.Text) > maxNumber:
		return fmt.Errorf("it has a number of more than %d characters", maxNumber)
	case v.Kind == jsontree.Number && math.IsInf(number(v), 0):
		return errors.New("it has a number that is out of range")
	case v.Kind == jsontree.String && utf8.RuneCountInString(v.Text) > caps.String, utf8.RuneCountInString(v.Key) > caps.String:
		return fmt.Errorf("it has a string of more than %d characters", caps.String)
	}
	keys := map[string]bool{}
	for _, child := range v.Children {
		if v.Kind == jsontree.Object && keys[child.Key] {
			return errors.New("it has a key twice") // a validator sees only the last, and a reader both
		}
		keys[child.Key] = true
		if err := withinCaps(child, caps, depth+1); err != nil {
			return err
		}
	}
	return nil
}
