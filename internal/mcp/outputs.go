package mcp

import (
	"context"
	"fmt"
	"slices"
	"time"

	"agent-guard/internal/audit/history"
	"agent-guard/internal/session/ledger"
	"agent-guard/rules"
	"agent-guard/rules/manifest"
)

type outputsInput struct {
	paged
	Ancestor string `json:"ancestor"`
	From     string `json:"from"`
	Template string `json:"template"`
	Levels   int    `json:"levels"`
	Since    string `json:"since"`
}

type outputsAnswer struct {
	mark
	Outputs []output `json:"outputs"`
	*page
}

type output struct {
	mark
	From name      `json:"from"`
	To   name      `json:"delivered_to"`
	Time time.Time `json:"time"`
	Cut  *cut      `json:"cut,omitempty"`
	Text string    `json:"text"`
}

func (r *request) outputs(ctx context.Context, in outputsInput) (answer, error) {
	if err := r.require(manifest.SeeOutputs, r.Self); err != nil {
		return nil, err
	}
	readers, cuts, err := r.ancestors(in.Levels)
	if err != nil {
		return nil, err
	}
	if in.Ancestor != "" {
		if !slices.Contains(readers, in.Ancestor) {
			return nil, r.notAmongAncestors(in.Ancestor)
		}
		readers, cuts = []string{in.Ancestor}, nil
	}
	since, err := r.since(in.Since)
	if err != nil {
		return nil, err
	}
	out := &outputsAnswer{mark: guardMark("replies of subagents"), Outputs: []output{}}
	if out.page, err = r.newPage('o', in.paged); err != nil {
		return nil, err
	}
	kept, err := r.Ledger.Outputs()
	out.Cuts = cuts
	if len(kept) > 0 && kept[0].Number > 1 {
		out.Cuts = append(out.Cuts, cut{Message: "The session's oldest replies are no longer kept."})
	}
	for _, o := range slices.Backward(kept) {
		if !slices.Contains(readers, o.To) || out.from.offset != 0 && o.Number > out.from.offset || in.From != "" && o.From != in.From ||
			in.Template != "" && manifest.Loose(r.nameOf(o.From).Type) != manifest.Loose(in.Template) {
			continue
		}
		if o.Time.Before(since) {
			if in.Since == "" {
				out.Cuts = append(out.Cuts, r.cutAt(rules.QueryDays, "Older replies are left out"))
			}
			break
		}
		item := r.outputOf(o)
		if ctx.Err() != nil || !out.fits(item, place{offset: o.Number}) {
			break
		}
		out.include(&item.mark)
		out.Outputs = append(out.Outputs, item)
	}
	return out, err
}

func (r *request) notAmongAncestors(id string) error {
	if i := slices.Index(r.Self.Ancestors, id); i >= 0 && r.Self.Depth()-i > r.limits[rules.QueryAncestry] {
		return r.exceeded(rules.QueryAncestry, "That ancestor is too far up")
	}
	return refuse(notFound, "That is not the id of one of this agent's ancestors, within the levels that were asked for.")
}

// outputOf masks the text again, for the secrets that the guard has come to know since.
func (r *request) outputOf(o ledger.Output) output {
	item := output{
		mark: wordsMark("subagent", o.Labels), From: r.nameOf(o.From), To: r.nameOf(o.To), Time: stamp(o.Time), Text: r.mask(o.Text),
	}
	if o.Validated {
		item.Trust = validated
	}
	if o.Size > ledger.MaxOutput {
		item.Cut = &cut{Message: fmt.Sprintf("Only the first %d of its %d bytes are kept.", ledger.MaxOutput, o.Size)}
	}
	return item
}

// since is the earliest time that a query covers.
func (r *request) since(text string) (time.Time, error) {
	// A day of 24 hours is what an age such as "30d" means. The longest Duration is about 290 years.
	earliest := r.Now.Add(-time.Duration(min(r.limits[rules.QueryDays], 100_000)) * 24 * time.Hour)
	if text == "" {
		return earliest, nil
	}
	since, err := r.moment("since", text)
	if err == nil && since.Before(earliest) {
		err = r.exceeded(rules.QueryDays, "since lies too far back")
	}
	return since, err
}

func (r *request) moment(argument, text string) (time.Time, error) {
	at, err := history.ParseMoment(text, r.Now, argument == "until")
	if err != nil {
		return at, refuse(badInput, "%s: %v", argument, err)
	}
	return at, nil
}
