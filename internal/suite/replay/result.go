package replay

import (
	"time"

	"agent-guard/event"
	"agent-guard/internal/host"
)

// maxGaps is how many gaps are listed. The rest are counted.
const maxGaps = 20

// A Result is what a replay came to. Its texts are masked, and not yet escaped.
type Result struct {
	Version int `json:"v"`
	// Candidate is the file that was compared with the current policy, if one was.
	Candidate string    `json:"candidate,omitempty"`
	Caveat    string    `json:"caveat"`
	First     time.Time `json:"first,omitzero"`
	Last      time.Time `json:"last,omitzero"`
	Sessions  int       `json:"sessions"`
	Subagents int       `json:"subagents"`
	Calls     int       `json:"calls"`
	// Tally is of the candidate, if there is one, and Before then of the current policy.
	Tally
	Before   *Tally   `json:"before,omitempty"`
	Unjudged Unjudged `json:"unjudged"`
	// Findings are what would have been stopped or flagged, or with a candidate, what would change.
	Findings []*Finding `json:"findings"`
	Hosts    []*Host    `json:"hosts"`
	Servers  []*Server  `json:"mcp_servers"`

	Gaps     []host.Gap `json:"gaps"`
	GapCount int        `json:"gap_count"`
}

// Unjudged counts the calls that were judged only in part, because their repository is gone.
type Unjudged struct {
	Calls    int `json:"calls"`
	Sessions int `json:"sessions"`
}

// A Tally counts what one policy would have done. Flagged are results that held a secret, a canary or an injection.
type Tally struct {
	Denied  int `json:"denied"`
	Asked   int `json:"asked"`
	Flagged int `json:"flagged"`
}

func (t *Tally) count(j judgement) {
	switch {
	case j.verdict == event.Deny:
		t.Denied++
	case j.verdict == event.Ask:
		t.Asked++
	case len(j.rules) > 0:
		t.Flagged++
	}
}

// A Finding is one call or result, at its line in a transcript.
type Finding struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// Rule is the strictest of Rules, or of WasRules if the candidate has none.
	Rule     string        `json:"rule"`
	Rules    []string      `json:"rules,omitempty"`
	Verdict  event.Verdict `json:"verdict"`
	WasRules []string      `json:"was_rules,omitempty"`
	Was      event.Verdict `json:"was,omitempty"`
	// Queued means that it is a question which nobody could have answered, and Refused that the call was stopped at the time.
	Queued  bool      `json:"queued,omitempty"`
	Refused bool      `json:"refused,omitempty"`
	Time    time.Time `json:"time,omitzero"`
	Project string    `json:"project"`
	Session string    `json:"session"`
	Agent   string    `json:"agent"`
	What    string    `json:"what"`
}

// A Host is an entry that [egress] could have, under the key List.
type Host struct {
	Name string `json:"host"`
	List string `json:"list"`
	// Stops counts the calls that were stopped only because it is not listed.
	Stops int `json:"stops"`
}

// A Server is an MCP server that the policy has no table for.
type Server struct {
	Name  string `json:"name"`
	Calls int    `json:"calls"`
	// Stops counts the calls that were stopped because it is a way out.
	Stops int `json:"stops"`
}

func (r *Result) addGaps(gaps ...host.Gap) {
	r.GapCount += len(gaps)
	r.Gaps = append(r.Gaps, gaps[:min(len(gaps), maxGaps-len(r.Gaps))]...)
}
